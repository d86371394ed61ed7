#include "storage/rules.h"

#include "storage/access.h"
#include "storage/names.h"
#include "storage/sources.h"

/* Walks the entities of a list of runs. */
typedef struct walk {
    const kithi_run *run;
    uint32_t at;
} walk;

/* KITH_NULL ends them. */
static kith_entity next_entity(walk *entities) {
    if (entities->run && entities->at == entities->run->count)
        *entities = (walk){entities->run->next, 0};
    return entities->run ? kithi_run_entities(entities->run)[entities->at++] : KITH_NULL;
}

bool kithi_check_target(const kithi_store *store, const kithi_value *value, kithi_fault *fault) {
    const kith_entity target = kith_id_target(value->id);
    return value->type->desc.shared ||
           kithi_record_table(kithi_record_of(&store->entities, target)) != KITHI_OBJECT_TABLE ||
           KITHI_FAIL(fault, KITHI_FAULT_OBJECT, .entity = target,
                      .text = "be the target of an ordinary pair");
}

static bool check_exclusive(const kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    const kithi_value *value = put->value;
    walk sources = {put->runs, 0};
    for (kith_entity source; (source = next_entity(&sources));) {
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
static bool check_names(kithi_store *store, const kithi_run *runs, kith_entity parent,
                        kith_id only_from, kithi_fault *fault) {
    kith_entity clashing = KITH_NULL;
    walk movers = {runs, 0};
    for (kith_entity entity; !clashing && (entity = next_entity(&movers));) {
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
    movers = (walk){runs, 0};
    for (kith_entity entity; (entity = next_entity(&movers)) != clashing;)
        kithi_refile_name(store, entity, kithi_parent_of(store, entity));
    return !clashing;
}

/* Marks the entity and all that it leads to. False if memory runs out. */
static bool mark_targets(kithi_store *store, kith_entity start, kith_id pairs) {
    kithi_marks *marks = &store->marks;
    if (!kithi_mark(&store->heap, marks, &start, 1)) return false;
    for (size_t i = 0; i < marks->list.count; i++) {
        const kith_entity source = marks->list.items[i];
        for (kithi_place place = kithi_find(store, source, pairs); place.column;
             place = kithi_find_next(store, source, pairs, place)) {
            const kith_entity target = kith_id_target(kithi_id_at(place));
            if (!kithi_mark(&store->heap, marks, &target, 1)) return false;
        }
    }
    return true;
}

/* A pair closes a cycle if its target leads to its source. A source that nothing points at needs
 * no search, so adding a leaf costs the same at any depth. */
static bool check_acyclic(kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    const kith_id id = put->value->id;
    const kithi_slot_map *targets = kithi_targets_map(put->value->type);
    bool succeeded = true;
    walk sources = {put->runs, 0};
    for (kith_entity source; succeeded && (source = next_entity(&sources));) {
        if (source != kith_id_target(id) && kithi_slot_map_get(targets, source) == KITHI_NONE)
            continue;
        if (store->marks.list.count == 0)
            succeeded =
                kithi_allocated(fault, mark_targets(store, kith_id_target(id),
                                                    KITH_PAIR(kith_id_type(id), KITH_ANY_TARGET)));
        if (succeeded && kithi_is_marked(&store->marks, source))
            succeeded = KITHI_FAIL(fault, KITHI_FAULT_CYCLE, .entity = source, .id = id);
    }
    if (store->marks.list.count) kithi_clear_marks(&store->marks);
    return succeeded;
}

bool kithi_check_put(kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    const kithi_value *value = put->value;
    const kith_type_desc *desc = &value->type->desc;
    if (value->is_share) return true;
    return kithi_check_target(store, value, fault) &&
           (!desc->exclusive || put->overwrites || check_exclusive(store, put, fault)) &&
           (desc->id != KITH_CHILD_OF || !store->names.count ||
            check_names(store, put->runs, kith_id_target(value->id), KITH_NULL, fault)) &&
           (!desc->acyclic || check_acyclic(store, put, fault));
}

bool kithi_check_removal(kithi_store *store, const kithi_run *runs, kith_id pattern,
                         kithi_fault *fault) {
    if (kith_id_type(pattern) != KITH_CHILD_OF || !kithi_is_pair(pattern) || !store->names.count)
        return true;
    return check_names(store, runs, KITH_NULL, pattern, fault);
}
