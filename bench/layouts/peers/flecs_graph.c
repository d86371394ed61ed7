/* flecs' side of model/graph.h. Its relations are in tables: with `DontFragment`, the joins take
 * many times the instructions. */
#include "layouts/peers/flecs_store.h"

static void declare(store *world, link_id link) {
    ecs_world_t *flecs = world->flecs;
    if (link == CHILD_OF || link == PARENT_LINK) {
        world->links[link] = EcsChildOf;
        return;
    }
    world->links[link] = new_type(flecs, 0);
    ecs_add_id(flecs, world->links[link], link == INSIDE ? EcsTransitive : EcsExclusive);
}

static void add_links(store *world, link_id link, const handle *sources, const handle *targets,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (link == PARENT_LINK) {
            ecs_set(world->flecs, sources[i], EcsParent, {targets[i]});
        } else {
            ecs_add_pair(world->flecs, sources[i], world->links[link], targets[i]);
        }
    }
}

static ecs_term_t term_on(ecs_id_t id, const char *variable) {
    return (ecs_term_t){.id = id, .src = {EcsSelf, variable}, .inout = EcsIn};
}

static ecs_term_t link_term(ecs_id_t link, const char *source, const char *target) {
    return (ecs_term_t){.first.id = link, .src = {EcsSelf, source}, .second.name = target};
}

static ecs_term_t term_above(ecs_id_t id, ecs_entity_t through) {
    return (ecs_term_t){.id = id, .src.id = EcsUp, .trav = through, .inout = EcsIn};
}

static int8_t field_of(const ecs_query_desc_t *desc, ecs_id_t id) {
    int8_t field = 0;
    while (desc->terms[field].id != id) field++;
    return field;
}

/* flecs takes terms in the order in which they are written, so a question with an anchor starts
 * from that. It is uncached, since a cache would start from all the tables with a POSITION. */
static ecs_query_desc_t describe_question(const store *world, question asked, handle anchor) {
    const ecs_id_t *links = world->links;
    const ecs_id_t pushed_by = world->ids[PUSH];
    const ecs_term_t position = own_term(world->ids[POSITION], EcsInOut);
    switch (asked) {
    case WORKERS_OF:
        return (ecs_query_desc_t){.terms = {term_on(ecs_pair(links[OWNED_BY], anchor), "$building"),
                                            term_on(pushed_by, "$building"),
                                            link_term(links[LOCATED_IN], "$task", "$building"),
                                            link_term(links[WORKS_ON], "$this", "$task"), position},
                                  .cache_kind = EcsQueryCacheNone};
    case ALL_INSIDE:
        return (ecs_query_desc_t){.terms = {{.id = pushed_by, .src.id = EcsSelf | anchor},
                                            own_term(ecs_pair(links[INSIDE], anchor), EcsInOutNone),
                                            position},
                                  .cache_kind = EcsQueryCacheNone};
    case NEAREST_PARENTS_PUSH: /* a cache cannot hold what lies above a `Parent` */
        return (ecs_query_desc_t){.terms = {position, term_above(pushed_by, EcsChildOf)},
                                  .cache_kind = EcsQueryCacheNone};
    default:
        return (ecs_query_desc_t){
            .terms = {position, term_above(pushed_by, asked == BASE_PUSH ? EcsIsA : EcsChildOf)},
            .cache_kind = EcsQueryCacheAuto};
    }
}

static query open_question(store *world, question asked, handle anchor) {
    const ecs_query_desc_t desc = describe_question(world, asked, anchor);
    world->position_field = field_of(&desc, world->ids[POSITION]);
    world->push_field = field_of(&desc, world->ids[PUSH]);
    return (query){{2, {POSITION, PUSH}}, new_query(world, &desc)};
}

static void answer(store *world, const query *matches) {
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    while (ecs_query_next(&it))
        push_all(ecs_field(&it, vec3, world->position_field), (size_t)it.count,
                 *ecs_field(&it, vec3, world->push_field));
}

static void instantiate(store *world, handle prefab, handle_list out) {
    for (size_t i = 0; i < out.count; i++)
        out.items[i] = ecs_new_w_id(world->flecs, ecs_isa(prefab));
}

const graph_ops flecs_graph = {declare, add_links, open_question, answer, instantiate};
