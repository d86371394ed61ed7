#include "query/graph/join.h"

/* ---- Moves ---- */

static bool comes_before(const kithi_term *a, const kithi_term *b) {
    if (a->id != b->id) return a->id < b->id;
    if (a->from != b->from) return a->from < b->from;
    return kithi_via_of(a) < kithi_via_of(b);
}

static void add_move(kithi_move *moves, uint32_t *count, const kithi_term *term, kith_entity input,
                     kith_entity output, kithi_direction direction) {
    if (!kithi_is_operand(output) || input == output) return;
    uint32_t at = (*count)++;
    for (; at > 0 && comes_before(term, moves[at - 1].term); at--) moves[at] = moves[at - 1];
    moves[at] =
        (kithi_move){term, input, (uint8_t)kithi_operand_number(output), (uint8_t)direction};
}

uint32_t kithi_list_moves(const kithi_plan *plan, kithi_move moves[KITHI_MOST_MOVES]) {
    uint32_t count = 0;
    for (uint32_t terms = plan->required & (plan->traversed | plan->joined); terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        const kith_entity source = kithi_source_of(term);
        const kith_entity target = kith_id_target(term->id);
        const bool is_constant = target && kithi_is_handle(target);
        add_move(moves, &count, term, source, target, KITHI_TO_TARGETS);
        if (is_constant || kithi_is_operand(target))
            add_move(moves, &count, term, target, source, KITHI_TO_SOURCES);
        if (!is_constant && !kithi_is_equality(term))
            add_move(moves, &count, term, KITH_NULL, source, KITHI_TO_SOURCES);
    }
    return count;
}

bool kithi_make_move(kithi_walker *walker, kithi_found *list, const kithi_move *move,
                     const kith_entity *inputs, size_t count) {
    if (!move->input) return kithi_scan_term(walker, list, move->term);
    if (!kithi_is_operand(move->input)) {
        inputs = &move->input;
        count = kithi_is_alive(walker->store, move->input);
    }
    return kithi_start_list(walker, list, inputs, count) &&
           kithi_cross_term(walker, list, move->term, move->direction);
}

/* ---- Planning ---- */

/* The exclusive relation that a move follows for one hop, if that is all it does; else NULL. */
static const kithi_type *followed_by(const kithi_move *move) {
    const kithi_term *term = move->term;
    return move->direction == KITHI_TO_TARGETS && kithi_is_operand(move->input) && !term->via &&
                   !term->is_transitive && term->type && term->type->desc.exclusive
               ? term->type
               : NULL;
}

/* A guess at how many entities a move lists for each value of its input. */
static size_t fan_out_of(const kithi_move *move) {
    enum { A_FEW = 2, MANY = 16 };
    const kithi_term *term = move->term;
    if (followed_by(move) || (kithi_is_equality(term) && !term->via)) return 1;
    return move->direction == KITHI_TO_TARGETS && term->reach == KITHI_ONE_HOP &&
                   !term->is_transitive
               ? A_FEW
               : MANY;
}

typedef struct planner {
    kithi_walker *walker;
    kithi_move moves[KITHI_MOST_MOVES];
    uint32_t move_count;
    uint32_t bound; /* operands */
    kithi_found trial;
} planner;

/* Of the moves to these operands that need no other, the one that lists fewest, if it can do so
 * within the budget; else NULL. */
static const kithi_move *shortest_list(planner *job, uint32_t outputs, size_t budget) {
    const kithi_move *best = NULL;
    size_t fewest = SIZE_MAX;
    for (const kithi_move *move = job->moves; move != job->moves + job->move_count; move++) {
        if (kithi_is_operand(move->input) || !(outputs >> move->output & 1)) continue;
        job->walker->budget = budget;
        if (!kithi_make_move(job->walker, &job->trial, move, NULL, 0) || job->trial.count >= fewest)
            continue;
        best = move;
        fewest = job->trial.count;
    }
    job->walker->budget = SIZE_MAX;
    return best;
}

/* The narrowest move from an operand that is bound, unless the variable that it leads to has fewer
 * values in all. With no such move the join is a product, and the shortest list is next. NULL if
 * memory runs out. */
