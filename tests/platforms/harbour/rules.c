/* No expression here rolls twice: C leaves the order of arguments and initialisers open. */
#include "platforms/harbour/rules.h"

#include "platforms/harbour/types.h"

#include <stdio.h>

enum { LAUNCHES_A_FRAME = 9, SEA = 60 };

static uint32_t roll(uint64_t *luck, uint32_t sides) {
    *luck = *luck * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*luck >> 33) % sides;
}

static Ledger *ledger_of(kith_world *world) {
    return KITH_GET_MUT(world, KITH_GLOBAL, Ledger);
}

const char *port_name(char name[PORT_NAME_SIZE], uint32_t number) {
    snprintf(name, PORT_NAME_SIZE, "port-%c", (char)('0' + number));
    return name;
}

static kith_entity any_port(const kith_world *world, uint64_t *luck) {
    char name[PORT_NAME_SIZE];
    return kith_find(world, port_name(name, roll(luck, PORTS)));
}

static void launch_ship(kith_world *world, uint64_t luck, kith_entity tug, kith_entity ship) {
    const kith_entity home = any_port(world, &luck);
    char name[32];
    snprintf(name, sizeof name, "skip-\xC3\xA5-%u", (unsigned)ledger_of(world)->launched++);
    kith_set_name(world, ship, name);
    kith_share(world, ship, kith_shared_object(world, home, Nation_id));
    kith_add(world, ship, kith_pair(Bound_id, any_port(world, &luck)), NULL);
    kith_add(world, ship, Sprite_id, &(void *){world});
    if (tug && roll(&luck, 3) == 0) kith_add(world, ship, kith_pair(Tow_id, tug), NULL);
    KITH_GET_MUT(world, ship, Place)->x = (int32_t)roll(&luck, SEA) - SEA / 2;
    KITH_GET_MUT(world, ship, Ship)->luck = luck;
}

static void launch(kith_iter *it) {
    Ledger *ledger = ledger_of(it->world);
    ledger->frame++;
    ledger->tide = (int8_t)((int)roll(&ledger->luck, 3) - 1);
    kith_entity tug = KITH_NULL;
    for (int i = 0; i < LAUNCHES_A_FRAME; i++) {
        const uint64_t luck = roll(&ledger_of(it->world)->luck, UINT32_MAX);
        const kith_entity ship = kith_clone(it->world, kith_find(it->world, "yard/ship"));
        launch_ship(it->world, luck, tug, ship);
        tug = ship;
    }
}

static void dock(kith_world *world, kith_entity entity, Ship *ship, kith_entity port) {
    Crate *crate = &ship->hold[roll(&ship->luck, 2)];
    crate->goods = (uint8_t)roll(&ship->luck, 256);
    crate->worth = crate->worth / 3 - ((int64_t)roll(&ship->luck, 1000) << 31);
    ship->is_laden = !ship->is_laden;
    kith_set(world, entity, kith_pair(Owes_id, port), &crate->worth);
    kith_set(world, entity, kith_pair(Bound_id, any_port(world, &ship->luck)), NULL);
}

static void sail(kith_iter *it) {
    Ship *ships = KITH_COLUMN_MUT(it, Ship, 0);
    Place *places = KITH_COLUMN_MUT(it, Place, 1);
    const Place *goal = KITH_SINGLE(it, Offset, 2);
    const Ledger *ledger = KITH_SINGLE(it, Ledger, 3);
    for (size_t i = 0; i < it->count; i++) {
        const Place way = {goal->x - places[i].x, goal->y - places[i].y};
        places[i].x += way.x / 3 + ledger->tide;
        places[i].y += way.y / 3;
        if (way.x * way.x + way.y * way.y < 20)
            dock(it->world, it->entities[i], &ships[i], kith_owner(it, 2));
        if (roll(&ships[i].luck, 40) == 0)
            kith_set(it->world, it->entities[i], Burning_id, &(uint16_t){12});
    }
}

