/* Text as editors save it, made into plain UTF-8. */
#ifndef KITHI_SCENE_READ_ENCODING_H
#define KITHI_SCENE_READ_ENCODING_H

#include "scene/format.h"
#include "scene/pool.h"

/* Drops a byte order mark, and converts UTF-16. What is not valid stays so, for the parser to
 * refuse with its line and column. */
bool kithi_make_utf8(kithi_scene_pool *pool, kithi_scene_text *text);

#endif
