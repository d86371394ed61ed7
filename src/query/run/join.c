#include "query/run/join.h"

/* The basis of a list that is the same for every position. */
#define FOR_ALL UINT64_MAX

/* ---- Planning ---- */

static const kithi_type *followed_by(const kithi_plan *plan, kithi_move move) {
    const kithi_term *term = &plan->terms[move.term];
    return move.direction == KITHI_TO_TARGETS && move.input < KITHI_OPERANDS && !term->via &&
                   !term->is_transitive && !kithi_is_equality(term)
               ? term->type
               : NULL;
}

/* A guess at how many entities a move lists for each value of its input. */
static size_t fan_out_of(const kithi_plan *plan, kithi_move move) {
    enum { A_FEW = 2, MANY = 16 };
    const kithi_term *term = &plan->terms[move.term];
    const kithi_type *follows = followed_by(plan, move);
    if (follows) return follows->desc.exclusive ? 1 : A_FEW;
    return kithi_is_equality(term) && !term->via ? 1 : MANY;
}

/* Of the moves to these operands that need no other, the one that lists fewest, if it can do so
 * within the budget; else NULL. */
static const kithi_move *shortest_list(const kithi_block *block, uint32_t outputs, size_t budget) {
    const kithi_plan *plan = block->plan;
    kithi_walker *walker = block->walker;
    const kithi_move *best = NULL;
    size_t fewest = SIZE_MAX;
    kithi_found trial = {0};
    for (const kithi_move *move = plan->moves; move != plan->moves + plan->move_count; move++) {
        if (move->input < KITHI_OPERANDS || !(outputs >> move->output & 1)) continue;
        walker->budget = budget;
        if (!kithi_make_move(walker, &trial, plan, *move, NULL, 0) || trial.count >= fewest)
            continue;
        best = move;
        fewest = trial.count;
    }
    walker->budget = SIZE_MAX;
    return best;
}

/* The narrowest move from an operand that is bound, unless that is wide and its variable has only a
 * few values in all. With no such move the join is a product, and the shortest list is next. NULL
 * if memory runs out. */
static const kithi_move *choose_move(const kithi_block *block, uint32_t bound,
                                     bool is_for_one_entity) {
    const kithi_plan *plan = block->plan;
    const kithi_move *best = NULL;
    size_t fan_out = SIZE_MAX;
    for (const kithi_move *move = plan->moves; move != plan->moves + plan->move_count; move++) {
        if (!(bound >> move->input & 1) || (bound >> move->output & 1) ||
            fan_out_of(plan, *move) >= fan_out)
            continue;
        best = move;
        fan_out = fan_out_of(plan, *move);
    }
    if (best && fan_out > 2 && !is_for_one_entity) {
        const kithi_move *shorter = shortest_list(block, 1U << best->output, fan_out);
        return shorter ? shorter : best;
    }
    for (size_t budget = 16; !best && !block->walker->has_failed;
         budget = kithi_bytes_for(budget, 4))
        best = shortest_list(block, ~bound, budget);
    return best;
}

/* The terms, of some, that can be tested with these operands. A group goes as a whole. */
static uint32_t testable(const kithi_plan *plan, uint32_t terms, uint32_t bound) {
    uint32_t tests = terms;
    for (terms &= plan->joined; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (kithi_operands_of(&plan->terms[index]) & ~bound) tests &= ~kithi_group_of(plan, index);
    }
    return tests;
}

bool kithi_plan_join(kithi_block *block, const struct kith_narrowing *narrowing,
                     bool is_for_one_entity) {
    const kithi_plan *plan = block->plan;
    kithi_join *join = block->join;
    uint32_t pending = join->terms = plan->remote & ~testable(plan, plan->remote, 1);
    uint32_t bound = 1;
    join->listed = join->furthest = join->blamed = join->level_count = 0;
    for (uint32_t given = narrowing->vars; (uint32_t)kithi_variables_of(plan) << 1 & ~bound;) {
        kithi_level *level = &join->levels[join->level_count++];
        *level = (kithi_level){.operands = bound};
        if (given) {
            const uint32_t var = kithi_take_bit(&given);
            const kith_entity *value = &narrowing->values[var];
            level->move = (kithi_move){.input = KITHI_FROM_ALL, .output = (uint8_t)(1 + var)};
            level->listed_for = FOR_ALL;
            if (!kithi_start_list(block->walker, &level->values, value,
                                  kithi_is_alive(block->store, *value)))
                return false;
        } else {
            const kithi_move *move = choose_move(block, bound, is_for_one_entity);
            if (!move) return false;
            level->move = *move;
            level->follows = followed_by(plan, *move);
        }
        if (level->move.input != KITHI_FROM_ALL) block->deciding &= ~(1U << level->move.term);
        if (level->move.input >= KITHI_OPERANDS) join->listed |= 1U << level->move.output;
        bound |= 1U << level->move.output;
        const uint32_t tests = testable(plan, pending, bound);
        level->steps = kithi_steps_for(plan, tests & block->deciding);
        pending &= ~tests;
    }
    return true;
}

/* ---- Positions that a level keeps ----
 *
 * Their lanes are the origins, the operands by number, and last the batches of whole tables. */

static uint64_t *origins_of(const kithi_block *block) {
    return block->driver.table ? block->registers[0].locations : block->origins;
}

static uint64_t *saved_lane(const kithi_level *level, uint32_t operand) {
    return level->saved + (size_t)KITHI_BLOCK_SIZE *
                              (1 + kithi_count_bits(level->operands & ((1U << operand) - 1)));
}

static struct kith_batch *saved_batches(const kithi_level *level) {
    return (void *)saved_lane(level, KITHI_OPERANDS);
}