/* A ship that sinks leaves a crate afloat. */
static void burn(kith_iter *it) {
    uint16_t *flames = kith_column_mut(it, 0, Burning_id);
    Ship *ships = KITH_COLUMN_MUT(it, Ship, 1);
    Log *logs = KITH_COLUMN_MUT(it, Log, 2);
    const uint32_t *nation = kith_single(it, 3, Nation_id);
    for (size_t i = 0; i < it->count; i++) {
        const uint32_t harm = roll(&ships[i].luck, 9 + *nation);
        ships[i].hull = (int16_t)(ships[i].hull - (int)harm);
        append_to_log(&logs[i], (uint8_t)harm);
        if (--flames[i] == 0) kith_remove(it->world, it->entities[i], Burning_id);
        if (ships[i].hull > 0) continue;
        kith_spawn(it->world, &(kith_value){.id = Crate_id, .data = &ships[i].hold[0]}, 1);
        kith_destroy(it->world, it->entities[i]);
    }
}

static void follow_parents(kith_iter *it) {
    Place *places = KITH_COLUMN_MUT(it, Place, 0);
    const Offset *offsets = KITH_COLUMN(it, Offset, 1);
    const Place *parent = KITH_SINGLE(it, Place, 2);
    for (size_t i = 0; i < it->count; i++)
        places[i] = (Place){parent->x + offsets[i].x, parent->y + offsets[i].y};
}

static void collect_dues(kith_iter *it) {
    const int64_t *debts = kith_column(it, 0, Owes_id);
    Ledger *ledger = KITH_SINGLE_MUT(it, Ledger, 1);
    for (size_t i = 0; i < it->count; i++) {
        if (roll(&ledger->luck, 4)) continue;
        ledger->dues += debts[i] / 7;
        kith_remove(it->world, it->entities[i], kith_matched(it, 0));
    }
}

static void count_event(kith_world *world, kith_event event, kith_entity entity, kith_id id,
                        void *ctx) {
    (void)id, (void)ctx;
    if (event == KITH_ON_REMOVE) {
        ledger_of(world)->lost++;
    } else if (ledger_of(world)->fires++ % 5 == 0) {
        const kith_entity flag = kith_find_in(world, entity, "mast/flag");
        if (flag) kith_enable(world, flag, false);
    }
}

void add_harbour_rules(kith_world *world) {
    const kith_system_desc systems[] = {
        {.fn = launch, .phase = KITH_PHASE_FIXED, .immediate = true},
        {.query.terms = {KITH_INOUT(Ship),
                         KITH_INOUT(Place),
                         {.id = Offset_id, .via = Bound_id},
                         {.id = Ledger_id, .from = KITH_GLOBAL}},
         .fn = sail,
         .parallel = true},
        {.query.terms = {KITH_INOUT(Burning), KITH_INOUT(Ship), KITH_INOUT(Log), KITH_IN(Nation)},
         .fn = burn,
         .parallel = true},
        {.query = {.terms = {KITH_INOUT(Place),
                             KITH_IN(Offset),
                             {.id = Place_id, .via = KITH_CHILD_OF}},
                   .order_by_depth = KITH_CHILD_OF},
         .fn = follow_parents,
         .parallel = true},
        {.query.terms = {{.id = kith_pair(Owes_id, KITH_ANY_TARGET), .access = KITH_READ},
                         {.id = Ledger_id, .access = KITH_WRITE, .from = KITH_GLOBAL}},
         .fn = collect_dues},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        kith_system_new(world, &systems[i]);
    kith_observer_new(
        world, &(kith_observer_desc){.id = Ship_id, .events = KITH_ON_REMOVE, .fn = count_event});
    kith_observer_new(
        world, &(kith_observer_desc){.id = Burning_id, .events = KITH_ON_ADD, .fn = count_event});
}
