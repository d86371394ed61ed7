/* flecs' side of model/graph.h. Its relations are in tables, and its tree is of `ChildOf`: with
 * `DontFragment` or the `Parent` storage, these queries take several times as long. */
#include "layouts/peers/flecs_store.h"

static void declare(store *world, link_id link) {
    ecs_world_t *flecs = world->flecs;
    if (link == CHILD_OF) {
        world->links[link] = EcsChildOf;
        return;
    }
    world->links[link] = new_type(flecs, 0);
    ecs_add_id(flecs, world->links[link], link == INSIDE ? EcsTransitive : EcsExclusive);
}

static void add_links(store *world, link_id link, const handle *sources, const handle *targets,
                      size_t count) {
    for (size_t i = 0; i < count; i++)
        ecs_add_pair(world->flecs, sources[i], world->links[link], targets[i]);
}

static ecs_term_t term_on(ecs_id_t id, const char *variable) {
    return (ecs_term_t){.id = id, .src = {EcsSelf, variable}, .inout = EcsIn};
}

static ecs_term_t link_term(ecs_id_t link, const char *source, const char *target) {
    return (ecs_term_t){.first.id = link, .src = {EcsSelf, source}, .second.name = target};
}

/* flecs takes terms in the order in which they are written, so those with an anchor start from it.
 * They are uncached, since a cache would start from all the tables with a POSITION. POSITION is
 * always the last field. */
static query open_question(store *world, question asked, handle anchor) {
    const ecs_id_t *links = world->links;
    const bool has_anchor = asked == WORKERS_OF || asked == ALL_INSIDE;
    ecs_query_desc_t desc = {.cache_kind = has_anchor ? EcsQueryCacheNone : EcsQueryCacheAuto};
    ecs_term_t *term = desc.terms;
    switch (asked) {
    case WORKERS_OF:
        *term++ = term_on(ecs_pair(links[OWNED_BY], anchor), "$building");
        *term++ = term_on(world->ids[PUSH], "$building");
        *term++ = link_term(links[LOCATED_IN], "$task", "$building");
        *term++ = link_term(links[WORKS_ON], "$this", "$task");
        break;
    case ALL_INSIDE:
        *term++ = (ecs_term_t){.id = world->ids[PUSH], .src.id = EcsSelf | anchor, .inout = EcsIn};
        *term++ = own_term(ecs_pair(links[INSIDE], anchor), EcsInOutNone);
        break;
    case NEAREST_PUSH:
    case BASE_PUSH:
        *term++ = (ecs_term_t){.id = world->ids[PUSH],
                               .src.id = EcsUp,
                               .trav = asked == BASE_PUSH ? EcsIsA : EcsChildOf,
                               .inout = EcsIn};
        break;
    }
    *term = own_term(world->ids[POSITION], EcsInOut);
    world->push_field = asked == WORKERS_OF ? 1 : 0;
    return (query){{2, {POSITION, PUSH}}, new_query(world, &desc)};
}

static void answer(store *world, const query *matches) {
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    const int8_t last = (int8_t)(it.field_count - 1);
    while (ecs_query_next(&it))
        push_all(ecs_field(&it, vec3, last), (size_t)it.count,
                 *ecs_field(&it, vec3, world->push_field));
}

static void instantiate(store *world, handle prefab, handle_list out) {
    for (size_t i = 0; i < out.count; i++)
        out.items[i] = ecs_new_w_id(world->flecs, ecs_isa(prefab));
}

const graph_ops flecs_graph = {declare, add_links, open_question, answer, instantiate};
