/* Raises events. What observers ask for is queued, so the store keeps its structure meanwhile, and
 * nothing here needs memory. A direct call that has raised any is left deferring changes: see
 * kithi_conclude_change().
 *
 * Each function is false if an observer has called kith_unwind(). The world may then have changed
 * in any way, and the caller must return without touching its scratch memory or its command. Before
 * a commit, which is for KITH_ON_REMOVE, it fails with the fault that is set. After one it
 * succeeds, and the fault has been reported. */
#ifndef KITHI_WORLD_EVENTS_OBSERVER_H
#define KITHI_WORLD_EVENTS_OBSERVER_H

#include "storage/change/spawn.h"
#include "world/events/audience.h"

/* Whether any observer at all wants the event. */
KITHI_HOT bool kithi_wants(const kith_world *world, kith_event event) {
    return KITHI_UNLIKELY(world->core->observers.events & event);
}

/* Calls the observers of an event, for an exact id of a living entity. */
bool kithi_raise(kith_world *world, kith_event event, kith_entity entity, kith_id id);

/* Raises the event for each id of the entity that the pattern matches. */
bool kithi_raise_for_matches(kith_world *world, kith_event event, kith_entity entity,
                             kith_id pattern);

/* KITH_ON_ADD for every id of a spawn that has been committed. */
bool kithi_raise_for_spawn(kith_world *world, const kithi_spawn *spawn,
                           const kith_entity *entities);

/* Whether some id of a living entity has an observer of its removal. */
bool kithi_would_be_missed(const kith_world *world, kith_entity entity);

/* KITH_ON_REMOVE for all that goes with the doomed, which are the store's marks. `order` lists
 * them with sources before the targets that doom them. */
bool kithi_raise_for_the_doomed(kith_world *world, const kith_entity *order, size_t count);

/* KITH_ON_REMOVE for every id of every entity. */
bool kithi_raise_for_everything(kith_world *world);

#endif
