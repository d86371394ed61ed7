/* Change detection, an entity at a time: for an exact query, and for one with a `changed` term on
 * another entity or an object.
 *
 * A run looks only at the suspects that the query's watchers find. An exact one resolves those and
 * takes a digest of each one's answers, and an entity is due if that differs from the digest at its
 * last visit. In other queries every suspect is due. The due entities then drive the loop.
 *
 * A run goes a level at a time, which is one depth or else everything, and collects again before
 * each. That is how a write to a parent reaches its children. A level is used up only once all its
 * batches have been taken, so a run that stops early loses nothing. */
#ifndef KITHI_QUERY_CHANGES_TRACKER_H
#define KITHI_QUERY_CHANGES_TRACKER_H

#include "query/run/cursor.h"

/* Gives a query its tracker. False if memory runs out. */
bool kithi_make_tracker(kithi_store *store, kith_query *query);

/* These two are harmless if it has none. */
void kithi_free_tracker(kithi_store *store, kith_query *query);

/* Gives back what it has not needed since the last trim; with `now`, all that it can. */
void kithi_trim_tracker(kithi_store *store, kith_query *query, bool now);

/* Starts the cursor on the first level of a run. The query's order is up to date, and no other loop
 * is going through the query. `narrowing` may be NULL. False if memory runs out. */
bool kithi_begin_tracked_run(kithi_store *store, kith_query *query, kithi_cursor *cursor,
                             const struct kith_narrowing *narrowing);

/* Uses up the level that the cursor has been through, and starts it on the next. False at the end,
 * and if the cursor has failed or fails now. */
bool kithi_next_tracked_level(kithi_store *store, kithi_cursor *cursor);

#endif
