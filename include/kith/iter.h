/** @file
 * Iteration. A query yields batches of entities, which are never empty, in one of two forms. Either
 * way one loop is right for any storage.
 *
 * - By **columns**, the default. A batch is a run of entities whose values are contiguous and whose
 *   single values are the same: a whole table at best, and one entity at worst.
 * - **Gathered**, with kith_query_desc::gather. A batch is up to a few hundred entities from
 *   anywhere, and each term gives a pointer for each.
 *
 * The order depends only on the registrations and on the calls that changed entities. Iterations
 * nest, and changes made inside one are queued: see queue.h. */
#ifndef KITH_ITER_H
#define KITH_ITER_H

#include <kith/error.h>
#include <kith/query.h>

KITH_BEGIN_DECLS

/** @cond PRIVATE */

/* The ways to reach a term's data. The last stands for the accessors that reach none. */
enum {
    KITH_USE_COLUMN,
    KITH_USE_COLUMN_MUT,
    KITH_USE_SINGLE,
    KITH_USE_SINGLE_MUT,
    KITH_USE_GATHERED,
    KITH_USE_GATHERED_MUT,
    KITH_USES
};

/* An iterator that is all zero has ended. In a work item it has one batch, and cannot move on. */
enum { KITH_STAGE_ENDED, KITH_STAGE_READY, KITH_STAGE_RUNNING, KITH_STAGE_IN_WORK_ITEM };

/* What one term has matched, at each position of a block. */
struct kith_binding {
    void **values;
    kith_id *ids;        /* NULL if `id` is right for every position */
    kith_entity *owners; /* NULL for a column */
    kith_id id;
    uint32_t types[KITH_USES]; /* the type's number for each use that it allows; else no number */
};

struct kith_batch {
    const kith_entity *entities;
    size_t count;
};

/* The batches that a loop has ready. It belongs to the world, and may later serve another loop. */
struct kith_block {
    uint64_t ticket;  /* of the loop that it serves, or 0 */
    size_t next, end; /* the positions of those that are ready */
    struct kith_batch *batches;
    size_t term_count;
    bool is_gathered;
    uint8_t var_set; /* the variables that the query has, a bit for each */
    struct kith_binding bindings[KITH_MAX_TERMS];
    kith_entity *vars[KITH_MAX_VARS];
};

/* What an iteration has been narrowed to. */
struct kith_narrowing {
    uint16_t terms, vars; /* those that have an entity here, a bit for each */
    kith_entity targets[KITH_MAX_TERMS];
    kith_entity values[KITH_MAX_VARS];
};

