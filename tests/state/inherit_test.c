/* Bases and overrides in snapshots, saves, the hash and the diff. */
#include "state/rig/rig.h"

#define IsA_id KITH_IS_A

static kith_id register_armour(void) {
    return OWNING_TYPE(.name = "Armour", .inheritable = true);
}

RewindTest(rewind, instances_get_back_their_bases_and_their_overrides, EACH_STORAGE) {
    const kith_id armour = register_armour();
    const kith_entity unit = SPAWN(1, armour, KITH_PREFAB);
    const kith_entity orc = kith_instantiate(world, unit, KITH_NULL);
    const kith_entity grok = kith_instantiate(world, orc, KITH_NULL);
    const kith_entity chief = SPAWN(2, armour, PAIR(IsA, orc));
    const kith_lookup armours = kith_lookup_of(world, armour);
    const uint64_t before = hash();
    const Moment moment = now();

    expect_ok(kith_set(world, grok, PAIR(IsA, chief), NULL));
    expect_ok(kith_remove(world, chief, armour));
    expect_ok(kith_destroy(world, unit));
    go_back_to(moment);
    expect_eq(hash(), before);
    expect(kith_lookup_get(&armours, grok) == kith_get(world, unit, armour));
    expect(number_of(grok, armour) == 1 && number_of(chief, armour) == 2);
    expect_error(kith_add(world, unit, PAIR(IsA, grok), NULL), KITH_ERR_CYCLE, "KITH_IS_A");
    expect_targets(kith_instantiate(world, orc, KITH_NULL), KITH_IS_A, orc);
}

WorldTest(diff, it_tells_of_a_base_and_an_override_but_not_of_what_is_inherited, EACH_STORAGE) {
    const kith_id armour = register_armour();
    const kith_entity orc = SPAWN(1, armour);
    const kith_entity grok = kith_create(world);
    const kith_snapshot *alone = taken();
    expect_ok(kith_add(world, grok, PAIR(IsA, orc), NULL));
    Differences found = differences_from(alone);
    expect(found.count == 1 && found.items->entity == grok && found.items->target == orc);
    expect_text(found.items->type, "KITH_IS_A");

    kith_world *twin = loaded_twin(MIRRORED);
    expect_eq(differences_from_world(twin).count, 0);
    expect(kith_ensure(world, grok, armour) != NULL); /* the same value, but its own */
    found = differences_from_world(twin);
    expect(found.count == 1 && found.items->entity == grok);
    expect_text(found.items->type, "Armour");
    kith_world_free(twin);
}