static const kithi_move *choose_move(planner *job, bool is_for_one_entity) {
    const kithi_move *best = NULL;
    for (const kithi_move *move = job->moves; move != job->moves + job->move_count; move++) {
        if ((kithi_operand_bit(move->input) & job->bound) && !(job->bound >> move->output & 1) &&
            (!best || fan_out_of(move) < fan_out_of(best)))
            best = move;
    }
    if (best && !is_for_one_entity) {
        const kithi_move *shorter = shortest_list(job, 1U << best->output, fan_out_of(best) - 1);
        return shorter ? shorter : best;
    }
    for (size_t budget = 16; !best && !job->walker->has_failed; budget = kithi_bytes_for(budget, 4))
        best = shortest_list(job, ~job->bound, budget);
    return best;
}

/* Takes the terms out of `*pending` that can be tested with these operands. */
static uint32_t take_tests(const kithi_plan *plan, uint32_t *pending, uint32_t bound) {
    uint32_t tests = *pending;
    for (uint32_t terms = *pending; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (kithi_operands_of(&plan->terms[index]) & ~bound) tests &= ~kithi_group_of(plan, index);
    }
    *pending &= ~tests;
    return tests;
}

KITHI_HOT bool is_skipped(const kithi_join *join, uint32_t operand) {
    const kithi_store *store = join->walker->store;
    const uint8_t skips = join->plan->variable_skips[operand];
    return skips && (kithi_table_of(store, kithi_record_of(&store->entities, join->values[operand]))
                         ->hidden &
                     skips);
}

bool kithi_plan_join(kithi_join *join, kithi_walker *walker, const kithi_plan *plan,
                     const kith_id *patterns, const struct kith_narrowing *narrowing,
                     bool is_for_one_entity) {
    const uint32_t preset = narrowing->vars;
    const kith_entity *values = narrowing->values;
    join->walker = walker;
    join->plan = plan;
    join->patterns = patterns;
    join->level_count = 1;
    join->deepest = join->blamed = 0;
    join->implied = plan->required & ~(plan->columns | plan->singles);
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        join->latest[i].source = KITH_NULL;
        if (term->via || term->inherits || kithi_has_wildcard(term->id) || term->type->desc.shared)
            join->implied &= ~(1U << i);
    }
    for (uint32_t variables = preset; variables;) {
        const uint32_t variable = kithi_take_bit(&variables);
        join->values[1 + variable] = values[variable];
        if (!kithi_is_alive(walker->store, values[variable]) || is_skipped(join, 1 + variable))
            return false;
    }

    planner job;
    job.walker = walker;
    job.move_count = kithi_list_moves(plan, job.moves);
    job.bound = 1 | preset << 1;
    join->listed = preset << 1;
    job.trial = (kithi_found){0};
    uint32_t pending = plan->join_tests;
    join->levels[0] = (kithi_level){.tests = take_tests(plan, &pending, job.bound)};
    while (plan->variables << 1 & ~job.bound) {
        const kithi_move *move = choose_move(&job, is_for_one_entity);
        if (!move) return false;
        job.bound |= 1U << move->output;
        if (!kithi_is_operand(move->input)) join->listed |= 1U << move->output;
        if (move->input) pending &= ~(1U << move->term->index); /* a scan may list too many */
        join->levels[join->level_count++] =
            (kithi_level){.move = *move,
                          .follows = followed_by(move),
                          .tests = take_tests(plan, &pending, job.bound)};
    }
    return true;
}

void kithi_copy_join(kithi_join *join, kithi_walker *walker, const kithi_join *original) {
    *join = *original; /* which has listed nothing yet */
    join->walker = walker;
}

/* ---- Solving ---- */

KITHI_HOT kith_entity value_of(const kithi_join *join, kith_entity operand) {
    return kithi_is_operand(operand) ? join->values[kithi_operand_number(operand)] : operand;
}

KITHI_HOT kith_id id_of(const kithi_join *join, uint32_t index) {
    const kith_id pattern = join->patterns[index];
    return KITH_PAIR(kith_id_type(pattern), value_of(join, kith_id_target(pattern)));
}

