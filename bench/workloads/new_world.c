/* What an empty world costs. Many are made, because one is too quick to time and smaller than the
 * steps in which resident memory grows. */
#include "support/gauge.h"
#include "workloads/shared/digest.h"
#include "workloads/shared/scene.h"

enum { WORLDS = 256 };

/* Shows that a world works, by storing one entity in it. */
static uint64_t try_out(const layout *ops, store *world, rng *random) {
    vec3 position = {.x = random_float(random)};
    const cohort one = {
        .count = 1, .types = TYPES(POSITION), .sizes = {sizeof position}, .values = {&position}};
    handle entity = 0;
    ops->declare(world, POSITION, sizeof position, true);
    ops->spawn(world, &one, &entity);
    return digest(ops, world, one.types, 0);
}

static outcome time_each(const trial *task) {
    const layout *ops = task->contestant;
    store *worlds[WORLDS];
    const double resident_before = resident_bytes();
    const double started = now_ns();
    for (size_t i = 0; i < WORLDS; i++) worlds[i] = ops->open((store_options){0});
    outcome result = {.figure = (now_ns() - started) / WORLDS};
    result.resident = (resident_bytes() - resident_before) / WORLDS;

    rng random = {task->chosen.seed};
    for (size_t i = 0; i < WORLDS; i++) {
        result.checksum += try_out(ops, worlds[i], &random);
        ops->close(worlds[i]);
    }
    return result;
}

static outcome bytes_each(const trial *task) {
    outcome result = time_each(task);
    result.figure = result.resident;
    return result;
}

const workload new_world_workloads[] = {
    {.name = "new-world",
     .summary = "make an empty world",
     .run = time_each,
     .entities = NO_ENTITIES},
    {.name = "new-world-bytes",
     .summary = "memory of an empty world",
     .run = bytes_each,
     .measured_in = BYTES,
     .entities = NO_ENTITIES},
    {0},
};
