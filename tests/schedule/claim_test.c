/* The handles of a parallel run depend on the world's state, and not on what earlier runs have
 * left. */
#include "support/support.h"

static uint32_t dice;

static uint32_t roll(uint32_t sides) {
    dice = dice * 1664525 + 1013904223;
    return (dice >> 16) % sides;
}

/* Some items spawn nothing, and some more than their blocks hold. */
static void breed(kith_iter *it) {
    const uint32_t litter = (kith_entity_slot(it->entities[0]) + *(const uint32_t *)it->ctx) % 7;
    expect_eq(kith_spawn_many(it->world, &(kith_value){.id = Health_id}, 1,
                              litter < 6 ? litter / 3 : 40, NULL),
              KITH_OK);
}

static void churn(void) {
    for (uint32_t left = roll(300); left > 0; left--) {
        const kith_entity victim = kith_entity_in_slot(world, roll(2000));
        if (kith_has(world, victim, Health_id)) expect_ok(kith_destroy(world, victim));
    }
    for (uint32_t left = roll(3) ? 0 : roll(100); left > 0; left--) SPAWN(0, Health_id);
}

/* kith_gc() frees all that the work items have kept. */
static uint64_t hash_after_runs(bool collects) {
    restart_world();
    dice = 1;
    SPAWN_CROWD(200, Position_id);
    kith_query *parents = QUERY(KITH_HAS(Position));
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(snapshot));
    uint64_t sum = 0;
    for (uint32_t frame = 0; frame < 300; frame++) {
        churn();
        if (roll(10) == 0) expect_ok(kith_snapshot_take(snapshot));
        if (roll(5) == 0) expect_ok(kith_snapshot_restore(snapshot));
        if (collects) expect_ok(kith_gc(world));
        expect_ok(kith_query_run_parallel(world, parents, breed, &frame));
        expect_ok(kith_world_validate(world));
        sum = sum * 31 + kith_world_hash(world);
    }
    return sum;
}

WorldTest(claim, the_handles_are_those_of_a_first_run_and_of_the_released_version, ONCE) {
    const uint64_t hash = hash_after_runs(false);
    expect_eq(hash, hash_after_runs(true));
    /* The types are not described, so their values are hashed in the machine's byte order. */
    const bool is_little_endian = *(const char *)&(uint32_t){1};
    if (is_little_endian) expect_eq(hash, 0xC9F7BB3D4C4DED7CU);
}
