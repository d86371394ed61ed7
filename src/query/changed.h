/* Change detection, a table at a time.
 *
 * A table is due for a query with `changed` terms if one of their ids was written in it, or an
 * entity of it may have come to match. Writes are told to the table's matches. Arrivals are read
 * from the table, where storage stamps them. A table stays due until a run has reached its end.
 * Types count the queries that track them, so the others pay nothing. */
#ifndef KITHI_QUERY_CHANGED_H
#define KITHI_QUERY_CHANGED_H

#include "query/cache.h"

/* Counts a query in or out of the trackers of its types. */
void kithi_count_trackers(kithi_store *store, const kithi_plan *plan, bool is_tracking);

/* `writer` does not hear of its own writes; it may be NULL. */
void kithi_note_write_in(const kithi_table *table, kith_id id, const kith_query *writer);

/* For a living entity. */
static inline void kithi_note_write(const kithi_store *store, kith_entity entity, kith_id id) {
    if (kithi_known_type(&store->types, id)->write_trackers)
        kithi_note_write_in(kithi_table_of(store, kithi_record_of(&store->entities, entity)), id,
                            NULL);
}

/* The terms through which a plan writes what some query tracks. */
uint32_t kithi_tracked_writes(const kithi_plan *plan);

/* Tells of the writes through those terms in the current batch, if there is one. It is called as
 * a batch begins and as it ends, because a tracking query may run in between. */
void kithi_note_visit(const kith_iter *it, const kithi_store *store);

/* The cursor's `from` terms are bound. Returns whether any table is due. */
bool kithi_begin_changed_run(kith_cursor *cursor, const kithi_store *store);

bool kithi_is_due(const kith_cursor *cursor, const kithi_table *table);

/* For a cursor that has yielded its last batch. */
void kithi_end_changed_run(const kith_cursor *cursor);

#endif
