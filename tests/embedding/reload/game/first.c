/* The game as it starts out. */
#include "label.h"

typedef struct {
    int32_t x;
} Position;

typedef struct {
    int32_t level;
} Shield, Fuel;

static kith_id Position_id, Label_id, Shield_id, Fuel_id;

static void populate(kith_iter *it) {
    char text[] = "Ada";
    const kith_entity ship = kith_create(it->world);
    kith_set_name(it->world, ship, "ship");
    KITH_ADD(it->world, ship, Position, {0});
    KITH_ADD(it->world, ship, Label, {text});
    KITH_ADD(it->world, ship, Shield, {7});
    KITH_ADD(it->world, ship, Fuel, {9});
}

static void move(kith_iter *it) {
    Position *position = KITH_COLUMN_MUT(it, Position, 0);
    for (size_t i = 0; i < it->count; i++) note(it->ctx, "move", ++position[i].x);
}

static void leak(kith_iter *it) {
    note(it->ctx, "leak", 1);
}

static void hear(kith_world *world, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    (void)world, (void)entity, (void)id;
    note(ctx, event == KITH_ON_ADD ? "greet" : "mourn", 1);
}

static void fill(void *dst, size_t count, void *ctx) {
    for (size_t i = 0; i < count; i++) ((Shield *)dst)[i].level = 100;
    note(ctx, "fill", 1);
}

void module_load(kith_world *world, Journal *journal) {
    Position_id = KITH_COMPONENT_WITH(world, Position, KITH_MEMBERS(KITH_MEMBER(Position, x)));
    Label_id = register_label(world, journal, 1);
    const kith_hooks hooks = {.init = fill, .ctx = journal};
    Shield_id = KITH_COMPONENT_WITH(world, Shield, .hooks = hooks);
    Fuel_id = KITH_COMPONENT_WITH(world, Fuel, .hooks = hooks);

    kith_system_new(world, &(kith_system_desc){.name = "populate",
                                               .fn = populate,
                                               .phase = KITH_PHASE_START,
                                               .immediate = true});
    kith_system_new(world, &(kith_system_desc){.name = "move",
                                               .query.terms = {KITH_INOUT(Position)},
                                               .fn = move,
                                               .ctx = journal});
    kith_system_new(world, &(kith_system_desc){.name = "leak", .fn = leak, .ctx = journal});
    kith_system_new(world, &(kith_system_desc){.fn = leak, .ctx = journal});

    kith_observer_new(
        world, &(kith_observer_desc){"greet", Position_id, KITH_ON_ADD, hear, .ctx = journal});
    kith_observer_new(
        world, &(kith_observer_desc){"mourn", Position_id, KITH_ON_REMOVE, hear, .ctx = journal});
    kith_query_new(world, &(kith_query_desc){.terms = {KITH_IN(Fuel)}});
}
