#include "query/order/depth.h"

static const size_t page_size = KITHI_DEPTH_PAGE * sizeof(kithi_depth_cell);

bool kithi_add_depth_page(kithi_heap *heap, kithi_depths *depths, uint32_t slot) {
    const size_t page = slot / KITHI_DEPTH_PAGE;
    return KITHI_ARRAY_EXTEND(heap, &depths->pages, page + 1) &&
           (depths->pages.items[page] = kithi_alloc_zeroed(heap, page_size)) != NULL;
}

/* It climbs to the first entity whose depth is known, and then again to note those on the way, so a
 * chain of any length needs no stack. */
kithi_depth_cell *kithi_measure_depth(kithi_store *store, kithi_depths *depths,
                                      const kithi_type *relation, kith_entity entity) {
    uint32_t unknown = 0;
    uint32_t below_known = 0;
    for (kith_entity above = entity; above; unknown++) {
        kithi_depth_cell *cell =
            kithi_obtain_depth_cell(&store->heap, depths, kith_entity_slot(above));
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

void kithi_clear_depths(kithi_depths *depths) {
    for (size_t i = 0; i < depths->pages.count; i++) {
        if (depths->pages.items[i]) memset(depths->pages.items[i], 0, page_size);
    }
}

void kithi_free_depths(kithi_heap *heap, kithi_depths *depths) {
    for (size_t i = 0; i < depths->pages.count; i++)
        kithi_free(heap, depths->pages.items[i], page_size, KITHI_ALIGN);
    KITHI_ARRAY_FREE(heap, &depths->pages);
}
