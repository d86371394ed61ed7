#include "scene/handles.h"

#include <kith/entity.h>
#include <kith/type.h>

kithi_handles kithi_scene_list(kithi_scene_pool *pool, kithi_lister *lister,
                               const kith_world *world, kith_entity of) {
    const size_t count = lister(world, of, NULL, 0);
    uint64_t *items = kithi_scene_take(pool, count * sizeof *items);
    return (kithi_handles){items, items ? lister(world, of, items, count) : 0};
}

size_t kithi_all_types(const kith_world *world, kith_entity of, uint64_t *out, size_t capacity) {
    (void)of;
    return kith_types(world, out, capacity);
}

size_t kithi_all_entities(const kith_world *world, kith_entity of, uint64_t *out, size_t capacity) {
    (void)of;
    return kith_entities(world, out, capacity);
}

int kithi_compare_handles(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

kithi_handles kithi_take_like_ids(kithi_handles *ids) {
    kithi_handles group = {ids->items, 1};
    while (kith_id_target(group.items[0]) && group.count < ids->count &&
           kith_id_type(group.items[group.count]) == kith_id_type(group.items[0]))
        group.count++;
    *ids = (kithi_handles){ids->items + group.count, ids->count - group.count};
    return group;
}
