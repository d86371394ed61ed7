/* The memory of one call, which is freed all at once. */
#ifndef KITHI_SCENE_POOL_H
#define KITHI_SCENE_POOL_H

#include "scene/mistake.h"

/* Start with only `mistake` set, which takes every failure. */
typedef struct kithi_scene_pool {
    kithi_mistake *mistake;
    struct kithi_scene_block *blocks;
    size_t bytes; /* of those */
    char *spare;  /* the latest shared block, whose first `spare_size` bytes are free */
    size_t spare_size;
} kithi_scene_pool;

/* Zeroed memory, aligned for integers and pointers; NULL on failure. */
void *kithi_scene_take(kithi_scene_pool *pool, size_t size);

/* Makes room in an array for `count` items. Gives the array itself, or a longer copy that ends in
 * zeros; NULL on failure. */
void *kithi_scene_grow(kithi_scene_pool *pool, void *items, size_t *capacity, size_t count,
                       size_t item_size);

void kithi_scene_pool_free(kithi_scene_pool *pool);

#endif
