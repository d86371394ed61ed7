/* Notes an enemy for each cell, so that a tower searches the cells in its range, however many
 * enemies there are. It has no terms, since it must clear its notes once, before all batches. */
#include "game/enemies.h"
#include "game/systems/systems.h"

#include <string.h>

static void note(kith_iter *it) {
    const Transform *transform = KITH_COLUMN(it, Transform, 0);
    Sightings *seen = it->ctx;
    for (size_t i = 0; i < it->count; i++) {
        const int cell = cell_at(transform[i].at);
        if (seen->enemy[cell]) continue;
        seen->enemy[cell] = it->entities[i];
        seen->at[cell] = transform[i].at;
    }
}

static void scout(kith_iter *it) {
    Sightings *seen = KITH_ENSURE(it->world, KITH_GLOBAL, Sightings);
    if (!seen) return;
    memset(seen->enemy, 0, sizeof seen->enemy);
    kith_query_run(it->world, it->ctx, note, seen);
}

void add_scouting_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "scouting",
        .fn = scout,
        .ctx = new_enemy_query(world),
        .immediate = true, /* the first tick after a start or a load adds the Sightings */
    };
    kith_system_new(world, &system);
}
