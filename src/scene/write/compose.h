/* Puts the whole text of a scene together. */
#ifndef KITHI_SCENE_WRITE_COMPOSE_H
#define KITHI_SCENE_WRITE_COMPOSE_H

#include "scene/format.h"
#include "scene/pool.h"

/* Of a tree, or of the whole world if `root` is KITH_NULL. The text lies in the pool. */
bool kithi_compose_scene(kithi_scene_pool *pool, const kith_world *world, kith_entity root,
                         kithi_scene_text *text);

#endif
