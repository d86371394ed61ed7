#include "schedule/system.h"

#include "query/compile/compile.h"
#include "world/api/query.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

/* Frees the systems, but not their queries, which are freed with all the others. */
static void free_systems(kithi_core *core) {
    kithi_free_callbacks(&core->schedule.systems, sizeof(kith_system));
}

static bool runs_before(const kithi_link *a, const kithi_link *b) {
    return kithi_runs_before(kithi_system_at(a), kithi_system_at(b));
}

void kithi_tidy_systems(kithi_core *core) {
    kithi_schedule *schedule = &core->schedule;
    if (schedule->is_stepping || !schedule->needs_tidying) return;
    for (kithi_link *link = schedule->systems.next; link != &schedule->systems;) {
        kith_system *system = kithi_system_at(link);
        link = link->next;
        system->listed_phase = system->stats.phase;
        if (system->is_freed) kithi_free_callback(&system->callback, sizeof *system);
    }
    kithi_list_sort(&schedule->systems, runs_before);
    schedule->needs_tidying = false;
}

/* Leaves `*query` NULL for a system without terms. On failure it may still have to be freed. */
static bool make_query(kith_world *world, const kith_system_desc *desc, kith_query **query) {
    if (!desc->query.text && kithi_count_terms(&desc->query) == 0) return true;
    if (desc->immediate)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "only a system without terms can be immediate");
    kith_query_desc named = desc->query;
    if (!named.name) named.name = desc->name;
    *query = kithi_make_query(world, &named, true);
    return *query && (!desc->parallel || kithi_check_parallel(*query, &world->fault));
}

static kith_system *make_system(kith_world *world, const kith_system_desc *desc) {
    if (!kithi_check_not_worker(world) || !kithi_check_given(world, desc, "the descriptor") ||
        (!desc->fn && !kithi_fail_null(world, "the system's fn")))
        return NULL;
    kith_query *query = NULL;
    kithi_schedule *schedule = &world->core->schedule;
    kith_system *system =
        make_query(world, desc, &query)
            ? kithi_obtain_callback(world, &schedule->systems, sizeof *system, desc->name)
            : NULL;
    kith_query_free(system ? system->query : query);
    if (!system) return NULL;

    if (!system->fn) system->stats.enabled = true; /* it is new */
    schedule->free_systems = free_systems;
    system->query = query;
    system->fn = desc->fn;
    system->stats.phase = desc->phase;
    system->is_parallel = desc->parallel;
    system->is_immediate = desc->immediate;
    schedule->needs_tidying = true;
    kithi_set_context(&system->callback, (kithi_context){desc->ctx, desc->free_ctx});
    return system;
}

kith_system *kith_system_new(kith_world *world, const kith_system_desc *desc) {
    if (!kithi_admits(world, __func__)) return NULL;
    kith_system *system = make_system(world, desc);
    kithi_conclude(world, __func__, system != NULL);
    return system;
}

void kith_system_free(kith_system *system) {
    if (!system || !kithi_admits(&system->callback.core->view, __func__)) return;
    kith_query_free(system->query);
    system->query = NULL;
    system->is_freed = true;
    kithi_set_context(&system->callback, (kithi_context){0});
    kithi_unname_callback(&system->callback);
    kithi_schedule *schedule = &system->callback.core->schedule;
    if (schedule->is_stepping) {
        schedule->needs_tidying = true;
    } else {
        kithi_free_callback(&system->callback, sizeof *system);
    }
}

void kith_system_enable(kith_system *system, bool enabled) {
    if (system && kithi_admits(&system->callback.core->view, __func__))
        system->stats.enabled = enabled;
}

kith_system_stats kith_system_info(const kith_system *system) {
    if (!system) return (kith_system_stats){0};
    kithi_atomic_swap(&system->callback.core->schedule.is_profiled, true);
    kith_system_stats stats = system->stats;
    stats.name = system->callback.name;
    return stats;
}

kith_system *kith_find_system(const kith_world *world, const char *name) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_given(world, name, "the name")))
        return NULL;
    const kithi_callback *found =
        kithi_callback_named(world->core, &world->core->schedule.systems, name);
    return found ? kithi_system_at(&found->link) : NULL;
}

size_t kith_systems(const kith_world *world, kith_system **out, size_t capacity) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_array(world, out, capacity, "out")))
        return 0;
    if (world->role == KITHI_OWNER_VIEW) kithi_tidy_systems(world->core);
    size_t count = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &world->core->schedule.systems) {
        kith_system *system = kithi_system_at(link);
        if (system->is_freed) continue;
        if (count < capacity) out[count] = system;
        count++;
    }
    return count;
}
