/* Change detection, a table at a time: for a query that kithi_flags_tables().
 *
 * A table is due for a query with `changed` terms if one of their ids was written in it, or an
 * entity of it may have come to match. It stays due until a run has reached its end. Writes are
 * flagged in the query's cache. Storage stamps a table when an entity arrives in it, or changes in
 * a sparse type of the query. Who comes to match through another entity, or through KITH_ANY_TYPE,
 * is read from the journal; with a traversal or a join, any news there makes every table due. Types
 * count the queries that track them, so the others pay nothing. */
#ifndef KITHI_QUERY_CHANGES_BY_TABLE_H
#define KITHI_QUERY_CHANGES_BY_TABLE_H

#include "query/changes/watcher.h"
#include "query/match/cache.h"

/* Counts a query with `changed` terms in or out of the trackers of its types. */
void kithi_track_changes(kithi_store *store, kith_query *query, bool is_tracking);

/* `writer` does not hear of its own writes; it may be NULL. */
void kithi_note_write_in(const kithi_table *table, const kithi_type *type, kith_id id,
                         const kith_query *writer);

void kithi_note_tracked_write(const kithi_store *store, kith_entity entity, kith_id id);

/* Tells all `changed` queries, of either kind, of a write to a living entity's value. */
static inline void kithi_note_write(const kithi_store *store, kith_entity entity, kith_id id) {
    if (kithi_has_trackers(kithi_known_type(&store->types, id)))
        kithi_note_tracked_write(store, entity, id);
}

/* What one run of such a query counts as due. */
typedef struct kithi_changed_run {
    const kith_query *query; /* NULL if the run does not look for changes */
    uint64_t since;          /* when the last finished run began */
    uint64_t began_at;       /* 0 for a narrowed run, which uses nothing up */
    bool is_all_due;
} kithi_changed_run;

/* Begins a run in which these `from` terms are present. Returns whether any table may be due. */
bool kithi_begin_changed_run(kithi_changed_run *run, kithi_store *store, kith_query *query,
                             uint32_t fixed_present, bool is_narrowed);

bool kithi_is_due(const kithi_changed_run *run, const kithi_table *table);

/* For a run that has yielded its last batch. */
void kithi_finish_changed_run(const kithi_changed_run *run, kith_query *query);

#endif
