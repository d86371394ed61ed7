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

enum { KITHI_DEPTH_PAGE = 256 };

bool kithi_add_depth_page(kithi_heap *heap, kithi_depths *depths, uint32_t slot);

/* For a slot whose cell has been made. */
static inline kithi_depth_cell *kithi_depth_cell_of(const kithi_depths *depths, uint32_t slot) {
    return &depths->pages.items[slot / KITHI_DEPTH_PAGE][slot % KITHI_DEPTH_PAGE];
}

/* A slot's cell, which starts as all zero. NULL if memory runs out. */
KITHI_HOT kithi_depth_cell *kithi_obtain_depth_cell(kithi_heap *heap, kithi_depths *depths,
                                                    uint32_t slot) {
    const size_t page = slot / KITHI_DEPTH_PAGE;
    const bool exists = page < depths->pages.count && depths->pages.items[page];
    return exists || kithi_add_depth_page(heap, depths, slot) ? kithi_depth_cell_of(depths, slot)
                                                              : NULL;
}

/* The slot of an entity's target; KITHI_NONE if it has none, or is KITH_NULL. */
KITHI_HOT uint32_t kithi_target_slot(const kithi_store *store, kith_entity entity,
                                     const kithi_type *relation) {
    const kith_entity target = entity ? kithi_target_of(store, entity, relation) : KITH_NULL;
    return target ? kith_entity_slot(target) : KITHI_NONE;
}

/* The cell of a living entity, with its depth known. NULL if memory runs out. */
kithi_depth_cell *kithi_measure_depth(kithi_store *store, kithi_depths *depths,
                                      const kithi_type *relation, kith_entity entity);

/* Makes every cell zero, and keeps the memory. */
void kithi_clear_depths(kithi_depths *depths);

void kithi_free_depths(kithi_heap *heap, kithi_depths *depths);

#endif
