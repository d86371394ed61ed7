/* The workers: a view of the world for each work item of a parallel run.
 *
 * While the items run, the store keeps its structure and the owner's view is lent. Each item reads
 * the store, and writes only its own columns and its own view. Afterwards what they queued is
 * handed to the owner in item order, so the threads that ran them leave no trace. */
#ifndef KITHI_WORLD_WORKERS_H
#define KITHI_WORLD_WORKERS_H

#include "world/loops.h"
#include "world/view.h"

/* An error that waits for the owner's thread. */
typedef struct kithi_pending_error {
    struct kithi_pending_error *next;
    kith_status status;
    char message[];
} kithi_pending_error;

typedef struct kithi_pending_errors {
    kithi_pending_error *first, *last;
    size_t lost; /* for want of memory to keep them */
} kithi_pending_errors;

/* A stretch of the sequence of handles that the entity index is going to issue. */
typedef struct kithi_claims {
    size_t start, count;
    uint32_t slot_before, last_slot;
} kithi_claims;

typedef struct kithi_worker {
    kith_world view;
    kithi_heap heap; /* it counts its own bytes, which go to the store's count after each run */
    size_t item;
    bool is_done;
    kithi_map handles; /* all that it has claimed */
    kithi_pending_errors errors;

    /* Its work item, which is the schedule's to fill in. */
    struct kithi_task *task;
    const kithi_plan *plan; /* NULL for a system without terms */
    kithi_driver driver;
    kithi_claims block;
    size_t block_size;
    double seconds;
    char rival[128]; /* for the fault: the name of a system that it would race with */
} kithi_worker;

/* Work items that may all run at once. Each has a block of the coming handles to itself. One that
 * needs more waits until the items before it are done, and claims from beyond the blocks. Items
 * are started in order, so that cannot deadlock. */
typedef struct kithi_parallel_run {
    size_t item_count;
    /* See kithi_check_neighbours(). NULL if all the items are one task's. */
    bool (*check_neighbours)(kithi_worker *worker, kith_id id, bool is_written);

    /* The rest is guarded by the monitor of kithi_workers. */
    bool has_free_view;         /* it is up to date, which the first claim sees to */
    size_t done_count;          /* all the items before this one are done */
    kithi_claims overflow;      /* it starts where the blocks end */
    kithi_record *larger_index; /* for the records to move to, if the claims need more of them */
    size_t larger_capacity;
} kithi_parallel_run;

static inline kithi_worker *kithi_worker_of(const kith_world *view) {
    return KITHI_OWNER(view, kithi_worker, view);
}

/* The terms whose values a run reads, on whichever entity, and maybe writes. They include the key
 * of a sort. Following a relation reads no value of it. */
static inline uint32_t kithi_read_terms(const kithi_plan *plan) {
    return plan->columns | plan->singles | plan->changed;
}

/* Whether a work item could read an id's type, or write it, for all that the systems beside its own
 * do. False, with the fault, if it would race. */
static inline bool kithi_check_neighbours(kithi_worker *worker, kith_id id, bool is_written) {
    const kithi_parallel_run *run = worker->view.core->workers.run;
    return !run->check_neighbours || run->check_neighbours(worker, id, is_written);
}

/* Makes sure that there are views for this many items. False if memory runs out. */
bool kithi_reserve_workers(kithi_core *core, size_t item_count);

/* Lends the owner's view. */
void kithi_begin_parallel_run(kith_world *world, kithi_parallel_run *run);

/* Marks a work item as done, on the thread that ran it. */
void kithi_finish_item(kithi_worker *worker);

/* Takes the items' handles and queues over, and adds their errors to `errors`. */
void kithi_end_parallel_run(kith_world *world, kithi_pending_errors *errors);

/* Claims handles for entities whose spawns are being queued. The owner takes them from the entity
 * index at once. A work item must leave the index alone, so it reads ahead in the sequence of
 * handles that the index is going to issue. False, with the fault and none claimed, on failure. */
bool kithi_claim_handles(kith_world *world, kith_entity *out, size_t count);

/* Whether this view is a work item's that has claimed the handle. */
bool kithi_has_claimed(const kith_world *world, kith_entity entity);

/* Leaves a work item's error pending until its run ends. */
void kithi_keep_error(kithi_worker *worker, kith_status status, const char *message);

/* Rewinds the workers' arenas, once the owner's queue has been applied. */
void kithi_rewind_workers(kithi_workers *workers);

/* Frees the views, whose commands are not in the owner's queue any more. */
void kithi_free_workers(kithi_core *core);

#endif
