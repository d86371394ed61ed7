/* Random scripts, with each of their allocations failing in turn. */
#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

enum { SCRIPT_LENGTH = 22 };

static uint64_t seed;
static Repertoire repertoire;
static Digest expected[SCRIPT_LENGTH + 1];

/* A queued spawn that fails has spent its handle, and handles order the tables that name them. */
static void expect_state_after(size_t steps) {
    const Digest digest = compare_with_model();
    if (!timing_is_queued()) expect_eq(digest.handles, expected[steps].handles);
    if (!timing_is_queued() || repertoire == COMPONENTS_ONLY) {
        expect_eq(digest.order, expected[steps].order);
    }
}

static bool attempt_script(size_t grants, Outage outage) {
    script_start(seed, repertoire);
    heap_fail_after(grants, outage);
    for (size_t step = 0; step < SCRIPT_LENGTH; step++) {
        const Call call = script_next_accepted();
        const kith_status status = APPLIED(play(&call));
        if (status != KITH_OK) {
            expect(heap_recover());
            expect_error(status, KITH_ERR_MEMORY, "kith_");
            expect_state_after(step);
            apply(play(&call));
        }
        model_follow(&call);
    }
    const bool met_outage = heap_recover();
    expect_state_after(SCRIPT_LENGTH);
    return met_outage;
}

static void fail_each_allocation_of_a_script(Repertoire chosen) {
    repertoire = chosen;
    script_start(++seed, repertoire);
    expected[0] = compare_with_model();
    for (size_t step = 1; step <= SCRIPT_LENGTH; step++) {
        const Call call = script_next_accepted();
        apply(play(&call));
        model_follow(&call);
        expected[step] = compare_with_model();
    }
    fail_each_allocation(attempt_script);
}

WorldTest(random_outage, a_failed_change_leaves_no_trace_and_can_be_retried,
          EACH_STORAGE | EACH_TIMING | EACH_HEAP) {
    fail_each_allocation_of_a_script(COMPONENTS_ONLY);
}

WorldTest(random_outage, a_failed_change_of_relations_leaves_no_trace_and_can_be_retried,
          EACH_STORAGE | EACH_TIMING | EACH_HEAP) {
    fail_each_allocation_of_a_script(WITH_RELATIONS);
}
