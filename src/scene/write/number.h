/* Prints a number of one of kith's kinds so that it reads back equal, in any locale. */
#ifndef KITHI_SCENE_WRITE_NUMBER_H
#define KITHI_SCENE_WRITE_NUMBER_H

#include "scene/write/printer.h"

#include <kith/type.h>

void kithi_scene_write_number(kithi_printer *printer, kith_kind kind, const void *field);

#endif
