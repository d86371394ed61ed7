/* The longest single call or step while a world's names or sparse pairs come and go. Calls are
 * timed by the thread's processor time, since among a million of them some always lose the core. */
#include "layouts/kith.h"
#include "support/gauge.h"
#include "workloads/shared/living.h"

#include <math.h>
#include <stdio.h>

/* In each of the first frames a share of the entities gain a name or a pair. Then most shares die,
 * one in each frame, and the remaining frames leave the collector time to shrink what is left. */
enum { SHARES = 100, DYING_SHARES = 80, FRAMES = 400 };

typedef struct vigil vigil;
typedef void gain_fn(kith_world *kith, const vigil *job, handle entity, size_t index);

struct vigil {
    gain_fn *gain;
    handle owner;
    kith_id owns;
    size_t frame;
    double lap_began, longest_call, longest_step;
};

static void gain_name(kith_world *kith, const vigil *job, handle entity, size_t index) {
    char name[24];
    (void)job;
    snprintf(name, sizeof name, "n%zu", index);
    kith_set_name(kith, entity, name);
}

static void gain_owner(kith_world *kith, const vigil *job, handle entity, size_t index) {
    (void)index;
    kith_add(kith, job->owner, kith_pair(job->owns, entity), NULL);
}

static void end_lap(vigil *job, double *longest) {
    const double now = thread_ns();
    *longest = fmax(*longest, now - job->lap_began);
    job->lap_began = now;
}

static size_t start_of(const scene *stage, size_t share) {
    return (size_t)((uint64_t)stage->group.count * share / SHARES);
}

static void watch_frame(scene *stage, void *context) {
    vigil *job = context;
    kith_world *kith = kith_world_of(stage->world);
    const size_t frame = job->frame++;
    const size_t first = start_of(stage, frame % SHARES);
    const size_t end = frame < SHARES + DYING_SHARES ? start_of(stage, frame % SHARES + 1) : first;
    job->lap_began = thread_ns();
    for (size_t i = first; i < end; i++) {
        if (frame < SHARES) {
            job->gain(kith, job, stage->entities[i], i);
        } else {
            kith_destroy(kith, stage->entities[i]);
        }
        end_lap(job, &job->longest_call);
    }
    end_frame(stage->ops, stage->world);
    end_lap(job, &job->longest_step);
}

static outcome longest_pause(const trial *task, gain_fn *gain) {
    scene stage = scene_populated(task, (scene_plan){.steady = TYPES(POSITION)});
    kith_world *kith = kith_world_of(stage.world);
    const kith_type_desc owns = {
        .name = "owns", .id = kith_id_of(TYPE_COUNT), .storage = KITH_STORAGE_SPARSE};
    vigil job = {.gain = gain, .owns = kith_register(kith, &owns)};
    job.owner = kith_create(kith);
    time_living_frames(&stage, (frame_plan){.frames = FRAMES, .run = watch_frame, .context = &job});
    scene_record(&stage, kith_world_hash(kith));
    outcome result = scene_close(&stage, fmax(job.longest_call, job.longest_step));
    result.pause_ns = job.longest_step;
    return result;
}

static outcome with_names(const trial *task) {
    return longest_pause(task, gain_name);
}

static outcome with_pairs(const trial *task) {
    return longest_pause(task, gain_owner);
}

#define PAUSE(body) .run = (body), .runs_on = is_kith_in_tables, .entities = 1000000, .cliff = true

const workload pauses_workloads[] = {
    {.name = "pause-names",
     .summary = "the longest call or step while entities are named and die",
     PAUSE(with_names)},
    {.name = "pause-pairs",
     .summary = "the longest call or step while entities become targets of sparse pairs and die",
     PAUSE(with_pairs)},
    {0},
};
