/* Walks each enemy towards the next cell of its route. */
#include "game/systems/systems.h"

static void walk(kith_iter *it) {
    Transform *transform = KITH_COLUMN_MUT(it, Transform, 0);
    const Enemy *enemy = KITH_COLUMN(it, Enemy, 1);
    const Board *board = KITH_GET(it->world, KITH_GLOBAL, Board);
    for (size_t i = 0; i < it->count; i++) {
        const Point at = transform[i].at;
        const Point goal = plus(centre_of(board->next[cell_at(at)]), enemy[i].lane);
        const Point step = shortened(minus(goal, at), enemy[i].pace);
        transform[i] = (Transform){.at = plus(at, step), .facing = step};
    }
}

void add_pathing_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "pathing",
        .query.terms = {KITH_INOUT(Transform), KITH_IN(Enemy)},
        .fn = walk,
        .parallel = true,
    };
    kith_system_new(world, &system);
}
