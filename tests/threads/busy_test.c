/* Inside a work item, what would race is refused, even on one thread. */
#include "threads/rig/fixture.h"

/* The run writes HEAT and LIKES. Its items make one call each, chosen by number, so that every
 * refusal is seen alone. An attempt says whether the call was refused, as far as its result shows,
 * or ends the test if there is no call of that number. */
typedef enum Outcome { ALLOWED, REFUSED, NO_MORE_CALLS } Outcome;
typedef Outcome Attempt(kith_world *view, kith_entity self, int call);

typedef struct Trial {
    Attempt *attempt;
    int call;
    atomic_size_t refusals;
} Trial;

static struct {
    kith_query *running, *reading, *writing, *reading_written, *reading_written_via, *watching;
    kith_observer *observer;
    kith_system *system;
} made;

static Outcome refused_if(bool condition) {
    return condition ? REFUSED : ALLOWED;
}

static Outcome busy(kith_status status) {
    return refused_if(status == KITH_ERR_BUSY);
}

static Outcome busy_loop(kith_world *view, kith_query *query) {
    kith_iter it = kith_query_iter(view, query);
    return refused_if(!kith_next(&it) && it.status == KITH_ERR_BUSY);
}

static void do_nothing(kith_iter *it) {
    (void)it;
}

static void ignore(kith_world *observed, kith_event event, kith_entity entity, kith_id id,
                   void *ctx) {
    (void)observed, (void)event, (void)entity, (void)id, (void)ctx;
}

static const kith_observer_desc AN_OBSERVER = {.id = TOKEN, .events = KITH_ON_ADD, .fn = ignore};
static const kith_system_desc A_SYSTEM = {.fn = do_nothing};

static void populate(void) {
    spawn_crowd();
    expect_ok(kith_add(world, crowd[0], kith_pair(LIKES, crowd[1]), NULL));
    made.running = QUERY(WRITES(HEAT), {kith_pair(LIKES, crowd[1]), .match = KITH_OPTIONAL});
    made.reading = QUERY(READS(NUMBER));
    made.writing = QUERY({.id = NUMBER});
    made.reading_written = QUERY(READS(HEAT));
    made.reading_written_via = QUERY(READS(NUMBER), {HEAT, .via = KITH_CHILD_OF});
    made.watching = QUERY({NUMBER, .access = KITH_READ, .changed = true});
    made.observer = kith_observer_new(world, &AN_OBSERVER);
    made.system = kith_system_new(world, &A_SYSTEM);
}

static void try_call(kith_iter *it) {
    Trial *trial = it->ctx;
    const Outcome outcome = trial->attempt(it->world, it->entities[0], trial->call);
    expect(outcome != ALLOWED);
    if (outcome == REFUSED) count_up(&trial->refusals);
}

/* The outer world cannot tell which item used it, so it need not report each use. */
typedef enum Reporting { EACH_REFUSAL, AT_LEAST_ONE } Reporting;

static void expect_all_busy(Attempt *attempt, Reporting reporting) {
    populate();
    const uint64_t before = digest_of(world);
    for (int call = 0;; call++) {
        note("call %d", call);
        Trial trial = {attempt, .call = call};
        run_parallel(made.running, try_call, &trial);
        if (trial.refusals == 0) break;
        const size_t reported = take_reports_of(KITH_ERR_BUSY);
        if (reporting == EACH_REFUSAL) expect_eq(reported, trial.refusals);
        expect(reported > 0);
    }
    expect_eq(digest_of(world), before);
}

static Outcome use_the_outer_world(kith_world *view, kith_entity self, int call) {
    (void)view;
    switch (call) {
    case 0: return busy(kith_add(world, self, TOKEN, NULL));
    case 1: return busy(kith_set(world, self, NUMBER, NULL));
    case 2: return busy(kith_destroy(world, self));
    case 3: return busy(kith_set_name(world, self, "bob"));
    case 4: return busy(kith_destroy_all(world, made.reading));
    case 5: return refused_if(!kith_create(world));
    case 6: return refused_if(!kith_clone(world, self));
    case 7: return refused_if(!kith_object_new(world, PAINT, NULL));
    case 8: return refused_if(!kith_get(world, self, NUMBER));
    case 9: return refused_if(!kith_get_mut(world, self, NUMBER));
    case 10: return refused_if(!kith_register(world, &(kith_type_desc){.name = "Late"}));
    case 11: return refused_if(kith_query_count(world, made.reading) == 0);
    case 12: return busy_loop(world, made.reading);
    case 13: return busy(kith_query_run_parallel(world, made.reading, do_nothing, NULL));
    case 14: kith_defer_begin(world); return busy(kith_defer_end(world));
    case 15: return busy(kith_step(world, 1));
    case 16: return busy(kith_gc(world));
    case 17: return busy(kith_unwind(world));
    default: return NO_MORE_CALLS;
    }
}

