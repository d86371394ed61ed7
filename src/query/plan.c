#include "query/plan.h"

#include "storage/check_ids.h"

static const char only_own_values[] = "`changed` is only for the entity's own value";

static bool is_blank(const kith_term *term) {
    return !term->id && !term->match && !term->access && !term->via && !term->from &&
           !term->changed;
}

static bool only_selects(const kith_term *term) {
    return term->access == KITH_FILTER || term->match == KITH_WITHOUT;
}

/* What makes a term malformed; NULL if nothing does. */
static const char *flaw_of(const kith_term *term) {
    if (!term->id)
        return "its id is null, but it or a later term is filled in; was its type registered?";
    if ((unsigned)term->match > KITH_ANY_OF) return "its match is not a kith_match";
    if ((unsigned)term->access > KITH_FILTER) return "its access is not a kith_access";
    if (!kithi_is_handle(term->from)) return "its `from` is not an entity";
    if (term->via && term->from) return "it has both `via` and `from`";
    if (term->changed &&
        (term->via || term->from || term->match == KITH_WITHOUT || kithi_spans_types(term->id)))
        return only_own_values;
    if (only_selects(term) || !kithi_is_wildcard(term->id)) return NULL;
    if (kithi_spans_types(term->id)) return "KITH_ANY_TYPE needs KITH_FILTER";
    return term->match == KITH_ANY_OF || term->via || term->from
               ? "a wildcard with KITH_ANY_OF, `via` or `from` needs KITH_FILTER"
               : NULL;
}

static bool check_form(const kith_query_desc *desc, uint32_t term_count, kithi_fault *fault) {
    for (uint32_t i = 0; i < term_count; i++) {
        const kith_term *term = &desc->terms[i];
        const char *flaw = flaw_of(term);
        if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = i, .text = flaw);
        if (!kithi_check_id_form(term->id, KITHI_PATTERNS, fault) ||
            (term->via && !kithi_check_id_form(term->via, KITHI_PLAIN_IDS, fault)))
            return false;
    }
    return !desc->order_by_depth ||
           kithi_check_id_form(desc->order_by_depth, KITHI_PLAIN_IDS, fault);
}

/* Finds the type of a relation that is followed from source to target; a null id has none. */
static bool find_relation(const kithi_store *store, kith_id id, bool needs_acyclic,
                          const kithi_type **relation, kithi_fault *fault) {
    if (!id) return true;
    if (!kithi_check_registered(store, id, fault)) return false;
    const kithi_type *type = *relation = kithi_known_type(&store->types, id);
    return (type->desc.exclusive && (type->desc.acyclic || !needs_acyclic)) ||
           KITHI_FAIL(fault, KITHI_FAULT_BAD_RELATION, .id = id,
                      .text = needs_acyclic ? "both exclusive and acyclic, as order_by_depth needs"
                                            : "exclusive, as `via` needs");
}

static uint16_t uses_of(const kith_term *term, const kithi_type *type) {
    /* Asking for a tag's column is no mistake: it is NULL. */
    if (only_selects(term)) return type && kithi_is_tag(type) ? KITH_USE_COLUMN : 0;
    if (term->from || term->via || type->desc.shared)
        return term->access == KITH_WRITE ? KITH_USE_SINGLE | KITH_USE_SINGLE_MUT : KITH_USE_SINGLE;
    return term->access == KITH_READ ? KITH_USE_COLUMN : KITH_USE_COLUMN | KITH_USE_COLUMN_MUT;
}

static void place_in_table(kithi_plan *plan, const kithi_term *term, uint32_t bit) {
    const bool is_decided =
        (plan->excluded & bit) || ((plan->required & bit) && !kithi_is_wildcard(term->id));
    plan->in_table |= bit;
    if (term->has_column) plan->columns |= bit;
    if (term->has_column || !is_decided) plan->varying |= bit;
    plan->skips &= (uint8_t)~kithi_hiding_of(
        kith_id_target(term->id) == KITH_ANY ? kith_id_type(term->id) : term->id);
}

