/** @file
 * Entities and their components, one at a time.
 *
 * Look-ups answer "no" in silence for a null or dead entity and for an absent component, and
 * report an unregistered type. Calls that change entities may be queued: see queue.h.
 *
 * An entity that lacks the plain component of an `inheritable` type has that of its base, the
 * target of its KITH_IS_A, or of that one's base, and so on. Only kith_has() and kith_get() see it.
 * For the other calls here, and for observers, it is absent: so adding it gives the entity its own,
 * and removing that shows the base's again.
 *
 * A value that is passed in may lie in the world's own storage. A pointer into the world is good
 * until a change of structure is applied or runs out of memory, the collector runs, or the world is
 * restored or loaded; so it is good throughout an iteration. */
#ifndef KITH_ENTITY_H
#define KITH_ENTITY_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** One component of a new entity. */
typedef struct kith_value {
    kith_id id;       /**< Which. */
    const void *data; /**< The value to copy; NULL for the type's initial value. */
    /** For kith_spawn_many(): the bytes from one entity's value to the next, at least the type's
     * size; 0 gives all the same value. */
    size_t stride;
} kith_value;

/** Makes an entity with no components. KITH_NULL on failure. */
KITH_API kith_entity kith_create(kith_world *world);

/** Makes an entity with these components, straight in its table. KITH_NULL on failure; an id
 * given twice is KITH_ERR_EXISTS. */
KITH_API kith_entity kith_spawn(kith_world *world, const kith_value *values, size_t value_count);

/** kith_spawn() without copies. On success the world owns the values, and what their `data` points
 * to is raw memory; on failure all are still the caller's. */
KITH_API kith_entity kith_spawn_move(kith_world *world, const kith_value *values,
                                     size_t value_count);

/** Destroys an entity, with all that dies with it (see relation.h), and drops their values. It
 * needs memory only if the entity is a target, or is observed. KITH_GLOBAL is KITH_ERR_ARGUMENT. */
KITH_API kith_status kith_destroy(kith_world *world, kith_entity entity);

/** Whether the handle names a living entity. It takes any number, and never reports. */
KITH_API bool kith_alive(const kith_world *world, kith_entity entity);

/** The living entity in a slot, or KITH_NULL. */
KITH_API kith_entity kith_entity_in_slot(const kith_world *world, uint32_t slot);

/** Adds a component with a copy of `value`, or with the initial value if that is NULL. If it is
 * present the call is KITH_ERR_EXISTS, and the old value stays. */
KITH_API kith_status kith_add(kith_world *world, kith_entity entity, kith_id id, const void *value);

/** Adds a component or overwrites its value. NULL resets it to the initial value. */
KITH_API kith_status kith_set(kith_world *world, kith_entity entity, kith_id id, const void *value);

/** kith_set() without a copy. On success the world owns the value and `*value` is raw memory; on
 * failure it is still the caller's. */
KITH_API kith_status kith_set_move(kith_world *world, kith_entity entity, kith_id id, void *value);

/** kith_add() without a copy, as kith_set_move(). If a queued one fails later, the world drops the
 * value. */
KITH_API kith_status kith_add_move(kith_world *world, kith_entity entity, kith_id id, void *value);

/** Removes a component or a pair, or all that a wildcard matches, and drops the values.
 * KITH_ERR_MISSING if there is none. */
KITH_API kith_status kith_remove(kith_world *world, kith_entity entity, kith_id id);

/** Whether the entity has or inherits the id, or itself has anything that a wildcard matches. */
KITH_API bool kith_has(const kith_world *world, kith_entity entity, kith_id id);

/** kith_has(), without what the entity inherits. */
KITH_API bool kith_owns(const kith_world *world, kith_entity entity, kith_id id);

/** The entity's own or inherited value, to read. NULL if it is absent, and for a tag. */
KITH_API const void *kith_get(const kith_world *world, kith_entity entity, kith_id id);

/** The entity's own value, to write, which marks it changed. NULL if it is absent or inherited, and
 * for a tag: it never adds. */
KITH_API void *kith_get_mut(kith_world *world, kith_entity entity, kith_id id);

/** The entity's own value, to write. If it has none, this adds a copy of the inherited one, which
 * is KITH_ERR_TYPE if that is move-only, or else the initial value. NULL on failure, and for a tag.
 *
 * While changes are queued, an absent id gives the queued value, the same one each time. What is
 * written there arrives with the queue, over any value that a queued `_all` call gave the entity.
 * For a queued clone it starts as a copy of the original's, and for an instance of its base's, as
 * the queue so far leaves those. A kith_share(), kith_link() or kith_destroy() that is still queued
 * is not seen. */
KITH_API void *kith_ensure(kith_world *world, kith_entity entity, kith_id id);

/** Lists the living entities by slot, disabled ones and objects too, without KITH_GLOBAL. It fills
 * up to `capacity` items and returns how many there are. */
KITH_API size_t kith_entities(const kith_world *world, kith_entity *out, size_t capacity);

/** Lists an entity's ids by type, each plain component before its pairs. It fills up to `capacity`
 * items and returns how many there are. */
KITH_API size_t kith_ids(const kith_world *world, kith_entity entity, kith_id *out,
                         size_t capacity);

/** Writes an entity as one line for people, such as `bob (3v1) [Cash, (Owes, eve)]`. As snprintf
 * does, it returns the whole length, and ends what fits with a NUL. A dead one gives "" and 0. */
KITH_API size_t kith_describe(const kith_world *world, kith_entity entity, char *out,
                              size_t capacity);

KITH_END_DECLS

#endif
