/* flecs' side of model/queries.h. It has no joins, which are held against EnTT. */
#include "layouts/peers/flecs_store.h"

/* Spawning left empty tables behind, which an uncached query would have to skip. flecs deletes a
 * table on the call after the one that found it empty. */
static void set_aside(store *world, handle prefab, handle disabled) {
    ecs_add_id(world->flecs, prefab, EcsPrefab);
    ecs_enable(world->flecs, disabled, false);
    for (int call = 0; call < 2; call++)
        ecs_delete_empty_tables(world->flecs,
                                &(ecs_delete_empty_tables_desc_t){.delete_generation = 1});
}

static void count_events(ecs_iter_t *it) {
    *(size_t *)it->ctx += (size_t)it->count;
}

static void observe_sparks(store *world, size_t *seen) {
    ecs_observer_desc_t desc = {.query.terms = {own_term(world->ids[SPARK], EcsInOutNone)},
                                .events = {EcsOnAdd},
                                .callback = count_events};
    desc.ctx = seen;
    if (!ecs_observer_init(world->flecs, &desc)) fail("flecs refused an observer");
}

static uint64_t run_once(store *world, const type_list *terms) {
    ecs_query_desc_t desc = describe_query(world, terms);
    desc.terms[0].inout = EcsIn;
    desc.cache_kind = EcsQueryCacheNone;
    ecs_query_t *made = new_query(world, &desc);
    uint64_t sum = 0;
    ecs_iter_t it = ecs_query_iter(world->flecs, made);
    while (ecs_query_next(&it)) sum += sum_column(ecs_field(&it, float, 0), (size_t)it.count);
    ecs_query_fini(made);
    return sum;
}

const query_ops flecs_queries = {
    .set_aside = set_aside,
    .observe_sparks = observe_sparks,
    .run_once = run_once,
};
