/* Copying a whole world, and going back to the copy. Before each copy, something has changed. */
#include "layouts/kith.h"
#include "model/relations.h"
#include "model/snapshots.h"
#include "support/fail.h"
#include "workloads/shared/scene.h"

#include <stdlib.h>

/* One term, of floats. The context points to the size of a value. */
static void bump_system(const batch *rows, void *context) {
    float *numbers = rows->columns[0];
    const size_t count = rows->count * (*(const size_t *)context / sizeof(float));
    for (size_t i = 0; i < count; i++) numbers[i] += 1;
}

/* So that a layout gains nothing by copying only what was written. */
static void write_every_value(scene *stage) {
    for (size_t column = 0; column < stage->group.types.count; column++) {
        query all = open_query(stage->ops, stage->world, TYPES(stage->group.types.ids[column]));
        stage->ops->visit(stage->world, &all, bump_system, &stage->group.sizes[column]);
        close_query(stage->ops, &all);
    }
}

/* The scene's handles must work again. */
static outcome close_restored(scene *stage, double figure) {
    scene_record(stage,
                 stage->ops->get(stage->world, stage->entities, stage->group.count, ROTATION));
    scene_digest(stage, VELOCITY);
    scene_digest(stage, ROTATION);
    return scene_close(stage, figure);
}

static void *first_snapshot(scene *stage) {
    void *snapshot = stage->ops->snapshots->open(stage->world);
    stage->ops->snapshots->take(stage->world, snapshot);
    return snapshot;
}

static outcome take(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY});
    void *snapshot = first_snapshot(&stage);
    const size_t passes = passes_over(stage.group.count);
    for (size_t pass = 0; pass < passes; pass++) {
        write_every_value(&stage);
        scene_start_clock(&stage);
        stage.ops->snapshots->take(stage.world, snapshot);
        scene_stop_clock(&stage);
    }
    write_every_value(&stage);
    stage.ops->snapshots->restore(stage.world, snapshot); /* to show what it holds */
    stage.ops->snapshots->close(snapshot);
    return close_restored(&stage, scene_ns_each(&stage, passes));
}

/* Returns the time for each entity. */
static double time_restores(scene *stage, void (*play)(scene *stage)) {
    void *snapshot = first_snapshot(stage);
    const size_t passes = passes_over(stage->group.count);
    for (size_t pass = 0; pass <= passes; pass++) {
        play(stage);
        scene_start_clock(stage);
        stage->ops->snapshots->restore(stage->world, snapshot);
        scene_stop_clock(stage);
        if (pass == 0) stage->elapsed_ns = 0; /* that one may have grown the storage */
    }
    stage->ops->snapshots->close(snapshot);
    return scene_ns_each(stage, passes);
}

static outcome restore(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY});
    return close_restored(&stage, time_restores(&stage, write_every_value));
}

/* Of a tree's leaves, which die alone and close no cycle, one for every hundred nodes gains Boost,
 * as many move to another parent, and as many die. As many new entities take their slots. */
static void play_with_churn(scene *stage) {
    const size_t count = stage->group.count;
    const size_t share = count / 100;
    write_every_value(stage);
    if (share == 0) return;

    const size_t parents = parent_index(count - 1) + 1;
    handle *boosted = stage->entities + parents;
    handle *moved = boosted + share;
    handle *dying = moved + share;
    shuffle(&stage->random, boosted, count - parents, 3 * share);
    stage->ops->add(stage->world, boosted, share, (change){BOOST, stage->spare});
    for (size_t i = 0; i < share; i++)
        kith_set_parent(kith_world_of(stage->world), moved[i],
                        stage->entities[random_below(&stage->random, parents)]);
    stage->ops->destroy(stage->world, dying, share);

    cohort newcomers = stage->group;
    newcomers.count = share;
    handle *born = resident_handles(share);
    stage->ops->spawn(stage->world, &newcomers, born);
    free(born);
}

static outcome restore_after_churn(const trial *task) {
    scene stage = scene_open(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    stage.ops->relations->spawn_tree(stage.world, KITH_CHILD_OF, &stage.group, stage.entities);
    const uint64_t hash = kith_world_hash(kith_world_of(stage.world));
    const double figure = time_restores(&stage, play_with_churn);
    if (kith_world_hash(kith_world_of(stage.world)) != hash) fail("a restore left some churn");
    return close_restored(&stage, figure);
}

const workload rollback_workloads[] = {
    {.name = "snapshot",
     .summary = "an entity's share of a snapshot, after every value was written",
     .run = take,
     .runs_on = has_snapshots},
    {.name = "restore",
     .summary = "an entity's share of a restore, after every value was written",
     .run = restore,
     .runs_on = has_snapshots},
    {.name = "restore-churn",
     .summary = "the same in a tree, with 1% each spawned, destroyed, toggled and re-parented",
     .run = restore_after_churn,
     .runs_on = is_kith},
    {0},
};
