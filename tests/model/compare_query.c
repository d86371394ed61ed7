#include "model/model.h"
#include "model/narrate.h"
#include "model/player.h"
#include "support/support.h"

static Sight sight_at(const kith_iter *it, const kith_term *terms, size_t term, size_t row) {
    const kith_id id = kith_matched(it, term);
    if (!id) return (Sight){0};
    if (terms[term].access == KITH_FILTER) return (Sight){.matched = terms[term].id};

    Sight sight = {listed(id), alias_of(kith_owner(it, term)), 0};
    const char *values = sight.owner ? kith_single(it, term, id) : kith_column(it, term, id);
    if (values && !sight.owner) values += row * traits(id)->size;
    sight.number = read_value(values, id);
    return sight;
}

static _Noreturn void fail_visits(const kith_query_desc *desc, Narrowing narrowing,
                                  kith_entity alias) {
    char text[512];
    kith_describe(world, real(alias), text, sizeof text);
    fail_at(HERE, "wrong visits of %s (%s) by %s, with term %zu narrowed to %s", SPELL(alias), text,
            SPELL_QUERY(desc), narrowing.term, SPELL(narrowing.target));
}

/* Returns how many entities it visited. */
static size_t compare_visits(kith_query *query, const kith_query_desc *desc, Narrowing narrowing) {
    uint64_t visits[MAX_BIRTHS] = {0};
    size_t depth = 0;
    kith_iter it = kith_query_iter(world, query);
    if (narrowing.target) {
        expect_ok(kith_iter_set_target(&it, narrowing.term, real(narrowing.target)));
    }
    while (kith_next(&it)) {
        expect(it.count > 0);
        for (size_t row = 0; row < it.count; row++) {
            const kith_entity alias = listed(it.entities[row]);
            uint64_t mark = 1;
            for (size_t term = 0; desc->terms[term].id; term++) {
                mark *= mark_of(term, sight_at(&it, desc->terms, term, row));
            }
            visits[kith_entity_slot(alias)] += mark;
            if (!desc->order_by_depth) continue;
            expect(model_depth(alias, desc->order_by_depth) >= depth);
            depth = model_depth(alias, desc->order_by_depth);
        }
    }
    expect_ok(it.status);

    size_t visited = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        const uint64_t expected = model_visits(desc, narrowing, alias);
        if (visits[kith_entity_slot(alias)] != expected) fail_visits(desc, narrowing, alias);
        visited += visits[kith_entity_slot(alias)] != 0;
    }
    return visited;
}

void compare_query(kith_query *query, const kith_query_desc *desc) {
    expect_eq(compare_visits(query, desc, (Narrowing){0}), kith_query_count(world, query));
    const kith_term *terms = desc->terms;
    for (size_t term = 0; terms[term].id; term++) {
        if (!has_wildcard_target(terms[term].id) || terms[term].match == KITH_WITHOUT) continue;
        compare_visits(query, desc, (Narrowing){term, model.latest_target});
    }
}
