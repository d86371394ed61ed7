/* Work items resolve their own batches, for every kind of query, and the threads make no
 * difference to what they find. */
#include "threads/rig/fixture.h"

/* A throng is so large that each of its items has more than one block. */
enum { THRONG = 20000, FOREST = 1500, FRAMES = 4 };

#define RANK KITH_TYPE_ID(20) /* a described number */

static kith_entity forest[FOREST];

static uint64_t roll(uint64_t *die, uint64_t bound) {
    *die = mix(*die, 1);
    return *die % bound;
}

static void plant(size_t i, uint64_t *die) {
    const kith_value values[] = {{NUMBER, .data = VALUE(i)},
                                 {HEAT, .data = VALUE(i)},
                                 {RANK, .data = VALUE(roll(die, 100))}};
    forest[i] = kith_spawn(world, values, COUNT_OF(values));
    if (roll(die, 3)) expect_ok(kith_add(world, forest[i], CHARGE, VALUE(roll(die, 100))));
    for (size_t n = i > 3 ? (size_t)roll(die, 3) : 0; n > 0; n--) {
        expect_ok(kith_add(world, forest[i], kith_pair(LIKES, forest[n]), VALUE(n)));
        expect_ok(kith_add(world, forest[i], kith_pair(OWES, forest[n]), VALUE(n)));
    }
}

/* A parent is earlier in `forest` than its children. */
static void graft(size_t i, uint64_t *die) {
    expect_ok(kith_set_parent(world, forest[i], forest[roll(die, i)]));
}

static void plant_forest(uint64_t *die) {
    static const kith_member member = {.name = "rank", .kind = KITH_U64};
    expect(kith_register(world, &(kith_type_desc){"Rank", sizeof(uint64_t), .id = RANK,
                                                  .members = &member, .member_count = 1}));
    for (size_t i = 0; i < FOREST; i++) plant(i, die);
    for (size_t i = 1; i < FOREST; i++) graft(i, die);
}

static void churn(uint64_t *die) {
    for (int n = 0; n < 10; n++) {
        graft(1 + (size_t)roll(die, FOREST - 1), die);
        expect_ok(kith_set(world, forest[roll(die, FOREST)], RANK, VALUE(roll(die, 100))));
    }
    expect_ok(kith_destroy(world, forest[FOREST / 4 + roll(die, FOREST / 2)]));
    for (size_t i = 1; i < FOREST; i++) {
        if (kith_alive(world, forest[i])) continue;
        plant(i, die);
        graft(i, die);
    }
}

static int compare_numbers(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return (int)(*(const uint64_t *)a % 10) - (int)(*(const uint64_t *)b % 10);
}

static uint64_t value_at(const kith_iter *it, bool is_gathered, size_t term, size_t row) {
    const kith_id id = kith_matched_at(it, term, row);
    if (!id) return 0;
    if (is_gathered) return *(const uint64_t *)kith_gathered(it, term, id)[row];
    if (kith_owner(it, term)) return *(const uint64_t *)kith_single(it, term, id);
    return ((const uint64_t *)kith_column(it, term, id))[row];
}

/* Stirs what the other terms show into HEAT, which is the first. Some visits leave a new entity,
 * whose row shows their order. `it->ctx` is the query's descriptor. */
static void stir(kith_iter *it) {
    const kith_query_desc *desc = it->ctx;
    for (size_t i = 0; i < it->count; i++) {
        uint64_t *heat = desc->gather ? kith_gathered_mut(it, 0, HEAT)[i]
                                      : (uint64_t *)kith_column_mut(it, 0, HEAT) + i;
        for (size_t term = 1; desc->terms[term].id; term++)
            *heat = mix(*heat, value_at(it, desc->gather, term, i));
        if (*heat % 16 == 0)
            expect(kith_spawn(it->world, &(kith_value){FRIEND, .data = &it->entities[i]}, 1));
    }
}

static uint64_t digest_of_heat(void) {
    uint64_t digest = 0;
    for (size_t i = 0; i < FOREST; i++) digest = mix(digest, value_of(world, forest[i], HEAT));
    return digest;
}

