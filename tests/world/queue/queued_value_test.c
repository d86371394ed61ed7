/* kith_set() and kith_ensure() while changes are queued: which value they reach. */
#include "support/support.h"

/* Expects that kith_ensure() gives a value with one number, and writes another there. */
static void rewrite(kith_entity entity, int32_t found, int32_t written) {
    Owned *value = kith_ensure(world, entity, Owned_id);
    expect_eq(number_in(value, Owned_id), found);
    value->number = written;
}

static void expect_after_the_queue(kith_entity entity, int32_t number) {
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(entity, Owned_id), number);
}

WorldTest(queued_value, setting_a_present_value_is_immediate, EACH_STORAGE) {
    const kith_entity *pair = SPAWN_CROWD(2, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_add(world, pair[0], Position_id, NULL));
    expect_ok(kith_remove(world, pair[1], Owned_id));
    expect_ok(kith_set(world, pair[0], Owned_id, NUMBER(7)));
    expect_eq(number_of(pair[0], Owned_id), 7);
    expect_after_the_queue(pair[0], 7);
}

static void queue_one_of_each_kind(size_t kind, kith_entity entity) {
    switch (kind) {
    case 0: expect_ok(kith_remove(world, entity, Frozen_id)); break;
    case 1: expect_ok(kith_remove(world, entity, Owned_id)); break;
    case 2: expect_ok(kith_enable(world, kith_create(world), true)); break;
    case 3: expect_ok(kith_set_all(world, EVERYTHING(), Owned_id, NUMBER(2))); break;
    case 4: expect_ok(kith_remove_all(world, EVERYTHING(), Owned_id)); break;
    default: expect(kith_clone(world, entity));
    }
}

WorldTest(queued_value, a_set_is_seen_at_once_and_comes_last_whatever_is_queued, EACH_STORAGE) {
    for (size_t kind = 0; kind < 6; kind++) {
        note("kind %zu", kind);
        const kith_entity entity = SPAWN(100, Owned_id, Frozen_id);
        kith_defer_begin(world);
        for (int hit = 0; hit < 3; hit++) {
            expect_ok(kith_set(world, entity, Owned_id, NUMBER(number_of(entity, Owned_id) - 10)));
            if (hit < 2) queue_one_of_each_kind(kind, entity);
        }
        expect_eq(number_of(entity, Owned_id), 70);
        expect_after_the_queue(entity, 70);
    }
}

WorldTest(queued_value, a_clone_copies_what_was_set_before_it_and_not_after, EACH_STORAGE) {
    const kith_entity original = SPAWN(0, Owned_id);
    const kith_entity child = SPAWN(0, Owned_id, KITH_PAIR(KITH_CHILD_OF, original));
    kith_entity clones[3];
    kith_defer_begin(world);
    for (int32_t i = 0; i < 3; i++) {
        expect_ok(kith_set(world, original, Owned_id, NUMBER(i + 1)));
        expect_ok(kith_set(world, child, Owned_id, NUMBER(i + 11)));
        clones[i] = kith_clone(world, original);
    }
    rewrite(clones[0], 1, 1);
    expect_after_the_queue(original, 3);
    for (int32_t i = 0; i < 3; i++) {
        kith_entity copy = KITH_NULL;
        expect_eq(kith_children(world, clones[i], &copy, 1), 1);
        expect_eq(number_of(clones[i], Owned_id), i + 1);
        expect_eq(number_of(copy, Owned_id), i + 11);
    }
}

WorldTest(queued_value, what_is_written_through_a_pointer_after_a_set_stays, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_set_all(world, EVERYTHING(), Owned_id, NUMBER(2)));
    expect_ok(kith_set(world, entity, Owned_id, kith_get(world, entity, Owned_id)));
    rewrite(entity, 1, 4);
    expect_after_the_queue(entity, 4);
}

WorldTest(queued_value, a_world_that_is_freed_drops_the_old_value_of_a_set_too, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, entity, Owned_id));
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_eq(ledger.live, 2);
    restart_world();
    expect_eq(ledger.live, 0);
}

WorldTest(queued_value, a_set_is_immediate_again_in_the_next_queue, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id, Frozen_id);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, entity, Frozen_id));
    expect_ok(kith_add_all(world, EVERYTHING(), Position_id, NULL));
    expect_after_the_queue(entity, 1);

    kith_defer_begin(world);
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_eq(number_of(entity, Owned_id), 2);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, a_value_from_the_world_is_copied_when_the_call_is_made, EACH_STORAGE) {
    const kith_entity *pair = SPAWN_CROWD(2, Position_id);
    expect_ok(kith_add(world, pair[0], Owned_id, NUMBER(7)));
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, pair[0]));
    expect_ok(kith_add(world, pair[1], Owned_id, kith_get(world, pair[0], Owned_id)));
    KITH_GET_MUT(world, pair[0], Owned)->number = 8;
    expect_after_the_queue(pair[1], 7);
}

