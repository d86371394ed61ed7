/** @file
 * Iteration. A query yields batches: runs of entities whose columns are contiguous and whose
 * single values are the same. A batch is a whole table at best and one entity at worst, never
 * empty, so one loop is right for any storage.
 *
 * The order depends only on the registrations and on the calls that changed entities. Iterations
 * nest, and changes made inside one are queued: see queue.h. */
#ifndef KITH_ITER_H
#define KITH_ITER_H

#include <kith/error.h>
#include <kith/query.h>

KITH_BEGIN_DECLS

/** @cond PRIVATE */

/* The ways to reach a term's data, as bits. */
enum { KITH_USE_COLUMN = 1, KITH_USE_COLUMN_MUT = 2, KITH_USE_SINGLE = 4, KITH_USE_SINGLE_MUT = 8 };

/* What one term is bound to in the current batch. */
struct kith_binding {
    void *data;
    kith_id matched;
    kith_entity owner;
    kith_id pattern; /* the term's id, as narrowed */
    const struct kithi_column *column;
    uint32_t row;
    uint16_t type;
    uint16_t uses;
};

struct kith_iter;

/* Where an iteration stands. It owns no memory, and holds no pointer to itself. */
struct kith_cursor {
    kith_query *query;
    const struct kithi_store *store;
    bool (*next)(struct kith_iter *it); /* the path, with any chores around it */
    bool (*path)(struct kith_iter *it);
    uint64_t ticket, epoch;
    uint32_t stage;
    uint32_t term_count; /* 0 outside a batch, so that every accessor refuses */

    /* The driver, and the segment of entities that it yielded last. */
    uint32_t driver, driver_term, position;
    uint32_t row, end;
    const kith_entity *entities;
    const struct kithi_column *driver_values;
    const struct kithi_link *next_match;
    const struct kithi_table *table;
    uint32_t matching_table; /* its number, if it matches; else 0 */
    size_t replayed;

    /* Sets of terms, a bit for each. */
    uint32_t narrowed, enumerated, probed, tracked_writes;
    uint32_t fixed_present, table_present;

    uint32_t changed_since, changed_run;
    bool checks_changes, keeps_to_one_table, looks_up_tables, table_matches;
    bool table_has_more, has_more; /* a wildcard has another match to visit */
    struct kith_binding bindings[KITH_MAX_TERMS];
};

/** @endcond */

/** An iteration. It may be returned and assigned before the first kith_next(); never use two
 * copies of it. */
typedef struct kith_iter {
    kith_world *world;           /**< Make changes through this one. */
    const kith_entity *entities; /**< The batch's entities. */
    size_t count;                /**< How many there are. */
    float dt;                    /**< A system's time step, in seconds; else 0. */
    void *ctx;                   /**< What was given with the function that runs it. */
    /** Once the loop has ended: why it could not run, or how its queue fared. */
    kith_status status;
    struct kith_cursor priv; /**< Not yours to read or write. */
} kith_iter;

/** The body of a loop: called once for each batch. */
typedef void kith_batch_fn(kith_iter *it);

/** Prepares an iteration, which holds nothing until its first kith_next(). On failure it yields
 * no batch, and its `status` says why. */
KITH_API kith_iter kith_query_iter(kith_world *world, kith_query *query);

/** Before the first kith_next(): narrows a wildcard term to one target, which may be dead. A
 * required term then visits only that target's sources, without a search, unless it has
 * KITH_ANY_TYPE or its query has `order_by_depth`. A term that is not a wildcard, or is
 * KITH_WITHOUT, is KITH_ERR_ARGUMENT. On failure the iteration stays as it was. */
KITH_API kith_status kith_iter_set_target(kith_iter *it, size_t term, kith_entity target);

/** Moves to the next batch; the first call starts the iteration. When there is none it ends the
 * iteration, applies the queue if nothing else holds it, and returns false, then and ever after. */
KITH_API bool kith_next(kith_iter *it);

/** Ends an iteration early; call it before `break` or `return`. Harmless at any other time. */
KITH_API void kith_iter_stop(kith_iter *it);

/** Calls `fn` for each batch, closes any iteration that it left open, and returns the status of
 * the whole. `fn` may call kith_iter_stop() to end early. */
KITH_API kith_status kith_query_run(kith_world *world, kith_query *query, kith_batch_fn *fn,
                                    void *ctx);

/** @cond PRIVATE */

/* Reports why an accessor refused. `use` is 0 for those that reach no data. */
KITH_API void kith_iter_refuse(const kith_iter *it, size_t term, kith_id type, unsigned use,
                               const char *call);

KITH_INLINE void *kith_iter_data(const kith_iter *it, size_t term, kith_id type, unsigned use,
                                 const char *call) {
    if (it != KITH_NULL_POINTER && term < it->priv.term_count) {
        const struct kith_binding *binding = &it->priv.bindings[term];
        if (binding->type == type >> 48 && (binding->uses & use) != 0) return binding->data;
    }
    kith_iter_refuse(it, term, type, use, call);
    return KITH_NULL_POINTER;
}

/** @endcond */

/** A term's `it->count` values, to read. NULL for an absent term, and for a tag. Asking with the
 * wrong type, or of a term that has no column, is reported and gives NULL. */
KITH_INLINE const void *kith_column(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_COLUMN, "kith_column");
}

/** kith_column(), to write. A term that only reads is reported, and gives NULL. */
KITH_INLINE void *kith_column_mut(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_COLUMN_MUT, "kith_column_mut");
}

/** The one value that the whole batch has for a term with `via`, `from` or a shared type;
 * otherwise as kith_column(). */
KITH_INLINE const void *kith_single(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_SINGLE, "kith_single");
}

/** kith_single(), to write. The term needs KITH_WRITE. */
KITH_INLINE void *kith_single_mut(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_SINGLE_MUT, "kith_single_mut");
}

/** The id that a term matched in this batch; KITH_NULL for an absent term. */
KITH_INLINE kith_id kith_matched(const kith_iter *it, size_t term) {
    if (it != KITH_NULL_POINTER && term < it->priv.term_count)
        return it->priv.bindings[term].matched;
    kith_iter_refuse(it, term, KITH_NULL, 0, "kith_matched");
    return KITH_NULL;
}

/** The target of the pair that a term matched in this batch; else KITH_NULL. */
KITH_INLINE kith_entity kith_matched_target(const kith_iter *it, size_t term) {
    return kith_id_target(kith_matched(it, term));
}

/** The entity or object that a term's single value belongs to; KITH_NULL for a column or an
 * absent term. */
KITH_INLINE kith_entity kith_owner(const kith_iter *it, size_t term) {
    if (it != KITH_NULL_POINTER && term < it->priv.term_count) return it->priv.bindings[term].owner;
    kith_iter_refuse(it, term, KITH_NULL, 0, "kith_owner");
    return KITH_NULL;
}

KITH_END_DECLS

#endif
