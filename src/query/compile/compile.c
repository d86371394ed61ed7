#include "query/compile/compile.h"

#include "query/compile/variables.h"
#include "storage/check_ids.h"

/* ---- Checking the descriptor ---- */

static bool is_blank(const kith_term *term) {
    return !term->id && !term->match && !term->access && !term->via && !term->from &&
           !term->changed;
}

static bool only_selects(const kith_term *term) {
    return term->access == KITH_FILTER || term->match == KITH_WITHOUT;
}

static kith_entity from_of(const kith_term *term) {
    return term->from == KITH_THIS ? KITH_NULL : term->from;
}

/* KITHI_ONE_HOP for a `via` with any other target, which is then refused as a pair. */
static kithi_reach reach_of(kith_id via) {
    if (kith_id_target(via) == KITH_UP(0)) return KITHI_SOME_HOPS;
    return kith_id_target(via) == KITH_SELF_OR_UP(0) ? KITHI_ANY_HOPS : KITHI_ONE_HOP;
}

static kith_id relation_in(kith_id via) {
    return reach_of(via) == KITHI_ONE_HOP ? via : kith_id_type(via);
}

/* What makes a term malformed; NULL if nothing does. */
static const char *flaw_of(const kith_term *term) {
    if (!term->id)
        return "its id is null, but it or a later term is filled in; was its type registered?";
    if ((unsigned)term->match > KITH_ANY_OF) return "its match is not a kith_match";
    if ((unsigned)term->access > KITH_FILTER) return "its access is not a kith_access";
    const kith_entity from = from_of(term);
    const bool is_equality = kith_id_type(term->id) == KITH_EQUALS;
    if (!kithi_is_handle(from) && !kithi_is_operand(from))
        return "its `from` is not an entity or a variable";
    if (term->via && from && !kithi_is_operand(from))
        return "it has both `via` and `from`, which is not a variable";
    if (is_equality && (!kithi_is_pair(term->id) || kithi_has_wildcard(term->id)))
        return "KITH_EQUALS needs an entity or a variable as its target";
    if (term->changed &&
        (term->match == KITH_WITHOUT || kithi_spans_types(term->id) || is_equality))
        return "`changed` is not for a term that excludes or compares, nor for KITH_ANY_TYPE";
    if (term->changed && (term->via || from) && kithi_has_wildcard(term->id))
        return "`changed` is not for a wildcard that has `via` or `from`";
    if (only_selects(term) || !kithi_has_wildcard(term->id)) return NULL;
    if (kithi_spans_types(term->id)) return "KITH_ANY_TYPE needs KITH_FILTER";
    return term->match == KITH_ANY_OF || term->via || from
               ? "a wildcard with KITH_ANY_OF, `via` or `from` needs KITH_FILTER"
               : NULL;
}

static bool check_form(const kith_query_desc *desc, uint32_t term_count, kithi_fault *fault) {
    for (uint32_t i = 0; i < term_count; i++) {
        const kith_term *term = &desc->terms[i];
        const char *flaw = flaw_of(term);
        if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = i, .text = flaw);
        const bool has_operand = kithi_is_operand(kith_id_target(term->id));
        if (!kithi_check_id_form(has_operand ? kith_id_type(term->id) : term->id, KITHI_PATTERNS,
                                 fault) ||
            (term->via && !kithi_check_id_form(relation_in(term->via), KITHI_PLAIN_IDS, fault)))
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
                      .text = needs_acyclic
                                  ? "both exclusive and acyclic, as order_by_depth and KITH_UP need"
                                  : "exclusive, as `via` needs");
}

/* What is wrong with a sort that is not all zero; NULL if nothing is. */
static const char *flaw_of_sort(const kith_sort *sort, const kithi_plan *plan) {
    if (!sort->member == !sort->compare)
        return "a sort needs either a member or a compare function";
    if (sort->term >= plan->term_count) return "the sort names a term that the query does not have";
    const uint32_t fitting =
        plan->required & (plan->columns | plan->singles) & ~(plan->enumerated | plan->joined);
    return fitting >> sort->term & 1 ? NULL
                                     : "the sort's term must be required, give values, and be no "
                                       "wildcard, nor have a variable";
}

static bool compile_sort(const kithi_store *store, const kith_sort *sort, kithi_plan *plan,
                         kithi_fault *fault) {
    if (!sort->term && !sort->member && !sort->compare && !sort->ctx && !sort->descending)
        return true;
    const char *flaw = flaw_of_sort(sort, plan);
    if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT, .text = flaw);
    return kithi_compile_sort_key(store, sort, plan->terms[sort->term].type, &plan->sort, fault);
}

