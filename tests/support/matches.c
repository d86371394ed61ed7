#include "support/matches.h"

#include "support/components.h"
#include "support/fixture.h"
#include "support/relations.h"

kith_query *query_from(const kith_query_desc *desc) {
    kith_query *query = kith_query_new(world, desc);
    expect_ok(failure_if(query == NULL));
    return query;
}

size_t visit_count(kith_query *query) {
    size_t visits = 0;
    kith_iter it = kith_query_iter(world, query);
    while (kith_next(&it)) visits += it.count;
    expect_ok(it.status);
    return visits;
}

kith_query *query_through_text(const kith_query_desc *desc) {
    char text[2048];
    kith_query *first = query_from(desc);
    expect(kith_query_text(first, text, sizeof text) < sizeof text);
    kith_query_free(first);
    kith_query_desc written = *desc;
    for (size_t i = 0; i < KITH_MAX_TERMS; i++) written.terms[i] = (kith_term){0};
    written.text = text;
    return query_from(&written);
}

Matches matches_of(kith_query *query) {
    const size_t count = kith_query_count(world, query);
    Matches matches = {.entities = scratch(count, sizeof(kith_entity))};
    kith_iter it = kith_query_iter(world, query);
    while (kith_next(&it)) {
        expect(it.count > 0 && matches.count + it.count <= count);
        for (size_t i = 0; i < it.count; i++) matches.entities[matches.count++] = it.entities[i];
        matches.batches++;
    }
    expect_ok(it.status);
    expect_eq(matches.count, count);
    return matches;
}

void start_loop(kith_iter *it, kith_query *query) {
    *it = kith_query_iter(world, query);
    expect(kith_next(it));
}

int32_t number_at(const kith_iter *it, size_t term, kith_id id, size_t row) {
    const char *column = kith_column(it, term, id);
    const size_t size = kith_type_info(world, id)->size;
    const kith_id matched = kith_matched(it, term);
    expect(matched == id || matched == KITH_NULL);
    if (matched && size > 0) return number_in(column + row * size, id);
    expect(column == NULL);
    return matched ? 0 : ABSENT;
}

void expect_matches_at(const char *place, kith_query *query, const kith_entity *expected) {
    const Matches matches = matches_of(query);
    expect_set_at(place, (Listing){matches.entities, matches.count}, expected);
}
