/* Random scripts: the world does what the model does, however it is driven. */
#include "model/dice.h"
#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

enum { SEEDS = 3, ROUNDS = 25, CALLS_IN_ROUND = 8 };

/* What two ways of driving the world must agree on, beyond the model. */
enum { SAME_HANDLES = 1, SAME_ORDER = 2 };

/* Drives the world through one round of the script. */
typedef void Driver(void);

typedef struct Run {
    Digest rounds[ROUNDS];
} Run;

static uint64_t whim;

static void make_plainly(Call call) {
    if (call.verdict == KITH_OK) {
        expect_ok(play(&call));
    } else {
        expect_error(play(&call), call.verdict, "kith_");
    }
    model_follow(&call);
}

static void plainly(void) {
    for (int i = 0; i < CALLS_IN_ROUND; i++) make_plainly(script_next());
}

/* What the open queue holds. */
static struct {
    kith_status refusals[CALLS_IN_ROUND];
    size_t refusal_count;
    bool is_foreseeable, has_deaths;
} queue;

static void open_queue(void) {
    queue.refusal_count = 0;
    queue.is_foreseeable = true;
    queue.has_deaths = false;
    kith_defer_begin(world);
}

static void apply_queue(void) {
    expect_ok(kith_world_validate(world));
    expect_eq(kith_defer_end(world), queue.refusal_count > 0 ? queue.refusals[0] : KITH_OK);
    for (size_t i = 0; i < queue.refusal_count; i++) expect_report(queue.refusals[i], "kith_");
    expect_no_reports();
}

static void through_the_queue(void) {
    open_queue();
    for (int i = 0; i < CALLS_IN_ROUND; i++) {
        const Call call = script_next();
        /* kith_ensure() cannot foresee what a bulk call will match, which calls will fail, nor
         * which bases will die. kith_get_mut() does not see the queue at all. */
        const bool is_blind =
            !queue.is_foreseeable || (queue.has_deaths && is_inheritable(call.id));
        if ((call.verb == DO_ENSURE && is_blind) || call.verb == DO_WRITE) {
            apply_queue();
            open_queue();
        }
        expect_ok(play(&call));
        model_follow(&call);
        if (call.verdict != KITH_OK) queue.refusals[queue.refusal_count++] = call.verdict;
        if (call.verdict != KITH_OK || works_on_matches(&call)) queue.is_foreseeable = false;
        if (call.verb == DO_DESTROY || call.verb == DO_DESTROY_MANY) queue.has_deaths = true;
        /* Later calls may name the descendants of a clone, which have no handles until then. */
        if (clones(&call)) {
            apply_queue();
            open_queue();
        }
    }
    apply_queue();
}

static void without_bulk_calls(void) {
    for (int i = 0; i < CALLS_IN_ROUND; i++) {
        const Call call = script_next();
        if (call.verdict == KITH_OK) play_one_by_one(&call);
        model_follow(&call);
    }
}

static void collecting_at_random(void) {
    plainly();
    collect_at_random(&whim);
}

static void with_late_queries(void) {
    plainly();
    if (random_below(&whim, 3) == 0) renew_queries();
}

/* The order of a query's matches, and so what an `_all` call does first, depends on the storage. */
static void without_calls_on_matches(void) {
    for (int i = 0; i < CALLS_IN_ROUND; i++) {
        const Call call = script_next();
        if (!works_on_matches(&call)) make_plainly(call);
    }
}

static Run run_script(uint64_t seed, Repertoire repertoire, Driver *driver) {
    Run run;
    restart_world();
    script_start(seed, repertoire);
    for (int round = 0; round < ROUNDS; round++) {
        note("seed %d, round %d", (int)seed, round);
        driver();
        run.rounds[round] = compare_with_model();
    }
    return run;
}

static void expect_same(uint64_t seed, const Run *actual, const Run *expected, unsigned same) {
    for (int i = 0; i < ROUNDS; i++) {
        note("seed %d, round %d", (int)seed, i);
        if (same & SAME_HANDLES) expect_eq(actual->rounds[i].handles, expected->rounds[i].handles);
        if (same & SAME_ORDER) expect_eq(actual->rounds[i].order, expected->rounds[i].order);
    }
}

/* Each test has seeds of its own, so that together they cover more. */
static void expect_same_as_plainly(Driver *driver, Repertoire repertoire, uint64_t first_seed,
                                   unsigned same) {
    for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++) {
        const Run expected = run_script(seed, repertoire, plainly);
        const Run actual = run_script(seed, repertoire, driver);
        expect_same(seed, &actual, &expected, same);
    }
}

static void expect_same_as_model(Driver *driver, uint64_t first_seed) {
    for (uint64_t seed = first_seed; seed < first_seed + 2 * (uint64_t)SEEDS; seed++) {
        run_script(seed, WITH_RELATIONS, driver);
    }
}

/* A queued spawn takes its handle before the destroys ahead of it free theirs. Handles differ,
 * then, and with them the order of the tables that name them. */
WorldTest(random, queued_calls_end_as_immediate_ones_do, EACH_STORAGE) {
    expect_same_as_plainly(through_the_queue, COMPONENTS_ONLY, 100, SAME_ORDER);
    expect_same_as_model(through_the_queue, 150);
}

/* Entities that die together need not free their slots in the order of a loop of destroys. */
WorldTest(random, bulk_calls_end_as_loops_of_single_calls_do, EACH_STORAGE) {
    expect_same_as_plainly(without_bulk_calls, COMPONENTS_ONLY, 200, SAME_HANDLES | SAME_ORDER);
    expect_same_as_model(without_bulk_calls, 250);
}

WorldTest(random, collecting_changes_neither_handles_nor_order, EACH_STORAGE) {
    expect_same_as_plainly(collecting_at_random, WITH_RELATIONS, 300, SAME_HANDLES | SAME_ORDER);
}

WorldTest(random, making_queries_late_changes_neither_handles_nor_order, EACH_STORAGE) {
    expect_same_as_plainly(with_late_queries, WITH_RELATIONS, 400, SAME_HANDLES | SAME_ORDER);
}

WorldTest(random, every_storage_gives_the_same_world_with_the_same_handles, EACH_STORAGE) {
    static Run in_first_storage[SEEDS];
    static bool is_first = true;
    for (uint64_t i = 0; i < SEEDS; i++) {
        const Run run = run_script(500 + i, WITH_RELATIONS, without_calls_on_matches);
        if (is_first) in_first_storage[i] = run;
        expect_same(500 + i, &run, &in_first_storage[i], SAME_HANDLES);
    }
    is_first = false;
}
