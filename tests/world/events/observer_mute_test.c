/* Building with the observers muted, and telling them afterwards. */
#include "support/support.h"

RelationTest(observer_mute, only_listed_ids_that_are_still_present_are_announced, EACH_STORAGE) {
    watch(ANY_ID);
    expect_ok(kith_mute_begin(world));
    const kith_entity gone = SPAWN(1, Health_id);
    const kith_entity kept = SPAWN(2, Health_id, Position_id, Frozen_id, PAIR(Likes, gone));
    expect_ok(kith_set(world, kept, Health_id, NUMBER(3)));
    expect_ok(kith_destroy(world, gone));
    expect_no_events();

    const kith_addition additions[] = {
        {kept, Health_id}, {gone, Health_id}, {kept, PAIR(Likes, gone)}, {kept, Position_id}};
    expect_ok(kith_mute_end(world, additions, COUNT_OF(additions)));
    expect_events(ADDED(kept, Health_id, 3), ADDED(kept, Position_id, 2));
    expect_ok(kith_remove(world, kept, Health_id));
    expect_events(REMOVED(kept, Health_id, 3));
}

WorldTest(observer_mute, it_outlasts_misuse_and_ends_with_an_unwinding, ONCE) {
    watch(Health_id);
    expect_error(kith_mute_end(world, NULL, 0), KITH_ERR_ARGUMENT, "no kith_mute_begin");
    expect_ok(kith_mute_begin(world));
    expect_error(kith_mute_begin(world), KITH_ERR_BUSY, "kith_mute_begin is open");
    expect_error(kith_mute_end(world, &(kith_addition){KITH_GLOBAL, UNREGISTERED}, 1),
                 KITH_ERR_TYPE, "kith_mute_end");
    expect_error(kith_mute_end(world, &(kith_addition){KITH_GLOBAL, ANY_ID}, 1), KITH_ERR_ARGUMENT,
                 "kith_mute_end");
    SPAWN(2, Health_id);
    expect_ok(kith_unwind(world));
    const kith_entity entity = SPAWN(1, Health_id);
    expect_events(ADDED(entity, Health_id, 1));
}

static void spawn_on_error(kith_status status, const char *message, void *spawned) {
    (void)status;
    (void)message;
    *(kith_entity *)spawned = SPAWN(1, Health_id);
}

WorldTest(observer_mute, what_the_error_callback_changes_is_observed, ONCE) {
    kith_entity spawned = KITH_NULL;
    kith_world_desc desc = world_desc();
    desc.on_error = spawn_on_error;
    desc.error_ctx = &spawned;
    restart_world_as(desc);
    watch(Health_id);
    expect_ok(kith_mute_begin(world));
    expect_eq(kith_destroy(world, KITH_GLOBAL), KITH_ERR_ARGUMENT);
    SPAWN(2, Health_id);
    expect_ok(kith_mute_end(world, NULL, 0));
    expect_events(ADDED(spawned, Health_id, 1));
}
