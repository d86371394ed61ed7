/* The least of an engine: it lends kith its allocator, runs frames, and gets all memory back. */
#include <kith/kith.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int frames;
} Lifetime;

static kith_id Lifetime_id;

static void *engine_alloc(size_t size, size_t align, void *ctx) {
    void *block = aligned_alloc(align, (size + align - 1) / align * align);
    if (block) *(size_t *)ctx += size;
    return block;
}

static void engine_free(void *block, size_t size, size_t align, void *ctx) {
    (void)align;
    *(size_t *)ctx -= size;
    free(block);
}

static void age(kith_iter *it) {
    Lifetime *lifetime = KITH_COLUMN_MUT(it, Lifetime, 0);
    for (size_t i = 0; i < it->count; i++) {
        if (--lifetime[i].frames == 0) kith_destroy(it->world, it->entities[i]);
    }
}

int main(void) {
    size_t bytes_lent = 0;
    kith_world *world = kith_world_new(&(kith_world_desc){
        .allocator = {.alloc = engine_alloc, .free = engine_free, .ctx = &bytes_lent}});
    Lifetime_id = KITH_COMPONENT(world, Lifetime);
    for (int frames = 1; frames <= 100; frames++) {
        KITH_ADD(world, kith_create(world), Lifetime, {frames});
    }

    kith_query *mortal = kith_query_new(world, &(kith_query_desc){.terms = {KITH_INOUT(Lifetime)}});
    for (int frame = 0; frame < 60; frame++) {
        kith_query_run(world, mortal, age, NULL);
        kith_gc_step(world, 0);
    }

    const size_t alive = kith_query_count(world, mortal);
    kith_world_free(world);
    if (alive == 40 && bytes_lent == 0) return EXIT_SUCCESS;
    fprintf(stderr, "%zu alive, expected 40; %zu bytes not returned\n", alive, bytes_lent);
    return EXIT_FAILURE;
}
