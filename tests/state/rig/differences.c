#include "differences.h"

#include "portrait.h"

#include "support/support.h"

#include <string.h>

static Differences checked(Differences all, size_t counted, uint64_t second_hash) {
    expect_eq(all.count, counted);
    expect_eq(all.count == 0, hash() == second_hash);
    for (const kith_difference *item = all.items; item < all.items + all.count; item++) {
        expect(memchr(item->member, '\0', sizeof item->member) != NULL);
        expect(memchr(item->text, '\0', sizeof item->text) != NULL);
        expect(item->text[0] && !strchr(item->text, '\n'));
    }
    return all;
}

Differences differences_from(const kith_snapshot *second) {
    size_t counted = 0;
    size_t count = 0;
    expect_ok(kith_snapshot_diff(world, second, NULL, 0, &counted));
    kith_difference *items = scratch(counted, sizeof *items);
    expect_ok(kith_snapshot_diff(world, second, items, counted, &count));
    return checked((Differences){items, count}, counted, kith_snapshot_hash(second));
}

Differences differences_from_world(const kith_world *second) {
    size_t counted = 0;
    size_t count = 0;
    expect_ok(kith_world_diff(world, second, NULL, 0, &counted));
    kith_difference *items = scratch(counted, sizeof *items);
    expect_ok(kith_world_diff(world, second, items, counted, &count));
    return checked((Differences){items, count}, counted, kith_world_hash(second));
}
