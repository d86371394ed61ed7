/* The tree of tree.c with a 4 x 4 matrix for each transform, on one thread and on two. */
#include "layouts/shared/kith_terms.h"
#include "model/relations.h"
#include "workloads/shared/living.h"

#include <assert.h>

/* The bits of a variant. */
enum { PARALLEL = 1, GATHERED = 2 };

typedef struct placing {
    kith_query *nodes;
    kith_batch_fn *body;
    bool parallel;
    matrix origin; /* stands in for the root's parent */
} placing;

/* Each row of the product is a sum of scaled rows, a form that compilers vectorise. */
ALWAYS_INLINE void multiply(matrix *restrict product, const matrix *restrict local,
                            const matrix *restrict parent) {
    for (size_t row = 0; row < 4; row++) {
        const float *scale = local->rows[row];
        for (size_t i = 0; i < 4; i++)
            product->rows[row][i] = scale[0] * parent->rows[0][i] + scale[1] * parent->rows[1][i] +
                                    scale[2] * parent->rows[2][i] + scale[3] * parent->rows[3][i];
    }
}

static void place_columns(kith_iter *it) {
    matrix *in_world = kith_column_mut(it, 0, kith_id_of(WORLD_MATRIX));
    const matrix *local = kith_column(it, 1, kith_id_of(LOCAL_MATRIX));
    const matrix *parent = kith_single(it, PARENT_TERM, kith_id_of(WORLD_MATRIX));
    assert(in_world && local); /* a refusal ends the process */
    if (!parent) parent = it->ctx;
    for (size_t i = 0; i < it->count; i++) multiply(&in_world[i], &local[i], parent);
}

static void place_gathered(kith_iter *it) {
    void *const *in_world = kith_gathered_mut(it, 0, kith_id_of(WORLD_MATRIX));
    const void *const *local = kith_gathered(it, 1, kith_id_of(LOCAL_MATRIX));
    const void *const *parent = kith_gathered(it, PARENT_TERM, kith_id_of(WORLD_MATRIX));
    assert(in_world && local && parent); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++)
        multiply(in_world[i], local[i], parent[i] ? parent[i] : it->ctx);
}

/* The origin moves, so a node that is placed before its parent spoils the checksum. */
static void place(scene *stage, void *context) {
    placing *job = context;
    job->origin.rows[3][0] += 1;
    (job->parallel ? kith_query_run_parallel : kith_query_run)(kith_world_of(stage->world),
                                                               job->nodes, job->body, &job->origin);
}

/* Entries of at most 1 keep the products of any depth finite. */
static void scale_down(matrix *locals, size_t count) {
    for (matrix *local = locals; local < locals + count; local++)
        for (size_t i = 0; i < 16; i++) local->rows[i / 4][i % 4] /= 128;
}

static outcome matrices(const trial *task) {
    const relation_ops *ops = task->contestant->relations;
    const type_list terms = TYPES(WORLD_MATRIX, LOCAL_MATRIX);
    placing job = {.parallel = task->variant & PARALLEL};
    for (size_t i = 0; i < 4; i++) job.origin.rows[i][i] = 1;
    const scene_plan plan = {
        .steady = terms, .studies_relation = true, .options.threads = job.parallel ? 2 : 1};
    scene stage = scene_open(task, plan);
    scale_down(stage.group.values[1], stage.group.count);
    const relation parent = ops->declare(stage.world, PARENT);
    ops->spawn_tree(stage.world, parent, &stage.group, stage.entities);

    kith_query_desc desc = describe_tree_query(&terms, parent);
    desc.gather = task->variant & GATHERED;
    job.body = desc.gather ? place_gathered : place_columns;
    job.nodes = kith_query_new(kith_world_of(stage.world), &desc);
    const frame_plan frames = {.run = place, .context = &job};
    return scene_close(&stage, time_living_entities(&stage, frames));
}

const workload matrices_workloads[] = {
    {.name = "matrices-serial",
     .summary = "a node's share of placing a tree of 4 x 4 matrices, on 1 thread",
     .run = matrices,
     .runs_on = is_kith},
    {.name = "matrices-parallel",
     .summary = "a node's share of placing a tree of 4 x 4 matrices, on 2 threads",
     .run = matrices,
     .runs_on = is_kith,
     .variant = PARALLEL,
     .same_result_as = "matrices-serial"},
    {.name = "matrices-serial-gathered",
     .summary = "matrices-serial, in gathered batches",
     .run = matrices,
     .runs_on = is_kith,
     .variant = GATHERED,
     .same_result_as = "matrices-serial"},
    {.name = "matrices-parallel-gathered",
     .summary = "matrices-parallel, in gathered batches",
     .run = matrices,
     .runs_on = is_kith,
     .variant = PARALLEL | GATHERED,
     .same_result_as = "matrices-serial-gathered"},
    {0},
};