WorldTest(queued_value, ensure_gives_the_value_of_a_queued_add, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_add(world, entity, Owned_id, NUMBER(1)));
    rewrite(entity, 1, 2);
    expect_eq(number_of(entity, Owned_id), ABSENT);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, ensure_gives_the_initial_value_of_a_queued_add_of_null, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_add(world, entity, Owned_id, NULL));
    rewrite(entity, INITIAL_NUMBER, 2);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, ensure_gives_the_value_of_the_latest_queued_set, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    kith_defer_begin(world);
    rewrite(entity, INITIAL_NUMBER, 1);
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(3)));
    rewrite(entity, 3, 4);
    expect_after_the_queue(entity, 4);
}

WorldTest(queued_value, ensure_gives_the_value_of_a_queued_spawn, EACH_STORAGE) {
    kith_defer_begin(world);
    const kith_entity entity = SPAWN(1, Position_id, Owned_id);
    rewrite(entity, 1, 2);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, ensure_gives_one_entitys_value_of_a_queued_bulk_spawn, EACH_STORAGE) {
    kith_entity crowd[3];
    kith_defer_begin(world);
    expect_ok(kith_spawn_many(world, &(kith_value){Owned_id, NUMBER(1), 0}, 1, 3, crowd));
    rewrite(crowd[0], 1, 0);
    rewrite(crowd[2], 1, 2);
    expect_ok(kith_defer_end(world));
    expect_numbered(crowd, 3, Owned_id);
}

WorldTest(queued_value, ensure_starts_afresh_after_a_queued_add_is_removed, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_add(world, entity, Owned_id, NUMBER(1)));
    expect_ok(kith_remove(world, entity, Owned_id));
    rewrite(entity, INITIAL_NUMBER, 2);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, ensure_brings_back_a_value_whose_removal_is_queued, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, entity, Owned_id));
    rewrite(entity, INITIAL_NUMBER, 2);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, what_is_written_through_ensure_outlasts_an_earlier_bulk_add, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_add_all(world, EVERYTHING(), Owned_id, NUMBER(1)));
    ((Owned *)kith_ensure(world, entity, Owned_id))->number = 2;
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, ensure_brings_back_what_a_queued_bulk_call_removes, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_remove_all(world, EVERYTHING(), Owned_id));
    expect(kith_ensure(world, entity, Owned_id) != NULL);
    expect_after_the_queue(entity, INITIAL_NUMBER);
}

WorldTest(queued_value, ensure_gives_a_present_value_in_place, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id, Frozen_id);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, entity, Frozen_id));
    rewrite(entity, 1, 2);
    expect_eq(number_of(entity, Owned_id), 2);
    expect_after_the_queue(entity, 2);
}

WorldTest(queued_value, an_ensured_pointer_outlasts_thousands_of_queued_calls, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    kith_defer_begin(world);
    Owned *value = kith_ensure(world, entity, Owned_id);
    const kith_entity *crowd = SPAWN_CROWD(5000, Position_id);
    for (int32_t i = 0; i < 5000; i++) rewrite(crowd[i], INITIAL_NUMBER, i);
    expect(kith_ensure(world, entity, Owned_id) == value);
    value->number = 7;
    expect_after_the_queue(entity, 7);
    expect_numbered(crowd, 5000, Owned_id);
}

WorldTest(queued_value, ensure_finds_a_value_in_large_spawns_without_memory_for_each,
          EACH_STORAGE) {
    enum { SPAWNS = 5, COUNT = 20000 };
    kith_entity *crowd = scratch((size_t)SPAWNS * COUNT, sizeof *crowd);
    kith_defer_begin(world);
    for (size_t i = 0; i < SPAWNS; i++)
        expect_ok(kith_spawn_many(world, &(kith_value){Health_id, NUMBER(i), 0}, 1, COUNT,
                                  crowd + i * COUNT));
    const size_t bytes = stats().bytes_reserved;
    for (size_t i = 0; i < (size_t)SPAWNS * COUNT; i++) {
        Health *health = kith_ensure(world, crowd[i], Health_id);
        expect_eq(health->points, i / COUNT);
        health->points = (int32_t)i;
    }
    expect(stats().bytes_reserved < bytes + COUNT);
    expect_ok(kith_defer_end(world));
    expect_numbered(crowd, (size_t)SPAWNS * COUNT, Health_id);
}
