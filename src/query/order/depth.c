#include "query/order/depth.h"

/* It climbs to the first entity whose depth is known, and then again to note those on the way, so a
 * chain of any length needs no stack. */
kithi_depth_cell *kithi_measure_depth(kithi_store *store, kithi_paged *depths,
                                      const kithi_type *relation, kith_entity entity) {
    uint32_t unknown = 0;
    uint32_t below_known = 0;
    for (kith_entity above = entity; above; unknown++) {
        kithi_depth_cell *cell = kithi_paged_obtain(&store->heap, depths, kith_entity_slot(above));
        if (!cell) return NULL;
        if (cell->is_known) {
            below_known = cell->depth + 1U;
            break;
        }
        above = kithi_target_of(store, above, relation);
        cell->target = above ? kith_entity_slot(above) : KITHI_NONE;
    }
    for (uint32_t slot = kith_entity_slot(entity); unknown > 0;) {
        kithi_depth_cell *cell = kithi_depth_cell_of(depths, slot);
        cell->depth = (below_known + --unknown) & (KITHI_MAX_SLOTS - 1U);
        cell->is_known = true;
        slot = cell->target;
    }
    return kithi_depth_cell_of(depths, kith_entity_slot(entity));
}
