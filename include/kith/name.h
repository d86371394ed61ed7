/** @file
 * Names and paths. A name is unique among siblings, and all roots are siblings. Messages and
 * kith_describe() use it. */
#ifndef KITH_NAME_H
#define KITH_NAME_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** Gives an entity a copy of `name`; NULL clears it. A name that is empty or holds a `/` is
 * KITH_ERR_ARGUMENT, and one that a sibling has is KITH_ERR_EXISTS. */
KITH_API kith_status kith_set_name(kith_world *world, kith_entity entity, const char *name);

/** The name, good until the entity is renamed or dies; NULL if it has none. */
KITH_API const char *kith_name(const kith_world *world, kith_entity entity);

/** The entity at a path of names from a root, such as "ship/turret"; KITH_NULL, in silence, if
 * there is none. Each step is one look-up in a hash index. */
KITH_API kith_entity kith_find(const kith_world *world, const char *path);

/** kith_find(), starting among the children of `parent`. A null or dead one has none. */
KITH_API kith_entity kith_find_in(const kith_world *world, kith_entity parent, const char *path);

/** Lists the entities that have a name, in no set order, at a cost that follows their number. It
 * fills up to `capacity` items and returns how many there are. */
KITH_API size_t kith_named_entities(const kith_world *world, kith_entity *out, size_t capacity);

KITH_END_DECLS

#endif
