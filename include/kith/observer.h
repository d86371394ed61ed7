/** @file
 * Observers: functions that run when an id is added, overwritten or removed, by any call.
 *
 * - All of a call's KITH_ON_REMOVE events come before it changes anything, children before their
 *   parents, so the values can still be read. KITH_ON_ADD comes after all its values are written.
 * - The observers of an event run in the order in which they were made, or for a module's, in
 *   which a cold start would make them.
 * - Changes made inside one are queued, and applied before the next call, depth first. A failure
 *   there is reported, but the call that set the observer off has succeeded, and says so. Past
 *   KITH_MAX_OBSERVER_DEPTH levels, all that observers have queued is dropped with KITH_ERR_LIMIT.
 * - One of those calls that names an entity whose spawn is still queued waits for that spawn.
 *   The later calls of observers wait behind it, unless they only spawn an unrelated entity or
 *   change a plain component of another.
 * - Objects raise no events, but their holders do. kith_world_free() raises none.
 *
 * A type that nobody observes pays nothing for them. */
#ifndef KITH_OBSERVER_H
#define KITH_OBSERVER_H

#include <kith/error.h>

KITH_BEGIN_DECLS

#define KITH_MAX_OBSERVER_DEPTH 1024 /**< How many levels of observers can feed observers. */

/** An observer. It belongs to one world. */
typedef struct kith_observer kith_observer;

/** What happened to an id; as bits, what to observe. */
typedef enum kith_event {
    KITH_ON_ADD = 1, /**< The entity has gained it, also by a spawn or a clone. */
    /** A `set` call has overwritten its value. A tag has none. For a value that is overwritten
     * while changes are queued, the event comes at the call's turn. */
    KITH_ON_SET = 2,
    KITH_ON_REMOVE = 4,              /**< The entity is about to lose it, or to die. */
    KITH_EVENT_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_event;

/** Receives an event. `id` is the component or the exact pair, never a wildcard. */
typedef void kith_observer_fn(kith_world *world, kith_event event, kith_entity entity, kith_id id,
                              void *ctx);

/** How to make an observer. */
typedef struct kith_observer_desc {
    /** Optional; copied. Making a name again replaces that observer, in its place. */
    const char *name;
    kith_id id;                  /**< A component, a pair or a wildcard. */
    unsigned events;             /**< One or more kith_event bits. */
    kith_observer_fn *fn;        /**< Required. */
    void *ctx;                   /**< Passed to `fn`. */
    void (*free_ctx)(void *ctx); /**< Optional; as kith_system_desc::free_ctx. */
} kith_observer_desc;

/** Makes an observer, or returns the one of that name, replaced. NULL on failure. */
KITH_API kith_observer *kith_observer_new(kith_world *world, const kith_observer_desc *desc);

/** Frees an observer; the world frees those that are left. It is not called again, and may be
 * freed from its own function. NULL is ignored. */
KITH_API void kith_observer_free(kith_observer *observer);

/** An id that an entity gained while the observers were muted. */
typedef struct kith_addition {
    kith_entity entity; /**< Who gained it. */
    kith_id id;         /**< A component or an exact pair. */
} kith_addition;

/** Mutes the observers, for a loader that builds entities by many calls and must not show them
 * half built. Until kith_mute_end(), or kith_unwind() after a jump, only the calls that the world's
 * `on_error` makes raise events. KITH_ERR_BUSY while changes are queued, or if they are muted
 * already. */
KITH_API kith_status kith_mute_begin(kith_world *world);

/** Ends kith_mute_begin(), and raises KITH_ON_ADD for each addition that is still present, in
 * order. As after a clone, what the observers change is applied after the last event. It needs no
 * memory. KITH_ERR_BUSY while changes are queued; KITH_ERR_ARGUMENT if they are not muted. */
KITH_API kith_status kith_mute_end(kith_world *world, const kith_addition *additions, size_t count);

KITH_END_DECLS

#endif
