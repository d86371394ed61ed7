/* What a layout offers for the workloads about everyday calls. As in model/layout.h, each operation
 * covers many entities, and makes a call of its own for each. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "model/layout.h"

/* Few enough to stay in the cache, so that a figure is the cost of the call itself. */
#define CACHED_ENTITIES 1000

/* The type whose changes are observed. It holds a vec3. */
enum { OBSERVED = FIRST_FORCE };

typedef struct event_counts {
    uint64_t added, overwritten, removed;
    uint64_t emitted; /* the sum of the bits_at() of the values */
} event_counts;

typedef uint64_t look_up_fn(store *world, const handle *entities, size_t count, type_id type);

typedef struct call_ops {
    /* Counts the entities that have the type. */
    look_up_fn *has;

    /* Overwrites a value that is present, in a way that an observer sees. */
    change_listed_fn *set;
    /* Makes one observer of OBSERVED. `seen` lasts as long as the store. */
    void (*observe)(store *world, event_counts *seen);

    /* An entity gains or loses all the types before the next has its turn. `value` serves for all
     * of them, and is NULL for tags. A layout with no queue takes only tags. */
    void (*add_types)(store *world, handle_list entities, const type_list *types,
                      const void *value);
    void (*remove_types)(store *world, handle_list entities, const type_list *types);

    /* The rest are optional, each group as a whole. */

    /* layout::get and `has`, through something that is held for the type. */
    look_up_fn *get_held, *has_held;

    /* As `observe`, for an event that carries a vec3. The entities that get it have a POSITION. */
    void (*listen)(store *world, event_counts *seen);
    void (*emit)(store *world, const handle *entities, size_t count, const void *value);

    /* Between these two, add_types and remove_types are queued. */
    void (*begin_queue)(store *world);
    void (*apply_queue)(store *world);

    /* Spawns one at a time. They die with their parent. */
    void (*spawn_children)(store *world, handle parent, const cohort *children);
    /* Makes an entity and its children a template, which no query visits. */
    void (*make_prefab)(store *world, handle root);
    /* Fills the list with the roots of new copies, which own their values. */
    void (*clone)(store *world, handle prefab, handle_list out);
} call_ops;

static inline bool has_calls(const layout *contestant) {
    return contestant->calls != NULL;
}

static inline bool can_hold_types(const layout *contestant) {
    return has_calls(contestant) && contestant->calls->get_held != NULL;
}

static inline bool can_emit(const layout *contestant) {
    return has_calls(contestant) && contestant->calls->emit != NULL;
}

static inline bool has_queue(const layout *contestant) {
    return has_calls(contestant) && contestant->calls->begin_queue != NULL;
}

static inline bool has_families(const layout *contestant) {
    return has_calls(contestant) && contestant->calls->clone != NULL;
}

#endif
