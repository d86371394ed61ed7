#include "portrait.h"

#include "model/model.h"
#include "support/support.h"

#include <kith/snapshot.h>

enum { ROOM = MAX_BIRTHS };

uint64_t hash(void) {
    const uint64_t result = kith_world_hash(world);
    expect_ok(failure_if(result == 0));
    return result;
}

static uint64_t mix_text(uint64_t sum, const char *text) {
    for (; text && *text; text++) sum = mix(sum, (uint8_t)*text);
    return sum;
}

static uint64_t mix_all(uint64_t sum, const uint64_t *items, size_t count) {
    expect(count <= ROOM);
    for (size_t i = 0; i < count; i++) sum = mix(sum, items[i]);
    return sum;
}

static void draw_id(Portrait *drawn, kith_entity entity, kith_id id) {
    const kith_type_desc *type = kith_type_info(world, id);
    uint64_t mark = mix(mix_text(entity, type->name), kith_id_target(id));
    mark = mix(mark, (uint32_t)number_of(entity, id));
    if (type->shared) mark = mix(mark, kith_shared_object(world, entity, type->id));
    *(type->transient ? &drawn->transients : &drawn->content) += mix(mark, 0);
    if (type->transient) return;

    drawn->order = mix(drawn->order, id);
    if (!kith_id_target(id)) return;
    kith_entity sources[ROOM];
    const size_t count = kith_sources(world, kith_id_target(id), type->id, sources, ROOM);
    drawn->order = mix_all(drawn->order, sources, count);
}

static void draw_entity(Portrait *drawn, kith_entity entity) {
    uint64_t listed[ROOM];
    const size_t children = kith_children(world, entity, listed, ROOM);
    drawn->content += mix_all(mix_text(mix(entity, 1), kith_name(world, entity)), listed, children);
    const size_t ids = kith_ids(world, entity, listed, ROOM);
    for (size_t i = 0; i < ids; i++) draw_id(drawn, entity, listed[i]);
}

static void draw_visits(Portrait *drawn, kith_id id) {
    kith_query *query = QUERY({.id = id, .access = KITH_FILTER});
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        drawn->order = mix_all(drawn->order, it.entities, it.count);
    }
    kith_query_free(query);
}

Portrait portrait(void) {
    expect_ok(kith_world_validate(world));
    Portrait drawn = {.hash = hash()};
    uint64_t listed[ROOM];
    const size_t entities = kith_entities(world, listed, ROOM);
    expect(entities <= ROOM);
    draw_entity(&drawn, KITH_GLOBAL);
    for (size_t i = 0; i < entities; i++) draw_entity(&drawn, listed[i]);
    const size_t types = kith_types(world, listed, ROOM);
    for (size_t i = 0; i < types; i++) {
        if (!kith_type_info(world, listed[i])->transient) draw_visits(&drawn, listed[i]);
    }
    return drawn;
}

void expect_portrait_at(const char *place, Portrait expected) {
    const Portrait actual = portrait();
    expect_at(place, "the same content", actual.content == expected.content);
    expect_at(place, "the same order", actual.order == expected.order);
    expect_at(place, "the same transient values", actual.transients == expected.transients);
    expect_at(place, "the same hash", actual.hash == expected.hash);
}
