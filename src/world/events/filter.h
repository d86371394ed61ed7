/* An observer's terms, as a test of one entity's own ids.
 *
 * The ids form clauses, each of which must hold: a group of KITH_ANY_OF terms is one clause, and
 * any other term is a clause of its own. Optional terms are left out. The tags that hide an entity
 * come last, as excluded ids, unless a term names them. */
#ifndef KITHI_WORLD_EVENTS_FILTER_H
#define KITHI_WORLD_EVENTS_FILTER_H

#include "storage/store.h"

#include <kith/query.h>

typedef struct kithi_filter {
    bool is_given;       /* the observer has terms, though all may be optional */
    bool requires_an_id; /* so no entity matches before its birth or after its death */
    uint8_t count;
    uint32_t excluded;    /* by bit: the entity must lack this id */
    uint32_t clause_ends; /* by bit: this id is the last of its clause */
    uint64_t types;       /* the kithi_type_bit() of all that the ids can match */
    kith_id ids[KITH_MAX_TERMS + 2];
} kithi_filter;

/* False, with the fault, if an observer cannot have these terms. */
bool kithi_compile_filter(const kithi_store *store, const kith_term *terms, size_t count,
                          kithi_filter *filter, kithi_fault *fault);

/* The kithi_type_bit() of all that a pattern can match. */
static inline uint64_t kithi_type_bits(kith_id pattern) {
    return kithi_spans_types(pattern) ? UINT64_MAX : kithi_type_bit(pattern);
}

/* A living entity as it is, or as it is on the other side of a change. */
typedef struct kithi_aspect {
    const kithi_store *store;
    kith_entity entity;
    uint64_t types; /* the kithi_type_bit() of all that the change may touch; 0 for no change */
    bool (*has)(const struct kithi_aspect *aspect, kith_id pattern); /* asked of those types */
} kithi_aspect;

bool kithi_filter_holds(const kithi_filter *filter, const kithi_aspect *aspect);

#endif
