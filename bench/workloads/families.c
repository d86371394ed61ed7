/* Small trees that are made and destroyed whole: copies or instances of a prefab, or a parent with
 * its children. A frame makes about as many nodes as the scene has entities, and then destroys
 * their roots. */
#include "model/calls.h"
#include "model/graph.h"
#include "workloads/shared/living.h"

#include <stdlib.h>

enum { FRAMES = 10 };

/* Every node has the three usual components. */
typedef struct shape {
    size_t root_extras; /* payloads of the root */
    size_t children;
    bool unlike; /* each child has a payload of its own */
    bool cloned;
    bool inherits; /* the copies are instances, which inherit the payloads */
} shape;

typedef struct nursery {
    shape form;
    cohort root, children; /* without the payloads of unlike children */
    void *values;
    handle prefab;
    handle_list roots;
} nursery;

static handle spawn_family(scene *stage, const nursery *job) {
    const call_ops *calls = stage->ops->calls;
    handle root = 0;
    stage->ops->spawn(stage->world, &job->root, &root);
    if (!job->form.unlike) {
        calls->spawn_children(stage->world, root, &job->children);
        return root;
    }
    for (type_id i = 0; i < job->form.children; i++) {
        const type_list types = with_types(BODY, FIRST_PAYLOAD + i, 1);
        const cohort child = scene_cohort(stage, types, 1, (float *)job->values + i);
        calls->spawn_children(stage->world, root, &child);
    }
    return root;
}

static void make_families(scene *stage, const nursery *job) {
    if (job->form.inherits) {
        stage->ops->graph->instantiate(stage->world, job->prefab, job->roots);
    } else if (job->form.cloned) {
        stage->ops->calls->clone(stage->world, job->prefab, job->roots);
    } else {
        for (size_t i = 0; i < job->roots.count; i++)
            job->roots.items[i] = spawn_family(stage, job);
    }
}

static void make_and_destroy(scene *stage, void *context) {
    const nursery *job = context;
    make_families(stage, job);
    stage->ops->destroy(stage->world, job->roots.items, job->roots.count);
}

/* It shows too any child that an earlier frame left behind. */
static void digest_families(scene *stage, const nursery *job) {
    make_families(stage, job);
    scene_digest(stage, VELOCITY);
    scene_digest(stage, ROTATION);
    for (size_t i = 0; i < stage->plan.changing.count; i++) {
        const type_id payload = stage->plan.changing.ids[i];
        if (!job->form.inherits) {
            scene_digest(stage, payload);
        } else if (job->form.root_extras) {
            scene_record(
                stage, stage->ops->get(stage->world, job->roots.items, job->roots.count, payload));
        }
    }
}

enum { AS_CLONES, AS_INSTANCES };

static outcome time_families(const trial *task, shape form) {
    form.inherits = task->variant == AS_INSTANCES;
    const size_t nodes = 1 + form.children;
    const size_t payloads = form.unlike ? form.children : form.root_extras;
    const type_list extras = with_types((type_list){0}, FIRST_PAYLOAD, payloads);
    scene stage = scene_populated(
        task, (scene_plan){.steady = BODY, .changing = extras, .options.inherits = form.inherits});
    nursery job = {.form = form, .roots.count = (stage.group.count + nodes - 1) / nodes};
    job.roots.items = resident_handles(job.roots.count);
    job.values = random_values(&stage.random, nodes, sizeof(quaternion) + stage.payload_size);
    job.root =
        scene_cohort(&stage, with_types(BODY, FIRST_PAYLOAD, form.root_extras), 1, job.values);
    job.children = scene_cohort(&stage, BODY, form.children, job.values);
    if (form.cloned) {
        job.prefab = spawn_family(&stage, &job);
        stage.ops->calls->make_prefab(stage.world, job.prefab);
    }

    const double frame = time_living_frames(
        &stage, (frame_plan){.frames = FRAMES, .run = make_and_destroy, .context = &job});
    digest_families(&stage, &job);
    free(job.values);
    free(job.roots.items);
    return scene_close(&stage, frame / (double)(job.roots.count * nodes));
}

static outcome prefab_single(const trial *task) {
    return time_families(task, (shape){.root_extras = 5, .cloned = true});
}

static outcome prefab_unlike(const trial *task) {
    return time_families(task, (shape){.children = 10, .unlike = true, .cloned = true});
}

static outcome prefab_alike(const trial *task) {
    return time_families(task, (shape){.children = 50, .cloned = true});
}

static outcome parent_of_100(const trial *task) {
    return time_families(task, (shape){.children = 100});
}

#define FAMILY(body) .run = (body), .runs_on = has_families, .entities = CACHED_ENTITIES
#define INSTANCES(body) \
    .run = (body), .runs_on = has_graph, .entities = CACHED_ENTITIES, .variant = AS_INSTANCES

const workload families_workloads[] = {
    {.name = "prefab-single",
     .summary = "clone and destroy a prefab of 8 components",
     FAMILY(prefab_single)},
    {.name = "prefab-unlike",
     .summary = "a node's share of cloning and destroying a prefab with 10 unlike children",
     FAMILY(prefab_unlike)},
    {.name = "prefab-alike",
     .summary = "a node's share of cloning and destroying a prefab with 50 like children",
     FAMILY(prefab_alike)},
    {.name = "instance-single",
     .summary = "instantiate and destroy a prefab of 8 components, of which 5 are inherited",
     INSTANCES(prefab_single)},
    {.name = "instance-unlike",
     .summary = "prefab-unlike with instances, whose children each inherit a component",
     INSTANCES(prefab_unlike)},
    {.name = "instance-alike", .summary = "prefab-alike with instances", INSTANCES(prefab_alike)},
    {.name = "parent-of-100",
     .summary = "a node's share of spawning a parent and 100 children, and destroying it",
     FAMILY(parent_of_100)},
    {0},
};