/* What a term gives for the present values. */
static const kithi_answer *answer_of(kithi_join *join, uint32_t index) {
    const kithi_term *term = &join->plan->terms[index];
    const kith_id id = id_of(join, index);
    const kith_entity source = value_of(join, kithi_source_of(term));
    if (source != join->latest[index].source || id != join->latest[index].id) {
        const uint32_t varying = kithi_operands_of(term) & ~join->listed;
        const kithi_question question = {join->walker, term, id,
                                         varying &&
                                             !(varying & kithi_operand_bit(kithi_source_of(term)))};
        join->latest[index].source = source;
        join->latest[index].id = id;
        join->latest[index].answer = kithi_is_alive(join->walker->store, source)
                                         ? kithi_answer_for(&question, source)
                                         : (kithi_answer){0};
    }
    return &join->latest[index].answer;
}

kithi_answer kithi_solved_answer(kithi_join *join, uint32_t index) {
    const kithi_term *term = &join->plan->terms[index];
    if (join->implied >> index & 1)
        return (kithi_answer){id_of(join, index), NULL, value_of(join, kithi_source_of(term))};
    return *answer_of(join, index);
}

/* The first of these terms, or of their groups, that does not hold; empty if all do. */
static uint32_t first_to_fail(kithi_join *join, uint32_t tests) {
    while (tests) {
        const uint32_t group = kithi_group_of(join->plan, kithi_lowest_bit(tests));
        bool is_present = false;
        for (uint32_t terms = group; terms && !is_present;)
            is_present = answer_of(join, kithi_take_bit(&terms))->id != KITH_NULL;
        if (is_present == ((group & join->plan->excluded) != 0)) return group;
        tests &= ~group;
    }
    return 0;
}

/* What a move's list depends on. Siblings, or the entities of one table, have the same targets. */
static uint64_t basis_of(const kithi_store *store, const kithi_move *move, kith_entity input) {
    const kithi_term *term = move->term;
    const kithi_type *first = term->via ? term->via : term->type;
    if (!kithi_is_operand(move->input)) return KITHI_NOBODY;
    if (move->direction != KITHI_TO_TARGETS || !first || term->reach == KITHI_ANY_HOPS ||
        first->desc.id == KITH_EQUALS)
        return input;
    if (!first->set) return kithi_record_table(kithi_record_of(&store->entities, input));
    return first->desc.exclusive ? kithi_target_of(store, input, first) : input;
}

static KITHI_NOINLINE void list_level(kithi_join *join, kithi_level *level, kith_entity input) {
    const uint64_t basis = basis_of(join->walker->store, &level->move, input);
    join->walker->budget = SIZE_MAX;
    if ((!basis || basis != level->listed_for) &&
        !kithi_make_move(join->walker, &level->found, &level->move, &input, 1))
        level->found.count = 0;
    level->listed_for = basis;
    level->next = level->found.count ? level->found.items : &level->only;
    level->end = level->next + level->found.count;
}

KITHI_HOT void enter_level(kithi_join *join, kithi_level *level) {
    const kith_entity input = value_of(join, level->move.input);
    if (!level->follows) {
        list_level(join, level, input);
        return;
    }
    if (input != level->listed_for)
        level->only = kithi_target_of(join->walker->store, input, level->follows);
    level->listed_for = input;
    level->next = &level->only;
    level->end = level->next + (level->only != KITH_NULL);
}

KITHI_HOT void blame(kithi_join *join, uint32_t depth, uint32_t terms) {
    if (depth < join->deepest) return;
    join->deepest = depth;
    join->blamed = terms;
}

bool kithi_next_solution(kithi_join *join) {
    for (uint32_t depth = join->depth;;) {
        kithi_level *level = &join->levels[depth];
        if (level->next == level->end) {
            if (depth-- > 0) continue;
            join->depth = 0;
            return false;
        }
        join->values[level->move.output] = *level->next++;
        if (is_skipped(join, level->move.output)) continue;
        const uint32_t failed = level->tests ? first_to_fail(join, level->tests) : 0;
        if (failed) {
            blame(join, 2 * depth + 1, failed);
        } else if (depth + 1 == join->level_count) {
            join->depth = depth;
            return !join->walker->has_failed;
        } else {
            enter_level(join, &join->levels[++depth]);
            blame(join, 2 * depth, 1U << level[1].move.term->index);
        }
    }
}
