/* The work of a parallel run: its batches, noted down on the caller's thread, and how they are cut
 * into items. The cut depends only on the batches, never on the threads. */
#ifndef KITHI_SCHEDULE_WORK_H
#define KITHI_SCHEDULE_WORK_H

#include "world/api/iter.h"

enum { KITHI_MOST_ITEMS = 64 };

/* One visit of a batch: what each term was bound to. */
typedef struct kithi_visit {
    struct kithi_visit *next; /* of the same entities, with other matches of the wildcards */
    struct {
        char *data;
        kith_id matched;
        kith_entity owner;
    } terms[];
} kithi_visit;

typedef struct kithi_batch {
    struct kithi_batch *next;
    const kith_entity *entities;
    size_t count;
    kithi_visit *visits;
} kithi_batch;

/* Batches that may run at once: all of them, or those of one depth. */
typedef struct kithi_level {
    struct kithi_level *next;
    kithi_batch *batches;
    size_t entity_count;
} kithi_level;

/* Some entities in a row, which may begin and end in the middle of batches. */
typedef struct kithi_item {
    const kithi_batch *batch;
    size_t first, count;
} kithi_item;

/* Runs an iteration, which stands at its first batch, to its end, and notes the batches in the
 * scratch arena. NULL, with the fault, if memory runs out. */
const kithi_level *kithi_gather_work(kith_iter *it, const char *call);

size_t kithi_item_count(const kithi_level *level);

/* Fills in that many items. */
void kithi_cut_level(const kithi_level *level, kithi_item *items);

/* Calls the body for each visit of an item. */
void kithi_run_item(kithi_item item, kith_world *view, kith_query *query, kithi_body body);

#endif
