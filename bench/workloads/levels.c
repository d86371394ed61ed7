/* A level comes into a living world: as a copy from another world, or as a clone of a prefab. It is
 * a tree that was made depth first, as from a scene. A mixed one has three kinds of node, names for
 * one in four, and a pair within the tree for one in ten. */
#include "layouts/shared/kith_terms.h"
#include "workloads/shared/living.h"

#include <stdio.h>

enum { ENTITIES = 10000, FRAMES = 20, BRANCHES = 8 };

/* The bits of a variant. */
enum { COPIED = 1, MIXED = 2 };

typedef struct level {
    kith_world *source;
    kith_id leads_to;
    kith_entity root, copy;
    size_t made;
    bool is_mixed;
} level;

static kith_id register_relation(kith_world *kith) {
    return kith_register(kith, &(kith_type_desc){"LeadsTo", .storage = KITH_STORAGE_SPARSE});
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which is a few levels */
static kith_entity grow(scene *stage, level *job, kith_entity parent, size_t count) {
    const size_t number = job->made++;
    const kith_value values[] = {{kith_id_of(POSITION), stage->spare, 0},
                                 {kith_id_of(ROTATION), stage->spare, 0},
                                 {kith_id_of(VELOCITY), stage->spare, 0}};
    const kith_entity node = kith_spawn(job->source, values, job->is_mixed ? 1 + number % 3 : 3);
    char name[32];
    snprintf(name, sizeof name, "node %zu", number);
    if (parent) kith_set_parent(job->source, node, parent);
    if (job->is_mixed && number % 4 == 1) kith_set_name(job->source, node, name);
    if (job->is_mixed && number % 10 == 1)
        kith_add(job->source, node, kith_pair(job->leads_to, parent), NULL);
    for (size_t left = count - 1, branches = BRANCHES; left; branches--) {
        const size_t share = (left + branches - 1) / branches;
        grow(stage, job, node, share);
        left -= share;
    }
    return node;
}

static void drop_last(scene *stage, void *context) {
    const level *job = context;
    if (job->copy) kith_destroy(kith_world_of(stage->world), job->copy);
}

static void bring_in(scene *stage, void *context) {
    level *job = context;
    kith_world *kith = kith_world_of(stage->world);
    if (job->source == kith) {
        job->copy = kith_clone(kith, job->root);
    } else {
        kith_copy(kith, job->source, &job->root, 1, NULL, &job->copy);
    }
}

static outcome levels(const trial *task) {
    scene stage = scene_open(task, (scene_plan){.steady = BODY});
    kith_world *kith = kith_world_of(stage.world);
    level job = {task->variant & COPIED ? kith_world_new(NULL) : kith,
                 .leads_to = register_relation(kith), .is_mixed = task->variant & MIXED};
    if (job.source != kith) {
        for (type_id type = POSITION; type <= ROTATION; type++)
            kith_register(job.source, kith_type_info(kith, kith_id_of(type)));
        job.leads_to = register_relation(job.source);
    }
    job.root = grow(&stage, &job, KITH_NULL, stage.group.count);
    if (job.source == kith) kith_make_prefab(kith, job.root);
    const double figure = time_living_entities(
        &stage, (frame_plan){FRAMES, .prepare = drop_last, .run = bring_in, .context = &job});
    scene_record(&stage, kith_descendants(kith, job.copy, KITH_CHILD_OF, NULL, 0));
    if (job.source != kith) kith_world_free(job.source);
    return scene_close(&stage, figure);
}

#define LEVEL .run = levels, .runs_on = is_kith, .entities = ENTITIES

const workload levels_workloads[] = {
    {.name = "level-clone", .summary = "an entity's share of cloning a level", LEVEL},
    {.name = "level-copy",
     .summary = "the same, of copying it from another world",
     LEVEL,
     .variant = COPIED},
    {.name = "level-clone-mixed",
     .summary = "level-clone, of unlike nodes",
     LEVEL,
     .variant = MIXED},
    {.name = "level-copy-mixed",
     .summary = "level-copy, of unlike nodes",
     LEVEL,
     .variant = COPIED | MIXED},
    {0},
};
