/* flecs' pairs, in tables, and its trees, in the `Parent` storage that makes no table for each
 * parent. */
#include "layouts/peers/flecs_store.h"
#include "layouts/shared/pair_loops.h"

#include <assert.h>

static relation declare(store *world, relation_kind kind) {
    if (kind == PARENT) return ecs_id(EcsParent);
    const ecs_id_t type = new_type(world->flecs, sizeof(offset));
    if (kind == ONE_TARGET) ecs_add_id(world->flecs, type, EcsExclusive);
    return type;
}

static void set_pairs(store *world, relation type, const pair_list *pairs) {
    for (size_t i = 0; i < pairs->count; i++)
        ecs_set_id(world->flecs, pairs->sources[i], ecs_pair(type, pairs->targets[i]),
                   sizeof(offset), &pairs->offsets[i]);
}

static query open_pair_query(store *world, relation type, type_list terms) {
    ecs_query_desc_t desc = describe_query(world, &terms);
    desc.terms[terms.count] = own_term(ecs_pair(type, EcsWildcard), EcsIn);
    return (query){terms, new_query(world, &desc)};
}

ALWAYS_INLINE void each_pair(store *world, const query *matches, size_t terms, pair_system_fn *body,
                             void *context) {
    pair_batch pairs = {.sources.terms = terms};
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    while (ecs_query_next(&it)) {
        bind_table(&pairs.sources, world, &it, matches);
        pairs.offsets = ecs_field(&it, offset, (int8_t)terms);
        pairs.target = ecs_pair_second(world->flecs, ecs_field_id(&it, (int8_t)terms));
        body(&pairs, context);
    }
}

/* Node 0 is the root, which has no parent. */
ALWAYS_INLINE void spawn_node(store *world, const cohort *group, branch at, handle *nodes) {
    const handle made = at.node > 0 ? ecs_new_w_parent(world->flecs, nodes[at.parent], NULL)
                                    : ecs_new(world->flecs);
    for (size_t column = 0; column < group->types.count; column++)
        put(world, made, (change){group->types.ids[column], cohort_value(group, column, at.node)});
    nodes[at.node] = made;
}

static void spawn_tree(store *world, relation parent, const cohort *nodes, handle *out) {
    (void)parent;
    for (size_t i = 0; i < nodes->count; i++)
        spawn_node(world, nodes, (branch){i, parent_index(i)}, out);
}

static void spawn_branches(store *world, relation parent, const cohort *values, branch_list added,
                           handle *nodes) {
    (void)parent;
    for (size_t i = 0; i < added.count; i++) spawn_node(world, values, added.items[i], nodes);
}

static void move_branches(store *world, relation parent, branch_list moved, const handle *nodes) {
    for (const branch *at = moved.items; at < moved.items + moved.count; at++)
        ecs_set_id(world->flecs, nodes[at->node], parent, sizeof(EcsParent),
                   &(EcsParent){nodes[at->parent]});
}

enum { PARENT_TERM = 2 };

/* flecs' manual advises this over `cascade`, which it cannot cache for the `Parent` storage. */
static query open_tree_query(store *world, relation parent) {
    const type_list terms = {PARENT_TERM, {WORLD_POSITION, POSITION}};
    ecs_query_desc_t desc = describe_query(world, &terms);
    desc.terms[PARENT_TERM] = own_term(parent, EcsIn);
    desc.terms[PARENT_TERM].oper = EcsOptional;
    desc.group_by = EcsParentDepth;
    desc.flags = EcsQueryGroupByOrdered;
    return (query){terms, new_query(world, &desc)};
}

/* Siblings that lie side by side share one look-up of their parent. */
static void place_children(store *world, const batch *level, const EcsParent *parents) {
    for (size_t first = 0, end = 0; first < level->count; first = end) {
        while (end < level->count && parents[end].value == parents[first].value) end++;
        const batch siblings = {
            .count = end - first,
            .columns = {(vec3 *)level->columns[0] + first, (vec3 *)level->columns[1] + first}};
        const vec3 *parent =
            ecs_get_id(world->flecs, parents[first].value, world->ids[WORLD_POSITION]);
        place_system(&siblings, *parent);
    }
}

static void propagate(store *world, const query *nodes, vec3 origin) {
    batch level = {.terms = PARENT_TERM};
    ecs_iter_t it = ecs_query_iter(world->flecs, nodes->prepared);
    while (ecs_query_next(&it)) {
        const EcsParent *parents = ecs_field(&it, EcsParent, PARENT_TERM);
        bind_table(&level, world, &it, nodes);
        assert(level.columns[0] && level.columns[1]); /* neither type is a tag */
        if (parents) {
            place_children(world, &level, parents);
        } else {
            place_system(&level, origin);
        }
    }
}

const relation_ops flecs_relations = {
    .declare = declare,
    .add = set_pairs,
    .retarget = set_pairs,
    .open_pair_query = open_pair_query,
    PAIR_LOOPS,
    .spawn_tree = spawn_tree,
    .spawn_branches = spawn_branches,
    .move_branches = move_branches,
    .open_tree_query = open_tree_query,
    .propagate = propagate,
};
