/** @file
 * Observers: functions that run when any call adds, overwrites or removes an id, when an entity
 * begins or stops matching some terms, when an event is emitted, and after a restore or a load.
 *
 * - All of a call's KITH_ON_REMOVE events come before it changes anything, children before their
 *   parents, so the values can still be read. KITH_ON_ADD comes after all its values are written.
 * - An entity's KITH_ON_EXIT comes before its KITH_ON_REMOVE events, and its KITH_ON_ENTER
 *   after its KITH_ON_ADD events. They compare the entity before and after the whole call, so
 *   replacing a target raises neither for a wildcard term.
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
#include <kith/query.h>

KITH_BEGIN_DECLS

#define KITH_MAX_OBSERVER_DEPTH 1024 /**< How many levels of observers can feed observers. */

/** An observer. It belongs to one world. */
typedef struct kith_observer kith_observer;

/** What happened; as bits, what to observe. */
typedef enum kith_event {
    KITH_ON_ADD = 1, /**< The entity has gained the id, also by a spawn or a clone. */
    /** A `set` call has overwritten its value. A tag has none. For a value that is overwritten
     * while changes are queued, the event comes at the call's turn. */
    KITH_ON_SET = 2,
    KITH_ON_REMOVE = 4, /**< The entity is about to lose it, or to die. */
    KITH_ON_EMIT = 8,   /**< kith_emit() has named it. */
    /** A restore or a load has replaced the world, which raises no other event. It comes once, with
     * a null entity, whatever the observer's `id` and `terms` are. */
    KITH_ON_RESET = 16,
    /** The entity has begun to match the observer's `terms`. Those that match when the observer is
     * made raise none. */
    KITH_ON_ENTER = 32,
    /** The entity is about to stop matching them, or to die. It comes just afterwards, with nothing
     * lost, if the cause is the symmetric pair of a new entity, or an addition while muted. */
    KITH_ON_EXIT = 64,
    KITH_EVENT_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_event;

/** Receives an event. `id` is the component or the exact pair, never a wildcard. It is null for
 * KITH_ON_RESET, KITH_ON_ENTER and KITH_ON_EXIT. */
typedef void kith_observer_fn(kith_world *world, kith_event event, kith_entity entity, kith_id id,
                              void *ctx);

/** How to make an observer. */
typedef struct kith_observer_desc {
    /** Optional; copied. Making a name again replaces that observer, in its place. */
    const char *name;
    /** A component, a pair or a wildcard. KITH_ON_RESET, KITH_ON_ENTER and KITH_ON_EXIT do not use
     * it, so an observer of those alone may leave it zero. */
    kith_id id;
    unsigned events;             /**< One or more kith_event bits. */
    kith_observer_fn *fn;        /**< Required. */
    void *ctx;                   /**< Passed to `fn`. */
    void (*free_ctx)(void *ctx); /**< Optional; as kith_system_desc::free_ctx. */
    /** Optional; copied. What KITH_ON_ENTER and KITH_ON_EXIT are about, which need a KITH_WITH or
     * KITH_ANY_OF term. The other events of an entity are heard only while it matches.
     *
     * They match as a query's do, so never KITH_GLOBAL, nor a disabled entity or a prefab unless a
     * term names that tag. But they see only the entity's own ids: nothing inherited, and one hop
     * of a transitive relation. A wildcard needs at least one id, and `access` is ignored. `via`,
     * `from`, `changed`, variables and KITH_EQUALS are KITH_ERR_ARGUMENT. */
    const kith_term *terms;
    size_t term_count; /**< At most KITH_MAX_TERMS. */
    /** For KITH_ON_SET: kith_event_value() gives the value that was overwritten. */
    bool old_value;
} kith_observer_desc;

/** Makes an observer, or returns the one of that name, replaced. NULL on failure. */
KITH_API kith_observer *kith_observer_new(kith_world *world, const kith_observer_desc *desc);

/** Frees an observer; the world frees those that are left. It is not called again, and may be
 * freed from its own function. NULL is ignored. */
KITH_API void kith_observer_free(kith_observer *observer);

/** Raises KITH_ON_EMIT on an entity, or on KITH_GLOBAL for an event that is about none. `type` is a
 * registered type or an exact pair, which the entity need not have. The observers get a copy of
 * `value`, or the initial value for NULL, which is dropped after the last of them.
 *
 * It changes nothing, but is queued like a change, so a work item's events come in the order of the
 * items. If the entity or the pair's target has died by its turn, it is dropped in silence. An
 * object is KITH_ERR_TYPE, except as the target of a shared type, which needs one. */
KITH_API kith_status kith_emit(kith_world *world, kith_entity entity, kith_id type,
                               const void *value);

/** kith_emit(), taking the value over as kith_add_move() does. */
KITH_API kith_status kith_emit_move(kith_world *world, kith_entity entity, kith_id type,
                                    void *value);

/** In an observer: the value of a KITH_ON_EMIT, or with `old_value` the one that a KITH_ON_SET
 * overwrote. An observer that was made after the set may get the present one. It is good until the
 * observer returns. NULL, in silence, for a tag, for any other event, and outside an observer. */
KITH_API const void *kith_event_value(const kith_world *world);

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
 * order. Then come KITH_ON_ENTER and KITH_ON_EXIT, as if one call had made the additions. As after
 * a clone, what the observers change is applied after the last event. It cannot fail for want of
 * memory. KITH_ERR_BUSY while changes are queued; KITH_ERR_ARGUMENT if they are not muted. */
KITH_API kith_status kith_mute_end(kith_world *world, const kith_addition *additions, size_t count);

KITH_END_DECLS

#endif
