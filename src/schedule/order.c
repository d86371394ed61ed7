#include "schedule/order.h"

#include "world/workers.h"

/* ---- `before` and `after` ---- */

/* A system that may be about to be made, and the one that it would replace. Either may be NULL. */
typedef struct proposal {
    kith_system *newcomer;
    const kith_system *replaced;
} proposal;

/* The system of a name, if that is in the phase of `system`. An old build's systems count for
 * nothing while the new one loads, or the two builds together might make a cycle. */
static kith_system *peer_named(const kith_system *system, const char *name, kith_system *newcomer) {
    if (!name || !kithi_is_current(system)) return NULL;
    const kithi_core *core = system->callback.core;
    const kithi_callback *found = kithi_callback_named(core, &core->schedule.systems, name);
    kith_system *peer = found ? kithi_system_at(&found->link) : NULL;
    if (newcomer && newcomer->callback.name && strcmp(name, newcomer->callback.name) == 0)
        peer = newcomer;
    return peer && kithi_is_current(peer) && peer->stats.phase == system->stats.phase ? peer : NULL;
}

/* Chains the systems by their nodes, in the order of the list, and finds those that each names.
 * Their keys count up from 0. Returns the first. */
static kith_system *link_systems(const kithi_link *list, proposal proposed) {
    kith_system *first = NULL;
    kith_system **end = &first;
    size_t count = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list) {
        kith_system *system = kithi_system_at(link);
        if (system == proposed.replaced) continue;
        system->node = (kithi_order_node){.key = count++};
        *end = system;
        end = &system->node.next;
    }
    *end = proposed.newcomer;
    for (kith_system *system = first; system; system = system->node.next) {
        kithi_order_node *node = &system->node;
        node->before = peer_named(system, system->stats.before, proposed.newcomer);
        node->after = peer_named(system, system->stats.after, proposed.newcomer);
        if (node->before) node->before->node.awaited++;
        if (node->after) node->after->node.has_follower = true;
    }
    return first;
}

/* Gives the next key, from 1, to the first system of the chain that waits for no other, over and
 * over. False if some are left, which is a cycle. */
static bool place_systems(kith_system *waiting) {
    for (kith_system *system = waiting; system; system = system->node.next) system->node.key = 0;
    size_t placed = 0;
    for (kith_system **at = &waiting; *at;) {
        kithi_order_node *node = &(*at)->node;
        if (node->awaited || (node->after && !node->after->node.key)) {
            at = &node->next;
            continue;
        }
        node->key = ++placed;
        if (node->before) node->before->node.awaited--;
        *at = node->next;
        at = &waiting;
    }
    return !waiting;
}

bool kithi_check_order(kith_world *world, const kith_system_desc *desc) {
    kithi_core *core = world->core;
    const kithi_link *list = &core->schedule.systems;
    if (!core->schedule.has_constraints && !desc->before && !desc->after) return true;
    kith_system newcomer = {
        .callback = {.core = core, .name = desc->name, .origin = core->modules.loading},
        .stats = {.phase = desc->phase, .before = desc->before, .after = desc->after}};
    const kithi_callback *old = kithi_callback_named(core, list, desc->name);
    kith_system *first =
        link_systems(list, (proposal){&newcomer, old ? kithi_system_at(&old->link) : NULL});
    const kithi_order_node *node = &newcomer.node;
    const bool lies_between =
        (node->after || node->awaited) && (node->before || node->has_follower);
    return !lies_between || place_systems(first) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_SYSTEM_CYCLE,
                      .name = desc->name ? desc->name : "");
}

static bool has_lower_key(const kithi_link *a, const kithi_link *b) {
    return kithi_system_at(a)->node.key < kithi_system_at(b)->node.key;
}

/* The system that asks is the one that moves: `before` draws it up to the system that it names,
 * and `after` holds it back until that one is placed. */
static void obey_constraints(kithi_link *list) {
    for (kith_system *system = link_systems(list, (proposal){0}); system;
         system = system->node.next) {
        for (const kith_system *later = system; later; later = later->node.before)
            system->node.key = kithi_min(system->node.key, later->node.key);
    }
    kithi_list_sort(list, has_lower_key);
    place_systems(link_systems(list, (proposal){0}));
    kithi_list_sort(list, has_lower_key);
}

/* ---- Groups ---- */

static kith_id first_written(const kith_query *reader, const kith_query *writer) {
    for (uint32_t terms = kithi_read_terms(&reader->plan); terms;) {
        const kith_id id = reader->plan.terms[kithi_take_bit(&terms)].id;
        if (kithi_plan_writes(&writer->plan, id)) return kith_id_type(id);
    }
    return KITH_NULL;
}

kith_id kithi_conflict_of(const kith_system *a, const kith_system *b) {
    if (!a->query || !b->query) return KITH_NULL;
    const kith_id type = first_written(a->query, b->query);
    return type ? type : first_written(b->query, a->query);
}

static bool can_join(const kith_system *previous, const kith_system *system) {
    if (!system->stats.concurrent || !previous->stats.concurrent ||
        system->listed_phase != previous->listed_phase)
        return false;
    for (const kith_system *member = kithi_first_of_group(previous); member != system;
         member = kithi_system_at(member->callback.link.next)) {
        if (member->node.before == system || system->node.after == member ||
            kithi_conflict_of(member, system))
            return false;
    }
    return true;
}

void kithi_leave_group(kith_system *system) {
    kith_system *next = kithi_next_in_group(system);
    if (next) next->joins_previous = false;
    system->joins_previous = false;
}

/* ---- The whole list ---- */

static bool runs_before(const kithi_link *a, const kithi_link *b) {
    return kithi_runs_before(kithi_system_at(a), kithi_system_at(b));
}

void kithi_tidy_systems(kithi_core *core) {
    kithi_schedule *schedule = &core->schedule;
    kithi_link *list = &schedule->systems;
    if (schedule->is_stepping || !schedule->needs_tidying) return;
    for (const kithi_link *link = list->next; link != list;) {
        kith_system *system = kithi_system_at(link);
        link = link->next;
        system->listed_phase = system->stats.phase;
        if (system->is_freed) kithi_free_callback(&system->callback, sizeof *system);
    }
    kithi_list_sort(list, runs_before);
    if (schedule->has_constraints) obey_constraints(list);
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list) {
        kith_system *system = kithi_system_at(link);
        system->joins_previous =
            link->prev != list && can_join(kithi_system_at(link->prev), system);
    }
    schedule->needs_tidying = false;
}
