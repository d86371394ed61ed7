/* Clones in the queue, and calls on a clone that is not made yet. */
#include "support/support.h"

WorldTest(queued_clone, it_copies_what_is_there_at_its_turn, EACH_STORAGE) {
    kith_defer_begin(world);
    const kith_entity ship = SPAWN(1, Owned_id);
    node(ship, "early");
    const kith_entity copy = clone_of(ship);
    node(ship, "late");
    expect_ok(kith_set_name(world, copy, "copy"));
    expect_ok(kith_set(world, copy, Owned_id, NUMBER(2)));
    expect_dead(copy);
    expect_ok(kith_defer_end(world));

    expect_children(copy, kith_find(world, "copy/early"));
    expect_eq(number_of(copy, Owned_id), 2);
    expect_eq(number_of(ship, Owned_id), 1);
}

WorldTest(queued_clone, ensuring_a_value_that_it_copies_does_not_reset_it,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity ship = SPAWN(7, Owned_id);
    begin_changes();
    const kith_entity copy = clone_of(ship);
    expect(kith_ensure(world, copy, Owned_id) != NULL);
    expect_ok(end_changes());
    expect_eq(number_of(copy, Owned_id), 7);
}

WorldTest(queued_clone, one_of_an_entity_that_has_died_is_never_made, ONCE) {
    const kith_entity ship = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, ship));
    const kith_entity copy = clone_of(ship);
    expect_ok(kith_defer_end(world));
    expect_dead(copy);
    expect_eq(stats().entities, 0);
}
