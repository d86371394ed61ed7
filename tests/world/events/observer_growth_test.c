/* An ON_REMOVE observer runs in the middle of a call, and may grow all that the call relies on. */
#include "support/support.h"

enum { NEWCOMERS = 3000 };

static kith_entity room, guest;
static kith_query *made_meanwhile;

static void grow_the_world(kith_entity entity) {
    (void)entity;
    if (made_meanwhile) return;
    register_tags(100);
    create_crowd(NEWCOMERS);
    made_meanwhile =
        SETTLED_QUERY(KITH_CHANGED(Owned), {.id = PAIR(Inside, room), .match = KITH_WITHOUT});
}

static void set_the_scene(void) {
    room = kith_create(world);
    guest = SPAWN(1, Owned_id, PAIR(Inside, room));
    made_meanwhile = NULL;
    react(KITH_ON_REMOVE, PAIR(Inside, KITH_ANY), grow_the_world);
}

static void expect_guest_has_left(void) {
    expect(stats().entities > NEWCOMERS);
    expect_eq(number_of(guest, Owned_id), 1);
    expect_changes(made_meanwhile, guest);
}

RelationTest(observer_growth, a_removal_survives_it, EACH_STORAGE | EACH_TIMING) {
    set_the_scene();
    apply(kith_remove(world, guest, PAIR(Inside, room)));
    expect_guest_has_left();
}

RelationTest(observer_growth, a_replacement_survives_it, EACH_STORAGE | EACH_TIMING) {
    set_the_scene();
    const kith_id outside = PAIR(Inside, kith_create(world));
    apply(kith_set(world, guest, outside, kith_get(world, guest, PAIR(Inside, room))));
    expect_guest_has_left();
    expect_eq(number_of(guest, outside), 1);
}

RelationTest(observer_growth, a_bulk_call_survives_it, EACH_STORAGE | EACH_TIMING) {
    set_the_scene();
    apply(kith_remove_all(world, EVERYTHING(), PAIR(Inside, KITH_ANY)));
    expect_guest_has_left();
}

RelationTest(observer_growth, the_death_of_a_target_survives_it, EACH_STORAGE | EACH_TIMING) {
    set_the_scene();
    apply(kith_destroy(world, room));
    expect_guest_has_left();
}
