/* Gives each tower that is about to fire the enemy in its range that is nearest the base, by
 * route. When an enemy dies, kith takes it off the towers that target it. */
#include "game/systems/systems.h"

static kith_entity foremost(const Board *board, const Sightings *seen, Point at, int32_t range) {
    const int reach = range / TILE < GRID ? range / TILE + 1 : GRID;
    kith_entity best = KITH_NULL;
    int least = NO_ROUTE;
    for (int row = at.y / TILE - reach; row <= at.y / TILE + reach; row++) {
        for (int column = at.x / TILE - reach; column <= at.x / TILE + reach; column++) {
            if (!is_on_board(column, row)) continue;
            const int cell = cell_of(column, row);
            if (!seen->enemy[cell] || board->distance[cell] >= least) continue;
            if (!is_within(seen->at[cell], at, range)) continue;
            best = seen->enemy[cell];
            least = board->distance[cell];
        }
    }
    return best;
}

static void choose_targets(kith_iter *it) {
    const Transform *transform = KITH_COLUMN(it, Transform, 0);
    const Weapon *weapon = KITH_COLUMN(it, Weapon, 1);
    const Sightings *seen = KITH_SINGLE(it, Sightings, 2);
    const Board *board = KITH_GET(it->world, KITH_GLOBAL, Board);
    for (size_t i = 0; i < it->count; i++) {
        if (weapon[i].wait > 0) continue;
        const kith_entity tower = it->entities[i];
        const kith_entity target = foremost(board, seen, transform[i].at, weapon[i].range);
        if (target) {
            kith_set(it->world, tower, kith_pair(Targets_id, target), NULL); /* replaces the last */
        } else if (kith_target(it->world, tower, Targets_id)) {
            kith_remove(it->world, tower, kith_pair(Targets_id, KITH_ANY));
        }
    }
}

void add_targeting_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "targeting",
        .query.terms = {KITH_IN(Transform), KITH_IN(Weapon), KITH_FROM(Sightings, KITH_GLOBAL)},
        .fn = choose_targets,
    };
    kith_system_new(world, &system);
}
