/* A client whose game does things of its own to the replicated entities. */
#include "replica/rig/check.h"

enum { SEEDS = 20, TICKS = 60 };

static Line line;
static uint64_t dice;
static bool is_meddling;

static void meddle(kith_world *own, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    (void)event, (void)id, (void)ctx;
    if (is_meddling && !roll(&dice, 8) && entity != KITH_GLOBAL && kith_alive(own, entity))
        kith_destroy(own, entity);
}

static void open_both(uint64_t seed) {
    dice = seed;
    open_server(0, seed, true);
    line = open_line(roll(&dice, 2));
    line.loss = 20;
    line.jitter = 3;
}

static void close_both(void) {
    close_line(&line);
    close_server();
}

static void play_a_tick(void) {
    for (size_t calls = roll(&dice, 16); calls > 0; calls--) stir_realm(&origin, &dice);
    exchange(&line);
}

/* Each entity takes the one of these calls that suits it, as an object or not. */
static void change_everything(void) {
    for (uint32_t slot = 0; slot < REALM_SLOTS; slot++) {
        const kith_entity entity = kith_entity_in_slot(origin.world, slot);
        kith_set(origin.world, entity, origin.ids[RAW], &(int32_t){99});
        kith_set(origin.world, entity, origin.ids[PAINT], &(Paint){.colour = 99});
    }
}

static void settle(void) {
    line.loss = 0;
    while (now < 2 * TICKS) exchange(&line);
    expect_converged(&line);
}

WorldTest(meddling, entities_that_the_client_or_its_observers_destroy_return_with_their_news,
          ONCE) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        note("seed %u", (unsigned)seed);
        open_both(seed);
        kith_world *own = line.realm.world;
        for (size_t kind = 0; kind < SECRET; kind++) {
            const kith_observer_desc desc = {.id = line.realm.ids[kind] |
                                                   (kind == DISABLED ? 0 : KITH_ANY),
                                             .events = KITH_ON_ADD | KITH_ON_SET | KITH_ON_REMOVE,
                                             .fn = meddle};
            expect(kith_observer_new(own, &desc) != NULL);
        }
        is_meddling = true;
        while (now < TICKS) {
            play_a_tick();
            const kith_entity victim = kith_entity_in_slot(own, 2 + roll(&dice, REALM_SLOTS));
            if (victim) expect_ok(kith_destroy(own, victim));
            expect_no_reports();
        }
        is_meddling = false;
        change_everything();
        settle();
        close_both();
    }
}

WorldTest(meddling, a_name_comes_once_the_clients_own_entity_has_given_it_up, ONCE) {
    open_server(0, 1, false);
    line = open_line(false);
    const kith_entity own = kith_create(line.realm.world);
    const kith_entity ship = spawn_at(0, 0);
    const kith_entity other = spawn_at(0, 0);
    expect_ok(kith_set_name(line.realm.world, own, "ann"));
    expect_ok(kith_set_name(origin.world, ship, "ann"));
    exchange(&line);
    expect_eq(kith_find(line.realm.world, "ann"), own);
    expect_ok(kith_destroy(line.realm.world, own));
    expect_ok(kith_set(origin.world, other, origin.ids[PLACE], &(Place){1, 1}));
    exchange(&line);
    expect_converged(&line);
    close_both();
}

/* Each attempt would put the value right, and thousands of orphans may wait for one name. */
WorldTest(meddling, an_entity_that_waits_for_a_name_is_tried_again_only_with_its_holder, ONCE) {
    open_server(0, 1, false);
    line = open_line(true);
    kith_entity guns[2];
    for (size_t i = 0; i < COUNT_OF(guns); i++) {
        guns[i] = spawn_at(0, 0);
        expect_ok(kith_set_parent(origin.world, guns[i], kith_create(origin.world)));
        expect_ok(kith_set_name(origin.world, guns[i], "gun"));
        exchange(&line);
    }
    const kith_entity waiting = local_of(&line, guns[1]);
    expect_ok(kith_set(line.realm.world, waiting, line.realm.ids[PLACE], &(Place){9, 9}));
    spawn_at(0, 0);
    exchange(&line);
    expect_eq(((const Place *)seen(&line, guns[1], PLACE))->x, 9);
    expect_ok(kith_destroy(origin.world, guns[0]));
    exchange(&line);
    expect_eq(kith_find(line.realm.world, "gun"), waiting);
    expect_converged(&line);
    close_both();
}

WorldTest(meddling, a_client_may_predict_and_go_back_to_a_snapshot_of_its_last_packet, ONCE) {
    open_both(1);
    kith_world *own = line.realm.world;
    kith_snapshot *confirmed = kith_snapshot_new(own);
    while (now < TICKS) {
        play_a_tick();
        expect_ok(kith_snapshot_take(confirmed));
        const kith_entity victim = kith_entity_in_slot(own, 2 + roll(&dice, 10));
        if (victim) expect_ok(kith_destroy(own, victim));
        expect(kith_spawn(own, &(kith_value){.id = line.realm.ids[PLACE]}, 1) != KITH_NULL);
        expect_ok(kith_snapshot_restore(confirmed));
    }
    settle();
    close_both();
}

static void do_nothing(void *values, size_t count, void *ctx) {
    (void)values, (void)count, (void)ctx;
}

static void register_again(kith_world *own, kith_type_desc desc) {
    desc.storage = kith_type_info(own, kith_find_type(own, desc.name))->storage;
    expect(kith_register(own, &desc) != KITH_NULL);
}

WorldTest(meddling, a_type_that_is_registered_again_to_travel_otherwise_is_named, ONCE) {
    const kith_type_desc changed[] = {
        {.name = "Bag", .size = sizeof(Bag), .hooks.init = do_nothing},
        {.name = "Raw", .size = 4, .hooks.drop = do_nothing},
        {.name = "Raw",
         .size = 4,
         .members = &(kith_member){.name = "n", .kind = KITH_I32},
         .member_count = 1}};
    for (size_t i = 0; i < COUNT_OF(changed); i++) {
        open_server(0, 1, false);
        line = open_line(false);
        const kith_entity ship = spawn_at(0, 0);
        set_bag(ship, 1, 1);
        tick();
        const Packet packet = next_packet(&line);
        expect_ok(kith_destroy(origin.world, ship));
        register_again(line.realm.world, changed[i]);
        register_again(origin.world, changed[i]);
        expect_eq(deliver(&line, packet), KITH_ERR_TYPE);
        expect_report(KITH_ERR_TYPE, changed[i].name, "since");
        expect_eq(kith_server_tick(server), KITH_ERR_TYPE);
        expect_report(KITH_ERR_TYPE, changed[i].name, "since");
        close_both();
    }
}
