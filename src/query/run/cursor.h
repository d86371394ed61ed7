/* A cursor turns a query into batches. It has the resolver fill a block, and then shows that block
 * to the accessors: whole, as one gathered batch, or cut into batches of columns, which kith_next()
 * takes without a call. Wildcards with further matches make it show a position again for each.
 *
 * A cursor keeps its memory from run to run, so a steady frame allocates nothing. */
#ifndef KITHI_QUERY_RUN_CURSOR_H
#define KITHI_QUERY_RUN_CURSOR_H

#include "base/arena.h"
#include "query/run/join.h"
#include "query/run/resolver.h"

typedef enum kithi_purpose {
    KITHI_TO_VISIT,   /* each match, with its values, in the form that the query asks for */
    KITHI_TO_PEEK,    /* the same, but nothing is written */
    KITHI_TO_COMPARE, /* likewise, but always gathered */
    KITHI_TO_LIST,    /* each entity once, with nothing else */
    KITHI_TO_ASK,     /* as to list, but for one given entity */
    KITHI_TO_SORT     /* each entity once, gathered, with its value of the sort's term */
} kithi_purpose;

typedef struct kithi_cursor {
    kithi_heap *heap;
    KITHI_ARRAY(char) lanes;
    kithi_walker walker; /* its arena also lists the tables of a query without a cache */

    kith_query *query;
    kithi_purpose purpose;
    const struct kith_narrowing *narrowing; /* good until the cursor has started */
    uint32_t fixed_present;
    kithi_changed_run changes;
    kithi_link tables;

    /* Positions in the block. */
    size_t last;      /* the end of its batches, of which `shown` may have fewer */
    size_t noted;     /* the writes of the batches before it have been told */
    uint32_t unshown; /* in a gathered block with repeats: its next position; else KITHI_NONE */
    kithi_block block;
    kithi_join join;
} kithi_cursor;

/* Readies a cursor that is all zero. Each run resets the bindings that the last one used. */
static inline void kithi_cursor_init(kithi_cursor *cursor, kithi_heap *heap) {
    cursor->heap = cursor->walker.heap = heap;
    cursor->block.shown.term_count = KITH_MAX_TERMS;
}

/* Makes room for the lanes of a plan, in a cursor that is not in use. False if memory runs out. */
static inline bool kithi_reserve_lanes(kithi_cursor *cursor, const kithi_plan *plan) {
    const size_t size = kithi_size_of_lanes(plan);
    return size <= cursor->lanes.capacity || KITHI_ARRAY_RESIZE(cursor->heap, &cursor->lanes, size);
}

/* kithi_prepare_cursor(), for another part of the same run: it keeps what searches have found. */
bool kithi_prepare_cursor_again(kithi_cursor *cursor, kith_query *query, kithi_purpose purpose,
                                const struct kith_narrowing *narrowing);

/* The first of three steps that start a cursor: it answers the `from` terms, narrows the
 * query unless `narrowing` is NULL, and plans its join. Returns whether anything can match. */
static inline bool kithi_prepare_cursor(kithi_cursor *cursor, const kithi_store *store,
                                        kith_query *query, kithi_purpose purpose,
                                        const struct kith_narrowing *narrowing) {
    kithi_reset_walker(&cursor->walker, store);
    return kithi_prepare_cursor_again(cursor, query, purpose, narrowing);
}

/* The second, which may be left out to get no batch: it picks the driver with the fewest entities
 * to look at. The queries have seen every dirty table. False if memory runs out. */
bool kithi_choose_driver(kithi_cursor *cursor);

/* Or else it drives by the query's index, which is up to date, */
void kithi_give_index(kithi_cursor *cursor);

/* or by any living entities. */
void kithi_give_entities(kithi_cursor *cursor, const kith_entity *entities, size_t count);

/* The third. The store keeps its structure from here on. False if memory runs out. */
bool kithi_start_cursor(kithi_cursor *cursor);

/* Starts a cursor like another that has been started, for parts of its driver. Likewise false. */
bool kithi_copy_cursor(kithi_cursor *cursor, const kithi_cursor *original);

/* Makes more batches ready, when those before have been taken. False if there are none. */
bool kithi_refill(kithi_cursor *cursor);

/* Whether a run has ended early, because memory has run out in a search, or its effort. */
static inline bool kithi_cursor_has_failed(const kithi_cursor *cursor) {
    return cursor->walker.has_failed;
}

/* The next batch; NULL if there is none. */
static inline const struct kith_batch *kithi_next_batch(kithi_cursor *cursor) {
    struct kith_block *shown = &cursor->block.shown;
    return shown->next != shown->end || kithi_refill(cursor) ? &shown->batches[shown->next++]
                                                             : NULL;
}

/* Tells the `changed` queries what the batches that were taken may have written. It is called when
 * a batch is done with, and when such a query starts: then the current one `is_still_open`. */
void kithi_note_writes(kithi_cursor *cursor, bool is_still_open);

static inline kithi_cursor *kithi_cursor_showing(const struct kith_block *shown) {
    return KITHI_OWNER(shown, kithi_cursor, block.shown);
}

#endif
