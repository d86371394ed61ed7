/* Exact change detection: what it costs to find the few entities that have changed. Each figure is
 * of a whole frame. */
#include "layouts/shared/kith_terms.h"
#include "model/relations.h"
#include "support/fail.h"
#include "support/memory.h"
#include "workloads/shared/living.h"

#include <assert.h>
#include <stdlib.h>

enum { FRAMES = 12 };

typedef struct watch {
    kith_query *reader, *writer;
    size_t expected; /* visits in the next run */
    float frame;
    char *copies; /* of the column, twice */
} watch;

static kith_query *exact_query(scene *stage, kith_query_desc desc) {
    desc.exact = true;
    return kith_query_new(kith_world_of(stage->world), &desc);
}

/* ---- A large table ---- */

static void read_changes(scene *stage, void *context) {
    watch *job = context;
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(kith_world_of(stage->world), job->reader); kith_next(&it);)
        visits += it.count;
    if (job->expected && visits != job->expected)
        fail("an exact query made %zu visits for %zu changes", visits, job->expected);
}

static void set_one(scene *stage, void *context) {
    watch *job = context;
    const handle entity = stage->entities[random_below(&stage->random, stage->group.count)];
    kith_set(kith_world_of(stage->world), entity, kith_id_of(POSITION),
             &(vec3){--job->frame, 0, 0});
    job->expected = 1;
    read_changes(stage, job);
}

/* A loop that is handed every value, and changes one in each hundred. */
static void write_a_hundredth(scene *stage, void *context) {
    watch *job = context;
    job->expected = 0;
    job->frame--;
    for (kith_iter it = kith_query_iter(kith_world_of(stage->world), job->writer);
         kith_next(&it);) {
        vec3 *position = kith_column_mut(&it, 0, kith_id_of(POSITION));
        assert(position); /* a refusal ends the process */
        for (size_t i = 0; i < it.count; i += 100, job->expected++)
            position[i + random_below(&stage->random, it.count - i < 100 ? it.count - i : 100)].x =
                job->frame;
    }
}

static void compare_copies(scene *stage, void *context) {
    const watch *job = context;
    const size_t size = stage->group.count * sizeof(vec3);
    if (memcmp(job->copies, job->copies + size, size) != 0) fail("the copies differ");
}

typedef enum table_job { ONE_SET, A_HUNDREDTH, MEMCMP } table_job;

static outcome in_a_table(const trial *task) {
    const type_list terms = TYPES(POSITION);
    scene stage = scene_populated(task, (scene_plan){.steady = terms});
    kith_query_desc desc = describe_query(&terms);
    watch job = {.writer = kith_query_new(kith_world_of(stage.world), &desc)};
    frame_plan frames = {FRAMES, .prepare = write_a_hundredth, .run = read_changes,
                         .context = &job};
    if (task->variant == MEMCMP) {
        const size_t size = stage.group.count * sizeof(vec3);
        job.copies = random_values(&(rng){0}, 2 * stage.group.count, sizeof(vec3));
        memcpy(job.copies + size, job.copies, size);
        frames.run = compare_copies;
    } else {
        desc.terms[0] = (kith_term){kith_id_of(POSITION), .access = KITH_READ, .changed = true};
        job.reader = exact_query(&stage, desc);
        read_changes(&stage, &job);
    }
    if (task->variant == ONE_SET) frames = (frame_plan){.run = set_one, .context = &job};
    const double figure = time_living_frames(&stage, frames);
    free(job.copies);
    return scene_close(&stage, figure);
}

/* ---- A tree ---- */

static void place(kith_iter *it) {
    void *const *in_world = kith_gathered_mut(it, 0, kith_id_of(WORLD_POSITION));
    const void *const *locals = kith_gathered(it, 1, kith_id_of(POSITION));
    const void *const *parents = kith_gathered(it, PARENT_TERM, kith_id_of(WORLD_POSITION));
    assert(in_world && locals && parents); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++) {
        const vec3 *local = locals[i];
        const vec3 parent = parents[i] ? *(const vec3 *)parents[i] : (vec3){0};
        *(vec3 *)in_world[i] =
            (vec3){local->x + parent.x, local->y + parent.y, local->z + parent.z};
    }
}

static void place_tree(scene *stage, void *context) {
    kith_query_run(kith_world_of(stage->world), ((watch *)context)->reader, place, NULL);
}

/* The node a hundredth of the way down the list has about a hundred below it. */
static void move_a_subtree(scene *stage, void *context) {
    watch *job = context;
    kith_set(kith_world_of(stage->world), stage->entities[stage->group.count / 100],
             kith_id_of(POSITION), &(vec3){--job->frame, 0, 0});
    place_tree(stage, job);
}

typedef enum tree_job { FULL_RUN, STILL, SUBTREE } tree_job;

static outcome in_a_tree(const trial *task) {
    const relation_ops *ops = task->contestant->relations;
    const type_list terms = TYPES(WORLD_POSITION, POSITION);
    scene stage = scene_open(task, (scene_plan){.steady = terms, .studies_relation = true});
    const relation parent = ops->declare(stage.world, PARENT);
    ops->spawn_tree(stage.world, parent, &stage.group, stage.entities);
    kith_query_desc desc = describe_tree_query(&terms, parent);
    desc.gather = true;
    desc.terms[1].changed = desc.terms[PARENT_TERM].changed = task->variant != FULL_RUN;
    watch job = {.reader = exact_query(&stage, desc)};
    place_tree(&stage, &job);
    const frame_plan frames = {.run = task->variant == STILL ? place_tree : move_a_subtree,
                               .context = &job};
    return scene_close(&stage, time_living_frames(&stage, frames));
}

#define IN_A_TABLE(job) \
    .run = in_a_table, .runs_on = is_kith_in_tables, .tenfold = true, .variant = (job)
#define IN_A_TREE(job) .run = in_a_tree, .runs_on = is_kith, .variant = (job)

const workload changes_workloads[] = {
    {.name = "exact-one",
     .summary = "one set, and the run of an exact query that finds it",
     IN_A_TABLE(ONE_SET)},
    {.name = "exact-hundredth",
     .summary = "that run, after a loop that may write all has changed 1%",
     IN_A_TABLE(A_HUNDREDTH)},
    {.name = "exact-memcmp",
     .summary = "a memcmp of as many bytes as that column has",
     IN_A_TABLE(MEMCMP),
     .same_result_as = "exact-hundredth"},
    {.name = "exact-tree-full",
     .summary = "move a small subtree, and place every node",
     IN_A_TREE(FULL_RUN)},
    {.name = "exact-tree-moved",
     .summary = "the same, by an exact query",
     IN_A_TREE(SUBTREE),
     .same_result_as = "exact-tree-full"},
    {.name = "exact-tree-still",
     .summary = "that query's run when nothing has moved",
     IN_A_TREE(STILL)},
    {0},
};
