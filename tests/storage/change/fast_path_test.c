/* The short cuts of a spawn and of the queue give what the general paths would. */
#include "storage/change/spawn.h"
#include "world/view.h"

#include "support/support.h"

static uint32_t table_of(kith_entity entity) {
    return kithi_record_table(kithi_record_of(&kithi_store_of(world)->entities, entity));
}

/* An entity whose table and sets have room for more, as the short cuts need. */
static kith_entity spawn_with_room(const kith_id *ids) {
    const kith_entity *crowd = spawn_crowd_with(8, ids);
    expect_ok(kith_destroy_many(world, crowd + 1, 7));
    return crowd[0];
}

#define SPAWN_WITH_ROOM(...) spawn_with_room(LIST_OF(kith_id, __VA_ARGS__))

static void always_guess(uint32_t table) {
    kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < COUNT_OF(store->spawned_in); i++) {
        for (size_t way = 0; way < KITHI_SPAWN_GUESS_WAYS; way++)
            store->spawned_in[i][way].table = table;
    }
}

WorldTest(quick_spawn, a_spawn_like_a_recent_one_takes_it_in_any_order_of_ids, EACH_STORAGE) {
    const kith_entity first = SPAWN_WITH_ROOM(Position_id, Frozen_id, Owned_id);
    const kith_value values[] = {
        {.id = Owned_id}, {.id = Frozen_id}, {.id = Position_id, .data = NUMBER(7)}};
    const kith_entity second =
        kithi_try_spawn(kithi_store_of(world), values, COUNT_OF(values), KITH_NULL);
    expect(second && table_of(second) == table_of(first));
    expect_eq(number_of(second, Owned_id), INITIAL_NUMBER);
    expect_eq(number_of(second, Position_id), 7);
}

WorldTest(quick_spawn, spawns_that_take_turns_all_keep_their_guesses, ONCE) {
    enum { TAGS = 10 };
    const kith_id *tags = register_tags(TAGS);
    for (size_t a = 0; a < TAGS; a++) {
        for (size_t b = 0; b < a; b++) SPAWN_WITH_ROOM(tags[a], tags[b]);
    }
    for (size_t a = 0; a < TAGS; a++) {
        for (size_t b = 0; b < a; b++) {
            const kith_value values[] = {{.id = tags[a]}, {.id = tags[b]}};
            const kith_entity entity =
                kithi_try_spawn(kithi_store_of(world), values, COUNT_OF(values), KITH_NULL);
            expect(entity != KITH_NULL);
            expect_ok(kith_destroy(world, entity));
        }
    }
}

WorldTest(quick_spawn, a_wrong_guess_is_found_out, EACH_STORAGE) {
    const kith_id ids[] = {Position_id, Velocity_id, Health_id, Frozen_id};
    const uint32_t guesses[] = {0, KITHI_OBJECT_TABLE, table_of(KITH_GLOBAL), 1000,
                                table_of(SPAWN_WITH_ROOM(Position_id, Health_id))};
    for (size_t guess = 0; guess < COUNT_OF(guesses); guess++) {
        for (unsigned wanted = 0; wanted < 1U << COUNT_OF(ids); wanted++) {
            kith_id chosen[COUNT_OF(ids) + 1] = {0};
            for (size_t i = 0, count = 0; i < COUNT_OF(ids); i++) {
                if (wanted >> i & 1) chosen[count++] = ids[i];
            }
            always_guess(guesses[guess]);
            const kith_entity entity = spawn_with(0, chosen);
            for (size_t i = 0; i < COUNT_OF(ids); i++)
                expect_eq(number_of(entity, ids[i]), wanted >> i & 1 ? 0 : ABSENT);
            expect(table_of(entity) != KITHI_OBJECT_TABLE);
            expect_ok(kith_destroy(world, entity));
        }
    }
}

WorldTest(quick_spawn, an_id_twice_is_refused_even_if_the_guess_is_as_wide, EACH_STORAGE) {
    always_guess(table_of(SPAWN_WITH_ROOM(Position_id, Owned_id, Health_id)));
    const kith_value values[] = {{.id = Position_id}, {.id = Owned_id}, {.id = Position_id}};
    expect_refusal(kith_spawn(world, values, COUNT_OF(values)), KITH_ERR_EXISTS, "Position");
    expect_eq(stats().entities, 1);
}

WorldTest(quick_spawn, a_table_that_took_the_number_of_a_freed_one_is_not_taken_for_it, ONCE) {
    const kith_entity gone = SPAWN(1, Position_id);
    const uint32_t number = table_of(gone);
    expect_ok(kith_destroy(world, gone));
    expect_ok(kith_gc(world));
    expect_eq(table_of(SPAWN_WITH_ROOM(Velocity_id)), number);

    const kith_entity entity = SPAWN(7, Position_id);
    expect_eq(number_of(entity, Position_id), 7);
    expect_eq(number_of(entity, Velocity_id), ABSENT);
}

