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

static int compare_distances(ecs_entity_t one, const void *a, ecs_entity_t other, const void *b) {
    (void)one, (void)other;
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* flecs' quicksort, with the comparison inlined. */
/* NOLINTNEXTLINE(misc-no-recursion) */
ECS_SORT_TABLE_WITH_COMPARE(float, sort_by_distance, compare_distances, static)

/* The query only reads, or each of its runs would call for another sort. */
static query open_sorted(store *world) {
    const type_list terms = {2, {DISTANCE, POSITION}};
    ecs_query_desc_t desc = describe_query(world, &terms);
    desc.terms[0].inout = EcsIn;
    desc.order_by = world->ids[DISTANCE];
    desc.order_by_callback = compare_distances;
    desc.order_by_table_callback = sort_by_distance;
    return (query){terms, new_query(world, &desc)};
}

/* flecs sorts a table again only if it is told of a write. */
static void write_distances(store *world, const handle *entities, const float *distances,
                            size_t count) {
    for (size_t i = 0; i < count; i++) {
        *(float *)ecs_get_mut_id(world->flecs, entities[i], world->ids[DISTANCE]) = distances[i];
        ecs_modified_id(world->flecs, entities[i], world->ids[DISTANCE]);
    }
}

static drawing run_sorted(store *world, const query *matches) {
    drawing seen = {0};
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    while (ecs_query_next(&it)) {
        const float *distance = ecs_field(&it, float, 0);
        const vec3 *position = ecs_field(&it, vec3, 1);
        for (int32_t i = 0; i < it.count; i++) draw(&seen, &distance[i], &position[i]);
    }
    return seen;
}

const query_ops flecs_queries = {
    .set_aside = set_aside,
    .observe_sparks = observe_sparks,
    .run_once = run_once,
    .open_sorted = open_sorted,
    .write_distances = write_distances,
    .run_sorted = run_sorted,
};
