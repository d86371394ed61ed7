#include "game/autoplayer.h"

#include "game/game.h"
#include "game/orders.h"

/* Puts one kind of tower on every so many cells of a ring, or upgrades what stands there. */
typedef struct {
    int ring, every;
    TowerKind kind;
    bool upgrades;
    bool backwards; /* from the bottom right */
} Stage;

/* The last cell of a ring of walls is refused, and stays a door. The two rings are built from
 * opposite ends, so enemies must walk half way round between their doors. */
static const Stage plan[] = {
    {.ring = 1, .every = 3, .kind = GUN_TOWER},
    {.ring = 2, .every = 1, .kind = WALL_TOWER},
    {.ring = 4, .every = 1, .kind = WALL_TOWER, .backwards = true},
    {.ring = 2, .every = 10, .kind = CANNON_TOWER},
    {.ring = 2, .every = 7, .kind = FROST_TOWER},
    {.ring = 1, .every = 1, .upgrades = true},
    {.ring = 2, .every = 3, .kind = CANNON_TOWER},
    {.ring = 2, .every = 1, .kind = GUN_TOWER},
    {.ring = 2, .every = 1, .upgrades = true},
    {.ring = 4, .every = 2, .kind = GUN_TOWER},
    {.ring = 7, .every = 5, .kind = FROST_TOWER},
    {.ring = 10, .every = 7, .kind = CANNON_TOWER},
    {.ring = 12, .every = 3, .kind = GUN_TOWER},
};

/* False if the gold ran out, so that it must save up. */
static bool carry_out(kith_world *world, const Stage *stage) {
    for (int i = 0, passed = 0; i < CELLS; i++) {
        const int cell = stage->backwards ? CELLS - 1 - i : i;
        if (ring_of(cell) != stage->ring || passed++ % stage->every != 0) continue;
        const Verdict verdict =
            stage->upgrades ? upgrade_tower(world, cell) : build_tower(world, stage->kind, cell);
        if (verdict == TOO_DEAR) return false;
    }
    return true;
}

static void take_turn(kith_world *world) {
    for (size_t i = 0; i < sizeof plan / sizeof *plan; i++)
        if (!carry_out(world, &plan[i])) return;
}

kith_status autoplay(kith_world *world, uint64_t ticks) {
    kith_status status = KITH_OK;
    for (uint64_t i = 0; i < ticks && status == KITH_OK && !game_is_lost(world); i++) {
        if (KITH_GET(world, KITH_GLOBAL, Match)->tick % SECOND == 0) take_turn(world);
        status = game_tick(world);
    }
    return status;
}