ThreadTest(an_item_cannot_use_the_outer_world, ONE_AND_EIGHT) {
    expect_all_busy(use_the_outer_world, AT_LEAST_ONE);
}

static Outcome get_a_pointer_to_write(kith_world *view, kith_entity self, int call) {
    switch (call) {
    case 0: return refused_if(!kith_get_mut(view, self, NUMBER));
    case 1: return refused_if(!kith_ensure(view, self, NUMBER));
    case 2: return refused_if(!kith_ensure(view, self, TOKEN));
    default: return NO_MORE_CALLS;
    }
}

ThreadTest(an_item_writes_through_its_columns_alone, ONE_AND_EIGHT) {
    expect_all_busy(get_a_pointer_to_write, EACH_REFUSAL);
}

static Outcome read_a_written_type(kith_world *view, kith_entity self, int call) {
    const void *value = NULL;
    switch (call) {
    case 0: return refused_if(!kith_get(view, self, HEAT));
    case 1: return refused_if(!kith_get(view, crowd[0], kith_pair(LIKES, crowd[1])));
    case 2: return busy(kith_get_many(view, &self, 1, HEAT, &value));
    case 3: return busy_loop(view, made.reading_written);
    case 4: return busy_loop(view, made.reading_written_via);
    case 5: return busy_loop(view, made.running);
    default: return NO_MORE_CALLS;
    }
}

ThreadTest(an_item_reads_a_written_type_through_its_columns_alone, ONE_AND_EIGHT) {
    expect_all_busy(read_a_written_type, EACH_REFUSAL);
}

static Outcome nest_a_query_that_leaves_marks(kith_world *view, kith_entity self, int call) {
    (void)self;
    switch (call) {
    case 0: return busy_loop(view, made.writing);
    case 1: return busy_loop(view, made.watching);
    case 2: return busy(kith_query_run(view, made.writing, do_nothing, NULL));
    default: return NO_MORE_CALLS;
    }
}

ThreadTest(a_nested_query_can_neither_write_nor_watch_for_changes, ONE_AND_EIGHT) {
    expect_all_busy(nest_a_query_that_leaves_marks, EACH_REFUSAL);
}

static Outcome manage_the_world(kith_world *view, kith_entity self, int call) {
    (void)self;
    switch (call) {
    case 0: return refused_if(!kith_register(view, &(kith_type_desc){.name = "Late"}));
    case 1: return refused_if(!kith_query_new(view, &(kith_query_desc){0}));
    case 2: return refused_if(!kith_observer_new(view, &AN_OBSERVER));
    case 3: return refused_if(!kith_system_new(view, &A_SYSTEM));
    case 4: return busy(kith_world_clear(view));
    case 5: return busy(kith_gc(view));
    case 6: return busy(kith_step(view, 1));
    case 7: return busy(kith_run_phases(view, KITH_PHASE_START, KITH_PHASE_RENDER, 1));
    case 8: return busy(kith_play(view, 0));
    case 9: return busy(kith_query_run_parallel(view, made.reading, do_nothing, NULL));
    default: return NO_MORE_CALLS;
    }
}

ThreadTest(an_item_can_neither_make_things_nor_run_the_world, ONE_AND_EIGHT) {
    expect_all_busy(manage_the_world, EACH_REFUSAL);
}

static Outcome free_something(kith_world *view, kith_entity self, int call) {
    (void)view, (void)self;
    switch (call) {
    case 0: kith_query_free(made.reading); return REFUSED;
    case 1: kith_query_free(made.running); return REFUSED;
    case 2: kith_observer_free(made.observer); return REFUSED;
    case 3: kith_system_free(made.system); return REFUSED;
    default: return NO_MORE_CALLS;
    }
}

ThreadTest(an_item_cannot_free_things, ONE_AND_EIGHT) {
    expect_all_busy(free_something, AT_LEAST_ONE);
    expect_eq(kith_query_count(world, made.reading), CROWD);
    expect_eq(kith_systems(world, NULL, 0), 1);
}
