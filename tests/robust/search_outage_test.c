/* Every allocation fails in turn in the middle of a search. The call then says so, and has visited
 * only true matches; the next one is right either way. */
#include "support/support.h"

enum { CROWD = 1500, RARE = 700 };

typedef enum Way { LOOP, PARALLEL, COUNT, BULK, ONE_ENTITY, WAYS } Way;

static struct {
    size_t query;
    Way way;
} trial;

static kith_id Within_id;

/* Each matches those that come after the rare one in a chain, once. */
static kith_query_desc desc_for(kith_entity rare) {
    const kith_query_desc descs[] = {
        {.terms = {KITH_VIA(Health, KITH_UP(ChildOf_id))}},
        {.terms = {{.id = PAIR(Within, rare)}}, .gather = true},
        {.terms = {{.id = PAIR(Within, KITH_VAR(0))}, KITH_FROM(Health, KITH_VAR(0))}},
        {.terms = {KITH_VIA(Health, KITH_UP(ChildOf_id))}, .sort = {.member = "points"}},
    };
    return descs[trial.query];
}

static void count_batch(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) expect(kith_entity_slot(it->entities[i]) > RARE + 1);
    *(size_t *)it->ctx += it->count;
}

static kith_status count_matches(kith_query *query, kith_entity last, size_t *count) {
    *count = 0;
    switch (trial.way) {
    case LOOP: return kith_query_run(world, query, count_batch, count);
    case PARALLEL: return kith_query_run_parallel(world, query, count_batch, count);
    case COUNT: return failure_if(!(*count = kith_query_count(world, query)));
    case BULK: *count = CROWD - RARE - 1; return kith_set_all(world, query, Frozen_id, NULL);
    default: *count = CROWD - RARE - 1; return failure_if(!kith_query_matches(world, query, last));
    }
}

static bool attempt_search(size_t grants, Outage outage) {
    Within_id = kith_register(world, &(kith_type_desc){"Within", .storage = KITH_STORAGE_SPARSE,
                                                       .acyclic = true, .transitive = true});
    KITH_COMPONENT_WITH(world, Health, KITH_MEMBERS(KITH_FIELDS(Health, points)));
    const kith_entity *chain = create_crowd(CROWD);
    for (size_t i = 1; i < CROWD; i++) {
        expect_ok(kith_set_parent(world, chain[i], chain[i - 1]));
        expect_ok(kith_add(world, chain[i], PAIR(Within, chain[i - 1]), NULL));
    }
    expect_ok(kith_add(world, chain[RARE], Health_id, NULL));
    const kith_query_desc desc = desc_for(chain[RARE]);
    kith_query *query = query_from(&desc);

    size_t count = 0;
    heap_fail_after(grants, outage);
    const kith_status status = count_matches(query, chain[CROWD - 1], &count);
    const bool met_outage = heap_recover();
    expect(grants > 0 || status != KITH_OK);
    if (status != KITH_OK) {
        expect(met_outage);
        expect_error(status, KITH_ERR_MEMORY, "out of memory");
        expect_no_matches(QUERY(KITH_HAS(Frozen)));
        expect_ok(count_matches(query, chain[CROWD - 1], &count));
    }
    expect_eq(count, CROWD - RARE - 1);
    expect(!kith_is_queueing(world));
    return met_outage;
}

WorldTest(search_outage, a_search_is_right_or_says_that_memory_ran_out, ONCE) {
    for (trial.query = 0; trial.query < 4; trial.query++) {
        for (trial.way = 0; trial.way < WAYS; trial.way++) fail_each_allocation(attempt_search);
    }
}
