/* Saving, loading and hashing a world, member by member. A save stays in memory, so no disk is
 * timed. */
#include "layouts/kith.h"
#include "support/fail.h"
#include "workloads/shared/living.h"

enum { SAVED_ENTITIES = 20000 };

static void save_world(kith_world *world, kith_buffer *save) {
    kith_save_memory(world, save);
}

static void load_world(kith_world *world, kith_buffer *save) {
    kith_load_memory(world, save->bytes, save->size, NULL);
}

static void hash_world(kith_world *world, kith_buffer *save) {
    (void)save;
    kith_world_hash(world);
}

static outcome time_call(const trial *task, void (*call)(kith_world *world, kith_buffer *save)) {
    enum { PASSES = 2 };
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .options.described = true});
    kith_world *world = kith_world_of(stage.world);
    const uint64_t hash = kith_world_hash(world);
    kith_buffer save = {0};
    save_world(world, &save);

    scene_start_clock(&stage);
    for (size_t pass = 0; pass < PASSES; pass++) call(world, &save);
    scene_stop_clock(&stage);

    kith_world_clear(world);
    load_world(world, &save);
    if (kith_world_hash(world) != hash) fail("a world came back from a save with another hash");
    kith_buffer_free(&save);
    scene_record(&stage, hash);
    return scene_close(&stage, scene_ns_each(&stage, PASSES));
}

static outcome time_save(const trial *task) {
    return time_call(task, save_world);
}

static outcome time_load(const trial *task) {
    return time_call(task, load_world);
}

static outcome time_hash(const trial *task) {
    return time_call(task, hash_world);
}

static void step_world(scene *stage, void *context) {
    (void)context;
    end_frame(stage->ops, stage->world);
}

/* Saves a living world, and returns its hash. */
static uint64_t record_world(const trial *task, scene_plan plan, kith_buffer *save) {
    plan.options.counted = false; /* the save outlives the scene, and so would its meter */
    scene stage = scene_populated(task, plan);
    time_living_frames(&stage, (frame_plan){.frames = 1, .run = step_world});
    save_world(kith_world_of(stage.world), save);
    const uint64_t hash = kith_world_hash(kith_world_of(stage.world));
    scene_close(&stage, 0);
    return hash;
}

/* The variant says whether to save again. Both peaks are held against a world that was just
 * loaded, because one that has grown has spare room, which would flatter them. */
static outcome peak_memory(const trial *task) {
    const scene_plan plan = {.steady = BODY, .options = {.counted = true, .described = true}};
    kith_buffer save = {0};
    const uint64_t hash = record_world(task, plan, &save);
    scene stage = scene_open(task, plan);
    stage.ops->declare(stage.world, SPARK, type_size(SPARK, 0), false);
    kith_world *world = kith_world_of(stage.world);
    memory_meter *meter = meter_of(stage.world);

    load_world(world, &save);
    const size_t loaded = meter->held;
    if (task->variant) {
        meter->peak = loaded;
        save_world(world, &save);
    }
    const double figure = (double)meter->peak / (double)loaded;
    if (kith_world_hash(world) != hash) fail("a world came back from a save with another hash");
    kith_buffer_free(&save);
    return scene_close(&stage, figure);
}

const workload saves_workloads[] = {
    {.name = "save",
     .summary = "an entity's share of saving the world to memory",
     .run = time_save,
     .runs_on = is_kith,
     .entities = SAVED_ENTITIES},
    {.name = "load",
     .summary = "an entity's share of loading that save over the world",
     .run = time_load,
     .runs_on = is_kith,
     .entities = SAVED_ENTITIES},
    {.name = "hash",
     .summary = "an entity's share of hashing the world",
     .run = time_hash,
     .runs_on = is_kith,
     .entities = SAVED_ENTITIES},
    {.name = "load-peak",
     .summary = "the most memory during a load, against that of the loaded world",
     .run = peak_memory,
     .runs_on = is_kith,
     .measured_in = TIMES},
    {.name = "save-peak",
     .summary = "the most memory during a save, against that of the world",
     .run = peak_memory,
     .runs_on = is_kith,
     .measured_in = TIMES,
     .variant = 1},
    {0},
};
