#include "query/run/candidates.h"

typedef struct search {
    kithi_walker *walker;
    const kithi_plan *plan;
    uint64_t waiting; /* the moves that are yet to be made with their present input */
    uint32_t known;   /* the inputs that are there: an operand's is a set with all its values */
    kithi_found sets[KITHI_FROM_ALL + 1];
    kithi_found trial;
} search;

static bool finds_tables(const kithi_plan *plan, kithi_move move) {
    return move.output == 0 && move.direction == KITHI_TO_SOURCES && (plan->keyed >> move.term & 1);
}

/* Keeps the latest list as an operand's set if it is the smallest yet, and returns the moves that
 * are then to be made again. */
static uint64_t keep_if_smaller(search *job, uint32_t operand) {
    const kithi_plan *plan = job->plan;
    const kithi_found before = job->sets[operand];
    if ((job->known >> operand & 1) && before.count <= job->trial.count) return 0;
    job->sets[operand] = job->trial;
    job->trial = before;
    job->known |= 1U << operand;
    uint64_t moves = 0;
    for (uint32_t i = 0; i < plan->move_count; i++)
        moves |= (uint64_t)(plan->moves[i].input == operand) << i;
    return moves & plan->inward_moves;
}

/* How many times a move's list must be shorter than the rival's to be worth it. Tables that a
 * constant leads to need no second look; and a traversal alone is quick to answer. */
static size_t share_of(const kithi_plan *plan, kithi_move move) {
    if (move.direction == KITHI_TO_TABLES && move.input == KITHI_FROM_CONSTANT) return 1;
    return plan->joined ? 4 : 16;
}

/* Makes all the moves that beat a rival with this many positions. Returns the one that has led to
 * the visited entity, or NULL. */
static const kithi_move *advance(search *job, size_t positions) {
    const kithi_plan *plan = job->plan;
    for (uint64_t untried = job->waiting; untried;) {
        const uint32_t index = kithi_lowest_bit(untried);
        kithi_move move = plan->moves[index];
        const kithi_found *inputs = &job->sets[move.input];
        untried &= untried - 1;
        if (finds_tables(plan, move)) move.direction = KITHI_TO_TABLES;
        job->walker->budget = positions / share_of(plan, move);
        if (!job->walker->budget || !(job->known >> move.input & 1) ||
            !kithi_make_move(job->walker, &job->trial, plan, move, inputs->items, inputs->count))
            continue;
        if (move.output == 0) return &plan->moves[index];
        const uint64_t again = keep_if_smaller(job, move.output);
        job->waiting = (job->waiting & ~((uint64_t)1 << index)) | again;
        untried |= again;
    }
    return NULL;
}

/* Counts on through a driver, as far as `enough`. False at its end. */
static bool count_positions(kithi_driver *rival, bool are_tables, size_t enough, size_t *count) {
    if (are_tables && rival->kind == KITHI_DRIVE_TABLES) {
        for (; *count < enough && rival->tables.next != rival->tables.list; ++*count)
            rival->tables.next = rival->tables.next->next;
    } else {
        while (*count < enough && kithi_next_segment(rival))
            *count += are_tables ? 1 : rival->end - rival->row;
    }
    return *count >= enough;
}

/* Nothing tells beforehand how long a move's list will be, so all are tried with a rising budget.
 * That stays below a share of the positions that the rival would fill. Both are counted in
 * entities, and in tables that have some, so the choice depends on the state alone. */
bool kithi_find_candidates(kithi_walker *walker, const kithi_plan *plan, const kithi_driver *rival,
                           const struct kith_narrowing *narrowing, kithi_candidates *out) {
    search job = {walker, plan, plan->inward_moves,
                  .known = (uint32_t)narrowing->vars << 1 | 1U << KITHI_FROM_CONSTANT |
                           1U << KITHI_FROM_ALL};
    for (uint32_t vars = narrowing->vars; vars;) {
        const uint32_t var = kithi_take_bit(&vars);
        const kith_entity *value = &narrowing->values[var];
        job.sets[1 + var] =
            (kithi_found){kithi_unconst(value), kithi_is_alive(walker->store, *value), 0};
    }

    const bool are_tables = kithi_drives_by_tables(rival) && kithi_has_whole_tables(plan);
    kithi_driver ahead = *rival;
    const kithi_move *last = NULL;
    size_t positions = 0;
    bool has_more = true;
    for (size_t bound = 64; has_more && !last && !walker->has_failed;
         bound = kithi_bytes_for(bound, 8)) {
        has_more = count_positions(&ahead, are_tables, bound, &positions);
        last = advance(&job, kithi_min(bound, positions));
    }
    walker->budget = SIZE_MAX;
    if (!last) return false;
    const uint32_t vouched = last->input == KITHI_FROM_CONSTANT ? 1U << last->term : 0;
    *out = (kithi_candidates){job.trial, finds_tables(plan, *last), vouched};
    return true;
}
