/* The calls that make, replace, free and describe systems. */
#include "query/compile/compile.h"
#include "schedule/order.h"
#include "schedule/timer.h"
#include "world/api/query.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <float.h>

static void free_constraints(kithi_heap *heap, kith_system_stats *stats) {
    kithi_string_free(heap, stats->before);
    kithi_string_free(heap, stats->after);
    stats->before = stats->after = NULL;
}

/* Frees the systems, but not their queries, which are freed with all the others. */
static void free_systems(kithi_core *core) {
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &core->schedule.systems)
        free_constraints(&core->store.heap, &kithi_system_at(link)->stats);
    kithi_free_callbacks(&core->schedule.systems, sizeof(kith_system));
}

static bool check_desc(kith_world *world, const kith_system_desc *desc) {
    if (!kithi_check_not_worker(world) || !kithi_check_given(world, desc, "the descriptor") ||
        (!desc->fn && !kithi_fail_null(world, "the system's fn")))
        return false;
    const char *flaw = NULL;
    if (!(desc->interval >= 0 && desc->interval <= FLT_MAX))
        flaw = "the interval is negative or not finite";
    if (desc->immediate && desc->concurrent) flaw = "a concurrent system cannot be immediate";
    return flaw ? KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = flaw)
                : kithi_check_order(world, desc);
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

/* Copies the names that a descriptor gives to `stats`, and makes room for its timer. */
static bool reserve_the_rest(kith_world *world, const kith_system_desc *desc,
                             kith_system_stats *stats) {
    kithi_core *core = world->core;
    return kithi_allocated(
        &world->fault,
        (!desc->before || (stats->before = kithi_string_copy(world->heap, desc->before))) &&
            (!desc->after || (stats->after = kithi_string_copy(world->heap, desc->after))) &&
            (desc->interval == 0 || kithi_reserve_timers(core, core->schedule.timers.count + 1)));
}

/* Ends what a system was, before it is replaced or freed. Of a run that is under way, its function
 * is not started any more. A concurrent system also goes without its `end`, since a context is kept
 * only for the one system whose code is running. */
static void retire(kith_system *system) {
    kithi_core *core = system->callback.core;
    kith_query_free(system->query);
    system->query = NULL;
    free_constraints(&core->store.heap, &system->stats);
    system->task.is_due = false;
    if (system->task.is_concurrent) system->owed_end = NULL;
    kithi_leave_group(system);
    core->schedule.needs_tidying = true;
}

static void describe(kith_system *system, const kith_system_desc *desc) {
    kithi_core *core = system->callback.core;
    if (!system->fn) system->stats.enabled = true; /* it is new */
    system->fn = desc->fn;
    system->when = desc->when;
    system->begin = desc->begin;
    system->end = desc->end;
    system->stats.phase = desc->phase;
    system->stats.parallel = desc->parallel;
    system->stats.concurrent = desc->concurrent;
    system->is_immediate = desc->immediate;
    system->is_plain = !desc->when && !desc->begin && !desc->end && desc->interval == 0 &&
                       !desc->concurrent && !core->desc.on_zone;
    kithi_set_interval(system, desc->interval);
    core->schedule.has_constraints |= desc->before || desc->after;
    core->schedule.free_systems = free_systems;
    kithi_set_context(&system->callback, (kithi_context){desc->ctx, desc->free_ctx});
}

static kith_system *make_system(kith_world *world, const kith_system_desc *desc) {
    if (!check_desc(world, desc)) return NULL;
    kith_query *query = NULL;
    kith_system_stats names = {0};
    kith_system *system = make_query(world, desc, &query) && reserve_the_rest(world, desc, &names)
                              ? kithi_obtain_callback(world, &world->core->schedule.systems,
                                                      sizeof *system, desc->name)
                              : NULL;
    if (!system) {
        kith_query_free(query);
        free_constraints(world->heap, &names);
        return NULL;
    }
    retire(system);
    system->query = query;
    system->stats.before = names.before;
    system->stats.after = names.after;
    describe(system, desc);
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
    retire(system);
    system->is_freed = true;
    system->stats.enabled = false;
    kithi_set_interval(system, 0);
    kithi_set_context(&system->callback, (kithi_context){0});
    kithi_unname_callback(&system->callback);
    if (!system->callback.core->schedule.is_stepping)
        kithi_free_callback(&system->callback, sizeof *system);
}

void kith_system_enable(kith_system *system, bool enabled) {
    if (system && kithi_admits(&system->callback.core->view, __func__))
        system->stats.enabled = enabled && !system->is_freed;
}

kith_system_stats kith_system_info(const kith_system *system) {
    if (!system) return (kith_system_stats){0};
    kithi_atomic_swap(&system->callback.core->schedule.is_profiled, true);
    kith_system_stats stats = system->stats;
    stats.name = system->callback.name;
    return stats;
}

const kith_query *kith_system_query(const kith_system *system) {
    return system ? system->query : NULL;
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

size_t kith_system_group(const kith_system *system, kith_system **out, size_t capacity) {
    const kith_world *world = system ? &system->callback.core->view : NULL;
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_array(world, out, capacity, "out")))
        return 0;
    kithi_tidy_systems(world->core);
    size_t count = 0;
    for (kith_system *member = kithi_first_of_group(system); member;
         member = kithi_next_in_group(member), count++) {
        if (count < capacity) out[count] = member;
    }
    return count;
}

kith_id kith_system_conflict(const kith_system *first, const kith_system *second) {
    const kith_world *world = first ? &first->callback.core->view : NULL;
    if (!kithi_admits(world, __func__)) return KITH_NULL;
    const bool are_comparable = kithi_check_given(world, second, "the second") &&
                                (second->callback.core == world->core ||
                                 KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_BAD_ARGUMENT,
                                            .text = "the second belongs to another world"));
    return kithi_passes(world, __func__, are_comparable) ? kithi_conflict_of(first, second)
                                                         : KITH_NULL;
}