/* A serial run from the same state must leave the same values. */
static void run_both_ways(kith_query *query, kith_query_desc *desc) {
    static uint64_t before[FOREST];
    for (size_t i = 0; i < FOREST; i++) before[i] = value_of(world, forest[i], HEAT);
    const uint64_t untouched = digest_of_heat();
    expect_ok(run_parallel(query, stir, desc));
    const uint64_t digest = digest_of_heat();
    expect(digest != untouched);
    for (size_t i = 0; i < FOREST; i++)
        *(uint64_t *)kith_get_mut(world, forest[i], HEAT) = before[i];
    expect_ok(kith_query_run(world, query, stir, desc));
    expect_eq(digest_of_heat(), digest);
}

/* Runs each query by columns and gathered, frame after frame, and returns a digest of the world. */
static uint64_t live_with(const kith_query_desc *given, size_t count) {
    enum { MOST = 8 };
    kith_query_desc descs[MOST];
    kith_query *queries[MOST];
    uint64_t die = count;
    expect(2 * count <= MOST);
    plant_forest(&die);
    for (size_t i = 0; i < 2 * count; i++) {
        descs[i] = given[i / 2];
        descs[i].gather = i % 2;
        queries[i] = query_from(&descs[i]);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 2 * count; i++) {
            note("frame %d, query %zu", frame, i);
            run_both_ways(queries[i], &descs[i]);
        }
        churn(&die);
    }
    return digest_of(world);
}

ThreadTest(sparse_joins_and_via_give_the_same_world_on_any_threads, EVERY_SETUP) {
    const kith_term likes = READS(KITH_PAIR(LIKES, KITH_ANY_TARGET));
    const kith_query_desc descs[] = {
        {.terms = {WRITES(HEAT), READS(CHARGE), likes}},
        {.terms = {WRITES(HEAT),
                   READS(KITH_PAIR(OWES, KITH_ANY)),
                   {CHARGE, KITH_OPTIONAL, .access = KITH_READ}}},
        {.terms = {WRITES(HEAT), {CHARGE, .via = KITH_CHILD_OF}, {NUMBER, .via = KITH_CHILD_OF}}},
    };
    expect_same_in_every_setup(live_with(descs, COUNT_OF(descs)));
}

/* Each thread searches with memory of its own. */
ThreadTest(variables_and_searches_give_the_same_world_on_any_threads, EVERY_SETUP) {
    const kith_query_desc descs[] = {
        {.terms = {WRITES(HEAT),
                   READS(KITH_PAIR(OWES, KITH_VAR(0))),
                   {NUMBER, .from = KITH_VAR(0)}}},
        {.terms = {WRITES(HEAT), {CHARGE, .via = KITH_UP(KITH_CHILD_OF)}}},
        {{WRITES(HEAT),
          {KITH_PAIR(LIKES, KITH_THIS), .from = KITH_VAR(2)},
          {CHARGE, .via = KITH_SELF_OR_UP(KITH_CHILD_OF), .from = KITH_VAR(2)}},
         .order_by_depth = KITH_CHILD_OF},
    };
    expect_same_in_every_setup(live_with(descs, COUNT_OF(descs)));
}

ThreadTest(orders_under_churn_give_the_same_world_on_any_threads, EVERY_SETUP) {
    const kith_term above = {HEAT, KITH_OPTIONAL, .via = KITH_CHILD_OF};
    const kith_query_desc descs[] = {
        {{WRITES(HEAT), above}, .order_by_depth = KITH_CHILD_OF},
        {{WRITES(HEAT), READS(RANK), READS(KITH_PAIR(LIKES, KITH_ANY))},
         .sort = {1, .member = "rank"}},
        {{WRITES(HEAT), READS(CHARGE), above},
         KITH_CHILD_OF,
         .sort = {1, .compare = compare_numbers, .descending = true}},
    };
    expect_same_in_every_setup(live_with(descs, COUNT_OF(descs)));
}

