/** @file
 * Many entities at once. Each call is all or nothing, and gives the entities and values that a
 * loop of single calls would.
 *
 * The `_all` calls work on every match of a query, and move whole tables where they can. When one
 * is queued, it takes what matches at its turn in the queue. */
#ifndef KITH_BULK_H
#define KITH_BULK_H

#include <kith/entity.h>
#include <kith/query.h>

KITH_BEGIN_DECLS

/** Makes `count` entities with the same components; kith_value::stride says whose value is
 * where. Their handles go to `out`, unless it is NULL. */
KITH_API kith_status kith_spawn_many(kith_world *world, const kith_value *values,
                                     size_t value_count, size_t count, kith_entity *out);

/** Destroys the entities, which may repeat or die with one another. If one is dead already, the
 * call is KITH_ERR_DEAD. */
KITH_API kith_status kith_destroy_many(kith_world *world, const kith_entity *entities,
                                       size_t count);

/** Sets `out[i]` to what kith_get() gives for `entities[i]`. */
KITH_API kith_status kith_get_many(const kith_world *world, const kith_entity *entities,
                                   size_t count, kith_id id, const void **out);

/** Adds the id to every match that lacks it. Those that have it keep their values. One that has
 * another target of an exclusive relation makes the call KITH_ERR_EXISTS. */
KITH_API kith_status kith_add_all(kith_world *world, kith_query *query, kith_id id,
                                  const void *value);

/** Adds or overwrites the id on every match. */
KITH_API kith_status kith_set_all(kith_world *world, kith_query *query, kith_id id,
                                  const void *value);

/** Removes the id, or all that a wildcard matches, from every match that has it. */
KITH_API kith_status kith_remove_all(kith_world *world, kith_query *query, kith_id id);

/** Destroys every match. */
KITH_API kith_status kith_destroy_all(kith_world *world, kith_query *query);

KITH_END_DECLS

#endif
