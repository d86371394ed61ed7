/* kith's pairs and trees. The two storages differ only in how the relation is declared. */
#include "layouts/kith_relations.h"

#include "layouts/shared/kith_terms.h"
#include "layouts/shared/pair_loops.h"
#include "support/memory.h"

#include <assert.h>

/* The id after those of the components. */
#define RELATION_ID kith_id_of(TYPE_COUNT)

static relation declare(store *world, relation_kind kind, kith_storage storage) {
    const bool is_parent = kind == PARENT;
    const kith_type_desc desc = {
        .name = "relation",
        .size = is_parent ? 0 : sizeof(offset),
        .id = RELATION_ID,
        .storage = storage,
        .exclusive = kind != ANY_TARGETS,
        .acyclic = is_parent,
        .on_target_destroyed = is_parent ? KITH_CLEANUP_DESTROY : KITH_CLEANUP_REMOVE,
    };
    return kith_register(kith_world_of(world), &desc);
}

static relation declare_in_tables(store *world, relation_kind kind) {
    return declare(world, kind, KITH_STORAGE_TABLE);
}

static relation declare_sparse(store *world, relation_kind kind) {
    return kind == PARENT ? KITH_CHILD_OF : declare(world, kind, KITH_STORAGE_SPARSE);
}

static void add(store *world, relation type, const pair_list *pairs) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < pairs->count; i++)
        kith_add(kith, pairs->sources[i], kith_pair(type, pairs->targets[i]), &pairs->offsets[i]);
}

static void retarget(store *world, relation type, const pair_list *pairs) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < pairs->count; i++)
        kith_set(kith, pairs->sources[i], kith_pair(type, pairs->targets[i]), &pairs->offsets[i]);
}

static query open_pair_query(store *world, relation type, type_list terms) {
    kith_query_desc desc = describe_query(&terms);
    desc.terms[terms.count] =
        (kith_term){.id = kith_pair(type, KITH_ANY_TARGET), .access = KITH_READ};
    return (query){terms, kith_query_new(kith_world_of(world), &desc)};
}

ALWAYS_INLINE void each_pair(store *world, const query *matches, size_t terms, pair_system_fn *body,
                             void *context) {
    pair_batch pairs = {.sources.terms = terms};
    kith_iter it = kith_query_iter(kith_world_of(world), matches->prepared);
    while (kith_next(&it)) {
        bind_batch(&pairs.sources, &it, matches);
        pairs.offsets = kith_column(&it, terms, RELATION_ID);
        pairs.target = kith_id_target(kith_matched(&it, terms));
        body(&pairs, context);
    }
}

/* Node 0 is the root, which has no parent. */
ALWAYS_INLINE void spawn_node(kith_world *kith, relation parent, const cohort *group, branch at,
                              handle *nodes) {
    kith_value values[COUNT_OF(group->values) + 1];
    size_t count = group->types.count;
    if (at.node > 0) values[count++] = (kith_value){.id = kith_pair(parent, nodes[at.parent])};
    nodes[at.node] = kith_spawn(kith, describe_values(group, at.node, values), count);
}

static void spawn_tree(store *world, relation parent, const cohort *nodes, handle *out) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < nodes->count; i++)
        spawn_node(kith, parent, nodes, (branch){i, parent_index(i)}, out);
}

static void spawn_branches(store *world, relation parent, const cohort *values, branch_list added,
                           handle *nodes) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < added.count; i++)
        spawn_node(kith, parent, values, added.items[i], nodes);
}

static void move_branches(store *world, relation parent, branch_list moved, const handle *nodes) {
    kith_world *kith = kith_world_of(world);
    for (const branch *at = moved.items; at < moved.items + moved.count; at++)
        kith_set(kith, nodes[at->node], kith_pair(parent, nodes[at->parent]), NULL);
}

static query open_tree_query(store *world, relation parent) {
    const type_list terms = {PARENT_TERM, {WORLD_POSITION, POSITION}};
    kith_query_desc desc = describe_tree_query(&terms, parent);
    desc.gather = is_gathered(world);
    return (query){terms, kith_query_new(kith_world_of(world), &desc)};
}

static void propagate_gathered(store *world, const query *nodes, vec3 origin) {
    kith_iter it = kith_query_iter(kith_world_of(world), nodes->prepared);
    while (kith_next(&it)) {
        void *const *in_world = kith_gathered_mut(&it, 0, kith_id_of(WORLD_POSITION));
        const void *const *local = kith_gathered(&it, 1, kith_id_of(POSITION));
        const void *const *parent = kith_gathered(&it, PARENT_TERM, kith_id_of(WORLD_POSITION));
        assert(in_world && local && parent); /* a refusal ends the process */
        for (size_t i = 0; i < it.count; i++)
            place_node(in_world[i], local[i], parent[i] ? *(const vec3 *)parent[i] : origin);
    }
}

static void propagate_columns(store *world, const query *nodes, vec3 origin) {
    batch siblings = {.terms = PARENT_TERM};
    kith_iter it = kith_query_iter(kith_world_of(world), nodes->prepared);
    while (kith_next(&it)) {
        const vec3 *parent = kith_single(&it, PARENT_TERM, kith_id_of(WORLD_POSITION));
        bind_batch(&siblings, &it, nodes);
        assert(siblings.columns[0] && siblings.columns[1]); /* a refusal ends the process */
        place_system(&siblings, parent ? *parent : origin);
    }
}

static void propagate(store *world, const query *nodes, vec3 origin) {
    (is_gathered(world) ? propagate_gathered : propagate_columns)(world, nodes, origin);
}

#define EITHER_STORAGE \
    .add = add, .retarget = retarget, .open_pair_query = open_pair_query, PAIR_LOOPS, \
    .spawn_tree = spawn_tree, .spawn_branches = spawn_branches, .move_branches = move_branches, \
    .open_tree_query = open_tree_query, .propagate = propagate

const relation_ops table_relations = {.declare = declare_in_tables, EITHER_STORAGE};
const relation_ops sparse_relations = {.declare = declare_sparse, EITHER_STORAGE};
