/* The calls that bracket a load of a module. What is made meanwhile carries the load as its origin,
 * so whatever still carries an earlier one at the end was not made again. */
#include "base/hash.h"
#include "schedule/order.h"
#include "storage/tables/table_lists.h"
#include "storage/types/hooks.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/events/observer.h"

#include <kith/module.h>

static bool begin(kith_world *world, const char *name) {
    kithi_modules *modules = &world->core->modules;
    if (!kithi_check_not_worker(world) || !kithi_check_given(world, name, "the name")) return false;
    if (modules->loading.load)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY,
                          .text = "a kith_module_begin has not had its kith_module_end");
    const uint64_t module = kithi_name_key(name);
    if (!kithi_map_find(&modules->places, module)) {
        if (!kithi_allocated(&world->fault, kithi_map_reserve(world->heap, &modules->places, 1)))
            return false;
        kithi_map_insert(&modules->places, module)->number = ++world->core->callback_clock;
    }
    modules->loading = (kithi_origin){module, ++modules->loads};
    modules->first_failure = KITH_OK;
    kithi_map_clear(world->heap, &kithi_store_of(world)->types.by_key);
    kithi_store_of(world)->types.bound = (struct kith_bound_types){0};
    return true;
}

kith_status kith_module_begin(kith_world *world, const char *name) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__, begin(world, name));
}

/* Each sweep frees the item at `link` if an earlier load of the module made it. */

static void sweep_system(kithi_origin load, const kithi_link *link) {
    kith_system *system = kithi_system_at(link);
    if (kithi_is_outdated(system->callback.origin, load)) kith_system_free(system);
}

static void sweep_observer(kithi_origin load, const kithi_link *link) {
    kith_observer *observer = kithi_observer_at(link);
    if (kithi_is_outdated(observer->callback.origin, load)) kith_observer_free(observer);
}

static void sweep_query(kithi_origin load, const kithi_link *link) {
    if (kithi_is_outdated(kithi_query_at(link)->origin, load))
        kith_query_free(kithi_query_at(link));
}

static void sweep_list(const kithi_core *core, const kithi_link *list,
                       void (*sweep)(kithi_origin, const kithi_link *)) {
    for (const kithi_link *link = list->next, *next = NULL; link != list; link = next) {
        next = link->next;
        sweep(core->modules.loading, link);
    }
}

static bool has_rows(const kithi_store *store, kith_id key) {
    const kithi_table *table = kithi_first_table_with(store, key);
    while (table && !table->rows.count) table = kithi_next_table_with(store, table, key);
    return table != NULL;
}

static bool has_values(const kithi_store *store, const kithi_type *type) {
    if (type->set) return type->set->rows.count || type->pairs->rows.count;
    return has_rows(store, type->desc.id) ||
           has_rows(store, KITH_PAIR(type->desc.id, KITH_ANY_TARGET));
}

/* A class that registers itself at its first use is easily left out of a load, and its values would
 * then be moved as bytes. */
static void sweep_hooks(kith_world *world) {
    kithi_store *store = kithi_store_of(world);
    kith_id lost = KITH_NULL;
    KITHI_EACH_USER_TYPE (type, &store->types) {
        const bool had_drop = type->is_bound && type->desc.hooks.drop;
        kithi_remove_outdated_hooks(&store->heap, type, world->core->modules.loading);
        if (!lost && had_drop && !type->desc.hooks.drop && has_values(store, type))
            lost = type->desc.id;
    }
    kithi_conclude(world, "kith_module_end",
                   !lost || KITHI_FAIL(&world->fault, KITHI_FAULT_HOOKS_LOST, .id = lost));
}

static void remove_outdated(kithi_core *core) {
    kithi_tidy_systems(core); /* so that freeing one neither frees nor moves another */
    sweep_list(core, &core->schedule.systems, sweep_system);
    sweep_list(core, &core->observers.all, sweep_observer);
    sweep_list(core, &core->queries.living, sweep_query);
    sweep_hooks(&core->view);
}

kith_status kith_module_end(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_not_worker(world)) return kithi_report(world, __func__);
    kithi_modules *modules = &world->core->modules;
    if (!modules->loading.load) {
        KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = "no kith_module_begin is open");
        return kithi_report(world, __func__);
    }
    remove_outdated(world->core);
    modules->loading = (kithi_origin){0};
    return modules->first_failure;
}

static void release_contexts(const kithi_link *list, uint64_t module) {
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list) {
        kithi_callback *callback = kithi_callback_at(link);
        if (callback->origin.module == module && callback->context.free)
            kithi_set_context(callback, (kithi_context){0});
    }
}

kith_status kith_module_release(kith_world *world, const char *name) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_given(world, name, "the name") || !kithi_check_idle(world))
        return kithi_report(world, __func__);
    const uint64_t module = kithi_name_key(name);
    release_contexts(&world->core->schedule.systems, module);
    release_contexts(&world->core->observers.all, module);
    return KITH_OK;
}
