/* What an ordered query knows of each slot: whether it is in the index, and its depth.
 *
 * A depth is worked out when it is first needed. Invariant, once the journal has been read: if a
 * slot's depth is known, so is that of the target which it was worked out from, and that is still
 * its target. So only the subtrees whose roots have got another target need to be forgotten. */
#ifndef KITHI_QUERY_ORDER_DEPTH_H
#define KITHI_QUERY_ORDER_DEPTH_H

#include "query/query.h"

typedef struct kithi_depth_cell {
    uint32_t target; /* a slot, or KITHI_NONE */
    uint32_t depth : KITHI_SLOT_BITS;
    uint32_t is_known : 1;
    uint32_t is_indexed : 1;
    uint32_t is_touched : 1; /* the current repair has it in its list */
    uint32_t is_noted : 1;   /* ... and has met it in the journal */
} kithi_depth_cell;

static_assert(sizeof(kithi_depth_cell) == sizeof(uint64_t), "a cell is an item of a kithi_paged");

/* For a slot whose cell has been made. */
KITHI_HOT kithi_depth_cell *kithi_depth_cell_of(const kithi_paged *depths, uint32_t slot) {
    return kithi_paged_at(depths, slot);
}

/* The slot of an entity's target; KITHI_NONE if it has none, or is KITH_NULL. */
KITHI_HOT uint32_t kithi_target_slot(const kithi_store *store, kith_entity entity,
                                     const kithi_type *relation) {
    const kith_entity target = entity ? kithi_target_of(store, entity, relation) : KITH_NULL;
    return target ? kith_entity_slot(target) : KITHI_NONE;
}

/* The cell of a living entity, with its depth known. NULL if memory runs out. */
kithi_depth_cell *kithi_measure_depth(kithi_store *store, kithi_paged *depths,
                                      const kithi_type *relation, kith_entity entity);

#endif
