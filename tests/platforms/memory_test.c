/* The default allocator, and sizes that pass what a size_t holds. */
#include "platforms/rig.h"

#include <stdlib.h>

static kith_id type_of(const char *name, size_t size, size_t align, kith_storage storage) {
    const kith_id id = kith_register(
        world, &(kith_type_desc){.name = name, .size = size, .align = align, .storage = storage});
    expect(id != KITH_NULL);
    return id;
}

static void add_numbered(kith_entity *entities, size_t count, kith_id id) {
    for (size_t i = 0; i < count; i++) {
        entities[i] = kith_create(world);
        uint8_t *value = kith_ensure(world, entities[i], id);
        expect(value != NULL);
        *value = (uint8_t)i;
    }
}

static void expect_numbered(const kith_entity *entities, size_t count, kith_id id) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *value = kith_get(world, entities[i], id);
        expect(is_aligned(value, kith_type_info(world, id)->align));
        expect_eq(*value, (uint8_t)i);
    }
}

/* The larger ones pass from malloc to mapped pages and back, where there are those. */
PlatformTest(values_keep_each_alignment_as_their_storage_grows_and_shrinks) {
    enum { COUNT = 300, KEPT = 3 };
    kith_entity entities[COUNT];
    for (size_t align = 1; align <= KITH_MAX_ALIGN; align *= 2) {
        for (kith_storage storage = 0; storage <= KITH_STORAGE_SPARSE; storage++) {
            char name[32];
            snprintf(name, sizeof name, "%d in %d", (int)align, (int)storage);
            note("%s", name);
            const kith_id id = type_of(name, align, align, storage);
            add_numbered(entities, COUNT, id);
            expect_numbered(entities, COUNT, id);
            expect_ok(kith_destroy_many(world, entities + KEPT, COUNT - KEPT));
            expect_ok(kith_gc(world));
            expect_numbered(entities, KEPT, id);
        }
    }
}

PlatformTest(megabytes_are_given_back_a_slice_at_a_time) {
    enum { COUNT = 4000, KEPT = 100, SIZE = 2048, MEGABYTE = 1 << 20 };
    static kith_entity entities[COUNT];
    const kith_id id = type_of("Tile", SIZE, 0, KITH_STORAGE_TABLE);
    add_numbered(entities, COUNT, id);
    expect(kith_world_stats(world).bytes_reserved > (size_t)COUNT * SIZE);
    expect_ok(kith_destroy_many(world, entities + KEPT, COUNT - KEPT));
    for (int slice = 0; kith_gc_step(world, 0); slice++) expect(slice < 10000);
    expect(kith_world_stats(world).bytes_reserved < MEGABYTE);
    expect_numbered(entities, KEPT, id);
}

/* It stands for a machine with little memory, whatever this one has. */
static void *alloc_little(size_t size, size_t align, void *ctx) {
    (void)align, (void)ctx;
    return size < (size_t)1 << 24 ? malloc(size) : NULL;
}

static void free_little(void *block, size_t size, size_t align, void *ctx) {
    (void)size, (void)align, (void)ctx;
    free(block);
}

static kith_status spawn_many(kith_id id, size_t count, bool is_queued) {
    if (is_queued) kith_defer_begin(world);
    const kith_status status = kith_spawn_many(world, &(kith_value){.id = id}, 1, count, NULL);
    const kith_status applied = is_queued ? kith_defer_end(world) : KITH_OK;
    return status ? status : applied;
}

/* Each product is a multiple of 2^32, so a 32-bit size that wrapped would be granted. */
PlainTest(four_gigabytes_of_values_are_refused_and_do_not_wrap) {
    world = kith_world_new(&(kith_world_desc){
        .allocator = {.alloc = alloc_little, .free = free_little}, .on_error = ignore_report});
    const size_t sizes[] = {(size_t)1 << 16, (size_t)1 << 22, KITH_MAX_SIZE};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        char name[32];
        snprintf(name, sizeof name, "case %d", (int)i);
        note("%s", name);
        const size_t size = sizes[i / 4];
        const kith_id id = type_of(name, size, 8, i % 2 ? KITH_STORAGE_SPARSE : KITH_STORAGE_TABLE);
        expect_eq(spawn_many(id, UINT32_MAX / size + 1, i & 2), KITH_ERR_MEMORY);
        expect_eq(kith_world_stats(world).entities, 0);
    }
    expect_ok(kith_world_validate(world));
    kith_world_free(world);
}

PlatformTest(counts_and_offsets_near_the_end_of_size_t_are_refused) {
    const kith_id id = type_of("Number", 8, 8, KITH_STORAGE_TABLE);
    const size_t counts[] = {SIZE_MAX, SIZE_MAX / 2 + 1, SIZE_MAX / 8 + 2};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        note("count %d", (int)i);
        expect_eq(spawn_many(id, counts[i], false), KITH_ERR_LIMIT);
        expect_eq(spawn_many(id, counts[i], true), KITH_ERR_LIMIT);
        const kith_member members[] = {{.name = "long", .kind = KITH_U64, .count = counts[i]},
                                       {.name = "far", .kind = KITH_U64, .offset = counts[i]}};
        for (size_t m = 0; m < COUNT_OF(members); m++) {
            const kith_type_desc desc = {
                .name = "Odd", .size = 16, .members = &members[m], .member_count = 1};
            expect_eq(kith_register(world, &desc), KITH_NULL);
        }
    }
}
