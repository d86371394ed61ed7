#include "scene/pool.h"

#include <stdlib.h>
#include <string.h>

typedef struct kithi_scene_block {
    struct kithi_scene_block *next;
    uint64_t memory[];
} block;

/* Once a pool is large, its small pieces share blocks, or the headers would take a third of it. */
enum { SHARED_BLOCK = 64 * 1024, LARGEST_SHARER = 1024 };

static void *take_block(kithi_scene_pool *pool, size_t size) {
    block *taken = calloc(1, sizeof(block) + size);
    if (!kithi_got_memory(pool->mistake, taken != NULL)) return NULL;
    taken->next = pool->blocks;
    pool->blocks = taken;
    pool->bytes += size;
    return taken->memory;
}

void *kithi_scene_take(kithi_scene_pool *pool, size_t size) {
    if (pool->bytes < SHARED_BLOCK || size > LARGEST_SHARER) return take_block(pool, size);
    const size_t padded = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    if (padded >= pool->spare_size) {
        char *fresh = take_block(pool, SHARED_BLOCK);
        if (!fresh) return NULL;
        pool->spare = fresh;
        pool->spare_size = SHARED_BLOCK;
    }
    pool->spare_size -= padded;
    return pool->spare + pool->spare_size;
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
    *pool = (kithi_scene_pool){.mistake = pool->mistake};
}
