#include "query/compile/plan.h"

kith_id kithi_via_of(const kithi_term *term) {
    if (!term->via) return KITH_NULL;
    const kith_id relation = term->via->desc.id;
    if (term->reach == KITHI_ONE_HOP) return relation;
    return term->reach == KITHI_SOME_HOPS ? KITH_UP(relation) : KITH_SELF_OR_UP(relation);
}

kith_term kithi_given_term(const kithi_plan *plan, uint32_t index) {
    const kithi_term *term = &plan->terms[index];
    return (kith_term){.id = term->id,
                       .match = term->match,
                       .access = term->access,
                       .via = kithi_via_of(term),
                       .from = term->from,
                       .changed = plan->changed >> index & 1};
}

uint8_t kithi_hiding_named_by(const kithi_term *term) {
    if (term->via || !term->type || kithi_is_equality(term)) return 0;
    return kithi_hiding_of(kith_id_target(term->id) == KITH_ANY ? kith_id_type(term->id)
                                                                : term->id);
}

uint64_t kithi_steps_for(const kithi_plan *plan, uint32_t terms) {
    uint64_t steps = 0;
    for (uint32_t i = 0; terms && i < plan->step_count; i++)
        steps |= (uint64_t)((plan->steps[i].terms & terms) != 0) << i;
    return steps;
}

bool kithi_plan_may_accept(const kithi_plan *plan, uint32_t present, uint32_t known) {
    present |= ~known & ~plan->excluded;
    if ((present & (plan->required | plan->excluded)) != plan->required) return false;
    for (uint32_t i = 0; i < plan->group_count; i++) {
        if (!(present & plan->groups[i])) return false;
    }
    return true;
}

bool kithi_plan_admits(const kithi_plan *plan, const kithi_table *table) {
    if (table->hidden & plan->skips) return false;
    for (uint32_t terms = plan->hinted; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        if (!kithi_table_match(table, kithi_own_pattern(term)) &&
            !(term->inherits && kithi_table_search(table, KITH_PAIR(KITH_IS_A, KITH_ANY_TARGET))))
            return false;
    }
    uint32_t present = 0;
    for (uint32_t terms = plan->in_table & kithi_conditions(plan); terms;) {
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