static void befriend(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++)
        expect_ok(kith_add(it->world, it->entities[i], FRIEND, NULL));
}

static void expect_falling_number(kith_world *observed, kith_event event, kith_entity entity,
                                  kith_id id, void *left) {
    (void)event, (void)id;
    expect_eq(value_of(observed, entity, NUMBER), --*(size_t *)left);
}

static int compare_whole_numbers(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return (int)*(const uint64_t *)a - (int)*(const uint64_t *)b;
}

ThreadTest(the_changes_of_a_sorted_run_arrive_in_its_order, ONE_AND_EIGHT | JOBS_AT_ONCE) {
    size_t left = THRONG;
    spawn_numbered(world, THRONG, NULL);
    expect(kith_observer_new(world, &(kith_observer_desc){.id = FRIEND,
                                                          .events = KITH_ON_ADD,
                                                          .fn = expect_falling_number,
                                                          .ctx = &left}));
    kith_query *query = query_from(
        &(kith_query_desc){{READS(NUMBER)},
                           .gather = true,
                           .sort = {.compare = compare_whole_numbers, .descending = true}});
    expect_ok(run_parallel(query, befriend, NULL));
    expect_eq(left, 0);
}

static uint64_t digest_of_order(kith_world *view, kith_query *query) {
    uint64_t digest = 0;
    kith_iter it = kith_query_iter(view, query);
    while (kith_next(&it)) {
        for (size_t i = 0; i < it.count; i++) digest = mix(digest, it.entities[i]);
    }
    expect_ok(it.status);
    return digest;
}

enum { NESTED = 5 };

/* Each item starts with another of the queries, so that some are read while others are repaired. */
static void store_digest_of_orders(kith_iter *it) {
    kith_query *const *queries = it->ctx;
    uint64_t digest = 0;
    for (size_t i = 0; i < NESTED; i++)
        digest +=
            digest_of_order(it->world, queries[(kith_entity_slot(it->entities[0]) + i) % NESTED]);
    expect(kith_query_matches(it->world, queries[0], forest[0]));
    expect(kith_spawn(it->world, &(kith_value){TOKEN, .data = &digest}, 1));
    uint64_t *friends = kith_column_mut(it, 0, FRIEND);
    for (size_t i = 0; i < it->count; i++) friends[i] = digest;
}

ThreadTest(items_may_run_queries_that_are_ordered_stale_or_have_never_run, EVERY_SETUP) {
    enum { SCOUTS = 130 };
    const kith_query_desc descs[NESTED] = {
        {{READS(NUMBER)}, .order_by_depth = KITH_CHILD_OF},
        {{READS(RANK)}, .gather = true, .sort.member = "rank"},
        {{READS(CHARGE), {RANK, .via = KITH_CHILD_OF}},
         KITH_CHILD_OF,
         .sort = {1, .compare = compare_numbers}},
        {.terms = {READS(NUMBER), READS(CHARGE)}},
        {.terms = {READS(KITH_PAIR(OWES, KITH_ANY))}},
    };
    uint64_t die = 0;
    plant_forest(&die);
    expect_ok(kith_spawn_many(world, &(kith_value){.id = FRIEND}, 1, SCOUTS, crowd));
    kith_query *scouts = QUERY(WRITES(FRIEND));
    kith_query *kept[NESTED];
    for (size_t i = 0; i < NESTED; i++) kept[i] = query_from(&descs[i]);
    for (int frame = 0; frame < FRAMES; frame++) {
        expect_ok(run_parallel(scouts, store_digest_of_orders, kept));
        uint64_t digest = 0;
        for (size_t i = 0; i < NESTED; i++) {
            kith_query *fresh = query_from(&descs[i]);
            digest += digest_of_order(world, fresh);
            kith_query_free(fresh);
        }
        for (size_t i = 0; i < SCOUTS; i++) expect_eq(value_of(world, crowd[i], FRIEND), digest);
        churn(&die);
    }
    expect_same_in_every_setup(digest_of(world));
}
