#include "game.h"

#include <stdlib.h>

enum { ARENA = 60, HULL = 3, RELOAD_FRAMES = 4, MISSILE_SPEED = 3 };

typedef struct Position {
    int32_t x;
} Position;

typedef struct Ship {
    int32_t player, hull, reload;
} Ship;

/* Pinned, so that they are the same in every world of the process. */
#define Inputs_id KITH_TYPE_ID(1)
#define Position_id KITH_TYPE_ID(2)
#define Ship_id KITH_TYPE_ID(3)
#define Chases_id KITH_TYPE_ID(4)

static const char *const ship_names[PLAYERS] = {"red", "blue"};

/* Each player who has no ship gets a new one. */
static void launch_ships(kith_iter *it) {
    for (int32_t player = 0; player < PLAYERS; player++) {
        if (kith_find(it->world, ship_names[player])) continue;
        const kith_value parts[] = {KITH_VALUE(Ship, {player, HULL, 0}),
                                    KITH_VALUE(Position, {player * ARENA})};
        kith_set_name(it->world, kith_spawn(it->world, parts, 2), ship_names[player]);
    }
}

/* A missile is its ship's child, and chases the enemy. It goes down with either of them. */
static void fire(kith_world *world, kith_entity ship, Position from, kith_entity enemy) {
    const kith_value parts[] = {{.id = Position_id, .data = &from},
                                {.id = kith_pair(KITH_CHILD_OF, ship)},
                                {.id = kith_pair(Chases_id, enemy)}};
    kith_spawn(world, parts, 3);
}

static void steer_ships(kith_iter *it) {
    Ship *ship = KITH_COLUMN_MUT(it, Ship, 0);
    Position *position = KITH_COLUMN_MUT(it, Position, 1);
    const Inputs *inputs = KITH_SINGLE(it, Inputs, 2);
    for (size_t i = 0; i < it->count; i++) {
        const uint8_t buttons = inputs->buttons[ship[i].player];
        if (buttons & LEFT && position[i].x > 0) position[i].x--;
        if (buttons & RIGHT && position[i].x < ARENA) position[i].x++;
        if (ship[i].reload > 0) {
            ship[i].reload--;
        } else if (buttons & FIRE) {
            const kith_entity enemy = kith_find(it->world, ship_names[1 - ship[i].player]);
            fire(it->world, it->entities[i], position[i], enemy);
            ship[i].reload = RELOAD_FRAMES;
        }
    }
}

static void fly_missiles(kith_iter *it) {
    Position *position = KITH_COLUMN_MUT(it, Position, 0);
    const Position *goal = KITH_SINGLE(it, Position, 1);
    Ship *enemy = KITH_SINGLE_MUT(it, Ship, 2);
    for (size_t i = 0; i < it->count; i++) {
        const int32_t distance = goal->x - position[i].x;
        position[i].x += distance > 0 ? MISSILE_SPEED : -MISSILE_SPEED;
        if (abs(distance) > MISSILE_SPEED) continue;
        kith_destroy(it->world, it->entities[i]);
        if (--enemy->hull == 0) kith_destroy(it->world, kith_owner(it, 2));
    }
}

/* With its members described, a value hashes the same everywhere, and a diff can name them. */
static void register_types(kith_world *world) {
    KITH_COMPONENT_WITH(world, Inputs, .id = Inputs_id, KITH_MEMBERS(KITH_MEMBER(Inputs, buttons)));
    KITH_COMPONENT_WITH(world, Position, .id = Position_id, KITH_MEMBERS(KITH_MEMBER(Position, x)));
    KITH_COMPONENT_WITH(world, Ship, .id = Ship_id,
                        KITH_MEMBERS(KITH_MEMBER(Ship, player), KITH_MEMBER(Ship, hull),
                                     KITH_MEMBER(Ship, reload)));
    KITH_TAG_WITH(world, Chases, .id = Chases_id, .exclusive = true,
                  .on_target_destroyed = KITH_CLEANUP_DESTROY);
}

static const kith_system_desc systems[] = {
    {.fn = launch_ships},
    {.fn = steer_ships,
     .query.terms = {KITH_INOUT(Ship),
                     KITH_INOUT(Position),
                     {.id = Inputs_id, .from = KITH_GLOBAL}}},
    {.fn = fly_missiles,
     .query.terms = {KITH_INOUT(Position),
                     {.id = Position_id, .via = Chases_id},
                     {.id = Ship_id, .via = Chases_id, .access = KITH_WRITE}}},
};

kith_world *game_new(const char *name) {
    kith_world *world = kith_world_new(&(kith_world_desc){.name = name});
    register_types(world);
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        kith_system_new(world, &systems[i]);
    }
    return world;
}

void game_advance(kith_world *world, Inputs inputs) {
    kith_set(world, KITH_GLOBAL, Inputs_id, &inputs);
    kith_step(world, 0); /* the game counts frames, not seconds */
}
