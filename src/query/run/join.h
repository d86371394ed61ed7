/* A join gives the variables their values, for a whole block at a time.
 *
 * Each level fills one variable's register, by a move from the registers before it. Then the
 * resolver runs the steps of the terms that this has completed. A position with several values for
 * the variable becomes several, side by side. If a block cannot hold them all, the level keeps its
 * positions, and goes on when the later levels are done with that block: that is the backtracking.
 *
 * The levels are chosen as a run starts, from the plan and from counts of entities. */
#ifndef KITHI_QUERY_RUN_JOIN_H
#define KITHI_QUERY_RUN_JOIN_H

#include "query/run/block.h"

typedef struct kithi_level {
    kithi_move move;
    const kithi_type *follows; /* the relation, if the move is one hop to its targets */
    uint64_t steps;

    kithi_found values;  /* for the position that it is at */
    uint64_t listed_for; /* what those depend on, so that like entities share them; or 0 */
    size_t taken;        /* of those */
    uint32_t at, count;  /* of its positions; it has finished if they are equal */
    uint32_t operands;   /* those of the levels before it, with the visited entity */
    uint64_t *saved;     /* the lanes of its positions, once it has had to keep them */
} kithi_level;

typedef struct kithi_join {
    uint32_t terms;  /* the conditions that it decides: those with variables, and their groups */
    uint32_t listed; /* the variables whose values are the same for every entity */
    bool lists_each_once;
    uint64_t last_origin; /* of the latest solution, if so */
    /* For kith_query_explain(): how far any position has come, and what dropped the last there. */
    uint32_t furthest, blamed;
    uint32_t level_count;
    kithi_level levels[KITH_MAX_VARS];
} kithi_join;

/* Chooses the levels of a block's join, and takes the terms that their moves vouch for out of the
 * deciding ones. For a single entity the levels lead away from it, so that `blamed` is the term
 * that a person would look at. False if memory runs out. */
bool kithi_plan_join(kithi_block *block, const struct kith_narrowing *narrowing,
                     bool is_for_one_entity);

/* The last level that has more to give; else the count of levels. */
uint32_t kithi_unfinished_level(const kithi_join *join);

/* Fills a level's register: for the block's positions, or for its own if it has not finished. If
 * that adds positions, the block loses what its steps have found. */
void kithi_bind_variable(kithi_block *block, kithi_level *level);

/* Keeps only the first solution of each entity. */
void kithi_drop_further_solutions(kithi_block *block);

#endif
