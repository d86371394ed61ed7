#include "storage/change/rules.h"

#include "storage/access.h"

/* ---- Targets and names ---- */

bool kithi_rules_allow_target(const kithi_store *store, const kithi_value *value,
                              kithi_fault *fault) {
    const kith_entity target = kith_id_target(value->id);
    if (value->type->desc.symmetric && !kithi_rules_allow_source(value->type, target, fault))
        return false;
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
           (!desc->acyclic || kithi_check_acyclic(store, put->runs, value, fault));
}

bool kithi_rules_allow_removal(kithi_store *store, const kithi_run *runs, kith_id pattern,
                               kithi_fault *fault) {
    if (!kithi_is_pair(pattern) || !kithi_may_move_names(store, kith_id_type(pattern))) return true;
    return try_names_under(store, runs, KITH_NULL, pattern, fault);
}