/* Where an iteration stands. It owns no memory, and holds no pointer to itself. */
struct kith_cursor {
    kith_query *query;
    struct kith_block *block; /* NULL outside a batch, so that every accessor refuses */
    uint64_t ticket;
    size_t at; /* the batch's position */
    uint32_t stage;
    size_t effort; /* of a peek; else 0 */
    struct kith_narrowing narrowing;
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
    /** Once the loop has ended: why it could not run or go on, or how its queue fared. */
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
 * KITH_ANY_TYPE or its query has an order. A term that is not a wildcard, or is
 * KITH_WITHOUT, is KITH_ERR_ARGUMENT. On failure the iteration stays as it was. */
KITH_API kith_status kith_iter_set_target(kith_iter *it, size_t term, kith_entity target);

/** Before the first kith_next(): gives a variable one value, from which the query can then start.
 * A dead one matches nothing. A variable that the query lacks is KITH_ERR_ARGUMENT. On failure the
 * iteration stays as it was. */
KITH_API kith_status kith_iter_set_var(kith_iter *it, size_t var, kith_entity entity);

/** @cond PRIVATE */

/* kith_next(), when no batch is ready. */
KITH_API bool kith_iter_refill(kith_iter *it);

KITH_INLINE bool kith_iter_has_block(const kith_iter *it) {
    return KITH_LIKELY(it != KITH_NULL_POINTER) &&
           KITH_LIKELY(it->priv.block != KITH_NULL_POINTER) &&
           KITH_LIKELY(it->priv.block->ticket == it->priv.ticket);
}

/* Moves to a batch that is ready, if there is one. */
KITH_INLINE bool kith_iter_pop(kith_iter *it) {
    struct kith_block *block = it->priv.block;
    if (!kith_iter_has_block(it) || !KITH_LIKELY(block->next != block->end)) return false;
    const struct kith_batch *ready = &block->batches[block->next];
    it->priv.at = block->next++;
    it->entities = ready->entities;
    it->count = ready->count;
    return true;
}

/** @endcond */

/** Moves to the next batch; the first call starts the iteration. When there is none it ends the
 * iteration, applies the queue if nothing else holds it, and returns false, then and ever after. */
KITH_INLINE bool kith_next(kith_iter *it) {
    return it != KITH_NULL_POINTER && (kith_iter_pop(it) || kith_iter_refill(it));
}

/** Ends an iteration early; call it before `break` or `return`. Harmless at any other time. */
KITH_API void kith_iter_stop(kith_iter *it);

/** Calls `fn` for each batch, closes any iteration that it left open, and returns the status of
 * the whole. `fn` may call kith_iter_stop() to end early. */
KITH_API kith_status kith_query_run(kith_world *world, kith_query *query, kith_batch_fn *fn,
                                    void *ctx);

/** @cond PRIVATE */

/* Reports why an accessor refused. */
KITH_API void kith_iter_refuse(const kith_iter *it, size_t term, kith_id type, unsigned use,
                               const char *call);

/* The same, for an accessor that was given the index of an entity, and for kith_var(). */
KITH_API void kith_iter_refuse_at(const kith_iter *it, size_t term, size_t index, const char *call);
KITH_API void kith_iter_refuse_var(const kith_iter *it, size_t var, size_t index);

/* The data of a term that may inherit, whose form differs from batch to batch. Else it refuses. */
KITH_API void *kith_iter_either(const kith_iter *it, size_t term, kith_id type, unsigned use,
                                const char *call);

KITH_INLINE bool kith_iter_has_term(const kith_iter *it, size_t term) {
    return kith_iter_has_block(it) && KITH_LIKELY(term < it->priv.block->term_count);
}

KITH_INLINE bool kith_iter_allows(const kith_iter *it, size_t term, kith_id type, unsigned use) {
    return kith_iter_has_block(it) && term < KITH_MAX_TERMS &&
           KITH_LIKELY(it->priv.block->bindings[term].types[use] ==
                       KITH_CAST(uint32_t, type >> 48));
}

KITH_INLINE void *kith_iter_data(const kith_iter *it, size_t term, kith_id type, unsigned use,
                                 const char *call) {
    if (kith_iter_allows(it, term, type, use))
        return it->priv.block->bindings[term].values[it->priv.at];
    return kith_iter_either(it, term, type, use, call);
}

KITH_INLINE void *const *kith_iter_pointers(const kith_iter *it, size_t term, kith_id type,
                                            unsigned use, const char *call) {
    if (kith_iter_allows(it, term, type, use))
        return it->priv.block->bindings[term].values + it->priv.at;
    kith_iter_refuse(it, term, type, use, call);
    return KITH_NULL_POINTER;
}

/* These two take an index that is in the batch. */
KITH_INLINE kith_id kith_iter_id(const kith_iter *it, size_t term, size_t index) {
    const struct kith_block *block = it->priv.block;
    const struct kith_binding *binding = &block->bindings[term];
    if (binding->ids == KITH_NULL_POINTER) return binding->id;
    return binding->ids[it->priv.at + (block->is_gathered ? index : 0)];
}

KITH_INLINE kith_entity kith_iter_owner(const kith_iter *it, size_t term, size_t index) {
    const struct kith_block *block = it->priv.block;
    const kith_entity *owners = block->bindings[term].owners;
    if (owners == KITH_NULL_POINTER || kith_iter_id(it, term, index) == KITH_NULL) return KITH_NULL;
    return owners[it->priv.at + (block->is_gathered ? index : 0)];
}

/** @endcond */

/** A term's `it->count` values, to read. NULL for an absent term, and for a tag. Asking with the
 * wrong type, of a term that has no column, or in a gathered query, is reported and gives NULL. */
KITH_INLINE const void *kith_column(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_COLUMN, "kith_column");
}

/** kith_column(), to write. A term that only reads is reported, and gives NULL. */
KITH_INLINE void *kith_column_mut(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_COLUMN_MUT, "kith_column_mut");
}

/** The one value that the whole batch has for a term with `via`, `from` or a shared type, or
 * that it inherits; otherwise as kith_column(). */
