/* Raises events. What observers ask for is queued, so the store keeps its structure meanwhile, and
 * nothing here needs memory. A direct call that has raised any is left deferring changes: see
 * kithi_conclude_change().
 *
 * Each function is false if an observer has called kith_unwind(). The world may then have changed
 * in any way, and the caller must return without touching its scratch memory or its command. Before
 * a commit, as for KITH_ON_REMOVE, it fails with the fault that is set. After one it
 * succeeds, and the fault has been reported. */
#ifndef KITHI_WORLD_EVENTS_OBSERVER_H
#define KITHI_WORLD_EVENTS_OBSERVER_H

#include "storage/change/spawn.h"
#include "world/events/audience.h"
#include "world/events/matcher.h"

/* Whether any observer at all wants the event. */
KITHI_HOT bool kithi_wants(const kith_world *world, kith_event event) {
    return KITHI_UNLIKELY(world->core->observers.events & event);
}

/* Calls the observers of an event, for an exact id of a living entity. */
bool kithi_raise(kith_world *world, kith_event event, kith_entity entity, kith_id id);

/* Raises the event for each id of the entity that the pattern matches. */
bool kithi_raise_for_matches(kith_world *world, kith_event event, kith_entity entity,
                             kith_id pattern);

/* KITH_ON_EMIT, on a living entity that is no object. The caller owns `value`. */
KITHI_HOT void kithi_raise_emit(kith_world *world, kith_entity entity, kith_id id,
                                const void *value) {
    world->core->observers.value = value;
    kithi_raise(world, KITH_ON_EMIT, entity, id);
    world->core->observers.value = NULL;
}

/* Calls each watcher for which `event_for` gives an event, and not 0. `is_early`: they come before
 * a commit. */
bool kithi_raise_for_watchers(kith_world *world, kith_entity entity,
                              unsigned (*event_for)(const kith_observer *, const void *ctx),
                              const void *ctx, bool is_early);
bool kithi_call_watcher(kith_world *world, kith_observer *observer, kith_event event,
                        kith_entity entity, bool is_early);

/* Runs a function of kith_defer_call() as if it were an observer. */
void kithi_run_deferred(kith_world *world, const kithi_deferred_call *call);

/* KITH_ON_ADD for every id of a spawn that has been committed, and KITH_ON_ENTER. */
bool kithi_raise_for_spawn(kith_world *world, const kithi_spawn *spawn,
                           const kith_entity *entities);

/* KITH_ON_EXIT, and KITH_ON_REMOVE for every id, of an entity that is about to die. */
KITHI_HOT bool kithi_raise_for_death(kith_world *world, kith_entity entity) {
    return kithi_raise_for_life(world, KITH_ON_EXIT, entity) &&
           kithi_raise_for_matches(world, KITH_ON_REMOVE, entity, KITHI_EVERY_ID);
}

/* Whether some id of a living entity has an observer of its removal. */
bool kithi_would_be_missed(const kith_world *world, kith_entity entity);

/* KITH_ON_REMOVE for all that goes with the doomed, which are the store's marks. `order` lists
 * them with sources before the targets that doom them. */
bool kithi_raise_for_the_doomed(kith_world *world, const kith_entity *order, size_t count);

/* kithi_raise_for_death(), for every entity. */
bool kithi_raise_for_everything(kith_world *world);

#endif
