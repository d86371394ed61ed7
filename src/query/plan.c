#include "query/plan.h"

#include "storage/vet.h"

static bool is_blank(const kith_term *term) {
    return !term->id && !term->match && !term->access && !term->via && !term->from &&
           !term->changed;
}

/* What makes a term malformed; NULL if nothing does. */
static const char *flaw_of(const kith_term *term) {
    if (!term->id)
        return "its id is null, but it or a later term is filled in; was its type registered?";
    if ((unsigned)term->match > KITH_ANY_OF) return "its match is not a kith_match";
    if ((unsigned)term->access > KITH_FILTER) return "its access is not a kith_access";
    if (!kithi_is_handle(term->from)) return "its `from` is not an entity";
    if (term->via || term->changed) return "this version has neither `via` nor `changed`";
    return NULL;
}

static bool check_form(const kith_query_desc *desc, uint32_t term_count, kithi_fault *fault) {
    if (desc->order_by_depth)
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "this version has no order_by_depth");
    for (uint32_t i = 0; i < term_count; i++) {
        const char *flaw = flaw_of(&desc->terms[i]);
        if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = i, .text = flaw);
        if (!kithi_vet_id_form(desc->terms[i].id, fault)) return false;
    }
    return true;
}

static uint16_t uses_of(const kith_term *term, const kithi_type *type) {
    /* Asking for a tag's column is no mistake: it is NULL. */
    if (term->access == KITH_FILTER || term->match == KITH_WITHOUT)
        return kithi_is_tag(type) ? KITH_USE_COLUMN : 0;
    if (term->from)
        return term->access == KITH_WRITE ? KITH_USE_SINGLE | KITH_USE_SINGLE_MUT : KITH_USE_SINGLE;
    return term->access == KITH_READ ? KITH_USE_COLUMN : KITH_USE_COLUMN | KITH_USE_COLUMN_MUT;
}

static void include(kithi_terms *terms, uint32_t index) {
    terms->mask |= 1U << index;
    terms->at[terms->count++] = (uint8_t)index;
}

static void place_term(kithi_plan *plan, uint32_t index) {
    const kithi_term *term = &plan->terms[index];
    if (term->from) {
        include(&plan->fixed, index);
    } else if (term->type->set) {
        include(&plan->probed, index);
    } else {
        const bool has_values = term->uses && !kithi_is_tag(term->type);
        const bool is_decided = (plan->required | plan->excluded) >> index & 1;
        include(&plan->in_table, index);
        if (has_values || !is_decided) include(&plan->varying, index);
        plan->reads_table_columns |= has_values;
        plan->skips &= (uint8_t)~kithi_hiding_of(term->id);
    }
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

bool kithi_make_plan(const kithi_store *store, const kith_query_desc *desc, kithi_plan *plan,
                     kithi_fault *fault) {
    uint32_t count = KITH_MAX_TERMS;
    while (count > 0 && is_blank(&desc->terms[count - 1])) count--;
    if (!check_form(desc, count, fault)) return false;

    *plan = (kithi_plan){.term_count = count,
                         .skips = KITHI_HIDE_DISABLED | KITHI_HIDE_PREFAB | KITHI_HIDE_ALWAYS};
    gather_conditions(plan, desc->terms);
    for (uint32_t i = 0; i < count; i++) {
        const kith_term *term = &desc->terms[i];
        const kithi_type *type = kithi_vet_id(store, term->id, fault);
        if (!type) return false;
        plan->terms[i] = (kithi_term){term->id, type, term->from, uses_of(term, type)};
        place_term(plan, i);
    }
    return true;
}

bool kithi_plan_admits(const kithi_plan *plan, const kithi_table *table) {
    if (table->hidden & plan->skips) return false;
    uint32_t present = 0;
    for (uint32_t i = 0; i < plan->in_table.count; i++) {
        const uint32_t term = plan->in_table.at[i];
        if (kithi_table_column(table, plan->terms[term].id)) present |= 1U << term;
    }
    return kithi_plan_may_accept(plan, present, plan->in_table.mask);
}
