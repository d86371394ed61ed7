#include "twin.h"

#include "bytes.h"

#include "support/support.h"

kith_world *new_twin(Likeness likeness) {
    kith_world_desc desc = world_desc();
    desc.allocator = (kith_allocator){0};
    kith_world *twin = kith_world_new(&desc);
    const size_t count = kith_types(world, NULL, 0);
    kith_id *ids = scratch(count, sizeof *ids);
    kith_types(world, ids, count);
    for (size_t i = 0; i < count; i++) {
        kith_type_desc type = *kith_type_info(world, ids[likeness == MIRRORED ? count - 1 - i : i]);
        if (likeness == MIRRORED) {
            type.id = KITH_NULL;
            type.storage = type.storage ? KITH_STORAGE_TABLE : KITH_STORAGE_SPARSE;
        }
        expect(kith_register(twin, &type) != KITH_NULL);
    }
    return twin;
}

kith_world *loaded_twin(Likeness likeness) {
    const Bytes save = saved();
    kith_world *twin = new_twin(likeness);
    swap_worlds(&twin);
    expect_ok(load(save));
    expect_ok(kith_world_validate(world));
    swap_worlds(&twin);
    return twin;
}

void swap_worlds(kith_world **other) {
    kith_world *first = world;
    world = *other;
    *other = first;
}
