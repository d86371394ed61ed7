/* Handles for entities whose spawns are queued.
 *
 * The owner takes them from the entity index at once. Work items must leave the index alone, so
 * they read ahead in the sequence of handles that it is going to issue: see kithi_shift. */
#ifndef KITHI_WORLD_CLAIMS_H
#define KITHI_WORLD_CLAIMS_H

#include "world/view.h"

/* False, with the fault, and with none claimed, on failure. */
bool kithi_claim_handles(kith_world *world, kith_entity *out, size_t count);

/* Whether this view is a work item's that has claimed the handle. */
bool kithi_has_claimed(const kith_world *world, kith_entity entity);

/* At the end of a shift: has the index issue what the items claimed. It cannot fail. */
void kithi_settle_claims(kithi_core *core);

#endif