RelationTest(quick_spawn, a_dead_target_and_a_copy_of_a_move_only_value_are_refused, EACH_STORAGE) {
    const kith_entity target = kith_create(world);
    SPAWN_WITH_ROOM(PAIR(Likes, target));
    expect_ok(kith_destroy(world, target));
    SPAWN_WITH_ROOM(PAIR(Likes, kith_create(world)));
    expect_refusal(kith_spawn(world, &(kith_value){.id = PAIR(Likes, target)}, 1), KITH_ERR_DEAD,
                   LABEL(target));

    for (int i = 0; i < 5; i++) expect(kith_spawn(world, &(kith_value){.id = Unique_id}, 1));
    expect_refusal(kith_spawn(world, &(kith_value){.id = Unique_id, .data = NUMBER(1)}, 1),
                   KITH_ERR_TYPE, "Unique");
}

RelationTest(quick_spawn, an_object_is_refused_as_the_target_of_an_ordinary_pair, EACH_STORAGE) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    SPAWN_WITH_ROOM(PAIR(Likes, kith_create(world)));
    expect_refusal(kith_spawn(world, &(kith_value){.id = PAIR(Likes, mesh)}, 1), KITH_ERR_TYPE,
                   "ordinary pair");
}

WorldTest(quick_spawn, the_widest_spawns_have_all_their_ids, EACH_STORAGE) {
    enum { WIDEST = 66 };
    const kith_id *tags = register_tags(WIDEST);
    kith_value values[WIDEST];
    for (size_t count = 1; count <= WIDEST; count++) {
        values[count - 1] = (kith_value){.id = tags[count - 1]};
        for (int i = 0; i < 6 && count >= 61; i++) {
            const kith_entity entity = kith_spawn(world, values, count);
            for (size_t tag = 0; tag < WIDEST; tag++)
                expect_eq(kith_has(world, entity, tags[tag]), tag < count);
        }
    }
}

/* Queues the addition of Wide, or its removal, for each of the crowd. */
static void change_each(const kith_entity *crowd, size_t count, bool adds) {
    for (size_t i = 0; i < count; i++)
        expect_ok(adds ? kith_add(world, crowd[i], Wide_id, NUMBER(i))
                       : kith_remove(world, crowd[i], Wide_id));
}

WorldTest(streak, a_whole_table_moves_with_its_values_and_the_queue_goes_on_after_it, EACH_HEAP) {
    const size_t counts[] = {2, 5, 600};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        restart_world();
        const size_t count = counts[i / 2];
        const kith_entity resident = i % 2 ? SPAWN(9, Position_id, Owned_id, Wide_id) : KITH_NULL;
        const kith_entity *crowd = SPAWN_CROWD(count, Position_id, Owned_id);
        /* The first rounds make the edge and the room. */
        for (int32_t round = 0; round < 6; round++) {
            note("%zu entities, round %d", count, round);
            const bool adds = round % 2 == 0;
            kith_defer_begin(world);
            change_each(crowd, count, adds);
            const kith_entity follower = SPAWN(round, Health_id);
            expect_ok(kith_defer_end(world));

            expect_numbered(crowd, count, Position_id);
            expect_numbered(crowd, count, Owned_id);
            if (adds) expect_numbered(crowd, count, Wide_id);
            expect_eq(ledger.live, count * (1U + adds) + (resident ? 2 : 0));
            expect_eq(number_of(follower, Health_id), round);
            if (resident) expect_eq(number_of(resident, Wide_id), 9);
            expect_ok(kith_world_validate(world));
        }
    }
}

WorldTest(streak, an_entity_that_comes_twice_or_has_died_is_treated_as_by_single_calls, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(6, Owned_id);
    change_each(crowd, 6, true);
    change_each(crowd, 6, false);

    kith_defer_begin(world);
    expect_ok(kith_destroy(world, crowd[4]));
    change_each(crowd, 2, true);
    change_each(crowd + 1, 5, true);
    expect_error(kith_defer_end(world), KITH_ERR_EXISTS, LABEL(crowd[1]));
    expect_numbered(crowd, 2, Wide_id);
    expect_eq(number_of(crowd[2], Wide_id), 1);
    expect_eq(number_of(crowd[5], Wide_id), 4);
}

static void trace_queueing(kith_entity entity) {
    (void)entity;
    trace(kith_is_queueing(world) ? 'q' : '-');
}

static void trace_queueing_in_system(kith_iter *it) {
    trace(kith_is_queueing(it->world) ? 'q' : '-');
}

WorldTest(is_queueing, it_holds_inside_defers_loops_systems_and_observers_only, ONCE) {
    react(KITH_ON_ADD, Position_id, trace_queueing);
    SYSTEM(.fn = trace_queueing_in_system);
    expect(!kith_is_queueing(world));
    SPAWN(1, Position_id);
    expect_step("qq");

    kith_iter it = kith_query_iter(world, EVERYTHING());
    expect(!kith_is_queueing(world));
    expect(kith_next(&it) && kith_is_queueing(world));
    kith_defer_begin(world);
    kith_iter_stop(&it);
    expect(kith_is_queueing(world));
    expect_ok(kith_defer_end(world));
    expect(!kith_is_queueing(world));
}
