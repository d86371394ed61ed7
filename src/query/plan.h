/* A plan: a query's descriptor, checked, and sorted by where each term is answered.
 *
 * Whether terms are present is kept as a mask, one bit for each. Some bits are known once for
 * the iteration, some once for each table, and the rest are probed for each entity. */
#ifndef KITHI_QUERY_PLAN_H
#define KITHI_QUERY_PLAN_H

#include "base/arithmetic.h"
#include "storage/store.h"
#include "storage/tables/table.h"

#include <kith/iter.h>

/* The private parts of a kith_iter. */
typedef struct kith_cursor kith_cursor;
typedef struct kith_binding kith_binding;

/* How a term that the table cannot answer is answered for one entity. */
typedef enum kithi_probe {
    KITHI_PROBE_SET,  /* a plain component in a sparse set */
    KITHI_PROBE_FIND, /* any other pattern */
    KITHI_PROBE_VIA   /* any pattern, on the entity's target */
} kithi_probe;

typedef struct kithi_term {
    kith_id id;
    const kithi_type *type; /* NULL for KITH_ANY_TYPE */
    const kithi_type *via;
    kith_entity from;
    kithi_probe probe;
    uint16_t uses; /* KITH_USE_ bits */
    bool has_column;
} kithi_term;

typedef struct kithi_plan {
    /* Sets of terms, a bit for each. */
    uint32_t required, excluded;
    uint32_t fixed;      /* answered once, on another entity */
    uint32_t in_table;   /* answered by the table */
    uint32_t varying;    /* those of them whose answer differs between matching tables */
    uint32_t columns;    /* those of them that give a column */
    uint32_t probed;     /* answered for each entity */
    uint32_t drivers;    /* those of them that are required, and can list their entities */
    uint32_t enumerated; /* wildcards that visit an entity once for each match */
    uint32_t writes;     /* those that give values to write */
    uint32_t changed;
    uint32_t group_count;
    uint32_t groups[KITH_MAX_TERMS / 2]; /* of two or more ANY_OF terms */

    uint8_t skips;                /* KITHI_HIDE_ bits */
    bool looks_afar;              /* it has `via`, or KITH_ANY_TYPE */
    const kithi_type *ordered_by; /* or NULL */
    uint32_t term_count;
    kithi_term terms[KITH_MAX_TERMS];
} kithi_plan;

uint32_t kithi_count_terms(const kith_query_desc *desc);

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

/* Whether it writes values of an id's type. */
bool kithi_plan_writes(const kithi_plan *plan, kith_id id);

#endif
