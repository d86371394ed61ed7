/* The event of a restore and of a load. */
#include "state/rig/bytes.h"
#include "support/support.h"

static size_t resets;
static kith_entity hero;

static void freeze_hero(kith_world *from, kith_event kind, kith_entity entity, kith_id id,
                        void *ctx) {
    (void)ctx;
    expect(kind == KITH_ON_RESET && !entity && !id);
    expect_eq(number_of(hero, Health_id), 1);
    expect_ok(kith_add(from, hero, Frozen_id, NULL));
    resets++;
}

WorldTest(reset, it_is_the_only_event_and_what_it_asks_for_is_applied, EACH_STORAGE) {
    resets = 0;
    hero = SPAWN(1, Health_id);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    Tape tape = {0};
    expect_ok(kith_snapshot_take(snapshot));
    expect_ok(save_to(&tape));
    OBSERVER(.events = KITH_ON_RESET, .fn = freeze_hero);
    WATCH_MATCHES(KITH_HAS(Health));
    for (size_t round = 1; round <= 2; round++) {
        expect_ok(kith_world_clear(world));
        expect_events(EXITED(hero));
        expect_ok(round == 1 ? kith_snapshot_restore(snapshot) : load(tape.bytes));
        expect_no_events();
        expect(resets == round && kith_has(world, hero, Frozen_id));
    }
}

WorldTest(reset, a_restore_or_a_load_that_fails_raises_none, ONCE) {
    OBSERVER(.events = KITH_ON_RESET, .fn = freeze_hero);
    expect_error(kith_snapshot_restore(kith_snapshot_new(world)), KITH_ERR_MISSING, "snapshot");
    expect_error(load((Bytes){0}), KITH_ERR_FORMAT, "empty");
    expect_eq(resets, 0);
}
