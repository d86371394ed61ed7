/* Carries out one call, now. A direct call and a queued one both end here, so they cannot differ;
 * only the single calls on simple ids have a fast path past it, in storage/single.h. */
#ifndef KITHI_WORLD_CHANGE_EXECUTE_H
#define KITHI_WORLD_CHANGE_EXECUTE_H

#include "world/view.h"

/* A call on one entity or query, vetted when it was made. `value` is the command's id and value,
 * or a direct call's. An entity or a target that has died since is handled as the queue promises.
 */
bool kithi_execute(kith_world *world, const kithi_command *command, kithi_value *value);

/* A queued spawn, whose values it takes over. */
bool kithi_execute_spawn(kith_world *world, kithi_spawn *spawn);

#endif