static void place_probed(kithi_plan *plan, kithi_term *term, uint32_t bit) {
    plan->probed |= bit;
    if (term->via) {
        term->probe = KITHI_PROBE_VIA;
        return;
    }
    term->probe =
        term->type && term->type->simple_id == term->id ? KITHI_PROBE_SET : KITHI_PROBE_FIND;
    if (term->type) plan->drivers |= plan->required & bit;
}

static bool plan_term(const kithi_store *store, kithi_plan *plan, const kith_term *given,
                      uint32_t index, kithi_fault *fault) {
    const uint32_t bit = 1U << index;
    kithi_term *term = &plan->terms[index];
    if (!kithi_check_registered(store, given->id, fault) ||
        !find_relation(store, given->via, false, &term->via, fault))
        return false;
    term->id = given->id;
    term->from = given->from;
    term->type = kithi_type_of(&store->types, given->id);
    term->uses = uses_of(given, term->type);
    term->has_column = (term->uses & KITH_USE_COLUMN) && !kithi_is_tag(term->type);
    if (kithi_is_wildcard(term->id) && !only_selects(given)) plan->enumerated |= bit;

    if (given->changed && term->type->desc.shared)
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = index, .text = only_own_values);
    if (given->changed) plan->changed |= bit;
    if ((term->uses & (KITH_USE_COLUMN_MUT | KITH_USE_SINGLE_MUT)) && !kithi_is_tag(term->type))
        plan->writes |= bit;
    plan->looks_afar |= term->via || !term->type;

    if (term->from) {
        plan->fixed |= bit;
    } else if (term->via || !term->type || term->type->set) {
        place_probed(plan, term, bit);
    } else {
        place_in_table(plan, term, bit);
    }
    return true;
}

static void gather_conditions(kithi_plan *plan, const kith_term *terms) {
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const uint32_t bit = 1U << i;
        const bool joins_group = i > 0 && terms[i - 1].match == KITH_ANY_OF;
        const bool has_company = i + 1 < plan->term_count && terms[i + 1].match == KITH_ANY_OF;
        if (terms[i].match == KITH_OPTIONAL) continue;
        if (terms[i].match == KITH_WITHOUT) {
            plan->excluded |= bit;
        } else if (terms[i].match == KITH_ANY_OF && joins_group) {
            plan->groups[plan->group_count - 1] |= bit;
        } else if (terms[i].match == KITH_ANY_OF && has_company) {
            plan->groups[plan->group_count++] = bit;
        } else {
            plan->required |= bit;
        }
    }
}

uint32_t kithi_count_terms(const kith_query_desc *desc) {
    uint32_t count = KITH_MAX_TERMS;
    while (count > 0 && is_blank(&desc->terms[count - 1])) count--;
    return count;
}

bool kithi_make_plan(const kithi_store *store, const kith_query_desc *desc, kithi_plan *plan,
                     kithi_fault *fault) {
    const uint32_t count = kithi_count_terms(desc);
    if (!check_form(desc, count, fault)) return false;

    *plan = (kithi_plan){.term_count = count,
                         .skips = KITHI_HIDE_DISABLED | KITHI_HIDE_PREFAB | KITHI_HIDE_ALWAYS};
    gather_conditions(plan, desc->terms);
    for (uint32_t i = 0; i < count; i++) {
        if (!plan_term(store, plan, &desc->terms[i], i, fault)) return false;
    }
    return find_relation(store, desc->order_by_depth, true, &plan->ordered_by, fault);
}

bool kithi_plan_admits(const kithi_plan *plan, const kithi_table *table) {
    if (table->hidden & plan->skips) return false;
    uint32_t present = 0;
    for (uint32_t terms = plan->in_table; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (kithi_table_match(table, plan->terms[index].id)) present |= 1U << index;
    }
    return kithi_plan_may_accept(plan, present, plan->in_table);
}

bool kithi_plan_writes(const kithi_plan *plan, kith_id id) {
    for (uint32_t terms = plan->writes; terms;) {
        if (kith_id_type(plan->terms[kithi_take_bit(&terms)].id) == kith_id_type(id)) return true;
    }
    return false;
}
