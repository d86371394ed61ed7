#include "schedule/system.h"

#include "base/text.h"
#include "schedule/parallel.h"
#include "world/query.h"
#include "world/report.h"
#include "world/vet.h"

/* Its query is freed apart. */
static void free_system(kithi_heap *heap, kith_system *system) {
    kithi_unlink(&system->link);
    kithi_string_free(heap, system->stats.name);
    kithi_free(heap, system, sizeof *system, KITHI_ALIGN);
}

static void free_systems(kithi_core *core) {
    while (!kithi_list_is_empty(&core->schedule.systems))
        free_system(&core->store.heap, kithi_system_at(core->schedule.systems.next));
}

static bool runs_before(const kithi_link *a, const kithi_link *b) {
    const kith_system *first = kithi_system_at(a);
    const kith_system *second = kithi_system_at(b);
    return first->listed_phase != second->listed_phase ? first->listed_phase < second->listed_phase
                                                       : first->serial < second->serial;
}

void kithi_tidy_systems(kithi_core *core) {
    kithi_schedule *schedule = &core->schedule;
    if (schedule->is_stepping || !schedule->needs_tidying) return;
    for (kithi_link *link = schedule->systems.next; link != &schedule->systems;) {
        kith_system *system = kithi_system_at(link);
        link = link->next;
        system->listed_phase = system->stats.phase;
        if (system->is_freed) free_system(&core->store.heap, system);
    }
    kithi_list_sort(&schedule->systems, runs_before);
    schedule->needs_tidying = false;
}

static void note_edit(kithi_core *core) {
    core->schedule.needs_tidying = true;
    kithi_tidy_systems(core);
}

static kith_system *system_named(const kithi_core *core, const char *name) {
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &core->schedule.systems) {
        kith_system *system = kithi_system_at(link);
        if (!system->is_freed && kithi_same_name(system->stats.name, name)) return system;
    }
    return NULL;
}

/* One that does nothing yet. NULL if memory runs out. */
static kith_system *add_system(kithi_core *core, const char *name) {
    kithi_heap *heap = &core->store.heap;
    kith_system *system = kithi_alloc_zeroed(heap, sizeof *system);
    if (!system) return NULL;
    if (name && !(system->stats.name = kithi_string_copy(heap, name))) {
        free_system(heap, system);
        return NULL;
    }
    system->core = core;
    system->serial = ++core->schedule.systems_made;
    system->stats.enabled = true;
    kithi_list_append(&core->schedule.systems, &system->link);
    core->schedule.free_systems = free_systems;
    return system;
}

/* Leaves `*query` NULL for a system without terms. On failure it may still have to be freed. */
static bool make_query(kith_world *world, const kith_system_desc *desc, kith_query **query) {
    if (kithi_count_terms(&desc->query) == 0) return true;
    if (desc->immediate)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "only a system without terms can be immediate");
    kith_query_desc named = desc->query;
    if (!named.name) named.name = desc->name;
    *query = kithi_make_query(world, &named);
    return *query && (!desc->parallel || kithi_vet_parallel(*query, &world->fault));
}

static kith_system *make_system(kith_world *world, const kith_system_desc *desc) {
    if (!kithi_vet_not_worker(world) || !kithi_check_given(world, desc, "the descriptor") ||
        (!desc->fn && !kithi_check_given(world, NULL, "the system's fn")))
        return NULL;
    kith_query *query = NULL;
    kith_system *system = NULL;
    if (make_query(world, desc, &query)) {
        system = system_named(world->core, desc->name);
        if (!system) system = add_system(world->core, desc->name);
        kithi_allocated(&world->fault, system != NULL);
    }
    kith_query_free(system ? system->query : query);
    if (!system) return NULL;

    system->query = query;
    system->fn = desc->fn;
    system->ctx = desc->ctx;
    system->stats.phase = desc->phase;
    system->is_parallel = desc->parallel;
    system->is_immediate = desc->immediate;
    note_edit(world->core);
    return system;
}

kith_system *kith_system_new(kith_world *world, const kith_system_desc *desc) {
    if (!kithi_admits(world, __func__)) return NULL;
    kith_system *system = make_system(world, desc);
    kithi_conclude(world, __func__, system != NULL);
    return system;
}

void kith_system_free(kith_system *system) {
    if (!system || !kithi_admits(&system->core->view, __func__)) return;
    kith_query_free(system->query);
    system->query = NULL;
    system->is_freed = true;
    note_edit(system->core);
}

void kith_system_enable(kith_system *system, bool enabled) {
    if (system && kithi_admits(&system->core->view, __func__)) system->stats.enabled = enabled;
}

kith_system_stats kith_system_info(const kith_system *system) {
    return system ? system->stats : (kith_system_stats){0};
}

size_t kith_systems(const kith_world *world, kith_system **out, size_t capacity) {
    if (!kithi_admits(world, __func__) ||
        kithi_conclude(world, __func__, kithi_check_array(world, out, capacity, "out")) != KITH_OK)
        return 0;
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
