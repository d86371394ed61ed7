/* kith's side of model/graph.h. The two storages differ only in how the relations are declared. */
#include "layouts/kith_graph.h"

#include "layouts/shared/kith_terms.h"

#include <assert.h>

static const char *const names[LINKS] = {"WorksOn", "LocatedIn", "OwnedBy",
                                         "Inside",  "Under",     "Parent"};

/* The sparse tree is the built-in one, for which nothing is registered. */
static kith_id id_of_link(store *world, link_id link) {
    const kith_id registered = kith_find_type(kith_world_of(world), names[link]);
    return registered ? registered : KITH_CHILD_OF;
}

static void declare(store *world, link_id link, kith_storage storage) {
    const kith_type_desc desc = {
        .name = names[link],
        .id = kith_id_of(TYPE_COUNT + link),
        .storage = storage,
        .exclusive = link != INSIDE,
        .acyclic = link == INSIDE || link == CHILD_OF,
        .transitive = link == INSIDE,
        .on_target_destroyed = link == CHILD_OF ? KITH_CLEANUP_DESTROY : KITH_CLEANUP_REMOVE,
    };
    kith_register(kith_world_of(world), &desc);
}

static void declare_in_tables(store *world, link_id link) {
    if (link != PARENT_LINK) declare(world, link, KITH_STORAGE_TABLE);
}

static void declare_sparse(store *world, link_id link) {
    if (link != CHILD_OF && link != PARENT_LINK) declare(world, link, KITH_STORAGE_SPARSE);
}

static void add_links(store *world, link_id link, const handle *sources, const handle *targets,
                      size_t count) {
    const kith_id id = id_of_link(world, link);
    for (size_t i = 0; i < count; i++)
        kith_add(kith_world_of(world), sources[i], kith_pair(id, targets[i]), NULL);
}

static kith_term link_term(store *world, link_id link, kith_entity from, kith_entity to) {
    return (kith_term){.id = KITH_PAIR(id_of_link(world, link), to), .from = from};
}

static query open_question(store *world, question asked, handle anchor) {
    const type_list terms = {2, {POSITION, PUSH}};
    const kith_entity task = KITH_VAR(0);
    const kith_entity building = KITH_VAR(1);
    kith_query_desc desc = describe_query(&terms);
    desc.gather = is_gathered(world);
    switch (asked) {
    case WORKERS_OF:
        desc.terms[1].from = building;
        desc.terms[2] = link_term(world, WORKS_ON, KITH_THIS, task);
        desc.terms[3] = link_term(world, LOCATED_IN, task, building);
        desc.terms[4] = link_term(world, OWNED_BY, building, anchor);
        break;
    case NEAREST_PUSH: desc.terms[1].via = KITH_UP(id_of_link(world, CHILD_OF)); break;
    case NEAREST_PARENTS_PUSH: desc.terms[1].via = KITH_UP(KITH_CHILD_OF); break;
    case ALL_INSIDE:
        desc.terms[1].from = anchor;
        desc.terms[2] = link_term(world, INSIDE, KITH_THIS, anchor);
        break;
    case BASE_PUSH: break;
    }
    /* The second use builds the cache, which is then off the clock, as the making of flecs' is. */
    kith_query *made = kith_query_new(kith_world_of(world), &desc);
    kith_query_count(kith_world_of(world), made);
    return (query){terms, made};
}

static void push_gathered(const kith_iter *it) {
    void *const *position = kith_gathered_mut(it, 0, kith_id_of(POSITION));
    const void *const *by = kith_gathered(it, 1, kith_id_of(PUSH));
    assert(position && by); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++) push(position[i], *(const vec3 *)by[i]);
}

/* No match has a PUSH of its own, so there is no need to ask kith_is_single(). */
static void push_columns(const kith_iter *it) {
    vec3 *position = kith_column_mut(it, 0, kith_id_of(POSITION));
    const vec3 *by = kith_single(it, 1, kith_id_of(PUSH));
    assert(position && by); /* a refusal ends the process */
    push_all(position, it->count, *by);
}

static void answer(store *world, const query *matches) {
    kith_iter it = kith_query_iter(kith_world_of(world), matches->prepared);
    if (is_gathered(world)) {
        while (kith_next(&it)) push_gathered(&it);
    } else {
        while (kith_next(&it)) push_columns(&it);
    }
}

static void instantiate(store *world, handle prefab, handle_list out) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < out.count; i++) out.items[i] = kith_instantiate(kith, prefab, KITH_NULL);
}

#define EITHER_STORAGE \
    .link = add_links, .open_question = open_question, .answer = answer, .instantiate = instantiate

const graph_ops table_graph = {.declare = declare_in_tables, EITHER_STORAGE};
const graph_ops sparse_graph = {.declare = declare_sparse, EITHER_STORAGE};
