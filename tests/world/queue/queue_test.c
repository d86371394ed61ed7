/* What is queued, when it is applied, and what becomes of calls that fail then. */
#include "support/support.h"

WorldTest(queue, reads_do_not_see_the_queue, EACH_STORAGE) {
    const kith_entity changed = SPAWN(1, Position_id);
    const kith_entity doomed = SPAWN(2, Position_id);
    kith_query *query = QUERY(KITH_IN(Position));
    kith_defer_begin(world);
    expect_ok(kith_add(world, changed, Velocity_id, NULL));
    expect_ok(kith_remove(world, changed, Position_id));
    expect_ok(kith_destroy(world, doomed));
    const kith_entity unborn = SPAWN(3, Position_id);

    expect_eq(number_of(changed, Velocity_id), ABSENT);
    expect_eq(number_of(doomed, Position_id), 2);
    expect(!kith_alive(world, unborn));
    expect_eq(kith_entity_in_slot(world, kith_entity_slot(unborn)), KITH_NULL);
    expect_eq(kith_entities(world, NULL, 0), 2);
    expect_matches(query, changed, doomed);
    expect_ok(kith_defer_end(world));
    expect_matches(query, unborn);
}

WorldTest(queue, a_removed_component_is_still_read_inside_the_loop, EACH_STORAGE) {
    const kith_entity entity = SPAWN(7, Owned_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Owned)));
    expect_ok(kith_remove(it.world, entity, Owned_id));
    expect_eq(number_at(&it, 0, Owned_id, 0), 7);
    expect(!kith_next(&it));
    expect_eq(number_of(entity, Owned_id), ABSENT);
}

WorldTest(queue, a_loop_may_write_a_value_and_remove_the_tag_that_it_matched, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id, Frozen_id);
    kith_query *query = QUERY(KITH_INOUT(Position), KITH_HAS(Frozen));
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        Position *positions = KITH_COLUMN_MUT(&it, Position, 0);
        for (size_t i = 0; i < it.count; i++) {
            positions[i].x += 1000;
            expect_ok(kith_remove(it.world, it.entities[i], Frozen_id));
        }
    }
    expect_no_matches(query);
    for (size_t i = 0; i < 100; i++) expect_eq(number_of(crowd[i], Position_id), 1000 + i);
}

WorldTest(queue, a_loop_does_not_visit_what_it_spawns_and_its_pointers_stay_good, EACH_STORAGE) {
    SPAWN(7, Position_id, Owned_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Position), KITH_IN(Owned)));
    const Owned *value = KITH_COLUMN(&it, Owned, 1);
    const kith_entity *crowd = SPAWN_CROWD(3000, Position_id, Owned_id);
    expect_eq(number_in(value, Owned_id), 7);
    expect(!kith_next(&it));
    expect_numbered(crowd, 3000, Owned_id);
}

WorldTest(queue, only_the_outermost_end_applies_it, ONCE) {
    SPAWN(1, Position_id);
    kith_iter it;
    kith_defer_begin(world);
    start_loop(&it, EVERYTHING());
    kith_defer_begin(world);
    const kith_entity entity = kith_create(world);
    expect_ok(kith_defer_end(world));
    kith_iter_stop(&it);
    expect(!kith_alive(world, entity));
    expect_ok(kith_defer_end(world));
    expect(kith_alive(world, entity));
}

WorldTest(queue, an_end_without_a_begin_is_an_error_even_inside_a_loop, ONCE) {
    expect_error(kith_defer_end(world), KITH_ERR_ARGUMENT, "kith_defer_end");
    const kith_entity entity = kith_create(world);
    kith_iter it;
    start_loop(&it, EVERYTHING());
    expect_ok(kith_destroy(world, entity));
    expect_error(kith_defer_end(world), KITH_ERR_ARGUMENT, "kith_defer_end");
    expect(kith_alive(world, entity));
    kith_iter_stop(&it);
}

WorldTest(queue, calls_take_effect_in_order, EACH_STORAGE) {
    const kith_entity kept = SPAWN(1, Owned_id);
    const kith_entity lost = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, kept, Owned_id));
    expect_ok(kith_add(world, kept, Owned_id, NUMBER(2)));
    expect_ok(kith_add(world, lost, Owned_id, NUMBER(3)));
    expect_ok(kith_remove(world, lost, Owned_id));
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(kept, Owned_id), 2);
    expect_eq(number_of(lost, Owned_id), ABSENT);
}

WorldTest(queue, a_new_handle_can_be_used_at_once, EACH_STORAGE) {
    kith_defer_begin(world);
    const kith_entity kept = SPAWN(1, Position_id);
    const kith_entity brief = SPAWN(2, Owned_id);
    expect_ok(kith_add(world, kept, Owned_id, NUMBER(3)));
    expect_ok(kith_remove(world, kept, Position_id));
    expect_ok(kith_destroy(world, brief));
    expect_ok(kith_defer_end(world));
    expect_matches(QUERY(KITH_HAS(Owned), KITH_NOT(Position)), kept);
    expect(!kith_alive(world, brief));
}

