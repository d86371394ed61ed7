/* Finds the observers of an id, in the order of their ranks.
 *
 * Each observer is in one chain. Those of an exact target have a chain for their id, so an event
 * never meets the observers of other pairs. The rest have their type's, or that of KITH_ANY_TYPE.
 *
 * One that hears an event without an id is a watcher, and is in the list of those too, or alone. */
#ifndef KITHI_WORLD_EVENTS_AUDIENCE_H
#define KITHI_WORLD_EVENTS_AUDIENCE_H

#include "world/events/callback.h"
#include "world/events/filter.h"

#include <kith/observer.h>

enum {
    KITHI_CHANGE_EVENTS = KITH_ON_ADD | KITH_ON_SET | KITH_ON_REMOVE,
    KITHI_ID_EVENTS = KITHI_CHANGE_EVENTS | KITH_ON_EMIT,
    KITHI_TRANSITION_EVENTS = KITH_ON_ENTER | KITH_ON_EXIT,
    KITHI_WATCHER_EVENTS = KITHI_TRANSITION_EVENTS | KITH_ON_RESET
};

struct kith_observer {
    kithi_callback callback;
    kith_observer_desc desc;        /* without its name and its terms */
    kith_observer *next, *previous; /* in its chain, whose first has the last as its `previous` */
    uint64_t last_heard;            /* the number of the latest event that it was called for */
    kith_observer *next_watcher;
    kithi_filter filter;
};

static inline kith_observer *kithi_observer_at(const kithi_link *link) {
    return KITHI_OWNER(link, kith_observer, callback.link);
}

/* Makes room to chain an observer of this id. False if memory runs out. */
bool kithi_reserve_chain(kithi_core *core, kith_id id);

/* Its descriptor and its filter stay as they are from the one to the other. */
void kithi_chain_observer(kith_observer *observer);
void kithi_unchain_observer(kith_observer *observer);

/* The first observer of an id that has an exact target, or NULL. */
static inline kith_observer *kithi_first_of_pair(const kithi_observers *observers, kith_id id) {
    const kithi_map_entry *entry = kithi_map_find(&observers->of_pairs, id);
    return entry ? entry->pointer : NULL;
}

/* What is left of the chains that may want an id. None of these is NULL. */
typedef struct kithi_listeners {
    kith_observer *chains[4];
    size_t count;
} kithi_listeners;

KITHI_HOT void kithi_add_listeners(kithi_listeners *left, kith_observer *first) {
    if (first) left->chains[left->count++] = first;
}

KITHI_HOT void kithi_find_listeners(kithi_listeners *left, const kithi_observers *observers,
                                    const kithi_type *type, kith_id id) {
    left->count = 0;
    kithi_add_listeners(left, type->audience.first);
    kithi_add_listeners(left, observers->of_any_type.first);
    if (!kithi_is_pair(id)) return;
    kithi_add_listeners(left, kithi_first_of_pair(observers, id));
    kithi_add_listeners(left, kithi_first_of_pair(observers, id | KITH_ANY_TYPE));
}

/* Takes the one with the lowest rank. Some are left. */
KITHI_HOT kith_observer *kithi_next_listener(kithi_listeners *left) {
    size_t best = 0;
    for (size_t i = 1; i < left->count; i++) {
        if (kithi_ranks_before(left->chains[i]->callback.rank, left->chains[best]->callback.rank))
            best = i;
    }
    kith_observer *observer = left->chains[best];
    left->chains[best] = observer->next ? observer->next : left->chains[--left->count];
    return observer;
}

#endif