/* ---- Putting the terms into sets ---- */

static void classify_by_match(kithi_plan *plan, const kith_term *terms, uint32_t apart) {
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const uint32_t bit = 1U << i;
        const bool joins_group = i > 0 && terms[i - 1].match == KITH_ANY_OF && !(apart & bit);
        const bool has_company =
            i + 1 < plan->term_count && terms[i + 1].match == KITH_ANY_OF && !(apart & bit << 1);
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
    for (uint32_t i = 0; i < plan->group_count; i++) plan->grouped |= plan->groups[i];
}

static uint16_t uses_of(const kith_term *given, const kithi_term *term) {
    const kithi_type *type = term->type;
    if (!type) return 0; /* KITH_ANY_TYPE only selects */
    /* Asking for a tag's column is no mistake: it is NULL. */
    if (only_selects(given)) return kithi_is_tag(type) ? KITHI_READS_COLUMN : 0;
    if (term->from || term->via || type->desc.shared)
        return given->access == KITH_WRITE ? KITHI_READS_SINGLE | KITHI_WRITES_SINGLE
                                           : KITHI_READS_SINGLE;
    const uint16_t uses =
        given->access == KITH_READ ? KITHI_READS_COLUMN : KITHI_READS_COLUMN | KITHI_WRITES_COLUMN;
    return term->inherits ? uses | KITHI_READS_SINGLE : uses;
}

/* A term that writes reaches own values only, so that nothing edits a base by accident. */
static bool inherits(const kith_term *given, const kithi_term *term) {
    const kithi_type *type = term->type;
    if (!type || !type->desc.inheritable || kithi_is_pair(term->id)) return false;
    return only_selects(given) || (given->access != KITH_WRITE &&
                                   (kithi_is_tag(type) || !(uses_of(given, term) & KITHI_WRITES)));
}

/* A term that may be a column or a single value allows neither: see kith_iter_either(). */
static void allow_uses(kithi_term *term, bool gathers, bool is_either) {
    unsigned allowed = is_either ? 0 : term->uses;
    if (gathers)
        allowed = (term->uses ? 1U << KITH_USE_GATHERED : 0) |
                  (term->uses & KITHI_WRITES ? 1U << KITH_USE_GATHERED_MUT : 0);
    for (unsigned use = 0; use < KITH_USES; use++)
        term->types[use] = allowed >> use & 1 ? kithi_type_number(term->id) : KITHI_NONE;
}

static void classify_by_access(kithi_plan *plan, const kith_term *given, kithi_term *term,
                               uint32_t bit) {
    term->uses = uses_of(given, term);
    const bool has_values = term->uses && !kithi_is_tag(term->type);
    const bool is_either =
        has_values && (term->uses & KITHI_READS_COLUMN) && (term->uses & KITHI_READS_SINGLE);
    allow_uses(term, plan->gathers, is_either);
    if (!(plan->excluded & bit) && (kithi_is_wildcard(term->id) || !(plan->required & bit)))
        plan->varying |= bit;
    if (only_selects(given)) return;
    if (kithi_has_wildcard(term->id)) plan->enumerated |= bit;
    if (term->uses & KITHI_READS_SINGLE) plan->owned |= bit;
    if (!has_values) return;
    *(term->uses & KITHI_READS_COLUMN ? &plan->columns : &plan->singles) |= bit;
    if (is_either) plan->either |= bit;
    if (term->uses & KITHI_WRITES) plan->writes |= bit;
}

/* Whether a term says the same of all the entities of a table. */
static bool is_by_table(const kithi_term *term) {
    if (kithi_targets_this(term)) return false;
    if (term->from) return true;
    if (term->via) return !term->via->pairs && kithi_skips_source(term);
    return term->type && !term->type->set && !kithi_is_equality(term);
}

