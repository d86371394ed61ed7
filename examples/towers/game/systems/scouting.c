/* Notes an enemy for each cell, so that a tower searches the cells in its range, however many
 * enemies there are. */
#include "game/systems/systems.h"

#include <string.h>

/* The first tick after a start or a load adds the Sightings. */
static void clear_notes(kith_world *world, void *ctx) {
    (void)ctx;
    Sightings *seen = KITH_ENSURE(world, KITH_GLOBAL, Sightings);
    if (seen) memset(seen->enemy, 0, sizeof seen->enemy);
}

static void note(kith_iter *it) {
    const Transform *transform = KITH_COLUMN(it, Transform, 0);
    Sightings *seen = KITH_ENSURE(it->world, KITH_GLOBAL, Sightings);
    for (size_t i = 0; seen && i < it->count; i++) {
        const int cell = cell_at(transform[i].at);
        if (seen->enemy[cell]) continue;
        seen->enemy[cell] = it->entities[i];
        seen->at[cell] = transform[i].at;
    }
}

void add_scouting_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "scouting",
        .query.terms = {KITH_IN(Transform), KITH_HAS(Enemy)},
        .fn = note,
        .begin = clear_notes,
    };
    kith_system_new(world, &system);
}
