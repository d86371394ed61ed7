/* What a client makes of each kind of change. */
#include "replica/rig/check.h"
#include "state/rig/tape.h"

#include <string.h>

static Line line;

static void open_both(bool is_picky) {
    open_server(0, 1, false);
    line = open_line(is_picky);
}

static void close_both(void) {
    close_line(&line);
    close_server();
}

static int32_t x_of(kith_entity remote) {
    return ((const Place *)seen(&line, remote, PLACE))->x;
}

static void move_to(kith_entity entity, int32_t x) {
    ((Place *)kith_get_mut(origin.world, entity, origin.ids[PLACE]))->x = x;
}

/* The one packet of the next tick. */
static Packet news(void) {
    tick();
    const Packet packet = next_packet(&line);
    expect(packet.size > 0 && next_packet(&line).size == 0);
    return packet;
}

WorldTest(news, an_entity_arrives_with_its_listed_types_and_a_handle_of_the_clients, ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(3, 4);
    const kith_entity unlisted = kith_create(origin.world);
    expect_ok(kith_add(origin.world, ship, origin.ids[SECRET], NULL));
    expect_ok(kith_add(origin.world, unlisted, origin.ids[SECRET], NULL));
    expect_ok(kith_set_name(origin.world, unlisted, "spy"));
    expect_ok(kith_set(origin.world, KITH_GLOBAL, origin.ids[PLACE], &(Place){7, 8}));
    exchange(&line);

    const kith_entity local = local_of(&line, ship);
    expect(local && local != ship);
    expect_eq(kith_client_remote(line.client, local), ship);
    expect_eq(kith_client_tick(line.client, local), 1);
    expect(!kith_has(line.realm.world, local, line.realm.ids[SECRET]));
    expect_eq(local_of(&line, unlisted), KITH_NULL);
    expect_eq(x_of(KITH_GLOBAL), 7);
    expect_converged(&line);
    close_both();
}

WorldTest(news, a_write_through_a_pointer_that_was_kept_is_found, ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(0, 0);
    Place *place = kith_get_mut(origin.world, ship, origin.ids[PLACE]);
    exchange(&line);
    place->x = 9;
    exchange(&line);
    expect_eq(x_of(ship), 9);
    close_both();
}

WorldTest(news, a_value_that_changes_back_converges_though_the_first_change_was_never_confirmed,
          ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(1, 0);
    exchange(&line);
    move_to(ship, 2);
    expect_ok(deliver(&line, news()));
    expect_eq(x_of(ship), 2);
    move_to(ship, 1);
    expect_ok(deliver(&line, news()));
    expect_eq(x_of(ship), 1);
    close_both();
}

WorldTest(news, a_late_packet_neither_turns_time_back_nor_raises_the_dead, ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(1, 0);
    const kith_entity shot = spawn_at(1, 0);
    const Packet first = news();
    move_to(ship, 2);
    expect_ok(kith_destroy(origin.world, shot));
    expect_ok(deliver(&line, news()));
    expect_ok(deliver(&line, first));
    expect_eq(x_of(ship), 2);
    expect_eq(local_of(&line, shot), KITH_NULL);
    expect_converged(&line);
    close_both();
}

WorldTest(news, references_follow_a_target_that_enters_and_leaves_the_interest, ONCE) {
    open_both(true);
    const kith_entity carrier = spawn_at(0, 0);
    const kith_entity turret = spawn_at(0, 0);
    expect_ok(kith_set_parent(origin.world, turret, carrier));
    expect_ok(kith_set(origin.world, turret, origin.ids[SHEET], &(Sheet){.aim = carrier}));
    expect_ok(kith_set(origin.world, turret, origin.ids[BAG], &(Bag){.owner = carrier}));
    for (int round = 0; round < 2; round++) {
        expect_ok(kith_remove(origin.world, carrier, origin.ids[NEAR]));
        exchange(&line);
        expect_eq(((const Sheet *)seen(&line, turret, SHEET))->aim, KITH_NULL);
        expect_eq(kith_parent(line.realm.world, local_of(&line, turret)), KITH_NULL);

        expect_ok(kith_add(origin.world, carrier, origin.ids[NEAR], NULL));
        exchange(&line);
        const kith_entity local = local_of(&line, carrier);
        expect(local != KITH_NULL);
        expect_eq(((const Sheet *)seen(&line, turret, SHEET))->aim, local);
        expect_eq(((const Bag *)seen(&line, turret, BAG))->owner, local);
        expect_eq(kith_parent(line.realm.world, local_of(&line, turret)), local);
        expect_eq(kith_client_tick(line.client, local_of(&line, turret)), 1);
    }
    close_both();
}

