#include "scene/pool.h"

#include <stdlib.h>
#include <string.h>

typedef struct kithi_scene_block {
    struct kithi_scene_block *next;
    uint64_t memory[];
} block;

void *kithi_scene_take(kithi_scene_pool *pool, size_t size) {
    block *taken = calloc(1, sizeof(block) + size);
    if (!kithi_got_memory(pool->mistake, taken != NULL)) return NULL;
    taken->next = pool->blocks;
    pool->blocks = taken;
    return taken->memory;
}

void *kithi_scene_grow(kithi_scene_pool *pool, void *items, size_t *capacity, size_t count,
                       size_t item_size) {
    if (count <= *capacity) return items;
    void *grown = kithi_scene_take(pool, 2 * count * item_size);
    if (!grown) return NULL;
    if (items) memcpy(grown, items, *capacity * item_size);
    *capacity = 2 * count;
    return grown;
}

void kithi_scene_pool_free(kithi_scene_pool *pool) {
    while (pool->blocks) {
        block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
}
