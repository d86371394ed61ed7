/* The calls that make, free and mute observers. */
#include "world/events/observer.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/events/audience.h"
#include "world/events/transition.h"
#include "world/queue/defer.h"

static bool refuse(kith_world *world, const char *reason) {
    return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = reason);
}

static bool check_desc(kith_world *world, const kith_observer_desc *desc, kithi_filter *filter) {
    const kithi_store *store = kithi_store_of(world);
    if (!kithi_check_given(world, desc, "the descriptor")) return false;
    if (!desc->fn) return kithi_fail_null(world, "the observer's fn");
    if (!desc->events || (desc->events & ~(unsigned)(KITHI_ID_EVENTS | KITHI_WATCHER_EVENTS)))
        return refuse(world, "an observer's events must be one or more kith_event bits");
    if (desc->old_value && !(desc->events & KITH_ON_SET))
        return refuse(world, "old_value is for an observer of KITH_ON_SET");
    if (((desc->id || (desc->events & KITHI_ID_EVENTS)) &&
         !kithi_check_id(store, desc->id, KITHI_PATTERNS, &world->fault)) ||
        !kithi_check_array(world, desc->terms, desc->term_count, "terms") ||
        !kithi_compile_filter(store, desc->terms, desc->term_count, filter, &world->fault))
        return false;
    return filter->requires_an_id || !(desc->events & KITHI_TRANSITION_EVENTS) ||
           refuse(world, "KITH_ON_ENTER and KITH_ON_EXIT need `terms`, with at least one that is "
                         "KITH_WITH or KITH_ANY_OF");
}

static kith_observer *make_observer(kith_world *world, const kith_observer_desc *desc) {
    kithi_core *core = world->core;
    kithi_filter filter;
    if (!kithi_check_not_worker(world) || !check_desc(world, desc, &filter) ||
        !kithi_allocated(&world->fault, kithi_reserve_chain(core, desc->id)))
        return NULL;
    kith_observer *observer =
        kithi_obtain_callback(world, &core->observers.all, sizeof *observer, desc->name);
    if (!observer) return NULL;

    if (observer->desc.fn) kithi_unchain_observer(observer);
    observer->desc = *desc;
    observer->desc.name = NULL;
    observer->desc.terms = NULL;
    observer->filter = filter;
    core->observers.matcher = kithi_the_matcher();
    kithi_chain_observer(observer);
    kithi_set_context(&observer->callback, (kithi_context){desc->ctx, desc->free_ctx});
    return observer;
}

kith_observer *kith_observer_new(kith_world *world, const kith_observer_desc *desc) {
    if (!kithi_admits(world, __func__)) return NULL;
    kith_observer *observer = make_observer(world, desc);
    kithi_conclude(world, __func__, observer != NULL);
    return observer;
}

void kith_observer_free(kith_observer *observer) {
    if (!observer || !kithi_admits(&observer->callback.core->view, __func__)) return;
    kithi_unchain_observer(observer);
    kithi_free_callback(&observer->callback, sizeof *observer);
}

static bool mute(kith_world *world) {
    if (!kithi_check_idle(world)) return false;
    if (world->core->observers.are_muted)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY, .text = "a kith_mute_begin is open");
    world->core->observers.are_muted = true;
    return true;
}

kith_status kith_mute_begin(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__, mute(world));
}

static bool unmute(kith_world *world, const kith_addition *additions, size_t count) {
    const kithi_store *store = kithi_store_of(world);
    if (!kithi_check_idle(world) || !kithi_check_array(world, additions, count, "additions"))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!kithi_check_id(store, additions[i].id, KITHI_EXACT_IDS, &world->fault)) return false;
    }
    if (!world->core->observers.are_muted) return refuse(world, "no kith_mute_begin is open");
    world->core->observers.are_muted = false;
    for (size_t i = 0; i < count && kithi_wants(world, KITH_ON_ADD); i++) {
        if (kithi_is_alive(store, additions[i].entity) &&
            !kithi_raise_for_matches(world, KITH_ON_ADD, additions[i].entity, additions[i].id))
            return true;
    }
    if (count && kithi_wants_transitions(world)) kithi_raise_for_additions(world, additions, count);
    return true;
}

kith_status kith_mute_end(kith_world *world, const kith_addition *additions, size_t count) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const bool was_queued = world->is_queueing;
    return kithi_conclude_change(world, __func__, was_queued, unmute(world, additions, count));
}
