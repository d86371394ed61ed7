/* Carries out one call, now. A direct call and a queued one both end here, so they cannot differ;
 * only some calls on one entity have a fast path past it, in storage/change/fast_path.h. */
#ifndef KITHI_WORLD_CHANGE_EXECUTE_H
#define KITHI_WORLD_CHANGE_EXECUTE_H

#include "world/view.h"

/* Carries out a call on one entity or query, checked when it was made. `value` is the command's id
 * and value, or a direct call's. An entity or a target that has died since is handled as the queue
 * promises. */
bool kithi_execute(kith_world *world, const kithi_command *command, kithi_value *value);

/* Whether an event can be emitted on a living entity, which is known only at the call's turn. */
bool kithi_check_event(kith_world *world, kith_entity entity, const kithi_value *value);

/* Carries out a queued spawn, and takes over its values. */
bool kithi_execute_spawn(kith_world *world, kithi_spawn *spawn);

#endif
