#include "storage/change/rules.h"

#include "base/arithmetic.h"
#include "storage/access.h"

/* ---- Cycles ---- */

/* A search through a relation that gives up after some steps. It leaves what it found marked. */
typedef struct search {
    kithi_store *store;
    const kithi_type *relation;
    size_t steps_left;
    bool ran_out_of_memory;
} search;

/* Marks entities that the search has reached. False if the search must end. */
static bool reach(search *along, const kith_entity *entities, size_t count) {
    if (count >= along->steps_left) return false;
    along->steps_left -= kithi_max(count, 1);
    along->ran_out_of_memory =
        !kithi_mark(&along->store->heap, &along->store->marks, entities, count);
    return !along->ran_out_of_memory;
}

/* Each of the two searches returns whether it found all there is. */

static bool search_targets(search *along, kith_entity start) {
    const kithi_store *store = along->store;
    const kith_id pairs = KITH_PAIR(along->relation->desc.id, KITH_ANY_TARGET);
    if (!reach(along, &start, 1)) return false;
    for (size_t i = 0; i < store->marks.list.count; i++) {
        const kith_entity source = store->marks.list.items[i];
        KITHI_EACH_PLACE (place, store, source, pairs) {
            const kith_entity target = kith_id_target(kithi_id_at(place));
            if (!reach(along, &target, 1)) return false;
        }
    }
    return true;
}

static bool search_sources(search *along, const kithi_run *starts) {
    const kithi_store *store = along->store;
    const kithi_slot_map *map = kithi_targets_map(along->relation);
    for (const kithi_run *run = starts; run; run = run->next) {
        if (!reach(along, kithi_run_entities(run), run->count)) return false;
    }
    for (size_t i = 0; i < store->marks.list.count; i++) {
        const kith_entity target = store->marks.list.items[i];
        for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
            const kithi_span span =
                kithi_take_sources(store, map, target, &position, along->steps_left);
            if (!reach(along, kithi_span_entities(span), span.count)) return false;
        }
    }
    return true;
}

static bool only_adds_leaves(const kithi_put *put) {
    kithi_walk sources = {put->runs, 0};
    for (kith_entity source; (source = kithi_walk_on(&sources));) {
        if (!kithi_adds_a_leaf(put->value->type, source, kith_id_target(put->value->id)))
            return false;
    }
    return true;
}

static kith_entity first_marked(const kithi_store *store, const kithi_run *runs) {
    kithi_walk entities = {runs, 0};
    kith_entity entity = kithi_walk_on(&entities);
    while (entity && !kithi_is_marked(&store->marks, entity)) entity = kithi_walk_on(&entities);
    return entity;
}

/* A pair closes a cycle if its target leads to its source. Both ends are searched by turns, with
 * more steps each time, so the cost is the lesser of what lies above and what lies below. The
 * search uses the store's marks. */
static bool check_acyclic(kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    const kith_id id = put->value->id;
    bool is_settled = only_adds_leaves(put);
    kith_entity closer = KITH_NULL;
    for (size_t steps = 8; !is_settled; steps = kithi_bytes_for(steps, 4)) {
        search down = {store, put->value->type, steps, false};
        search up = down;
        is_settled =
            search_sources(&down, put->runs) && !kithi_is_marked(&store->marks, kith_id_target(id));
        kithi_clear_marks(&store->marks);
        if (!is_settled && search_targets(&up, kith_id_target(id))) {
            is_settled = true;
            closer = first_marked(store, put->runs);
        }
        kithi_clear_marks(&store->marks);
        if (down.ran_out_of_memory || up.ran_out_of_memory)
            return KITHI_FAIL(fault, KITHI_FAULT_MEMORY);
    }
    return !closer || KITHI_FAIL(fault, KITHI_FAULT_CYCLE, .entity = closer, .id = id);
}

/* ---- Targets and names ---- */

bool kithi_rules_allow_target(const kithi_store *store, const kithi_value *value,
                              kithi_fault *fault) {
    const kith_entity target = kith_id_target(value->id);
    return kithi_can_be_target(store, value->type, target) ||
           KITHI_FAIL(fault, KITHI_FAULT_OBJECT, .entity = target,
                      .text = "be the target of an ordinary pair");
}

static bool check_exclusive(const kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    const kithi_value *value = put->value;
    kithi_walk sources = {put->runs, 0};
    for (kith_entity source; (source = kithi_walk_on(&sources));) {
        const kith_entity rival = kithi_target_of(store, source, value->type);
        if (!rival || rival == kith_id_target(value->id)) continue;
        return KITHI_FAIL(fault, KITHI_FAULT_EXCLUSIVE, .entity = source,
                          .id = KITH_PAIR(kith_id_type(value->id), rival));
    }
    return true;
}

/* Whether the names stay unique when the entities get this parent; with `only_from`, only those
 * whose pair it matches do. They may also clash with one another, so each is filed there on trial,
 * and all are filed back. */
static bool try_names_under(kithi_store *store, const kithi_run *runs, kith_entity parent,
                            kith_id only_from, kithi_fault *fault) {
    kith_entity clashing = KITH_NULL;
    kithi_walk movers = {runs, 0};
    for (kith_entity entity; !clashing && (entity = kithi_walk_on(&movers));) {
        const kithi_name *name = kithi_name_of(store, entity);
        if (!name || name->parent == parent ||
            (only_from && !kithi_find(store, entity, only_from).column))
            continue;
        const kith_entity namesake =
            kithi_child_named(store, parent, name->text, strlen(name->text));
        if (namesake) {
            clashing = entity;
            KITHI_FAIL(fault, KITHI_FAULT_NAME_TAKEN, .entity = entity, .other = namesake);
        } else {
            kithi_refile_name(store, entity, parent);
        }
    }
    movers = (kithi_walk){runs, 0};
    for (kith_entity entity; (entity = kithi_walk_on(&movers)) != clashing;)
        kithi_refile_name(store, entity, kithi_parent_of(store, entity));
    return !clashing;
}

/* ---- All the rules of a change ---- */

bool kithi_rules_allow_put(kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    const kithi_value *value = put->value;
    const kith_type_desc *desc = &value->type->desc;
    if (value->is_share) return true;
    return kithi_rules_allow_target(store, value, fault) &&
           (!desc->exclusive || put->overwrites || check_exclusive(store, put, fault)) &&
           (!kithi_may_move_names(store, desc->id) ||
            try_names_under(store, put->runs, kith_id_target(value->id), KITH_NULL, fault)) &&
           (!desc->acyclic || check_acyclic(store, put, fault));
}

bool kithi_rules_allow_removal(kithi_store *store, const kithi_run *runs, kith_id pattern,
                               kithi_fault *fault) {
    if (!kithi_is_pair(pattern) || !kithi_may_move_names(store, kith_id_type(pattern))) return true;
    return try_names_under(store, runs, KITH_NULL, pattern, fault);
}
