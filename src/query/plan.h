/* A plan: a query's descriptor, checked, and sorted by where each term is answered.
 *
 * Whether terms are present is kept as a mask, one bit for each. Some bits are known once for
 * the iteration, some once for each table, and the rest are probed for each entity. */
#ifndef KITHI_QUERY_PLAN_H
#define KITHI_QUERY_PLAN_H

#include "storage/store.h"

#include <kith/iter.h>

typedef struct kithi_term {
    kith_id id;
    const kithi_type *type;
    kith_entity from;
    uint16_t uses; /* KITH_USE_ bits */
} kithi_term;

/* Some of a plan's terms, by index and as a mask. */
typedef struct kithi_terms {
    uint32_t mask;
    uint32_t count;
    uint8_t at[KITH_MAX_TERMS];
} kithi_terms;

typedef struct kithi_plan {
    uint32_t required, excluded;
    uint32_t group_count;
    uint32_t groups[KITH_MAX_TERMS / 2]; /* of two or more ANY_OF terms */
    uint8_t skips;                       /* KITHI_HIDE_ bits */
    bool reads_table_columns;

    kithi_terms fixed;    /* answered once, on another entity */
    kithi_terms in_table; /* answered by the table */
    kithi_terms varying;  /* those of them whose answer differs between matching tables */
    kithi_terms probed;   /* answered for each entity */

    uint32_t term_count;
    kithi_term terms[KITH_MAX_TERMS];
} kithi_plan;

bool kithi_make_plan(const kithi_store *store, const kith_query_desc *desc, kithi_plan *plan,
                     kithi_fault *fault);

KITHI_HOT bool kithi_plan_accepts(const kithi_plan *plan, uint32_t present) {
    if ((present & (plan->required | plan->excluded)) != plan->required) return false;
    for (uint32_t i = 0; i < plan->group_count; i++) {
        if (!(present & plan->groups[i])) return false;
    }
    return true;
}

/* Whether it can still accept, when only the terms in `known` have been answered. */
KITHI_HOT bool kithi_plan_may_accept(const kithi_plan *plan, uint32_t present, uint32_t known) {
    return kithi_plan_accepts(plan, present | (~known & ~plan->excluded));
}

/* Whether some entity of the table could match. */
bool kithi_plan_admits(const kithi_plan *plan, const kithi_table *table);

#endif
