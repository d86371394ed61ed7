/* Reads a scene's file into memory. */
#ifndef KITHI_SCENE_READ_FILE_H
#define KITHI_SCENE_READ_FILE_H

#include "scene/read/encoding.h"

/* The file may be a pipe, or endless: reading stops once it is past KITH_SCENE_MAX_SIZE.
 * The pool is empty, and comes to hold only the text. */
bool kithi_read_scene_text(kithi_scene_pool *pool, const char *path, kithi_scene_text *text);

#endif
