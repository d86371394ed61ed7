/** @file
 * For tools that look into a running game, such as kith-inspect or an editor: going through a
 * world a page at a time, and trying what a person has typed, without the game noticing. */
#ifndef KITH_TOOL_H
#define KITH_TOOL_H

#include <kith/iter.h>

KITH_BEGIN_DECLS

/** Calls `fn`, and keeps its failures from the game: the world's kith_error_fn is not called, and
 * afterwards kith_last_error() and its message are what they were. Inside, those two start afresh
 * and work as ever. Returns kith_last_error() as `fn` left it. Calls nest. */
KITH_API kith_status kith_try(kith_world *world, void (*fn)(kith_world *world, void *ctx),
                              void *ctx);

/** A number above the kith_entity_slot() of every living entity. 0 on failure. */
KITH_API uint32_t kith_slot_count(const kith_world *world);

/** The child that follows `child` in kith_children(), or the first if that is KITH_NULL, at a
 * constant cost. KITH_NULL after the last, and if `child` is not one of this parent's. */
KITH_API kith_entity kith_next_child(const kith_world *world, kith_entity parent,
                                     kith_entity child);

/** Lists a query's terms as kith_query_desc::terms would give them, even if it was made from text.
 * It fills up to `capacity` items and returns how many there are. A work item may ask. */
KITH_API size_t kith_query_terms(const kith_query *query, kith_term *out, size_t capacity);

/** The reverse of kith_query_var(), good as long as the query. NULL, in silence, if the query has
 * no such variable, or was not made from text. A work item may ask. */
KITH_API const char *kith_query_var_name(const kith_query *query, size_t var);

/** Before the first kith_next(): makes an iteration one that only looks. It marks no value as
 * written, so write none, and it ignores the query's order.
 *
 * It ends early, with KITH_ERR_LIMIT, once it has tried about `effort` candidates, whether or not
 * they matched; a table that matches whole counts as one. An `effort` of 0, or a query with
 * `changed` terms, is KITH_ERR_ARGUMENT. On failure the iteration stays as it was. */
KITH_API kith_status kith_iter_peek(kith_iter *it, size_t effort);

/** The rows of a table or of a sparse type. */
typedef struct kith_rows_stats {
    size_t count; /**< How many are in use. */
    size_t bytes; /**< The room for them, used or not. Indexes are not counted. */
    /** They are new or have run low, so the collector will see whether to shrink or free them. */
    bool is_watched;
} kith_rows_stats;

/** The number of the first table above `after`; start from 0. It returns 0 at the end and on
 * failure, and else fills `rows`. A number is good as long as a pointer into the world would be. */
KITH_API uint32_t kith_next_table(const kith_world *world, uint32_t after, kith_rows_stats *rows);

/** Lists the ids that all of a table's entities have, as kith_ids() does; none if there is no such
 * table. It fills up to `capacity` items and returns how many there are. */
KITH_API size_t kith_table_ids(const kith_world *world, uint32_t table, kith_id *out,
                               size_t capacity);

/** Where a type's values are. */
typedef struct kith_type_stats {
    size_t tables;          /**< In table storage: the tables with its plain component. */
    size_t pair_tables;     /**< Likewise, those with any of its pairs. */
    kith_rows_stats values; /**< In sparse storage: its plain components, or objects and shares. */
    kith_rows_stats pairs;  /**< Likewise, its pairs or links. */
} kith_type_stats;

/** Counts for an id's type, at a constant cost. An unregistered type is reported, and gives zero.
 */
KITH_API kith_type_stats kith_type_usage(const kith_world *world, kith_id id);

KITH_END_DECLS

#endif
