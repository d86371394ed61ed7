#include "world/events/audience.h"

static bool has_exact_target(kith_id id) {
    return kithi_is_pair(id) && kithi_is_handle(kith_id_target(id));
}

bool kithi_reserve_chain(kithi_core *core, kith_id id) {
    return !has_exact_target(id) ||
           kithi_map_reserve(&core->store.heap, &core->observers.of_pairs, 1);
}

static kithi_audience *audience_of(kithi_core *core, kith_id id) {
    kithi_type *type = kithi_type_of(&core->store.types, id);
    return type ? &type->audience : &core->observers.of_any_type;
}

static kith_observer *first_of(kithi_core *core, kith_id id) {
    return has_exact_target(id) ? kithi_first_of_pair(&core->observers, id)
                                : audience_of(core, id)->first;
}

static void set_first(kithi_core *core, kith_id id, kith_observer *first) {
    kithi_map *pairs = &core->observers.of_pairs;
    kithi_map_entry *entry = has_exact_target(id) ? kithi_map_find(pairs, id) : NULL;
    if (!has_exact_target(id)) {
        audience_of(core, id)->first = first;
    } else if (first) {
        (entry ? entry : kithi_map_insert(pairs, id))->pointer = first;
    } else {
        kithi_map_remove(pairs, entry);
    }
}

/* Counts some events in or out, and returns all that are wanted then. */
static unsigned count(kithi_event_counts *wanted, unsigned events, bool is_in) {
    unsigned all = 0;
    for (unsigned bit = 0; bit < KITHI_COUNT_OF(wanted->of); bit++) {
        if (events >> bit & 1) wanted->of[bit] += is_in ? 1 : UINT32_MAX;
        if (wanted->of[bit]) all |= 1U << bit;
    }
    return all;
}

static void count_wants(kithi_core *core, kith_id id, unsigned wants, bool is_in) {
    kithi_types *types = &core->store.types;
    core->observers.events = count(&core->observers.wanted, wants, is_in);
    const unsigned events = count(&audience_of(core, id)->wanted, wants, is_in);
    kithi_type *own = kithi_type_of(types, id);
    if (own) {
        own->observed = events;
        kithi_update_quiet_id(types, own);
    } else if (events != types->observed_everywhere) {
        types->observed_everywhere = events;
        KITHI_EACH_USER_TYPE (type, types) kithi_update_quiet_id(types, type);
    }
}

/* Any gain or loss of a term's type may be a transition, so it takes the care of an observed one.
 */
static void count_observer(const kith_observer *observer, bool is_in) {
    kithi_core *core = observer->callback.core;
    const kith_observer_desc *desc = &observer->desc;
    const unsigned wants = desc->events & KITHI_CHANGE_EVENTS;
    core->observers.edits++;
    if (wants)
        count_wants(core, desc->id, wants | (desc->old_value ? KITHI_WANTS_OLD_VALUES : 0), is_in);
    for (uint32_t i = 0; i < observer->filter.count && (desc->events & KITHI_TRANSITION_EVENTS);
         i++)
        count_wants(core, observer->filter.ids[i],
                    KITH_ON_ADD | KITH_ON_REMOVE | KITHI_WANTS_TRANSITIONS, is_in);
}

/* Most go at the end, so the search begins there. */
static void join_chain(kith_observer *observer) {
    kithi_core *core = observer->callback.core;
    kith_observer *first = first_of(core, observer->desc.id);
    kith_observer *last = first ? first->previous : observer;
    kith_observer *before = first ? last : NULL;
    while (before && kithi_ranks_before(observer->callback.rank, before->callback.rank))
        before = before == first ? NULL : before->previous;

    observer->next = before ? before->next : first;
    observer->previous = before ? before : last;
    if (before) {
        before->next = observer;
    } else {
        set_first(core, observer->desc.id, first = observer);
    }
    (observer->next ? observer->next : first)->previous = observer;
}

static void leave_chain(kith_observer *observer) {
    kithi_core *core = observer->callback.core;
    kith_observer *first = first_of(core, observer->desc.id);
    (observer->next ? observer->next : first)->previous = observer->previous;
    if (observer == first) {
        set_first(core, observer->desc.id, observer->next);
    } else {
        observer->previous->next = observer->next;
    }
}

void kithi_chain_observer(kith_observer *observer) {
    if (observer->desc.events & KITHI_ID_EVENTS) join_chain(observer);
    if (observer->desc.events & KITHI_WATCHER_EVENTS) {
        kith_observer **link = &observer->callback.core->observers.first_watcher;
        while (*link && kithi_ranks_before((*link)->callback.rank, observer->callback.rank))
            link = &(*link)->next_watcher;
        observer->next_watcher = *link;
        *link = observer;
    }
    count_observer(observer, true);
}

void kithi_unchain_observer(kith_observer *observer) {
    if (observer->desc.events & KITHI_ID_EVENTS) leave_chain(observer);
    if (observer->desc.events & KITHI_WATCHER_EVENTS) {
        kith_observer **link = &observer->callback.core->observers.first_watcher;
        while (*link != observer) link = &(*link)->next_watcher;
        *link = observer->next_watcher;
    }
    count_observer(observer, false);
}