static void classify_by_storage(kithi_plan *plan, const kithi_term *term, uint32_t bit) {
    const bool is_own = !term->from && !term->via;
    if (is_by_table(term)) plan->by_table |= bit;
    const bool has_variables = kithi_operands_of(term) > 1;
    if (has_variables) plan->joined |= bit;
    if (term->reach != KITHI_ONE_HOP || term->inherits || term->is_transitive ||
        kithi_is_equality(term) || kithi_is_operand(kith_id_target(term->id))) {
        plan->traversed |= bit;
    } else if (term->from && !has_variables) {
        plan->fixed |= bit;
    } else if (is_own && term->type) {
        *(term->type->set ? &plan->drivers : &plan->in_table) |=
            term->type->set ? plan->required & bit : bit;
    }
    if (!term->from) plan->skips &= (uint8_t)~kithi_hiding_named_by(term);
    if (!is_own || !(plan->required & plan->by_table & bit)) return;
    plan->hinted |= bit & ~plan->in_table;
    if (term->inherits) return;
    plan->keyed |= bit;
    plan->type_mask |= kithi_type_bit(term->id);
}

/* A table can be flagged only for its entities' own values, and for all of them together. */
static void choose_tracking(const kithi_store *store, const kith_query_desc *desc,
                            kithi_plan *plan) {
    for (const kith_term *term = desc->terms; term != desc->terms + plan->term_count; term++) {
        if (!term->changed) continue;
        const kithi_type *type = kithi_type_of(&store->types, term->id);
        plan->is_exact = desc->exact;
        plan->tracks_entities |=
            desc->exact || term->via || from_of(term) || (type && type->desc.shared);
    }
}

/* The register that a hop leads to, which terms share. */
static uint8_t register_for(kithi_plan *plan, kithi_hop hop) {
    uint32_t i = 0;
    while (i < plan->hop_count &&
           (plan->hops[i].relation != hop.relation || plan->hops[i].pool != hop.pool ||
            plan->hops[i].operand != hop.operand))
        i++;
    if (i == plan->hop_count) plan->hops[plan->hop_count++] = hop;
    plan->registers |= 1U << (KITHI_OPERANDS + i);
    return (uint8_t)(KITHI_OPERANDS + i);
}

static bool compile_term(const kithi_store *store, kithi_plan *plan, const kith_term *given,
                         uint32_t index, kithi_fault *fault) {
    const uint32_t bit = 1U << index;
    kithi_term *term = &plan->terms[index];
    const kithi_type *type = kithi_type_of(&store->types, given->id);
    *term =
        (kithi_term){.id = given->id,
                     .type = type,
                     .from = from_of(given),
                     .index = (uint8_t)index,
                     .match = (uint8_t)given->match,
                     .access = (uint8_t)given->access,
                     .reach = (uint8_t)reach_of(given->via),
                     .is_transitive = type && type->desc.transitive && kithi_is_pair(given->id) &&
                                      !kithi_has_wildcard(given->id)};
    if ((!kithi_is_equality(term) && !kithi_check_registered(store, given->id, fault)) ||
        !find_relation(store, relation_in(given->via), term->reach != KITHI_ONE_HOP, &term->via,
                       fault))
        return false;
    term->inherits = inherits(given, term);
    if (given->changed) plan->changed |= bit;
    /* A tracker takes its digests from the lanes. */
    kith_term used = *given;
    if (plan->is_exact && given->changed && given->access == KITH_FILTER &&
        !kithi_has_wildcard(given->id))
        used.access = KITH_READ;
    classify_by_access(plan, &used, term, bit);
    classify_by_storage(plan, term, bit);

    /* A shared value is found as with `via`: its holder's share leads to the object that has it. */
    if (kithi_is_operand(term->from)) term->reg = (uint8_t)kithi_operand_number(term->from);
    if (kithi_skips_source(term)) {
        term->reg = register_for(plan, (kithi_hop){term->via, term->via->pairs, term->reg});
    } else if ((plan->owned & ~plan->traversed & bit) && !term->from && !kithi_is_pair(term->id)) {
        term->reg = register_for(plan, (kithi_hop){term->type, term->type->shares, 0});
    }
    return true;
}

/* ---- Making the steps ---- */

static kithi_op op_for(const kithi_plan *plan, const kithi_term *term) {
    if (plan->traversed >> term->index & 1) return KITHI_TRAVERSE;
    if (plan->fixed >> term->index & 1) return KITHI_CONSTANT;
    if (!term->type) return KITHI_SEARCH;
    if (!term->type->set) return KITHI_IN_TABLE;
    const bool is_on_object = term->reg >= KITHI_OPERANDS && !term->via;
    return is_on_object || term->type->simple_id == term->id ? KITHI_IN_SET : KITHI_SEARCH;
}