WorldTest(news, names_can_be_swapped_and_a_parent_can_become_the_child, ONCE) {
    open_both(false);
    const kith_entity first = spawn_at(0, 0);
    const kith_entity second = spawn_at(0, 0);
    const kith_entity pair[] = {spawn_at(0, 0), spawn_at(0, 0)};
    for (size_t turn = 0; turn < 3; turn++) {
        expect_ok(kith_set_name(origin.world, second, NULL));
        expect_ok(kith_set_name(origin.world, first, turn % 2 ? "ann" : "bob"));
        expect_ok(kith_set_name(origin.world, second, turn % 2 ? "bob" : "ann"));
        expect_ok(kith_set_parent(origin.world, pair[turn % 2], KITH_NULL));
        expect_ok(kith_set_parent(origin.world, pair[1 - turn % 2], pair[turn % 2]));
        exchange(&line);
        expect_converged(&line);
    }
    close_both();
}

WorldTest(news, an_orphan_gets_the_name_of_a_root_that_becomes_the_child_of_its_child, ONCE) {
    open_both(false);
    const kith_entity first = spawn_at(0, 0);
    const kith_entity second = spawn_at(0, 0);
    const kith_entity orphan = spawn_at(0, 0);
    expect_ok(kith_set_parent(origin.world, second, first));
    expect_ok(kith_set_parent(origin.world, orphan, kith_create(origin.world)));
    expect_ok(kith_set_name(origin.world, first, "ann"));
    expect_ok(kith_set_name(origin.world, orphan, "ann"));
    exchange(&line);
    expect_ok(kith_set_parent(origin.world, second, KITH_NULL));
    expect_ok(kith_set_parent(origin.world, first, second));
    exchange(&line);
    expect_eq(kith_find(line.realm.world, "ann"), local_of(&line, orphan));
    close_both();
}

WorldTest(news, an_object_is_one_value_on_the_client_too_and_goes_with_its_holders, ONCE) {
    open_both(true);
    const kith_entity red = kith_object_new(origin.world, origin.ids[PAINT], &(Paint){.colour = 1});
    const kith_entity ships[] = {spawn_at(0, 0), spawn_at(0, 0)};
    for (size_t i = 0; i < 2; i++) expect_ok(kith_share(origin.world, ships[i], red));
    exchange(&line);
    ((Paint *)kith_get_mut(origin.world, ships[0], origin.ids[PAINT]))->colour = 2;
    exchange(&line);
    expect(seen(&line, ships[0], PAINT) == seen(&line, ships[1], PAINT));
    expect_eq(((const Paint *)seen(&line, red, PAINT))->colour, 2);
    for (size_t i = 0; i < 2; i++) expect_ok(kith_remove(origin.world, ships[i], origin.ids[NEAR]));
    exchange(&line);
    expect_eq(local_of(&line, red), KITH_NULL);
    close_both();
}

WorldTest(news, an_override_that_equals_the_inherited_value_is_found, ONCE) {
    open_both(false);
    const kith_entity base = spawn_at(0, 0);
    expect_ok(kith_add(origin.world, base, origin.ids[ARMOR], &(int32_t){5}));
    const kith_entity instance = kith_instantiate(origin.world, base, KITH_NULL);
    exchange(&line);
    expect(seen(&line, instance, ARMOR) == seen(&line, base, ARMOR));
    expect(kith_ensure(origin.world, instance, origin.ids[ARMOR]) != NULL);
    exchange(&line);
    expect(seen(&line, instance, ARMOR) != seen(&line, base, ARMOR));
    close_both();
}

WorldTest(news, a_prefab_stays_home_unless_its_tag_is_listed, ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(0, 0);
    exchange(&line);
    expect(local_of(&line, ship) != KITH_NULL);
    expect_ok(kith_make_prefab(origin.world, ship));
    exchange(&line);
    expect_eq(local_of(&line, ship), KITH_NULL);
    close_both();
}

WorldTest(news, the_client_keeps_what_is_its_own_and_is_corrected_in_the_rest, ONCE) {
    open_both(false);
    kith_world *own = line.realm.world;
    const kith_entity ship = spawn_at(1, 0);
    expect_ok(kith_add(origin.world, ship, origin.ids[SHEET], &(Sheet){.note = 1}));
    exchange(&line);
    const kith_entity local = local_of(&line, ship);
    const kith_entity layer = kith_create(own);
    expect_eq(((const Sheet *)seen(&line, ship, SHEET))->note, 0);
    ((Sheet *)kith_get_mut(own, local, line.realm.ids[SHEET]))->note = 7;
    expect_ok(kith_set(own, local, line.realm.ids[PLACE], &(Place){50, 50}));
    expect_ok(kith_add(own, local, line.realm.ids[SECRET], NULL));
    expect_ok(kith_add(own, local, line.realm.ids[RAW], NULL));
    expect_ok(kith_set_parent(own, local, layer));

    expect_ok(kith_set(origin.world, ship, origin.ids[SHEET], &(Sheet){.is_ready = true}));
    exchange(&line);
    const Sheet *sheet = seen(&line, ship, SHEET);
    expect(sheet->is_ready && sheet->note == 7);
    expect_eq(x_of(ship), 1);
    expect(kith_has(own, local, line.realm.ids[SECRET]) &&
           !kith_has(own, local, line.realm.ids[RAW]));
    expect_eq(kith_parent(own, local), layer);
    expect_eq(kith_client_remote(line.client, layer), KITH_NULL);
    expect_eq(kith_client_tick(line.client, layer), 0);

    expect_ok(kith_destroy(own, local));
    move_to(ship, 2);
    exchange(&line);
    expect_eq(x_of(ship), 2);
    close_both();
}

