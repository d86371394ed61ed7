#include "query/compile/variables.h"

/* The operands that required terms bind. An equality passes one side on to the other. */
static uint32_t bound_operands(const kithi_plan *plan) {
    uint32_t bound = 1;
    for (uint32_t before = 0; bound != before;) {
        before = bound;
        for (uint32_t terms = plan->required & plan->joined; terms;) {
            const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
            const uint32_t source = kithi_operand_bit(kithi_source_of(term));
            const uint32_t target = kithi_operand_bit(kith_id_target(term->id));
            if (!kithi_is_equality(term) || !(source & ~bound) || !(target & ~bound))
                bound |= source | target;
        }
    }
    return bound;
}

/* A variable that is a source is like the visited entity, and one that is only a target is like the
 * end of a `via`. That goes by the terms, so that it does not matter which of them binds it. */
static void choose_variable_skips(kithi_plan *plan) {
    uint32_t sources = 0;
    uint32_t targets = 0;
    for (uint32_t terms = plan->required & plan->joined; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        targets |= kithi_operand_bit(kith_id_target(term->id));
        if (kithi_is_pair(term->id))
            *(kithi_is_equality(term) ? &targets : &sources) |= kithi_operand_bit(term->from);
    }
    for (uint32_t i = 1; i < KITHI_OPERANDS; i++)
        plan->variable_skips[i] = (sources | ~targets) >> i & 1 ? KITHI_ALL_HIDING : 0;
    for (uint32_t terms = plan->joined; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        if (kithi_is_operand(term->from))
            plan->variable_skips[kithi_operand_number(term->from)] &=
                (uint8_t)~kithi_hiding_named_by(term);
    }
}

/* ---- Moves ---- */

/* Scans come last, since a move from a constant often makes them needless. */
static bool comes_before(const kithi_plan *plan, kithi_move move, kithi_move other) {
    const kithi_term *a = &plan->terms[move.term];
    const kithi_term *b = &plan->terms[other.term];
    if ((move.input == KITHI_FROM_ALL) != (other.input == KITHI_FROM_ALL))
        return other.input == KITHI_FROM_ALL;
    if (a->id != b->id) return a->id < b->id;
    if (a->from != b->from) return a->from < b->from;
    return kithi_via_of(a) < kithi_via_of(b);
}

/* `input` is KITH_NULL for a scan. */
static void add_move(kithi_plan *plan, const kithi_term *term, kith_entity input,
                     kith_entity output, kithi_direction direction) {
    if (!kithi_is_operand(output) || input == output) return;
    kithi_move move = {term->index, (uint8_t)direction,
                       input ? KITHI_FROM_CONSTANT : KITHI_FROM_ALL,
                       (uint8_t)kithi_operand_number(output)};
    if (kithi_is_operand(input)) move.input = (uint8_t)kithi_operand_number(input);
    uint32_t at = plan->move_count++;
    for (; at > 0 && comes_before(plan, move, plan->moves[at - 1]); at--)
        plan->moves[at] = plan->moves[at - 1];
    plan->moves[at] = move;
}

static void list_moves(kithi_plan *plan) {
    for (uint32_t terms = plan->required & plan->remote; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        const kith_entity source = kithi_source_of(term);
        const kith_entity target = kith_id_target(term->id);
        const bool is_constant = target && kithi_is_handle(target);
        add_move(plan, term, source, target, KITHI_TO_TARGETS);
        if (is_constant || kithi_is_operand(target))
            add_move(plan, term, target, source, KITHI_TO_SOURCES);
        /* The query's tables are as good as a scan for a term that they are found by. */
        if (!is_constant && !kithi_is_equality(term) && !(plan->keyed >> term->index & 1))
            add_move(plan, term, KITH_NULL, source, KITHI_TO_SOURCES);
    }
}

/* A search by breadth, from the visited entity against the direction of the moves. */
static void find_inward_moves(kithi_plan *plan) {
    for (uint32_t reached = 1, latest = 1; latest;) {
        uint32_t further = 0;
        for (uint32_t i = 0; i < plan->move_count; i++) {
            const kithi_move move = plan->moves[i];
            if (!(latest >> move.output & 1) || (reached >> move.input & 1)) continue;
            plan->inward_moves |= (uint64_t)1 << i;
            if (move.input < KITHI_OPERANDS) further |= 1U << move.input;
        }
        reached |= latest = further;
    }
}

bool kithi_compile_variables(kithi_plan *plan, kithi_fault *fault) {
    const uint32_t bound = bound_operands(plan);
    for (uint32_t terms = plan->joined | plan->traversed; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const uint32_t conditions = kithi_group_of(plan, index) & kithi_conditions(plan);
        if (kithi_operands_of(&plan->terms[index]) & ~bound)
            return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = index,
                              .text = "it has a variable that no required term binds");
        plan->remote |= conditions;
    }
    plan->registers |= bound;
    choose_variable_skips(plan);
    list_moves(plan);
    find_inward_moves(plan);
    return true;
}
