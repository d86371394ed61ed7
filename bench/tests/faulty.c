/* In place of the catalog's layouts: `archetype`, and copies of it with faults. */
#include "layouts/kith.h"
#include "model/calls.h"
#include "model/graph.h"
#include "model/queries.h"
#include "model/relations.h"
#include "model/snapshots.h"
#include "run/catalog.h"
#include "support/memory.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

extern const layout kith_layouts[];
static const layout *const sound = &kith_layouts[0];

static void spawn_one_short(store *world, const cohort *group, handle *out) {
    cohort fewer = *group;
    fewer.count--;
    sound->spawn(world, &fewer, out);
}

static void run_nothing(store *world, const query *matches, system_id system, void *context) {
    (void)world, (void)matches, (void)system, (void)context;
}

static uint64_t get_one_short(store *world, const handle *entities, size_t count, type_id type) {
    return sound->get(world, entities, count - 1, type);
}

static void destroy_one_short(store *world, const handle *entities, size_t count) {
    sound->destroy(world, entities, count - 1);
}

static void change_none_listed(store *world, const handle *entities, size_t count, change what) {
    (void)world, (void)entities, (void)count, (void)what;
}

static void change_no_matches(store *world, const query *matches, change what) {
    (void)world, (void)matches, (void)what;
}

static void relate_nothing(store *world, relation type, const pair_list *pairs) {
    (void)world, (void)type, (void)pairs;
}

static void link_nothing(store *world, link_id link, const handle *sources, const handle *targets,
                         size_t count) {
    (void)world, (void)link, (void)sources, (void)targets, (void)count;
}

static void instantiate_the_first(store *world, handle prefab, handle_list out) {
    static handle first;
    if (!first) first = prefab;
    sound->graph->instantiate(world, first, out);
}

static void run_no_pairs(store *world, const query *matches, pair_system_id system, void *context) {
    (void)world, (void)matches, (void)system, (void)context;
}

static void propagate_nothing(store *world, const query *nodes, vec3 origin) {
    (void)world, (void)nodes, (void)origin;
}

static void add_self_pairs(store *world, relation type, const pair_list *pairs) {
    pair_list wrong = *pairs;
    wrong.targets = pairs->sources;
    sound->relations->add(world, type, &wrong);
}

static void spawn_orphans(store *world, relation parent, const cohort *nodes, handle *out) {
    (void)parent;
    sound->spawn(world, nodes, out);
}

static void move_no_branches(store *world, relation parent, branch_list moved,
                             const handle *nodes) {
    (void)world, (void)parent, (void)moved, (void)nodes;
}

static void set_nothing_aside(store *world, handle prefab, handle disabled) {
    (void)world, (void)prefab, (void)disabled;
}

static void observe_nothing(store *world, size_t *seen) {
    (void)world;
    *seen = 0;
}

static void join_nothing(store *world, const query *matches, join_id join) {
    (void)world, (void)matches, (void)join;
}

static uint64_t run_once_a_term_short(store *world, const type_list *terms) {
    type_list fewer = *terms;
    fewer.count--;
    return sound->queries->run_once(world, &fewer);
}

static void write_no_distances(store *world, const handle *entities, const float *distances,
                               size_t count) {
    (void)world, (void)entities, (void)distances, (void)count;
}

static query open_unsorted(store *world) {
    const kith_query_desc desc = {
        .terms = {{.id = kith_id_of(DISTANCE)}, {.id = kith_id_of(POSITION)}}, .gather = true};
    return (query){.prepared = kith_query_new(kith_world_of(world), &desc)};
}

static uint64_t have_all(store *world, const handle *entities, size_t count, type_id type) {
    (void)world, (void)entities, (void)type;
    return count;
}

static void emit_one_short(store *world, const handle *entities, size_t count, const void *value) {
    sound->calls->emit(world, entities, count - 1, value);
}

static void observe_no_calls(store *world, event_counts *seen) {
    (void)world, (void)seen;
}

static void remove_one_type_short(store *world, handle_list entities, const type_list *types) {
    type_list fewer = *types;
    fewer.count--;
    sound->calls->remove_types(world, entities, &fewer);
}

static void add_one_type_short(store *world, handle_list entities, const type_list *types,
                               const void *value) {
    type_list fewer = *types;
    fewer.count--;
    sound->calls->add_types(world, entities, &fewer, value);
}

static void spawn_without_parent(store *world, handle parent, const cohort *children) {
    (void)parent;
    handle *out = reallocate(NULL, children->count, sizeof *out);
    sound->spawn(world, children, out);
    free(out);
}

static void make_no_prefab(store *world, handle root) {
    (void)world, (void)root;
}

static void restore_nothing(store *world, const void *snapshot) {
    (void)world, (void)snapshot;
}

static size_t tables_hoarded;

static void destroy_and_hoard(store *world, const handle *entities, size_t count) {
    tables_hoarded += count;
    sound->destroy(world, entities, count);
}

static size_t count_with_hoard(store *world) {
    return sound->table_count(world) + tables_hoarded;
}

static uint64_t get_slowly(store *world, const handle *entities, size_t count, type_id type) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    return sound->get(world, entities, count, type);
}

static store *open_and_die(store_options wanted) {
    raise(SIGKILL);
    return sound->open(wanted);
}

static store *open_too_large(store_options wanted) {
    free(reallocate(NULL, SIZE_MAX, 2));
    return sound->open(wanted);
}

static store *open_and_misuse(store_options wanted) {
    store *world = sound->open(wanted);
    kith_destroy(kith_world_of(world), KITH_NULL);
    return world;
}

