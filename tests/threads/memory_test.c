/* What parallel runs ask of the allocator, and what they do when it refuses. */
#include "support/heap.h"
#include "threads/rig/colony.h"
#include "threads/rig/fixture.h"

#include <pthread.h>

/* A few work items' worth, since a world is made for each allocation. */
enum { FEW = 64 };

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;

static void *locked_alloc(size_t size, size_t align, void *ctx) {
    pthread_mutex_lock(&heap_lock);
    void *block = heap_allocator(false).alloc(size, align, ctx);
    pthread_mutex_unlock(&heap_lock);
    return block;
}

static void locked_free(void *block, size_t size, size_t align, void *ctx) {
    pthread_mutex_lock(&heap_lock);
    heap_allocator(false).free(block, size, align, ctx);
    pthread_mutex_unlock(&heap_lock);
}

static void move_to_the_heap(void) {
    restart_world((kith_allocator){locked_alloc, locked_free, .ctx = &heap});
}

static void leave_the_heap(void) {
    expect_eq(kith_world_stats(world).bytes_reserved, heap.live_bytes);
    const size_t requests = heap.requests;
    restart_world((kith_allocator){0});
    expect_eq(heap.requests, requests);
    expect_eq(heap.live_bytes, 0);
}

/* Steps a world that `prepare` has filled, with its first allocation failing, then its second, and
 * so on, until a step runs to its end. */
static void fail_each_allocation(void (*prepare)(void), Outage outage) {
    bool met_outage = true;
    for (size_t grants = 0; met_outage; grants++) {
        note("after %zu grants", grants);
        move_to_the_heap();
        prepare();
        heap_fail_after(grants, outage);
        const kith_status status = step();
        met_outage = heap_recover();
        const size_t reported = take_reports_of(KITH_ERR_MEMORY);
        expect(status == KITH_OK || (status == KITH_ERR_MEMORY && reported > 0));
        expect(met_outage || reported == 0);
        expect_ok(kith_world_validate(world));
        expect_ok(step());
        leave_the_heap();
    }
}

static void found_a_small_colony(void) {
    static Colony colony = {FEW, .calm = 2, .before_batch = wait_for_company};
    found_colony(world, &colony);
}

ThreadTest(any_one_allocation_of_a_parallel_step_may_fail, TWO_THREADS) {
    fail_each_allocation(found_a_small_colony, FAIL_ONCE);
}

ThreadTest(memory_may_run_out_for_good_anywhere_in_a_parallel_step, TWO_THREADS) {
    fail_each_allocation(found_a_small_colony, FAIL_FOR_GOOD);
}

static void add_parallel_system(kith_query_desc query, kith_batch_fn *fn) {
    expect(kith_system_new(world, &(kith_system_desc){.query = query, .fn = fn, .parallel = true}));
}

/* More than any item can have been handed in advance. */
static void spawn_a_swarm(kith_iter *it) {
    wait_for_company();
    kith_spawn_many(it->world, &(kith_value){.id = TOKEN}, 1, 300, NULL);
}

static void prepare_swarms_by_depth(void) {
    spawn_numbered(world, FEW, crowd);
    expect_ok(kith_set_parent(world, crowd[0], crowd[1]));
    add_parallel_system((kith_query_desc){{READS(HEAT)}, .order_by_depth = KITH_CHILD_OF},
                        spawn_a_swarm);
}

ThreadTest(an_item_that_runs_out_of_memory_keeps_no_other_waiting, EIGHT_THREADS) {
    fail_each_allocation(prepare_swarms_by_depth, FAIL_ONCE);
}

static void add_a_group(kith_batch_fn *fn) {
    const kith_system_desc descs[] = {
        {.query.terms = {WRITES(HEAT)}, .fn = warm_up, .concurrent = true, .interval = 0.25f},
        {.query = {{READS(NUMBER)}, .order_by_depth = KITH_CHILD_OF}, .fn = fn, .concurrent = true},
        {.query.terms = {READS(NUMBER)}, .fn = fn, .concurrent = true, .parallel = true},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++) expect(kith_system_new(world, &descs[i]));
}

