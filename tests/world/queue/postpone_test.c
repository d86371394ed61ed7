/* The calls of observers that name an entity whose spawn is further down the queue. */
#include "support/support.h"

static kith_entity box, shelf;

/* Queues a call that sets a reaction off, and then the spawn of the box. */
static kith_entity react_before_the_box(Reaction *reaction) {
    const kith_entity item = SPAWN(1, Owned_id);
    shelf = kith_create(world);
    react(KITH_ON_ADD, Frozen_id, reaction);
    kith_defer_begin(world);
    expect_ok(kith_add(world, item, Frozen_id, NULL));
    box = kith_create(world);
    return item;
}

static void move_into_box(kith_entity entity) {
    expect_ok(kith_set_parent(world, entity, box));
    expect_ok(kith_set(world, box, Health_id, NUMBER(1)));
    expect_ok(kith_set(world, box, Health_id, NUMBER(2)));
    SPAWN(0, PAIR(ChildOf, box));
}

WorldTest(postpone, calls_wait_for_a_spawn_that_is_further_down_the_queue, EACH_STORAGE) {
    const kith_entity item = react_before_the_box(move_into_box);
    expect_ok(kith_set(world, box, Health_id, NUMBER(3)));
    expect_ok(kith_defer_end(world));
    expect_eq(kith_parent(world, item), box);
    expect_eq(kith_children(world, box, NULL, 0), 2);
    expect_eq(number_of(box, Health_id), 3);
}

static void move_into_box_and_onto_shelf(kith_entity entity) {
    expect_ok(kith_set_parent(world, entity, box));
    expect_ok(kith_set_parent(world, entity, shelf));
}

WorldTest(postpone, a_later_call_does_not_overtake_one_that_waits, EACH_STORAGE) {
    const kith_entity item = react_before_the_box(move_into_box_and_onto_shelf);
    expect_ok(kith_defer_end(world));
    expect_eq(kith_parent(world, item), shelf);
}

static void move_into_box_and_mend_shelf(kith_entity entity) {
    expect_ok(kith_set_parent(world, entity, box));
    expect_ok(kith_add(world, shelf, Health_id, NUMBER(1)));
}

WorldTest(postpone, a_component_of_another_entity_does_not_wait, EACH_STORAGE) {
    const kith_entity item = kith_create(world);
    shelf = kith_create(world);
    react(KITH_ON_ADD, Frozen_id, move_into_box_and_mend_shelf);
    kith_defer_begin(world);
    expect_ok(kith_add(world, item, Frozen_id, NULL));
    expect_ok(kith_remove(world, shelf, Health_id));
    box = kith_create(world);
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(shelf, Health_id), ABSENT);
}

static kith_entity lid;

static void add_a_knob(kith_entity entity) {
    expect_ok(kith_set_parent(world, entity, lid));
}

static void add_a_lid(kith_entity entity) {
    expect_ok(kith_add(world, entity, Health_id, NULL));
    lid = SPAWN(2, Owned_id, PAIR(ChildOf, box));
}

WorldTest(postpone, a_call_can_wait_for_a_spawn_that_waits_behind_it, EACH_STORAGE) {
    react(KITH_ON_ADD, Health_id, add_a_knob);
    const kith_entity item = react_before_the_box(add_a_lid);
    expect_ok(kith_defer_end(world));
    expect_children(box, lid);
    expect_children(lid, item);
}

/* ---- Any calls, against a world in which the box is there already ---- */

enum { CAST = 5, SCENES = 3, CALLS_IN_A_SCENE = 4 };

static kith_entity cast[CAST + SCENES * CALLS_IN_A_SCENE]; /* the box first, and clones last */
static size_t cast_size;
static uint32_t dice;

static uint32_t roll(size_t sides) {
    dice = dice * 1664525 + 1013904223;
    return (dice >> 16) % (uint32_t)sides;
}

/* Nothing here is refused: only an earlier entity becomes a parent. */
static void act(kith_entity stage) {
    (void)stage;
    for (size_t i = 0; i < CALLS_IN_A_SCENE; i++) {
        const size_t place = 1 + roll(CAST - 1);
        const kith_entity entity = cast[place];
        const kith_entity earlier = cast[roll(place)];
        switch (roll(8)) {
        case 0:
        case 1: expect_ok(kith_set_parent(world, entity, earlier)); break;
        case 2:
        case 3: expect_ok(kith_set(world, earlier, Owned_id, NUMBER(roll(100)))); break;
        case 4: expect_ok(kith_remove(world, entity, Owned_id)); break;
        case 5: expect_ok(kith_enable(world, earlier, roll(2))); break;
        case 6:
            expect_ok(kith_set_all(world, QUERY(KITH_HAS(Owned)), Health_id, NUMBER(roll(100))));
            break;
        default: cast[cast_size++] = clone_of(earlier);
        }
    }
}

static uint64_t outcome(uint32_t seed, bool box_comes_late) {
    restart_world();
    dice = seed;
    cast_size = CAST;
    for (size_t i = box_comes_late; i < CAST; i++)
        cast[i] = i ? SPAWN(i, Owned_id) : kith_create(world);
    react(KITH_ON_ADD, Frozen_id, act);
    kith_defer_begin(world);
    for (size_t i = 0; i < SCENES; i++) SPAWN(0, Frozen_id);
    if (box_comes_late) cast[0] = kith_create(world);
    expect_ok(kith_defer_end(world));

    uint64_t sum = 0;
    for (size_t i = 0; i < cast_size; i++) {
        size_t parent = 0;
        while (parent < cast_size && cast[parent] != kith_parent(world, cast[i])) parent++;
        const uint64_t facts[] = {
            parent, (uint64_t)number_of(cast[i], Owned_id), (uint64_t)number_of(cast[i], Health_id),
            kith_has(world, cast[i], KITH_DISABLED), kith_children(world, cast[i], NULL, 0)};
        for (size_t n = 0; n < COUNT_OF(facts); n++) sum = sum * 1000003 + facts[n];
    }
    return sum;
}

WorldTest(postpone, waiting_changes_no_result, ONCE) {
    for (uint32_t seed = 1; seed <= 500; seed++) {
        note("seed %u", seed);
        expect_eq(outcome(seed, true), outcome(seed, false));
    }
}
