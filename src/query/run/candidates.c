#include "query/run/candidates.h"

typedef struct search {
    kithi_walker *walker;
    const kithi_plan *plan;
    kithi_move moves[KITHI_MOST_MOVES];
    uint32_t move_count;
    uint64_t waiting; /* the moves that are yet to be made with their present input */
    uint32_t known;   /* the operands that have a set, in which all their values are */
    kithi_found sets[KITHI_OPERANDS];
    kithi_found trial;
} search;

/* The moves that lead towards the visited entity, but for scans that its tables make needless. */
static uint64_t useful_moves(const search *job) {
    uint64_t useful = 0;
    for (uint32_t reached = 1, latest = 1; latest;) {
        uint32_t further = 0;
        for (uint32_t i = 0; i < job->move_count; i++) {
            const kithi_move *move = &job->moves[i];
            const bool is_needless = !move->input && (job->plan->keyed >> move->term->index & 1);
            const uint32_t input = kithi_operand_bit(move->input);
            if (!(latest >> move->output & 1) || (input & reached) || is_needless) continue;
            useful |= (uint64_t)1 << i;
            further |= input;
        }
        reached |= latest = further;
    }
    return useful;
}

static bool finds_tables(const kithi_plan *plan, const kithi_move *move) {
    return move->output == 0 && move->direction == KITHI_TO_SOURCES &&
           (plan->keyed >> move->term->index & 1) && !move->term->is_transitive;
}

/* Makes a move within a budget, and keeps its set if that is the smallest yet. */
static bool try_move(search *job, kithi_move move, size_t budget) {
    const uint32_t input = kithi_operand_bit(move.input);
    const kithi_found inputs = input ? job->sets[kithi_lowest_bit(input)] : (kithi_found){0};
    if (finds_tables(job->plan, &move)) move.direction = KITHI_TO_TABLES;
    job->walker->budget = budget;
    if ((input & ~job->known) ||
        !kithi_make_move(job->walker, &job->trial, &move, inputs.items, inputs.count))
        return false;

    kithi_found *set = &job->sets[move.output];
    if ((job->known >> move.output & 1) && set->count <= job->trial.count) return true;
    const kithi_found spare = *set;
    *set = job->trial;
    job->trial = spare;
    job->known |= 1U << move.output;
    return true;
}

/* Makes all the moves that a budget allows. Returns the one that has led to the visited entity, or
 * NULL. */
static const kithi_move *advance(search *job, uint64_t useful, size_t budget) {
    for (uint64_t untried = job->waiting; untried;) {
        const uint32_t index = kithi_lowest_bit(untried);
        const kithi_move *move = &job->moves[index];
        const kithi_found *set = &job->sets[move->output];
        const size_t before = job->known >> move->output & 1 ? set->count : SIZE_MAX;
        untried &= untried - 1;
        if (!try_move(job, *move, budget)) continue;
        if (move->output == 0) return move;
        job->waiting &= ~((uint64_t)1 << index);
        for (uint32_t i = 0; set->count < before && i < job->move_count; i++) {
            if (kithi_operand_bit(job->moves[i].input) != 1U << move->output) continue;
            job->waiting |= useful & (uint64_t)1 << i;
            untried |= useful & (uint64_t)1 << i;
        }
    }
    return NULL;
}

/* Nothing tells beforehand how long a move's list will be, so all are tried with a rising budget.
 * That stays below a share of the positions that the rival would fill. Both are counted in
 * entities, and in tables that have some, so the choice depends on the state alone. */
bool kithi_find_candidates(kithi_walker *walker, const kithi_plan *plan, kithi_driver rival,
                           const struct kith_narrowing *narrowing, kithi_candidates *out) {
    search job;
    job.walker = walker;
    job.plan = plan;
    job.move_count = kithi_list_moves(plan, job.moves);
    job.known = (uint32_t)narrowing->vars << 1;
    job.trial = (kithi_found){0};
    for (uint32_t i = 0; i < KITHI_OPERANDS; i++)
        job.sets[i] = job.known >> i & 1
                          ? (kithi_found){kithi_unconst(&narrowing->values[i - 1]), 1, 0}
                          : (kithi_found){0};
    const uint64_t useful = job.waiting = useful_moves(&job);

    const size_t share = plan->joined ? 2 : 8; /* a traversal alone is quick to answer */
    const bool counts_tables = kithi_drives_by_tables(&rival) && kithi_has_whole_tables(plan);
    const kithi_move *last = NULL;
    size_t positions = 0;
    bool has_more = useful != 0;
    for (size_t budget = 16; has_more && !last && !walker->has_failed; budget *= 4) {
        while (positions / share < budget && (has_more = kithi_next_segment(&rival)))
            positions += counts_tables ? 1 : rival.end - rival.row;
        if (positions / share > 0)
            last = advance(&job, useful, kithi_min(budget, positions / share));
    }
    walker->budget = SIZE_MAX;
    if (last) *out = (kithi_candidates){job.sets[0], finds_tables(plan, last)};
    return last != NULL;
}