/* Whether a step's answers can differ within a table and a target, or bear on repeats. */
static bool cuts(const kithi_plan *plan, kithi_op op, uint32_t reg, uint32_t terms) {
    if (op == KITHI_TRAVERSE)
        return !(terms & plan->by_table) &&
               (!reg || kithi_targets_this(&plan->terms[kithi_lowest_bit(terms)]));
    if (reg)
        return op == KITHI_FOLLOW &&
               ((terms & ~plan->by_table) || kithi_hop_to(plan, reg)->relation == plan->ordered_by);
    return op == KITHI_IN_SET || op == KITHI_SEARCH || op == KITHI_LOCATE ||
           (op == KITHI_IN_TABLE && (terms & plan->enumerated));
}

static void add_step(kithi_plan *plan, kithi_op op, uint32_t reg, uint32_t terms) {
    if (!terms) return;
    assert(plan->step_count < KITHI_MOST_STEPS);
    plan->cutting_steps |= (uint64_t)cuts(plan, op, reg, terms) << plan->step_count;
    plan->steps[plan->step_count++] = (kithi_step){terms, (uint8_t)op, (uint8_t)reg};
}

static void add_step_for_each(kithi_plan *plan, kithi_op op, uint32_t reg, uint32_t terms) {
    while (terms) add_step(plan, op, reg, 1U << kithi_take_bit(&terms));
}

/* A step that drops positions spares the later ones work, so required terms come before the others,
 * and a look into a sparse set before one that takes a record and a table. */
static void add_steps_on(kithi_plan *plan, uint32_t reg) {
    uint32_t terms[KITHI_CONSTANT + 1] = {0};
    uint32_t by_own_table = plan->by_table;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        if (term->reg == reg) terms[op_for(plan, term)] |= 1U << i;
        if (term->from) by_own_table &= ~(1U << i);
    }
    const uint32_t tests = reg ? 0 : KITHI_VISIBLE | KITHI_DUE;
    if (reg >= KITHI_OPERANDS)
        add_step(plan, KITHI_FOLLOW, reg,
                 terms[KITHI_IN_SET] | terms[KITHI_IN_TABLE] | terms[KITHI_SEARCH] |
                     terms[KITHI_TRAVERSE]);
    add_step_for_each(plan, KITHI_IN_SET, reg, terms[KITHI_IN_SET] & plan->required);
    add_step_for_each(plan, KITHI_IN_SET, reg, terms[KITHI_IN_SET] & ~plan->required);
    add_step(plan, KITHI_LOCATE, reg, reg ? terms[KITHI_IN_TABLE] : tests | by_own_table);
    add_step(plan, KITHI_TEST_TABLE, reg, tests);
    add_step_for_each(plan, KITHI_IN_TABLE, reg, terms[KITHI_IN_TABLE]);
    add_step_for_each(plan, KITHI_SEARCH, reg, terms[KITHI_SEARCH]);
    add_step_for_each(plan, KITHI_TRAVERSE, reg, terms[KITHI_TRAVERSE]);
    add_step_for_each(plan, KITHI_CONSTANT, reg, terms[KITHI_CONSTANT]);
}

uint32_t kithi_count_terms(const kith_query_desc *desc) {
    uint32_t count = KITH_MAX_TERMS;
    while (count > 0 && is_blank(&desc->terms[count - 1])) count--;
    return count;
}

bool kithi_compile(const kithi_store *store, const kith_query_desc *desc, uint32_t apart,
                   kithi_plan *plan, kithi_fault *fault) {
    const uint32_t count = kithi_count_terms(desc);
    if (!check_form(desc, count, fault)) return false;

    memset(plan, 0, offsetof(kithi_plan, terms)); /* the arrays are written as they fill */
    plan->term_count = count;
    plan->registers = 1;
    plan->type_mask = 1;
    plan->skips = KITHI_ALL_HIDING;
    plan->gathers = desc->gather;
    choose_tracking(store, desc, plan);
    classify_by_match(plan, desc->terms, apart);
    for (uint32_t i = 0; i < count; i++) {
        if (!compile_term(store, plan, &desc->terms[i], i, fault)) return false;
    }
    if (!find_relation(store, desc->order_by_depth, true, &plan->ordered_by, fault) ||
        ((plan->joined | plan->traversed) && !kithi_compile_variables(plan, fault)))
        return false;
    for (uint32_t registers = plan->registers; registers;)
        add_steps_on(plan, kithi_take_bit(&registers));
    for (uint32_t i = 0; i < plan->group_count; i++)
        add_step(plan, KITHI_TEST_GROUP, 0, plan->groups[i]);
    return compile_sort(store, &desc->sort, plan, fault);
}