WorldTest(queue, calls_on_an_entity_that_has_died_are_dropped_in_silence, EACH_STORAGE) {
    const kith_entity doomed = SPAWN(1, Position_id);
    Owned value;
    owned_make(&value, 2);
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, doomed));
    const kith_entity newcomer = kith_create(world);
    expect_ok(kith_add(world, doomed, Owned_id, NUMBER(3)));
    expect_ok(kith_set_move(world, doomed, Unique_id, &value));
    expect(kith_ensure(world, doomed, Wide_id) != NULL);
    expect_ok(kith_remove(world, doomed, Position_id));
    expect_ok(kith_destroy(world, doomed));
    expect_ok(kith_defer_end(world));
    expect_eq(ledger.live, 0);
    expect_eq(kith_ids(world, newcomer, NULL, 0), 0);
}

WorldTest(queue, a_group_is_destroyed_though_one_of_it_died_first, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, crowd[1]));
    expect_ok(kith_destroy_many(world, crowd, 3));
    expect_ok(kith_defer_end(world));
    expect_eq(stats().entities, 0);
}

WorldTest(queue, removing_what_is_absent_is_dropped_in_silence, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, entity, Position_id));
    expect_ok(kith_remove(world, entity, Owned_id));
    expect_ok(kith_remove(world, entity, Owned_id));
    expect_ok(kith_defer_end(world));
    expect_ok(kith_last_error(world));
}

WorldTest(queue, each_failure_is_reported_the_rest_run_and_the_first_is_returned, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_add(world, entity, Owned_id, NUMBER(2)));
    expect_ok(kith_add(world, entity, Wide_id, NUMBER(3)));
    expect_ok(kith_set(world, entity, Position_id, NUMBER(4)));
    expect_ok(kith_destroy(world, SPAWN(5, Position_id, Owned_id)));
    heap_fail_after(0, FAIL_ONCE);
    expect_eq(kith_defer_end(world), KITH_ERR_EXISTS);

    expect_report(KITH_ERR_EXISTS, "kith_add", LABEL(entity), "Owned");
    expect_report(KITH_ERR_MEMORY, "kith_add");
    expect_eq(number_of(entity, Owned_id), 1);
    expect_matches(EVERYTHING(), entity);
}

WorldTest(queue, a_loop_ends_with_the_failure_of_its_queue, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_iter it;
    start_loop(&it, EVERYTHING());
    expect_ok(kith_add(world, entity, Position_id, NULL));
    expect(!kith_next(&it));
    expect_error(it.status, KITH_ERR_EXISTS, "kith_add");
    expect_matches(EVERYTHING(), entity);
}

WorldTest(queue, clearing_and_collecting_name_the_loop_that_was_left_open, ONCE) {
    expect_ok(kith_add(world, SPAWN(1, Position_id), Velocity_id, NULL));
    char name[] = "movers";
    kith_query *query = query_from(&(kith_query_desc){.name = name});
    name[0] = 'r';
    kith_iter it;
    start_loop(&it, query);
    expect_error(kith_world_clear(world), KITH_ERR_BUSY, "kith_world_clear", "movers");
    expect_error(kith_gc(world), KITH_ERR_BUSY, "kith_gc", "movers");
    for (int slice = 0; slice < 100; slice++) expect(!kith_gc_step(world, 0));
    kith_iter_stop(&it);
    expect_eq(stats().empty_tables, 1);
}

WorldTest(queue, clearing_and_collecting_are_busy_while_changes_are_deferred, ONCE) {
    kith_defer_begin(world);
    expect_error(kith_world_clear(world), KITH_ERR_BUSY, "kith_defer_begin");
    expect_error(kith_gc(world), KITH_ERR_BUSY, "kith_defer_begin");
    expect_ok(kith_defer_end(world));
    expect_ok(kith_world_clear(world));
}

static void gain_and_lose(const kith_entity *crowd, size_t count, const kith_id *tags) {
    kith_defer_begin(world);
    for (size_t i = 0; i < count; i++) {
        expect_ok(kith_add(world, crowd[i], tags[0], NULL));
        expect_ok(kith_set(world, crowd[i], Owned_id, NUMBER(i)));
        expect_ok(kith_add(world, crowd[i], tags[1], NULL));
    }
    expect_ok(kith_defer_end(world));
    expect_numbered(crowd, count, Owned_id);
    kith_defer_begin(world);
    for (size_t i = 0; i < count; i++) {
        for (size_t tag = 0; tag < 2; tag++) expect_ok(kith_remove(world, crowd[i], tags[tag]));
        expect_ok(kith_remove(world, crowd[i], Owned_id));
    }
    expect_ok(kith_defer_end(world));
    kith_gc_step(world, 0);
}

WorldTest(queue, several_changes_to_one_entity_move_it_once_and_keep_their_way, ONCE) {
    enum { COUNT = 10, FRAMES = 200 };
    const kith_id tags[] = {TYPE(.name = "First"), TYPE(.name = "Second")};
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    for (int frame = 0; frame < FRAMES; frame++) gain_and_lose(crowd, COUNT, tags);
    const size_t moves = ledger.moves;
    heap_fail_after(0, FAIL_FOR_GOOD);
    for (int frame = 0; frame < FRAMES; frame++) gain_and_lose(crowd, COUNT, tags);
    expect(!heap_recover());
    /* In from the queue, along with the removal of the tags, and into two holes. */
    expect(ledger.moves - moves < (size_t)3 * COUNT * FRAMES);
}