static char heard[16];

static void listen(kith_world *own, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    (void)id, (void)ctx;
    const Sheet *sheet = kith_get(own, entity, line.realm.ids[SHEET]);
    expect(sheet && kith_alive(own, sheet->aim) && kith_name(own, entity));
    expect(kith_client_remote(line.client, entity) != KITH_NULL);
    heard[strlen(heard)] = " as r"[event];
}

WorldTest(news, observers_see_whole_entities_and_only_values_that_differ, ONCE) {
    open_both(false);
    const kith_observer_desc desc = {.id = line.realm.ids[PLACE],
                                     .events = KITH_ON_ADD | KITH_ON_SET | KITH_ON_REMOVE,
                                     .fn = listen};
    expect(kith_observer_new(line.realm.world, &desc) != NULL);
    const kith_entity ship = spawn_at(0, 0);
    const kith_entity mark = kith_create(origin.world);
    expect_ok(kith_add(origin.world, mark, origin.ids[RAW], NULL));
    expect_ok(kith_add(origin.world, ship, origin.ids[SHEET], &(Sheet){.aim = mark}));
    expect_ok(kith_set_name(origin.world, ship, "ann"));
    exchange(&line);
    expect_ok(kith_add(origin.world, ship, origin.ids[RAW], NULL));
    exchange(&line);
    expect_text(heard, "a");
    move_to(ship, 1);
    exchange(&line);
    expect_ok(kith_destroy(origin.world, ship));
    exchange(&line);
    expect_text(heard, "asr");
    close_both();
}

static void destroy_it(kith_world *own, kith_event event, kith_entity entity, kith_id id,
                       void *ctx) {
    (void)event, (void)id, (void)ctx;
    kith_destroy(own, entity);
}

WorldTest(news, an_observer_may_destroy_the_entity_that_is_being_updated, ONCE) {
    open_both(false);
    const kith_observer_desc desc = {
        .id = line.realm.ids[PLACE], .events = KITH_ON_SET, .fn = destroy_it};
    expect(kith_observer_new(line.realm.world, &desc) != NULL);
    const kith_entity ship = spawn_at(0, 0);
    exchange(&line);
    move_to(ship, 1);
    expect_ok(kith_add(origin.world, ship, origin.ids[SHEET], NULL));
    expect_ok(kith_set_name(origin.world, ship, "ann"));
    exchange(&line);
    expect_eq(local_of(&line, ship), KITH_NULL);
    close_both();
}

WorldTest(news, a_tick_is_right_after_a_load_and_after_a_reset, ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(1, 0);
    const kith_entity wreck = spawn_at(2, 0);
    Tape tape = {0};
    const kith_stream stream = stream_on(&tape);
    expect_ok(kith_save(origin.world, &stream));
    move_to(ship, 5);
    expect_ok(kith_destroy(origin.world, wreck));
    spawn_at(3, 0);
    exchange(&line);
    expect_ok(kith_load(origin.world, &stream));
    exchange(&line);
    expect_converged(&line);
    expect_eq(x_of(wreck), 2);

    expect_ok(kith_world_reset(origin.world));
    expect_ok(kith_share(origin.world, KITH_GLOBAL,
                         kith_object_new(origin.world, origin.ids[PAINT], NULL)));
    exchange(&line);
    expect_converged(&line);
    close_both();
}

/* A generator of random numbers holds this one, and the digest of a value multiplies by it. */
WorldTest(news, no_word_of_a_value_hides_a_change_to_its_neighbour, ONCE) {
    open_both(false);
    const kith_entity ship = spawn_at(0, 0);
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    Sheet *sheet = kith_ensure(origin.world, ship, origin.ids[SHEET]);
    memcpy(&sheet->cells[8], &golden, sizeof golden);
    expect_eq((offsetof(Sheet, cells) + 8 * sizeof(uint16_t)) % 16, 8);
    exchange(&line);
    sheet->cells[7] = 1;
    exchange(&line);
    expect_converged(&line);
    close_both();
}
