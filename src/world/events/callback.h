/* What observers and systems have in common: each is in a list, has a rank among the others,
 * and may have a name, by which a later one replaces it. */
#ifndef KITHI_WORLD_EVENTS_CALLBACK_H
#define KITHI_WORLD_EVENTS_CALLBACK_H

#include "world/view.h"

/* Orders callbacks as a cold start would make them. All of a module's share one place, which its
 * reloads keep, and take turns as its latest load made them. */
typedef struct kithi_rank {
    uint64_t place, turn;
} kithi_rank;

static inline bool kithi_ranks_before(kithi_rank a, kithi_rank b) {
    return a.place != b.place ? a.place < b.place : a.turn < b.turn;
}

/* The first member of an observer and of a system. */
typedef struct kithi_callback {
    kithi_link link;
    const kithi_link *list;
    kithi_core *core;
    const char *name; /* owned; may be NULL */
    uint64_t serial;  /* the core's callback_clock when it was first made */
    kithi_rank rank;
    kithi_origin origin;
    kithi_context context;
} kithi_callback;

static inline kithi_callback *kithi_callback_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_callback, link);
}

/* The callback of that name in the list; NULL if there is none, and for no name. */
kithi_callback *kithi_callback_named(const kithi_core *core, const kithi_link *list,
                                     const char *name);

/* Takes its name away, which another may then have. */
void kithi_unname_callback(kithi_callback *callback);

/* The callback of that name, or a new one at the end of the list, of `size` bytes that are
 * otherwise zero. A module that is loading gets only its own, and ranks it anew. NULL, with the
 * fault, on failure. */
void *kithi_obtain_callback(kith_world *world, kithi_link *list, size_t size, const char *name);

/* Gives a callback a context, and ends the old one; if the callback is running, once it has
 * returned. */
void kithi_set_context(kithi_callback *callback, kithi_context context);

static inline void kithi_end_context(kithi_context *context) {
    const kithi_context ended = *context;
    context->free = NULL;
    if (ended.free) ended.free(ended.ctx);
}

/* Whoever runs a callback names it in one of the core's kithi_running, and afterwards calls this.
 */
static inline void kithi_end_running(kithi_running *running) {
    running->callback = NULL;
    kithi_end_context(&running->retired);
}

/* The origin of the innermost callback that is running; all zero if there is none. */
kithi_origin kithi_running_origin(const kithi_core *core);

/* Ends its context too. */
void kithi_free_callback(kithi_callback *callback, size_t size);

void kithi_free_callbacks(const kithi_link *list, size_t size);

#endif
