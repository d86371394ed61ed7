#include "support/changes.h"

#include <string.h>

Listing changes_of(kith_query *query) {
    Listing visits = {0};
    size_t capacity = 0;
    kith_iter it = kith_query_iter(world, query);
    while (kith_next(&it)) {
        expect(it.count > 0);
        if (visits.count + it.count > capacity) {
            capacity = 2 * (visits.count + it.count);
            kith_entity *room = scratch(capacity, sizeof *room);
            if (visits.entities) memcpy(room, visits.entities, visits.count * sizeof *room);
            visits.entities = room;
        }
        for (size_t i = 0; i < it.count; i++) visits.entities[visits.count++] = it.entities[i];
    }
    expect_ok(it.status);
    return visits;
}

kith_query *settled(kith_query *query) {
    changes_of(query);
    return query;
}

bool is_listed(Listing listing, kith_entity entity) {
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.entities[i] == entity) return true;
    }
    return false;
}

void expect_changes_at(const char *place, kith_query *query, const kith_entity *expected) {
    const Listing visits = changes_of(query);
    for (; *expected; expected++) {
        if (!is_listed(visits, *expected)) fail_at(place, "%s was missed", LABEL(*expected));
    }
    expect_eq_at(place, "the visits of a second run", (int64_t)changes_of(query).count, 0);
}