KITH_INLINE const void *kith_single(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_SINGLE, "kith_single");
}

/** kith_single(), to write. The term needs KITH_WRITE. */
KITH_INLINE void *kith_single_mut(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_data(it, term, type, KITH_USE_SINGLE_MUT, "kith_single_mut");
}

/** Whether this batch has the term for kith_single(), and not for kith_column(). Only a term that
 * reads an inheritable type can differ between batches; where it is absent, both give NULL. In a
 * gathered query it is reported, and gives false. */
KITH_API bool kith_is_single(const kith_iter *it, size_t term);

/** In a gathered query: `it->count` pointers into the world, to a term's values, to read. Columns
 * and single values look alike. A pointer is NULL where the term is absent, and for a tag. The
 * array is good until the next batch. Asking with the wrong type, of a term that only selects, or
 * in a query that does not gather, is reported and gives NULL. */
KITH_INLINE const void *const *kith_gathered(const kith_iter *it, size_t term, kith_id type) {
    return KITH_CAST(const void *const *,
                     kith_iter_pointers(it, term, type, KITH_USE_GATHERED, "kith_gathered"));
}

/** kith_gathered(), to write. A term that only reads is reported, and gives NULL. */
KITH_INLINE void *const *kith_gathered_mut(const kith_iter *it, size_t term, kith_id type) {
    return kith_iter_pointers(it, term, type, KITH_USE_GATHERED_MUT, "kith_gathered_mut");
}

/** The id that a term matched in this batch; KITH_NULL for an absent term. In a gathered query it
 * is reported, and gives KITH_NULL. */
KITH_INLINE kith_id kith_matched(const kith_iter *it, size_t term) {
    if (kith_iter_has_term(it, term) && KITH_LIKELY(!it->priv.block->is_gathered))
        return kith_iter_id(it, term, 0);
    kith_iter_refuse(it, term, KITH_NULL, KITH_USES, "kith_matched");
    return KITH_NULL;
}

/** The target of the pair that a term matched in this batch; else KITH_NULL. */
KITH_INLINE kith_entity kith_matched_target(const kith_iter *it, size_t term) {
    return kith_id_target(kith_matched(it, term));
}

/** kith_matched() for the entity `it->entities[index]`, in any batch. An index from `it->count` up
 * is reported, and gives KITH_NULL. */
KITH_INLINE kith_id kith_matched_at(const kith_iter *it, size_t term, size_t index) {
    if (kith_iter_has_term(it, term) && KITH_LIKELY(index < it->count))
        return kith_iter_id(it, term, index);
    kith_iter_refuse_at(it, term, index, "kith_matched_at");
    return KITH_NULL;
}

/** The entity or object that a term's single value belongs to; KITH_NULL for a column or an
 * absent term. In a gathered query it is reported, and gives KITH_NULL. */
KITH_INLINE kith_entity kith_owner(const kith_iter *it, size_t term) {
    if (kith_iter_has_term(it, term) && KITH_LIKELY(!it->priv.block->is_gathered))
        return kith_iter_owner(it, term, 0);
    kith_iter_refuse(it, term, KITH_NULL, KITH_USES, "kith_owner");
    return KITH_NULL;
}

/** kith_owner() for the entity `it->entities[index]`, in any batch; otherwise as
 * kith_matched_at(). */
KITH_INLINE kith_entity kith_owner_at(const kith_iter *it, size_t term, size_t index) {
    if (kith_iter_has_term(it, term) && KITH_LIKELY(index < it->count))
        return kith_iter_owner(it, term, index);
    kith_iter_refuse_at(it, term, index, "kith_owner_at");
    return KITH_NULL;
}

/** A variable's value for the entity `it->entities[index]`, in any batch; a batch of columns has
 * the same for all. A variable that the query lacks, or an index from `it->count` up, is reported,
 * and gives KITH_NULL. */
KITH_INLINE kith_entity kith_var(const kith_iter *it, size_t var, size_t index) {
    if (kith_iter_has_block(it) && var < KITH_MAX_VARS &&
        KITH_LIKELY((it->priv.block->var_set >> var & 1) != 0) && KITH_LIKELY(index < it->count))
        return it->priv.block->vars[var][it->priv.at + (it->priv.block->is_gathered ? index : 0)];
    kith_iter_refuse_var(it, var, index);
    return KITH_NULL;
}

KITH_END_DECLS

#endif