static void spawn_one(kith_iter *it) {
    kith_spawn(it->world, &(kith_value){.id = TOKEN}, 1);
}

static void prepare_a_group(void) {
    spawn_numbered(world, FEW, NULL);
    add_a_group(spawn_one);
}

ThreadTest(any_allocation_of_a_group_of_concurrent_systems_may_fail, TWO_THREADS) {
    fail_each_allocation(prepare_a_group, FAIL_ONCE);
    fail_each_allocation(prepare_a_group, FAIL_FOR_GOOD);
}

static kith_query *nested;

/* The nested query is right, or visits nothing and says why. */
static void run_nested_query(kith_iter *it) {
    wait_for_company();
    size_t visits = 0;
    kith_iter inner = kith_query_iter(it->world, nested);
    while (kith_next(&inner)) {
        for (size_t i = 0; i < inner.count; i++)
            expect_eq(inner.entities[i], crowd[++visits % FEW]);
    }
    expect_eq(visits, inner.status == KITH_ERR_MEMORY ? 0 : FEW);
}

static void prepare_a_nested_order(void) {
    spawn_numbered(world, FEW, crowd);
    expect_ok(kith_set_parent(world, crowd[0], crowd[1]));
    nested = query_from(&(kith_query_desc){{READS(NUMBER)}, .order_by_depth = KITH_CHILD_OF});
    add_parallel_system((kith_query_desc){{READS(HEAT)}, .gather = true}, run_nested_query);
}

ThreadTest(any_allocation_may_fail_while_items_bring_an_order_up_to_date, EIGHT_THREADS) {
    fail_each_allocation(prepare_a_nested_order, FAIL_ONCE);
    fail_each_allocation(prepare_a_nested_order, FAIL_FOR_GOOD);
}

static void fail_a_call(kith_iter *it) {
    wait_for_company();
    expect_eq(kith_destroy(it->world, KITH_NULL), KITH_ERR_DEAD);
}

ThreadTest(an_error_is_not_lost_for_want_of_memory_to_keep_it, ONE_AND_EIGHT) {
    bool met_outage = true;
    for (size_t grants = 0; met_outage; grants++) {
        note("after %zu grants", grants);
        move_to_the_heap();
        spawn_numbered(world, FEW, NULL);
        kith_query *query = QUERY(READS(HEAT));
        heap_fail_after(grants, FAIL_FOR_GOOD);
        run_parallel(query, fail_a_call, NULL);
        met_outage = heap_recover();
        expect(take_reports().count > 0);
        leave_the_heap();
    }
}

/* One entity in five replaces its friend. */
static void churn(kith_iter *it) {
    const uint64_t *numbers = kith_column(it, 0, NUMBER);
    for (size_t i = 0; i < it->count; i++) {
        if (numbers[i] % 5 != 0) continue;
        const kith_entity *old = kith_get(it->world, it->entities[i], CHARGE);
        if (old) expect_ok(kith_destroy(it->world, *old));
        const kith_entity friend = kith_spawn(it->world, &(kith_value){.id = TOKEN}, 1);
        expect_ok(kith_set(it->world, it->entities[i], CHARGE, &friend));
    }
}

static void come_and_go(kith_iter *it) {
    expect_ok(kith_destroy(it->world, kith_create(it->world)));
}

ThreadTest(a_steady_parallel_frame_allocates_nothing, ONE_AND_EIGHT | JOBS_IN_TURN) {
    enum { FRAMES = 70 }; /* longer than the collector waits */
    move_to_the_heap();
    spawn_crowd();
    add_parallel_system((kith_query_desc){.terms = {WRITES(HEAT)}}, warm_up);
    add_parallel_system((kith_query_desc){.terms = {READS(NUMBER)}}, churn);
    add_a_group(come_and_go);
    for (int frame = 0; frame < FRAMES; frame++) expect_ok(step());
    const size_t requests = heap.requests;
    for (int frame = 0; frame < FRAMES; frame++) expect_ok(step());
    expect_eq(heap.requests, requests);
    leave_the_heap();
}