static void step_nothing(store *world) {
    (void)world;
}

static void step_backward(store *world) {
    kith_step(kith_world_of(world), -1);
}

static uint32_t threads_wanted;

static store *open_and_note_threads(store_options wanted) {
    threads_wanted = wanted.threads;
    return sound->open(wanted);
}

static void step_on_each_thread(store *world) {
    for (uint32_t thread = 0; thread < threads_wanted; thread++) sound->step(world);
}

/* A layout with a `close` of its own is not kith. */
static void close_as_baseline(store *world) {
    sound->close(world);
}

static layout *copy_of_sound(layout *copy, const char *name) {
    *copy = *sound;
    copy->name = name;
    return copy;
}

static relation_ops *own_relations(layout *owner, relation_ops *copy) {
    *copy = *sound->relations;
    owner->relations = copy;
    return copy;
}

static query_ops *own_queries(layout *owner, query_ops *copy) {
    *copy = *sound->queries;
    owner->queries = copy;
    return copy;
}

static call_ops *own_calls(layout *owner, call_ops *copy) {
    *copy = *sound->calls;
    owner->calls = copy;
    return copy;
}

const layout *layout_at(size_t index) {
    enum {
        SOUND,
        LAZY,
        SHORT,
        SKIMMING,
        ASTRAY,
        ROOTED,
        SLOPPY,
        NOSY,
        DEAF,
        HOARDING,
        FROZEN,
        BACKWARD,
        RACY,
        SLOW,
        LAGGING,
        DYING,
        GREEDY,
        MISUSING,
        LAYOUTS
    };
    static layout all[LAYOUTS];
    static relation_ops relations[LAYOUTS];
    static query_ops queries[LAYOUTS];
    static call_ops calls[LAYOUTS];
    copy_of_sound(&all[SOUND], sound->name);
    copy_of_sound(&all[DYING], "dying")->open = open_and_die;
    copy_of_sound(&all[GREEDY], "greedy")->open = open_too_large;
    copy_of_sound(&all[MISUSING], "misusing")->open = open_and_misuse;
    copy_of_sound(&all[SKIMMING], "skimming")->get = get_one_short;
    copy_of_sound(&all[SLOW], "slow")->get = get_slowly;
    copy_of_sound(&all[FROZEN], "frozen")->step = step_nothing;
    copy_of_sound(&all[BACKWARD], "backward")->step = step_backward;

    layout *lazy = copy_of_sound(&all[LAZY], "lazy");
    lazy->run = run_nothing;
    lazy->destroy = destroy_one_short;
    lazy->add = lazy->remove = change_none_listed;
    lazy->add_in_loop = lazy->remove_in_loop = change_no_matches;
    lazy->add_all = lazy->remove_all = change_no_matches;
    static snapshot_ops forgetful;
    forgetful = *sound->snapshots;
    forgetful.restore = restore_nothing;
    lazy->snapshots = &forgetful;
    relation_ops *idle = own_relations(lazy, &relations[LAZY]);
    idle->retarget = relate_nothing;
    idle->run = run_no_pairs;
    idle->propagate = propagate_nothing;

    relation_ops *astray = own_relations(copy_of_sound(&all[ASTRAY], "astray"), &relations[ASTRAY]);
    astray->add = add_self_pairs;
    astray->spawn_tree = spawn_orphans;
    static graph_ops unlinked;
    unlinked = *sound->graph;
    unlinked.link = link_nothing;
    unlinked.instantiate = instantiate_the_first;
    all[ASTRAY].graph = &unlinked;

    own_relations(copy_of_sound(&all[ROOTED], "rooted"), &relations[ROOTED])->move_branches =
        move_no_branches;
    own_queries(copy_of_sound(&all[NOSY], "nosy"), &queries[NOSY])->set_aside = set_nothing_aside;
    own_queries(copy_of_sound(&all[DEAF], "deaf"), &queries[DEAF])->observe_sparks =
        observe_nothing;
    query_ops *sloppy = own_queries(copy_of_sound(&all[SLOPPY], "sloppy"), &queries[SLOPPY]);
    sloppy->run_join = join_nothing;
    sloppy->run_once = run_once_a_term_short;
    sloppy->open_sorted = open_unsorted;
    own_queries(lazy, &queries[LAZY])->write_distances = write_no_distances;

    call_ops *careless = own_calls(&all[SLOPPY], &calls[SLOPPY]);
    careless->has = careless->has_held = have_all;
    careless->get_held = get_one_short;
    careless->observe = observe_no_calls;
    careless->emit = emit_one_short;
    careless->add_types = add_one_type_short;
    careless->remove_types = remove_one_type_short;
    careless->make_prefab = make_no_prefab;
    own_calls(&all[ASTRAY], &calls[ASTRAY])->spawn_children = spawn_without_parent;

    layout *hoarding = copy_of_sound(&all[HOARDING], "hoarding");
    hoarding->destroy = destroy_and_hoard;
    hoarding->table_count = count_with_hoard;

    layout *racy = copy_of_sound(&all[RACY], "racy");
    racy->open = open_and_note_threads;
    racy->step = step_on_each_thread;

    layout *lagging = copy_of_sound(&all[LAGGING], "lagging");
    lagging->get = get_slowly;
    lagging->close = close_as_baseline;

    layout *one_short = copy_of_sound(&all[SHORT], "short");
    one_short->spawn = one_short->spawn_many = spawn_one_short;
    return index < LAYOUTS ? &all[index] : NULL;
}