/* False if memory runs out. */
static bool save_positions(const kithi_block *block, kithi_level *level) {
    const size_t lanes = 3 + (size_t)kithi_count_bits(level->operands);
    const size_t size = block->count * sizeof(uint64_t);
    kithi_walker *walker = block->walker;
    if (!level->saved)
        level->saved =
            kithi_walker_take(walker, &walker->arena, lanes * KITHI_BLOCK_SIZE * sizeof(uint64_t));
    if (!level->saved) return false;
    memcpy(level->saved, origins_of(block), size);
    for (uint32_t operands = level->operands; operands;) {
        const uint32_t operand = kithi_take_bit(&operands);
        memcpy(saved_lane(level, operand), kithi_entities_in(block, operand), size);
    }
    if (block->has_whole_tables)
        memcpy(saved_batches(level), block->shown.batches,
               block->count * sizeof(struct kith_batch));
    return true;
}

/* Makes the block the saved positions that are listed in `kept`, as if no step had been run. */
static void restore_positions(kithi_block *block, const kithi_level *level, uint32_t count) {
    kithi_gather_lane(origins_of(block), level->saved, block->kept, count);
    for (uint32_t operands = level->operands; operands;) {
        const uint32_t operand = kithi_take_bit(&operands);
        kithi_gather_lane(block->registers[operand].entities, saved_lane(level, operand),
                          block->kept, count);
    }
    for (uint32_t i = 0; block->has_whole_tables && i < count; i++)
        block->shown.batches[i] = saved_batches(level)[block->kept[i]];
    block->count = count;
    block->entities = block->registers[0].entities;
    block->is_one_run = block->registers[0].lines_up = false;
    kithi_forget_steps(block);
    block->followed = level->operands & ~1U;
}

/* ---- Binding a variable ---- */

/* What a move's list depends on. Siblings, or the entities of one table, have the same targets. */
static uint64_t basis_of(const kithi_block *block, kithi_move move, kith_entity input) {
    const kithi_store *store = block->store;
    const kithi_term *term = &block->plan->terms[move.term];
    const kithi_type *first = term->via ? term->via : term->type;
    if (move.input >= KITHI_OPERANDS) return FOR_ALL;
    if (move.direction != KITHI_TO_TARGETS || !first || term->reach == KITHI_ANY_HOPS ||
        first->desc.id == KITH_EQUALS)
        return input;
    if (!first->set) return kithi_record_table(kithi_record_of(&store->entities, input));
    return first->desc.exclusive ? kithi_pool_target(first->pairs, input) : input;
}

static KITHI_NOINLINE void list_values(const kithi_block *block, kithi_level *level,
                                       kith_entity input) {
    const uint64_t basis = basis_of(block, level->move, input);
    block->walker->budget = SIZE_MAX;
    if ((!basis || basis != level->listed_for) &&
        !kithi_make_move(block->walker, &level->values, block->plan, level->move, &input, 1))
        level->values.count = 0;
    level->listed_for = basis;
}

KITHI_HOT bool is_skipped(const kithi_store *store, kith_entity entity, unsigned skips) {
    return skips &&
           (kithi_table_of(store, kithi_record_of(&store->entities, entity))->hidden & skips);
}

void kithi_bind_variable(kithi_block *block, kithi_level *level) {
    const kithi_store *store = block->store;
    const kithi_join *join = block->join;
    const kithi_type *follows = level->follows;
    const unsigned skips = block->plan->variable_skips[level->move.output];
    const uint32_t input = level->move.input < KITHI_OPERANDS ? level->move.input : 0;
    const bool resumes = level->at != level->count;
    const kith_entity *inputs =
        resumes ? saved_lane(level, input) : kithi_entities_in(block, input);
    kith_entity *restrict values = block->registers[level->move.output].entities;
    uint32_t *restrict kept = block->kept;
    const uint32_t end = resumes ? level->count : block->count;
    uint32_t at = resumes ? level->at : 0;
    for (; resumes && at < end && level->saved[at] == join->last_origin; at++) level->taken = 0;

    uint32_t count = 0;
    bool adds_positions = resumes;
    while (at < end && count < KITHI_BLOCK_SIZE) {
        if (follows) { /* most sources have one target at most, which needs no list */
            kithi_pairs pairs = kithi_pairs_of(store, follows, inputs[at]);
            const kith_entity target = kithi_next_target(follows, &pairs);
            if (!kithi_has_pairs_left(&pairs)) {
                values[count] = target;
                kept[count] = at++;
                count += target && !is_skipped(store, target, skips);
                continue;
            }
        }
        if (level->taken == 0) list_values(block, level, inputs[at]);
        adds_positions |= level->values.count > 1;
        for (; level->taken < level->values.count && count < KITHI_BLOCK_SIZE; level->taken++) {
            values[count] = level->values.items[level->taken];
            kept[count] = at;
            count += !is_skipped(store, values[count], skips);
        }
        if (level->taken < level->values.count) break;
        level->taken = 0;
        at++;
    }
    level->at = at;
    level->count = end;
    if (!adds_positions) {
        kithi_keep_positions(block, count);
    } else if (resumes || save_positions(block, level)) {
        restore_positions(block, level, count);
    } else {
        block->count = level->at = level->count = 0;
    }
    block->followed |= 1U << level->move.output;
}

void kithi_drop_further_solutions(kithi_block *block) {
    const uint64_t *origins = origins_of(block);
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        block->kept[count] = i;
        count += origins[i] != block->join->last_origin;
        block->join->last_origin = origins[i];
    }
    kithi_keep_positions(block, count);
}

uint32_t kithi_unfinished_level(const kithi_join *join) {
    for (uint32_t depth = join->level_count; depth-- > 0;) {
        if (join->levels[depth].at != join->levels[depth].count) return depth;
    }
    return join->level_count;
}
