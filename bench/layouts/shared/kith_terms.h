/* The model's queries, batches and cohorts, put in kith's terms. */
#ifndef BENCH_KITH_TERMS_H
#define BENCH_KITH_TERMS_H

#include "layouts/kith.h"

static inline kith_query_desc describe_query(const type_list *terms) {
    kith_query_desc desc = {0};
    for (size_t term = 0; term < terms->count; term++) {
        desc.terms[term].id = kith_id_of(terms->ids[term]);
        desc.terms[term].access = term == 0 ? KITH_WRITE : KITH_READ;
    }
    return desc;
}

enum { PARENT_TERM = 2 };

/* For a node's transform in the world and its local one. A third term reads the parent's
 * transform in the world. */
static inline kith_query_desc describe_tree_query(const type_list *terms, kith_id parent) {
    kith_query_desc desc = describe_query(terms);
    desc.terms[PARENT_TERM] = (kith_term){
        .id = desc.terms[0].id, .match = KITH_OPTIONAL, .access = KITH_READ, .via = parent};
    desc.order_by_depth = parent;
    return desc;
}

/* Points `rows` at the iterator's batch, for the first batch::terms of the query's terms. */
ALWAYS_INLINE void bind_batch(batch *rows, const kith_iter *it, const query *matches) {
    const type_id *types = matches->terms.ids;
    rows->count = it->count;
    rows->entities = it->entities;
    if (rows->terms > 0) rows->columns[0] = kith_column_mut(it, 0, kith_id_of(types[0]));
    for (size_t term = 1; term < rows->terms; term++) {
        /* A batch has one kind of pointer; systems only read these. */
        const union {
            const void *read_only;
            void *plain;
        } column = {kith_column(it, term, kith_id_of(types[term]))};
        rows->columns[term] = column.plain;
    }
}

ALWAYS_INLINE const kith_value *describe_values(const cohort *group, size_t first,
                                                kith_value *values) {
    for (size_t column = 0; column < group->types.count; column++) {
        const size_t size = group->sizes[column];
        values[column] = (kith_value){.id = kith_id_of(group->types.ids[column]),
                                      .data = size ? cohort_value(group, column, first) : NULL,
                                      .stride = size};
    }
    return values;
}

#endif
