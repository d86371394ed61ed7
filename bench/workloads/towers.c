/* A whole game: the simulation of examples/towers, with a swarm of enemies that its scripted player
 * fights. The world is the layout's, for its way with errors; the types are the game's own. */
#include "game/autoplayer.h"
#include "game/game.h"
#include "layouts/kith.h"
#include "support/fail.h"
#include "support/gauge.h"
#include "workloads/shared/scene.h"

#include <string.h>

/* The timed frames hold one volley of the cannons, so enemies die at about their long-run rate. */
enum { ENEMIES = 50000, WARM_UP = 2, FRAMES = 40 };

/* The game chooses each type's storage, so `sparse` would be the same run again. */
static bool is_reference(const layout *contestant) {
    return strcmp(contestant->name, REFERENCE_LAYOUT) == 0;
}

static outcome play(const trial *task) {
    const size_t enemies = task->chosen.entities;
    if (enemies > MOST_SWARM) fail("towers takes at most %d enemies", MOST_SWARM);
    const double resident_before = resident_bytes();
    store *opened = task->contestant->open((store_options){0});
    kith_world *world = kith_world_of(opened);
    game_install(world);
    game_start(world, task->chosen.seed, (int32_t)enemies);
    autoplay(world, WARM_UP);

    scene stage = {.group.count = enemies}; /* for its clock alone */
    for (int frame = 0; frame < FRAMES; frame++) {
        scene_start_clock(&stage);
        autoplay(world, 1);
        scene_stop_clock(&stage);
        if (count_enemies(world) != enemies) fail("the swarm is not %zu strong", enemies);
    }
    const outcome result = {.figure = scene_ns_each(&stage, FRAMES),
                            .resident = resident_bytes() - resident_before,
                            .checksum = kith_world_hash(world)};
    task->contestant->close(opened);
    return result;
}

const workload towers_workloads[] = {
    {.name = "towers",
     .summary = "an enemy's share of a frame of the tower defence",
     .run = play,
     .runs_on = is_reference,
     .entities = ENEMIES},
    {0},
};
