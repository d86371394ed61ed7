/** @file
 * Objects: one value of a shared type, held by many entities.
 *
 * An object is an entity that no query yields, and that carries nothing but its value: any other
 * component, a name, a clone or an ordinary pair is KITH_ERR_TYPE. It lives until its maker has
 * released it and nothing holds it. kith_destroy() ends it sooner, and takes it off its holders.
 *
 * kith_get() of the object and of any holder give the same value, so a write through one is seen
 * by all. kith_remove() ends a hold. kith_add(), kith_set() and spawning with a shared type are
 * KITH_ERR_TYPE, but kith_set() on the object itself overwrites its value. Holds make no tables.
 * A queued hold of an object that has died by its turn is skipped. */
#ifndef KITH_OBJECT_H
#define KITH_OBJECT_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** Makes an object of a shared type, with a copy of `value`, or with the initial value if that is
 * NULL. KITH_NULL on failure. */
KITH_API kith_entity kith_object_new(kith_world *world, kith_id type, const void *value);

/** kith_object_new() without a copy, as kith_set_move(). */
KITH_API kith_entity kith_object_new_move(kith_world *world, kith_id type, void *value);

/** Gives up the maker's reference. A second release is KITH_ERR_MISSING. */
KITH_API kith_status kith_object_release(kith_world *world, kith_entity object);

/** Gives an entity the plain component of the object's type, by reference. A second one of that
 * type is KITH_ERR_EXISTS. */
KITH_API kith_status kith_share(kith_world *world, kith_entity entity, kith_entity object);

/** Gives an entity the pair (the object's type, object). It may have any number of them, unless
 * the type is exclusive. */
KITH_API kith_status kith_link(kith_world *world, kith_entity entity, kith_entity object);

/** The object that an entity shares for this type, or KITH_NULL. A type that is not shared is
 * reported. */
KITH_API kith_entity kith_shared_object(const kith_world *world, kith_entity entity, kith_id type);

KITH_END_DECLS

#endif
