/* Holds the runs of a query against the model: who is visited, with what, and in which order. */
#include "model/model.h"
#include "model/narrate.h"
#include "model/player.h"
#include "support/support.h"

/* Where a visit belongs in a query's order. */
typedef struct Place {
    size_t depth;
    int32_t key;
    uint32_t slot;
} Place;

/* What one run has shown so far. */
typedef struct Survey {
    const kith_query_desc *desc;
    uint64_t marks[MAX_BIRTHS]; /* the sum of those of each entity's visits */
    kith_entity latest;
    Place place;    /* of the latest visit that had to be in order; slot 0 before the first */
    uint64_t trace; /* of the batches and the visits, in their order */
} Survey;

static const void *value_at(const kith_iter *it, bool is_gathered, size_t term, size_t row) {
    const kith_id id = kith_matched_at(it, term, row);
    if (is_gathered) return kith_gathered(it, term, id)[row];
    if (kith_owner(it, term)) return kith_single(it, term, id);
    const char *values = kith_column(it, term, id);
    return values ? values + row * traits(id)->size : NULL;
}

static Sight sight_at(const kith_iter *it, const kith_query_desc *desc, size_t term, size_t row) {
    const kith_term *given = &desc->terms[term];
    const kith_id id = kith_matched_at(it, term, row);
    const kith_entity owner = kith_owner_at(it, term, row);
    if (!desc->gather) {
        expect_eq(kith_matched(it, term), id);
        expect_eq(kith_owner(it, term), owner);
    }
    if (id && given->access == KITH_FILTER) return (Sight){.matched = given->id};
    if (id) {
        if (!desc->gather && traits(id)->size > 0) expect_eq(kith_is_single(it, term), owner != 0);
        return (Sight){listed(id), alias_of(owner),
                       read_value(value_at(it, desc->gather, term, row), id)};
    }
    expect_eq(owner, KITH_NULL);
    if (desc->gather && given->match != KITH_WITHOUT && given->access != KITH_FILTER)
        expect(kith_gathered(it, term, given->id)[row] == NULL);
    return (Sight){0};
}

static size_t depth_in(const kith_query_desc *desc, kith_entity alias) {
    return desc->order_by_depth ? model_depth(alias, desc->order_by_depth) : 0;
}

static bool comes_before(Place a, Place b) {
    if (a.depth != b.depth) return a.depth < b.depth;
    return a.key != b.key ? a.key < b.key : a.slot < b.slot;
}

/* An entity's visits are side by side, except that an unsorted batch of columns may be repeated. */
static void expect_in_order(Survey *survey, kith_entity alias) {
    const kith_query_desc *desc = survey->desc;
    if (survey->marks[kith_entity_slot(alias)]) {
        if (desc->gather || is_sorted(desc)) expect_eq(alias, survey->latest);
        expect_eq(depth_in(desc, alias), survey->place.depth);
        return;
    }
    if (!desc->order_by_depth && !is_sorted(desc)) return;
    const Place place = {depth_in(desc, alias), model_key(desc, alias),
                         kith_entity_slot(real(alias))};
    if (survey->place.slot && !comes_before(survey->place, place)) {
        fail_at(HERE, "%s is visited after %s by %s", SPELL(alias), SPELL(survey->latest),
                SPELL_QUERY(desc));
    }
    survey->place = place;
}

static void survey_batch(Survey *survey, const kith_iter *it) {
    const kith_query_desc *desc = survey->desc;
    expect(it->count > 0);
    expect_eq(depth_in(desc, alias_of(it->entities[it->count - 1])),
              depth_in(desc, alias_of(it->entities[0])));
    survey->trace = mix(survey->trace, it->count);
    for (size_t row = 0; row < it->count; row++) {
        const kith_entity alias = listed(it->entities[row]);
        uint64_t mark = 1;
        for (size_t term = 0; desc->terms[term].id; term++)
            mark *= mark_of(term, sight_at(it, desc, term, row));
        expect_in_order(survey, alias);
        survey->marks[kith_entity_slot(alias)] += mark;
        survey->latest = alias;
        survey->trace = mix(mix(survey->trace, alias), mark);
    }
}

static _Noreturn void fail_visits(const kith_query_desc *desc, Narrowing narrowing,
                                  kith_entity alias) {
    char text[512];
    kith_describe(world, real(alias), text, sizeof text);
    fail_at(HERE, "wrong visits of %s (%s) by %s, with term %zu narrowed to %s", SPELL(alias), text,
            SPELL_QUERY(desc), narrowing.term, SPELL(narrowing.target));
}

/* Returns the trace of the run. */
static uint64_t compare_visits(kith_query *query, const kith_query_desc *desc,
                               Narrowing narrowing) {
    Survey survey = {.desc = desc};
    kith_iter it = kith_query_iter(world, query);
    if (narrowing.target) {
        expect_ok(kith_iter_set_target(&it, narrowing.term, real(narrowing.target)));
    }
    while (kith_next(&it)) survey_batch(&survey, &it);
    expect_ok(it.status);
    EACH_ALIAS(alias) {
        if (survey.marks[kith_entity_slot(alias)] != model_visits(desc, narrowing, alias))
            fail_visits(desc, narrowing, alias);
    }
    return survey.trace;
}

static void compare_matches(kith_query *query, const kith_query_desc *desc) {
    size_t count = 0;
    EACH_ALIAS(alias) {
        const bool is_match = model_visits(desc, (Narrowing){0}, alias) != 0;
        if (kith_query_matches(world, query, real(alias)) != is_match) {
            fail_at(HERE, "%s %s match %s", SPELL(alias), is_match ? "should" : "should not",
                    SPELL_QUERY(desc));
        }
        count += is_match;
    }
    expect_eq(kith_query_count(world, query), count);
}

static bool can_narrow(const kith_term *term) {
    return has_wildcard_target(term->id) && term->match != KITH_WITHOUT;
}

void compare_query(kith_query *query, const kith_query_desc *desc) {
    compare_visits(query, desc, (Narrowing){0});
    compare_matches(query, desc);
    for (size_t term = 0; desc->terms[term].id; term++) {
        if (can_narrow(&desc->terms[term]))
            compare_visits(query, desc, (Narrowing){term, model.latest_target});
    }
}

static void compare_first_run(const kith_query_desc *desc, kith_query *kept, Narrowing narrowing) {
    const kith_query_desc made = real_query(*desc);
    kith_query *fresh = query_from(&made);
    const uint64_t trace = compare_visits(fresh, desc, narrowing);
    if (compare_visits(kept ? kept : fresh, desc, narrowing) != trace)
        fail_at(HERE, "the first run of %s differs from a later one", SPELL_QUERY(desc));
    if (!kept && !narrowing.target) compare_matches(fresh, desc);
    kith_query_free(fresh);
}

void compare_first_runs(const kith_query_desc *desc, kith_query *kept) {
    compare_first_run(desc, kept, (Narrowing){0});
    for (size_t term = 0; desc->terms[term].id; term++) {
        if (can_narrow(&desc->terms[term]))
            compare_first_run(desc, kept, (Narrowing){term, model.latest_target});
    }
}
