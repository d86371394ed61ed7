/* Runs over the whole interface give the same handles, hashes, order and events, whatever must
 * make no difference. */
#include "model/steps.h"
#include "support/support.h"

enum { SEEDS = 3 };

static void expect_same_runs(uint64_t *seed, Conduct one, Conduct other) {
    for (int i = 0; i < SEEDS; i++) {
        const Run run = run_of(++*seed);
        note("seed %d", (int)*seed);
        const uint64_t expected = play_run(&run, one);
        expect_eq(play_run(&run, other), expected);
    }
}

WorldTest(equivalence, a_run_is_the_same_whether_or_not_it_is_collected, EACH_STORAGE) {
    static uint64_t seed = 1000;
    expect_same_runs(&seed, (Conduct){.never_collects = true}, (Conduct){0});
}

WorldTest(equivalence, a_run_is_the_same_if_it_is_wrecked_and_restored_on_the_way, EACH_STORAGE) {
    static uint64_t seed = 2000;
    expect_same_runs(&seed, (Conduct){0}, (Conduct){.takes_detours = true});
}

WorldTest(equivalence, a_run_is_the_same_on_one_thread_and_on_eight,
          EACH_STORAGE | EACH_ALLOCATOR) {
    static uint64_t seed = 3000;
    if (world_desc().allocator.alloc) return; /* the heap keeps its counts without locks */
    expect_same_runs(&seed, (Conduct){.threads = 1}, (Conduct){.threads = 8});
}
