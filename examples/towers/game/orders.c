#include "game/orders.h"

#include "game/effects.h"
#include "game/enemies.h"
#include "game/game.h"
#include "game/routes.h"

const char *explain(Verdict verdict) {
    static const char *const reasons[] = {
        [ALLOWED] = "done",
        [GAME_IS_LOST] = "the game is over",
        [TOO_DEAR] = "not enough gold",
        [ON_THE_EDGE] = "the edge must stay clear",
        [CELL_IS_TAKEN] = "something stands here",
        [ENEMY_IN_THE_WAY] = "an enemy is in the way",
        [WALLS_THE_BASE_IN] = "that would wall the base in",
        [WALLS_AN_ENEMY_IN] = "that would wall an enemy in",
        [NO_TOWER_HERE] = "there is no tower here",
        [AT_TOP_LEVEL] = "it has no higher level",
        [WAVE_UNDER_WAY] = "a wave is still coming in",
    };
    return reasons[verdict];
}

static Verdict judge_enemies(kith_world *world, const Board *after, int site) {
    Verdict verdict = ALLOWED;
    kith_query *enemies = new_enemy_query(world);
    for (kith_iter it = kith_query_iter(world, enemies); kith_next(&it);) {
        const Transform *transform = KITH_COLUMN(&it, Transform, 0);
        for (size_t i = 0; i < it.count && verdict == ALLOWED; i++) {
            const int cell = cell_at(transform[i].at);
            if (after->distance[cell] == NO_ROUTE)
                verdict = cell == site ? ENEMY_IN_THE_WAY : WALLS_AN_ENEMY_IN;
        }
    }
    kith_query_free(enemies);
    return verdict;
}

static bool can_afford(const kith_world *world, int32_t cost) {
    return KITH_GET(world, KITH_GLOBAL, Match)->gold >= cost;
}

static void change_gold(kith_world *world, int32_t amount) {
    KITH_GET_MUT(world, KITH_GLOBAL, Match)->gold += amount;
}

static bool can_replace(const kith_world *world, TowerKind kind, kith_entity occupant) {
    return !occupant || (kind != WALL_TOWER && !kith_has(world, occupant, Weapon_id));
}

Verdict judge_site(kith_world *world, TowerKind kind, int cell, Board *after) {
    const Board *board = KITH_GET(world, KITH_GLOBAL, Board);
    if (game_is_lost(world)) return GAME_IS_LOST;
    if (ring_of(cell) == EDGE_RING) return ON_THE_EDGE;
    if (ring_of(cell) == BASE_RING || !can_replace(world, kind, board->tower[cell]))
        return CELL_IS_TAKEN;
    if (!can_afford(world, tower_plans[kind].cost)) return TOO_DEAR;

    *after = *board;
    after->tower[cell] = KITH_GLOBAL; /* any handle stands for the tower */
    find_routes(after);
    /* The edge is clear all round, so one cell of it has a route if any has. */
    if (after->distance[0] == NO_ROUTE) return WALLS_THE_BASE_IN;
    return judge_enemies(world, after, cell);
}

static void celebrate(kith_world *world, Shape shape, int cell) {
    spawn_effect(world, centre_of(cell), (Render){(uint8_t)shape, TILE, 0xFFD75E});
}

Verdict build_tower(kith_world *world, TowerKind kind, int cell) {
    Board after;
    const Verdict verdict = judge_site(world, kind, cell, &after);
    if (verdict != ALLOWED) return verdict;

    sell_tower(world, cell); /* the wall that it replaces, if any */
    const TowerPlan *plan = &tower_plans[kind];
    after.tower[cell] =
        KITH_SPAWN(world, KITH_VALUE(Transform, {.at = centre_of(cell), .facing = {0, -1}}),
                   KITH_VALUE(Tower, {.level = 1, .worth = plan->cost}),
                   {.id = Render_id, .data = &plan->look});
    if (plan->weapon.range) kith_add(world, after.tower[cell], Weapon_id, &plan->weapon);
    kith_set(world, KITH_GLOBAL, Board_id, &after);
    change_gold(world, -plan->cost);
    return ALLOWED;
}

Verdict upgrade_tower(kith_world *world, int cell) {
    const kith_entity entity = KITH_GET(world, KITH_GLOBAL, Board)->tower[cell];
    Tower *tower = KITH_GET_MUT(world, entity, Tower);
    Weapon *weapon = KITH_GET_MUT(world, entity, Weapon);
    if (game_is_lost(world)) return GAME_IS_LOST;
    if (!tower) return NO_TOWER_HERE;
    if (!weapon || tower->level >= TOP_LEVEL) return AT_TOP_LEVEL;
    const int32_t cost = upgrade_cost(tower);
    if (!can_afford(world, cost)) return TOO_DEAR;

    change_gold(world, -cost);
    tower->worth += cost;
    tower->level++;
    *weapon = upgraded(*weapon);
    celebrate(world, RING, cell);
    return ALLOWED;
}

Verdict sell_tower(kith_world *world, int cell) {
    Board *board = KITH_GET_MUT(world, KITH_GLOBAL, Board);
    const kith_entity entity = board->tower[cell];
    const Tower *tower = KITH_GET(world, entity, Tower);
    if (game_is_lost(world)) return GAME_IS_LOST;
    if (!tower) return NO_TOWER_HERE;

    change_gold(world, refund_for(tower));
    board->tower[cell] = KITH_NULL;
    find_routes(board);
    kith_destroy(world, entity);
    celebrate(world, BURST, cell);
    return ALLOWED;
}

Verdict call_wave(kith_world *world) {
    Wave *wave = KITH_GET_MUT(world, KITH_GLOBAL, Wave);
    if (game_is_lost(world)) return GAME_IS_LOST;
    if (wave->left > 0) return WAVE_UNDER_WAY;

    change_gold(world, wave->wait / SECOND);
    wave->wait = 0;
    return ALLOWED;
}
