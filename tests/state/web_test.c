/* A few entities with many pairs between them, so that their lists are long. */
#include "state/rig/rig.h"

#include "model/dice.h"

enum { KNOTS = 12, MOMENTS = 4 };

static uint64_t whim;

static kith_entity random_knot(void) {
    const kith_entity knot = kith_entity_in_slot(world, 1 + random_below(&whim, KNOTS));
    return knot ? knot : kith_create(world);
}

static void weave(const kith_id *relations, size_t relation_count) {
    for (uint32_t changes = random_below(&whim, 120); changes > 0; changes--) {
        const kith_entity source = random_knot();
        const kith_id id = KITH_PAIR(relations[random_below(&whim, relation_count)], random_knot());
        if (random_below(&whim, 100) == 0) {
            expect_ok(kith_destroy(world, source));
        } else if (kith_has(world, source, id)) {
            expect_ok(kith_remove(world, source, id));
        } else {
            expect_ok(kith_add(world, source, id, NULL));
        }
    }
}

RewindTest(web, any_moment_comes_back_from_any_other, EACH_STORAGE) {
    const kith_id relations[] = {Likes_id, Owes_id, transient_type("Beam")};
    Moment moments[MOMENTS];
    Portrait portraits[MOMENTS];
    for (size_t round = 0; round < 30; round++) {
        weave(relations, COUNT_OF(relations));
        if (round % 7 == 0) expect_ok(kith_gc(world));
        const size_t at = round < MOMENTS ? round : random_below(&whim, MOMENTS);
        if (round < MOMENTS || round % 3 == 0) {
            moments[at] = now();
            portraits[at] = portrait();
        } else {
            go_back_to(moments[at]);
            portraits[at].transients = portrait().transients;
            expect_portrait(portraits[at]);
        }
    }
}
