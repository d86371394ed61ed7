/* A join finds the values of a query's variables for one entity, by backtracking.
 *
 * Each level binds one variable, to the entities that one term lists given the levels before, and
 * then tests the terms whose variables have all been bound. The levels are chosen as a run starts,
 * from the plan and from counts of entities. */
#ifndef KITHI_QUERY_GRAPH_JOIN_H
#define KITHI_QUERY_GRAPH_JOIN_H

#include "query/graph/traverse.h"

/* One way for a required term to list the values of an operand. */
typedef struct kithi_move {
    const kithi_term *term;
    kith_entity input; /* the other operand, a constant, or KITH_NULL for a scan */
    uint8_t output;    /* an operand's number */
    uint8_t direction; /* a kithi_direction */
} kithi_move;

enum { KITHI_MOST_MOVES = 3 * KITH_MAX_TERMS };

/* Lists all the moves of a plan, in an order that owes nothing to that of its terms. */
uint32_t kithi_list_moves(const kithi_plan *plan, kithi_move moves[KITHI_MOST_MOVES]);

/* Makes a move for some values of its input; a constant is its own. False if memory or the walker's
 * budget runs out. */
bool kithi_make_move(kithi_walker *walker, kithi_found *list, const kithi_move *move,
                     const kith_entity *inputs, size_t count);

typedef struct kithi_level {
    kithi_move move;
    const kithi_type *follows; /* an exclusive relation, if the move is just one hop along that */
    uint32_t tests;
    uint64_t listed_for; /* what `found` depends on, so that like entities share it; or 0 */
    kithi_found found;
    const kith_entity *next, *end;
    kith_entity only; /* in place of `found`, if it `follows` */
} kithi_level;

typedef struct kithi_join {
    kithi_walker *walker;
    const kithi_plan *plan;
    const kith_id *patterns; /* the terms' ids, as narrowed */
    uint32_t implied;        /* the terms of which a solution tells all, without a look */
    uint32_t listed;         /* the operands whose values are the same for every entity */
    uint32_t level_count, depth;
    /* How far the search has come, and the terms that last stopped it there. */
    uint32_t deepest, blamed;
    kith_entity values[KITHI_OPERANDS];
    kithi_level levels[KITHI_OPERANDS]; /* the first has the visited entity */
    struct {
        kith_entity source;
        kith_id id;
        kithi_answer answer;
    } latest[KITH_MAX_TERMS]; /* many entities in a row ask a term the same */
} kithi_join;

/* Chooses the levels. For a single entity they lead away from it, so that `blamed` is the term that
 * a person would look at. Returns whether the narrowing's variables can be in any solution. */
bool kithi_plan_join(kithi_join *join, kithi_walker *walker, const kithi_plan *plan,
                     const kith_id *patterns, const struct kith_narrowing *narrowing,
                     bool is_for_one_entity);

/* Makes a join like one that has been planned, for another walker. */
void kithi_copy_join(kithi_join *join, kithi_walker *walker, const kithi_join *original);

/* Starts on a living entity. */
static inline void kithi_begin_join(kithi_join *join, kith_entity entity) {
    kithi_level *first = &join->levels[0];
    first->only = entity;
    first->next = &first->only;
    first->end = first->next + 1;
    join->depth = 0;
}

/* Puts the next solution into `values`. False if there is none, or the walker has failed. */
bool kithi_next_solution(kithi_join *join);

/* What a term with variables gives for the present solution. */
kithi_answer kithi_solved_answer(kithi_join *join, uint32_t index);

#endif
