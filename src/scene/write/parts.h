/* Prints what an entity or an object has, in an order that ids and handles play no part in. */
#ifndef KITHI_SCENE_WRITE_PARTS_H
#define KITHI_SCENE_WRITE_PARTS_H

#include "scene/format.h"
#include "scene/write/value.h"

/* Begins an item of the open object with a keyword. */
void kithi_scene_write_keyword(kithi_printer *printer, kithi_keyword keyword);

/* Prints components and then "pairs", by their types' names, as items of the open object. */
void kithi_scene_write_parts(kithi_scene_writer *writer, const kithi_where *where,
                             kith_entity entity);

/* Whether that would print anything. */
bool kithi_scene_has_parts(kithi_scene_writer *writer, kith_entity entity);

#endif
