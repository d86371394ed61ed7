/* kith's side of model/queries.h. The same loops serve both storages. */
#include "layouts/kith_queries.h"

#include "layouts/shared/kith_terms.h"

#include <assert.h>

static void set_aside(store *world, handle prefab, handle disabled) {
    kith_make_prefab(kith_world_of(world), prefab);
    kith_enable(kith_world_of(world), disabled, false);
}

static void count_event(kith_world *kith, kith_event event, kith_entity entity, kith_id id,
                        void *seen) {
    (void)kith, (void)event, (void)entity, (void)id;
    ++*(size_t *)seen;
}

static void observe_sparks(store *world, size_t *seen) {
    kith_observer_desc desc = {.id = kith_id_of(SPARK), .events = KITH_ON_ADD, .fn = count_event};
    desc.ctx = seen;
    kith_observer_new(kith_world_of(world), &desc);
}

static query open_join(store *world, join_id join) {
    const type_list terms = {reads_third(join) ? 3 : 2, {written_by(join), SECOND_SET, THIRD_SET}};
    kith_query_desc desc = describe_query(&terms);
    desc.gather = is_gathered(world);
    if (join == JOIN_OPTIONAL) {
        desc.terms[2].match = KITH_OPTIONAL;
        desc.terms[3] = (kith_term){.id = kith_id_of(EXCLUDED_SET), .match = KITH_WITHOUT};
    }
    return (query){terms, kith_query_new(kith_world_of(world), &desc)};
}

ALWAYS_INLINE void join_columns(const kith_iter *it, join_id join) {
    vec3 *first = kith_column_mut(it, 0, kith_id_of(written_by(join)));
    const vec3 *second = kith_column(it, 1, kith_id_of(SECOND_SET));
    const vec3 *third = reads_third(join) ? kith_column(it, 2, kith_id_of(THIRD_SET)) : NULL;
    assert(first && second); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++)
        join_values(&first[i], &second[i], third ? &third[i] : NULL);
}

ALWAYS_INLINE void join_gathered(const kith_iter *it, join_id join) {
    void *const *first = kith_gathered_mut(it, 0, kith_id_of(written_by(join)));
    const void *const *second = kith_gathered(it, 1, kith_id_of(SECOND_SET));
    const void *const *third =
        reads_third(join) ? kith_gathered(it, 2, kith_id_of(THIRD_SET)) : NULL;
    assert(first && second); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++)
        join_values(first[i], second[i], third ? third[i] : NULL);
}

ALWAYS_INLINE void each_joined(store *world, const query *matches, join_id join) {
    kith_iter it = kith_query_iter(kith_world_of(world), matches->prepared);
    if (is_gathered(world)) {
        while (kith_next(&it)) join_gathered(&it, join);
    } else {
        while (kith_next(&it)) join_columns(&it, join);
    }
}

/* Each case passes a constant, so that its loop compiles as one written for that query would. */
static void run_join(store *world, const query *matches, join_id join) {
    switch (join) {
    case JOIN_MIXED: each_joined(world, matches, JOIN_MIXED); break;
    case JOIN_TWO: each_joined(world, matches, JOIN_TWO); break;
    case JOIN_THREE: each_joined(world, matches, JOIN_THREE); break;
    case JOIN_OPTIONAL: each_joined(world, matches, JOIN_OPTIONAL); break;
    }
}

uint64_t sum_once(kith_world *kith, const kith_query_desc *desc) {
    kith_query *made = kith_query_new(kith, desc);
    uint64_t sum = 0;
    kith_iter it = kith_query_iter(kith, made);
    while (kith_next(&it)) sum += sum_column(kith_column(&it, 0, desc->terms[0].id), it.count);
    kith_query_free(made);
    return sum;
}

static uint64_t run_once(store *world, const type_list *terms) {
    kith_query_desc desc = describe_query(terms);
    desc.terms[0].access = KITH_READ;
    return sum_once(kith_world_of(world), &desc);
}

/* kith.c describes a float as one member, "x". */
static query open_sorted(store *world) {
    const type_list terms = {2, {DISTANCE, POSITION}};
    kith_query_desc desc = describe_query(&terms);
    desc.terms[0].access = KITH_READ;
    desc.gather = true;
    desc.sort = (kith_sort){.term = 0, .member = "x"};
    return (query){terms, kith_query_new(kith_world_of(world), &desc)};
}

static void write_distances(store *world, const handle *entities, const float *distances,
                            size_t count) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < count; i++)
        *(float *)kith_get_mut(kith, entities[i], kith_id_of(DISTANCE)) = distances[i];
}

static drawing run_sorted(store *world, const query *matches) {
    drawing seen = {0};
    kith_iter it = kith_query_iter(kith_world_of(world), matches->prepared);
    while (kith_next(&it)) {
        const void *const *distance = kith_gathered(&it, 0, kith_id_of(DISTANCE));
        const void *const *position = kith_gathered(&it, 1, kith_id_of(POSITION));
        assert(distance && position); /* a refusal ends the process */
        for (size_t i = 0; i < it.count; i++) draw(&seen, distance[i], position[i]);
    }
    return seen;
}

const query_ops kith_queries = {
    .set_aside = set_aside,
    .observe_sparks = observe_sparks,
    .open_join = open_join,
    .run_join = run_join,
    .run_once = run_once,
    .open_sorted = open_sorted,
    .write_distances = write_distances,
    .run_sorted = run_sorted,
};
