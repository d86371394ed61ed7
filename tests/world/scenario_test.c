/* Features that are each tested alone elsewhere, in combinations that have broken other libraries.
 */
#include "state/rig/rewind.h"
#include "support/support.h"

WorldTest(scenario, a_world_freed_with_a_tree_a_query_an_observer_and_a_snapshot_gives_all_back,
          EACH_STORAGE | EACH_HEAP) {
    const kith_entity root = SPAWN(1, Owned_id);
    const kith_entity child = SPAWN(2, Owned_id, PAIR(ChildOf, root));
    const kith_query_desc by_depth = {{KITH_IN(Owned)}, .order_by_depth = ChildOf_id};
    expect_matches(query_from(&by_depth), root, child);
    watch(ANY_ID);
    taken();
    expect_eq(ledger.live, 4);
    restart_world(); /* which expects every byte and every value back, and no event */
}

RewindTest(scenario, a_wide_value_stays_aligned_through_a_move_a_compaction_and_a_restore,
           EACH_STORAGE | EACH_TIMING) {
    enum { COUNT = 200, KEPT = 10 };
    begin_changes();
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Wide_id);
    for (size_t i = 0; i < COUNT; i++) expect_ok(kith_add(world, crowd[i], Health_id, NULL));
    expect_ok(end_changes());
    const Moment then = now();
    apply(kith_destroy_many(world, crowd + KEPT, COUNT - KEPT));
    expect_ok(kith_gc(world));
    expect_numbered(crowd, KEPT, Wide_id);
    go_back_to(then);
    expect_numbered(crowd, COUNT, Wide_id);
}

enum { CROWD = 40 };

typedef struct Counts {
    size_t copies, drops, events;
} Counts;

static Counts count_a_life(bool in_bulk) {
    restart_world();
    const kith_entity *crowd = SPAWN_CROWD(CROWD, Position_id, Wide_id);
    kith_query *all = EVERYTHING();
    watch(ANY_ID);
    begin_changes();
    if (in_bulk) {
        expect_ok(kith_add_all(world, all, Owned_id, NUMBER(1)));
        expect_ok(kith_remove_all(world, all, Wide_id));
        expect_ok(kith_destroy_all(world, all));
    }
    for (size_t i = 0; !in_bulk && i < CROWD; i++) {
        expect_ok(kith_add(world, crowd[i], Owned_id, NUMBER(1)));
        expect_ok(kith_remove(world, crowd[i], Wide_id));
        expect_ok(kith_destroy(world, crowd[i]));
    }
    expect_ok(end_changes());
    return (Counts){ledger.copies, ledger.drops, skip_events()};
}

WorldTest(scenario, bulk_calls_run_as_many_hooks_and_observers_as_single_ones,
          EACH_STORAGE | EACH_TIMING) {
    const Counts single = count_a_life(false);
    const Counts bulk = count_a_life(true);
    expect_eq(single.events, 4 * CROWD);
    expect_eq(bulk.events, single.events);
    expect_eq(bulk.copies, single.copies);
    expect_eq(bulk.drops, single.drops);
}
