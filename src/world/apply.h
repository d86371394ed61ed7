/* Applies a vetted change of any kind, now: for a direct call and for the queue alike. It checks
 * the rules that the change meets, reserves, and commits. One entity is a run of one.
 *
 * Entities and targets are alive. All may take from the scratch arena, which the caller rewinds. */
#ifndef KITHI_WORLD_APPLY_H
#define KITHI_WORLD_APPLY_H

#include "storage/run.h"
#include "storage/spawn.h"
#include "world/view.h"

bool kithi_put_on_runs(kith_world *world, kithi_run *runs, kithi_value *value, bool overwrites);
bool kithi_remove_from_runs(kith_world *world, kithi_run *runs, kith_id pattern);

/* Makes a fault that memory ran out say for what, and is false. */
bool kithi_fail_reserving(kith_world *world, kith_entity entity, kith_id id);

/* `present` is the entity's value, or NULL for a tag. It tells nobody. */
bool kithi_apply_overwrite(kith_world *world, kith_entity entity, kithi_value *value,
                           void *present);

/* Any of the calls that add an id to one entity. */
bool kithi_put_on_entity(kith_world *world, kithi_call call, kith_entity entity,
                         kithi_value *value);
bool kithi_remove_from_entity(kith_world *world, kithi_call call, kith_entity entity,
                              kith_id pattern);

/* Returns the new entities; NULL on failure. */
const kith_entity *kithi_apply_spawn(kith_world *world, kithi_spawn *spawn);

#endif
