/* Lists of entities or ids, as kith's listings give them. */
#ifndef KITHI_SCENE_HANDLES_H
#define KITHI_SCENE_HANDLES_H

#include "scene/pool.h"

/* `items` is NULL on failure. */
typedef struct kithi_handles {
    uint64_t *items;
    size_t count;
} kithi_handles;

typedef size_t kithi_lister(const kith_world *world, kith_entity of, uint64_t *out,
                            size_t capacity);

/* Runs kith_children(), kith_ids() or the like. */
kithi_handles kithi_scene_list(kithi_scene_pool *pool, kithi_lister *lister,
                               const kith_world *world, kith_entity of);

/* kith_types() and kith_entities(), as listers. */
kithi_lister kithi_all_types, kithi_all_entities;

/* For qsort() and bsearch(), of handles or of structs that begin with one. */
int kithi_compare_handles(const void *a, const void *b);

/* Takes one plain component, or all the pairs of one type, off the front of kith_ids()' list. */
kithi_handles kithi_take_like_ids(kithi_handles *ids);

#endif
