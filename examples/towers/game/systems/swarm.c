/* In place of waves, replaces every enemy that has gone: a steady load, to test and measure. */
#include "game/dice.h"
#include "game/enemies.h"
#include "game/systems/systems.h"

/* The first enemies stand all over the board, as if they had been coming for a while. */
static int roll_open_cell(uint64_t *dice, const Board *board) {
    const int cell = roll(dice, CELLS);
    return board->distance[cell] == NO_ROUTE ? roll_gate(dice) : cell;
}

static bool has_swarm(const kith_world *world, void *ctx) {
    (void)ctx;
    return KITH_GET(world, KITH_GLOBAL, Match)->swarm;
}

static void refill(kith_iter *it) {
    Match *match = KITH_GET_MUT(it->world, KITH_GLOBAL, Match);
    const Board *board = KITH_GET(it->world, KITH_GLOBAL, Board);
    for (size_t n = kith_query_count(it->world, it->ctx); n < (size_t)match->swarm; n++) {
        const int cell =
            match->tick == 1 ? roll_open_cell(&match->dice, board) : roll_gate(&match->dice);
        spawn_enemy(it->world, (EnemyKind)roll(&match->dice, BOSS), cell, 1);
    }
}

void add_swarm_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "swarm",
        .fn = refill,
        .ctx = new_enemy_query(world),
        .when = has_swarm,
    };
    kith_system_new(world, &system);
}
