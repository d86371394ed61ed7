#include "workloads/shared/scene.h"

#include "support/callgrind.h"
#include "support/fail.h"
#include "support/gauge.h"
#include "support/memory.h"
#include "workloads/shared/digest.h"

#include <math.h>
#include <stdlib.h>

void *random_values(rng *random, size_t count, size_t size) {
    const size_t floats_each = (size + sizeof(float) - 1) / sizeof(float);
    float *values = reallocate(NULL, count, floats_each * sizeof(float));
    for (size_t i = 0; i < count * floats_each; i++) values[i] = random_float(random);
    return values;
}

handle *resident_handles(size_t count) {
    return memset(reallocate(NULL, count, sizeof(handle)), 0xFF, count * sizeof(handle));
}

static void declare_all(scene *stage, const type_list *types, bool studied) {
    for (size_t i = 0; i < types->count; i++) {
        const type_id type = types->ids[i];
        stage->ops->declare(stage->world, type, type_size(type, stage->payload_size), studied);
    }
}

scene scene_open(const trial *task, scene_plan plan) {
    const size_t count = task->chosen.entities;
    scene stage = {.ops = task->contestant,
                   .plan = plan,
                   .payload_size = task->chosen.payload_size,
                   .random = {task->chosen.seed},
                   .group = {.count = count, .types = plan.steady}};
    for (size_t i = 0; i < plan.steady.count; i++) {
        stage.group.sizes[i] = type_size(plan.steady.ids[i], stage.payload_size);
        stage.group.values[i] = random_values(&stage.random, count, stage.group.sizes[i]);
    }
    stage.spare = random_values(&stage.random, 1, sizeof(quaternion) + stage.payload_size);
    stage.entities = resident_handles(count);

    stage.resident_before = resident_bytes();
    stage.world = stage.ops->open(plan.options);
    declare_all(&stage, &plan.steady, plan.changing.count == 0 && !plan.studies_relation);
    declare_all(&stage, &plan.changing, true);
    return stage;
}

scene scene_populated(const trial *task, scene_plan plan) {
    scene stage = scene_open(task, plan);
    stage.ops->spawn_many(stage.world, &stage.group, stage.entities);
    return stage;
}

cohort scene_cohort(const scene *stage, type_list types, size_t count, void *values) {
    cohort group = {.count = count, .types = types};
    for (size_t i = 0; i < types.count; i++) {
        group.sizes[i] = type_size(types.ids[i], stage->payload_size);
        group.values[i] = values;
    }
    return group;
}

outcome scene_close(scene *stage, double figure) {
    const double resident = scene_resident(stage);
    scene_digest(stage, stage->plan.steady.ids[0]);
    stage->ops->close(stage->world);
    for (size_t i = 0; i < stage->group.types.count; i++) free(stage->group.values[i]);
    free(stage->entities);
    free(stage->spare);
    return (outcome){.figure = figure, .resident = resident, .checksum = stage->checksum};
}

/* An entity is known by its first steady value, because handles differ between layouts. */
void scene_digest(scene *stage, type_id type) {
    const type_id key = stage->plan.steady.ids[0];
    const type_list terms = type == key ? TYPES(key) : TYPES(key, type);
    scene_record(stage, digest(stage->ops, stage->world, terms, stage->payload_size));
}

void scene_record(scene *stage, uint64_t sum) {
    stage->checksum = mix(stage->checksum + sum + 1);
}

void scene_shuffle(scene *stage) {
    shuffle(&stage->random, stage->entities, stage->group.count, stage->group.count);
}

double scene_resident(const scene *stage) {
    return resident_bytes() - stage->resident_before;
}

void scene_start_clock(scene *stage) {
    callgrind_start();
    stage->started_ns = now_ns();
}

void scene_stop_clock(scene *stage) {
    const double ns = now_ns() - stage->started_ns;
    const double instructions = callgrind_stop();
    stage->elapsed_ns += isnan(instructions) ? ns : instructions;
}

void scene_time_destroy(scene *stage, const handle *entities, size_t count) {
    scene_start_clock(stage);
    stage->ops->destroy(stage->world, entities, count);
    scene_stop_clock(stage);
}

void scene_time_frames(scene *stage, size_t frames) {
    end_frame(stage->ops, stage->world);
    scene_start_clock(stage);
    for (size_t frame = 0; frame < frames; frame++) end_frame(stage->ops, stage->world);
    scene_stop_clock(stage);
}

double scene_longest_collection(scene *stage) {
    const size_t step_limit = 10000 + stage->group.count;
    double longest = 0;
    for (size_t step = 0; step < step_limit; step++) {
        stage->elapsed_ns = 0;
        scene_start_clock(stage);
        const bool work_remains = stage->ops->collect(stage->world);
        scene_stop_clock(stage);
        if (stage->elapsed_ns > longest) longest = stage->elapsed_ns;
        if (!work_remains) return longest;
    }
    fail("the collector is not done after %zu steps", step_limit);
}

double scene_ns_each(const scene *stage, size_t passes) {
    return stage->elapsed_ns / (double)stage->group.count / (double)passes;
}

size_t passes_over(size_t entities) {
    enum { VISITS = 500000, FEWEST = 3, MOST = 1000 };
    const size_t passes = VISITS / entities;
    if (passes < FEWEST) return FEWEST;
    return passes > MOST ? MOST : passes;
}

type_list with_types(type_list list, type_id first, size_t count) {
    for (type_id i = 0; i < count; i++) list.ids[list.count++] = first + i;
    return list;
}
