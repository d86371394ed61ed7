/* Every allocation fails in turn while an order is made or repaired. The run then visits nothing
 * and says why, or is right; the next one is right either way. */
#include "support/support.h"

enum { CROWD = 600, NEWCOMERS = 100, EVERYONE = CROWD + NEWCOMERS };

typedef kith_status Runner(kith_world *world, kith_query *query, kith_batch_fn *fn, void *ctx);

static struct {
    kith_query_desc desc;
    Runner *run;
    bool repairs;
} trial;

typedef struct Visits {
    kith_entity entities[EVERYONE];
    size_t count;
} Visits;

static void list_batch(kith_iter *it) {
    Visits *visits = it->ctx;
    expect(visits->count + it->count <= EVERYONE);
    for (size_t i = 0; i < it->count; i++) visits->entities[visits->count++] = it->entities[i];
}

static void expect_same_visits(const Visits *actual, const Visits *expected) {
    expect_eq(actual->count, expected->count);
    for (size_t i = 0; i < actual->count; i++)
        expect_eq(actual->entities[i], expected->entities[i]);
}

static Visits visits_of(kith_query *query) {
    Visits visits = {0};
    expect_ok(kith_query_run(world, query, list_batch, &visits));
    return visits;
}

/* Few enough changes for a repair, of each kind that needs room in one. */
static void stir(const kith_entity *crowd) {
    expect_ok(kith_set_parent(world, crowd[3], crowd[2]));
    expect_ok(kith_destroy(world, crowd[CROWD - 1]));
    for (size_t i = 0; i < CROWD - 1; i += 2)
        *(int32_t *)kith_get_mut(world, crowd[i], Follows_id) = (int32_t)(i * 7 % 31);
    create_crowd(300);
    SPAWN_CROWD(NEWCOMERS, Follows_id, PAIR(ChildOf, crowd[5]));
}

static bool attempt_run(size_t grants, Outage outage) {
    register_relations();
    trial.desc.terms[0] = (kith_term){Follows_id, .access = KITH_READ};
    kith_query *query = query_from(&trial.desc);
    const kith_entity *crowd = SPAWN_CROWD(CROWD, Follows_id);
    for (size_t i = 1; i < CROWD; i++) expect_ok(kith_set_parent(world, crowd[i], crowd[i / 4]));
    if (trial.repairs) {
        expect_eq(visits_of(query).count, CROWD);
        stir(crowd);
    }

    Visits visits = {0};
    heap_fail_after(grants, outage);
    const kith_status status = trial.run(world, query, list_batch, &visits);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) {
        expect(met_outage);
        expect_error(status, KITH_ERR_MEMORY, "kith_query_run");
        expect_eq(visits.count, 0);
    }
    expect(!kith_is_queueing(world));
    expect_ok(kith_world_validate(world));
    if (status == KITH_OK) {
        const Visits expected = visits_of(query_from(&trial.desc));
        expect_same_visits(&visits, &expected);
    }

    expect_ok(kith_set_parent(world, crowd[4], KITH_NULL));
    visits = visits_of(query);
    const Visits expected = visits_of(query_from(&trial.desc));
    expect_eq(expected.count, trial.repairs ? EVERYONE - 1 : CROWD);
    expect_same_visits(&visits, &expected);
    return met_outage;
}

static int compare_numbers(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void starve_each_order(Runner *run, bool repairs) {
    const kith_query_desc descs[] = {
        {.order_by_depth = ChildOf_id},
        {.gather = true, .sort = {.member = "number", .descending = true}},
        {.order_by_depth = ChildOf_id, .sort.compare = compare_numbers},
    };
    trial.run = run;
    trial.repairs = repairs;
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        trial.desc = descs[i];
        fail_each_allocation(attempt_run);
    }
}

WorldTest(order_outage, a_first_run_is_right_or_visits_nothing, EACH_STORAGE) {
    starve_each_order(kith_query_run, false);
}

WorldTest(order_outage, a_run_that_must_repair_is_right_or_visits_nothing, EACH_STORAGE) {
    starve_each_order(kith_query_run, true);
}

WorldTest(order_outage, a_parallel_run_is_right_or_visits_nothing, ONCE) {
    starve_each_order(kith_query_run_parallel, false);
    starve_each_order(kith_query_run_parallel, true);
}
