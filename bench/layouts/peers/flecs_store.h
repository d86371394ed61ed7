/* What the files of the flecs adapter share: its world, and the model's queries and batches
 * put in flecs' terms. */
#ifndef BENCH_FLECS_STORE_H
#define BENCH_FLECS_STORE_H

#include "model/calls.h"
#include "model/graph.h"
#include "model/queries.h"
#include "model/relations.h"
#include "support/fail.h"
#include "support/memory.h"

#include <flecs.h>

struct store {
    ecs_world_t *flecs;
    ecs_id_t ids[TYPE_COUNT];
    size_t sizes[TYPE_COUNT];
    bool sparse[TYPE_COUNT]; /* it has the trait DontFragment, and so is in no table */
    bool inherits;
    ecs_id_t links[LINKS];
    int8_t position_field, push_field; /* of the latest question: see flecs_graph.c */
};

extern const relation_ops flecs_relations;
extern const query_ops flecs_queries;
extern const call_ops flecs_calls;
extern const graph_ops flecs_graph;

/* A component, or a tag if it has no size. Its id is a low one, which flecs looks up in arrays. */
static inline ecs_id_t new_type(ecs_world_t *flecs, size_t size) {
    const ecs_entity_t id = ecs_new_low_id(flecs);
    const ecs_component_desc_t desc = {
        .entity = id, .type = {.size = (ecs_size_t)size, .alignment = ECS_ALIGNOF(float)}};
    if (size) ecs_component_init(flecs, &desc);
    return id;
}

/* EcsSelf rules out inheritance, which lets flecs use its simplest cache. */
static inline ecs_term_t own_term(ecs_id_t id, ecs_inout_kind_t access) {
    return (ecs_term_t){.id = id, .src.id = EcsSelf, .inout = (int16_t)access};
}

static inline ecs_query_desc_t describe_query(const store *world, const type_list *terms) {
    ecs_query_desc_t desc = {.cache_kind = EcsQueryCacheAuto};
    for (size_t term = 0; term < terms->count; term++)
        desc.terms[term] = own_term(world->ids[terms->ids[term]], term == 0 ? EcsInOut : EcsIn);
    return desc;
}

static inline ecs_query_t *new_query(const store *world, const ecs_query_desc_t *desc) {
    ecs_query_t *made = ecs_query_init(world->flecs, desc);
    if (!made) fail("flecs refused a query");
    return made;
}

/* Points `rows` at the iterator's whole result, for the first batch::terms of the query's terms. */
ALWAYS_INLINE void bind_table(batch *rows, const store *world, const ecs_iter_t *it,
                              const query *matches) {
    rows->count = (size_t)it->count;
    rows->entities = it->entities;
    for (size_t term = 0; term < rows->terms; term++) {
        const size_t size = world->sizes[matches->terms.ids[term]];
        rows->columns[term] = size ? ecs_field_w_size(it, size, (int8_t)term) : NULL;
    }
}

/* Quicker than ecs_set_id(), but it cannot be deferred. */
ALWAYS_INLINE void put(const store *world, handle entity, change what) {
    const ecs_id_t id = world->ids[what.type];
    const size_t size = world->sizes[what.type];
    ecs_add_id(world->flecs, entity, id);
    if (size) copy_value(ecs_get_mut_id(world->flecs, entity, id), what.value, size);
}

/* The table of the cohort's types, without the sparse ones. */
static inline ecs_table_t *table_of(const store *world, const cohort *group) {
    ecs_table_t *table = ecs_table_find(world->flecs, NULL, 0);
    for (size_t column = 0; column < group->types.count; column++) {
        const type_id type = group->types.ids[column];
        if (!world->sparse[type]) table = ecs_table_add_id(world->flecs, table, world->ids[type]);
    }
    return table;
}

/* Makes the cohort's entity number `index` straight in its table, and writes the values in place:
 * quicker than ecs_insert(), or a set for each. */
ALWAYS_INLINE handle spawn_in(const store *world, ecs_table_t *table, const cohort *group,
                              size_t index) {
    const ecs_entity_t entity = ecs_new_w_table(world->flecs, table);
    for (size_t column = 0; column < group->types.count; column++) {
        const change what = {group->types.ids[column], cohort_value(group, column, index)};
        if (world->sparse[what.type]) {
            put(world, entity, what);
        } else if (group->sizes[column]) {
            copy_value(ecs_get_mut_id(world->flecs, entity, world->ids[what.type]), what.value,
                       group->sizes[column]);
        }
    }
    return entity;
}

#endif
