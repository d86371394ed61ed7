#include "storage/slot_map.h"

#include "base/arithmetic.h"
#include "base/pieces.h"

#include <string.h>

/* A page has 8, 64 or 512 cells, so it is soon whole where the entities are close together. */
enum { GROWTH = 8 };

static size_t cell_count(const kithi_slot_page *page) {
    return page->cells ? page->mask + 1U : 0;
}

static void free_cells(kithi_heap *heap, kithi_slot_page *page) {
    if (page->cells)
        kithi_free_piece(heap, page->cells, cell_count(page) * sizeof *page->cells, KITHI_ALIGN);
    page->cells = NULL;
    page->mask = 0;
}

/* Slots that had different cells still do, because the mask only gains bits. */
static bool grow_page(kithi_heap *heap, kithi_slot_page *page, size_t count) {
    kithi_slot_cell *cells = kithi_alloc_piece(heap, count * sizeof *cells, KITHI_ALIGN);
    if (!cells) return false;
    memset(cells, 0xFF, count * sizeof *cells);
    for (size_t i = 0; i < cell_count(page); i++) {
        const uint32_t tenant = kithi_cell_tenant(&page->cells[i]);
        if (tenant != KITHI_NO_TENANT) cells[tenant % count] = page->cells[i];
    }
    free_cells(heap, page);
    page->cells = cells;
    page->mask = (uint16_t)(count - 1);
    return true;
}

bool kithi_slot_map_claim_cell(kithi_heap *heap, kithi_slot_map *map, kith_entity entity) {
    const size_t number = kithi_page_number(entity);
    if (!KITHI_ARRAY_EXTEND(heap, &map->pages, number + 1)) return false;
    kithi_slot_page *page = &map->pages.items[number];
    const bool follows_a_crowd = number > 0 && page[-1].used > KITHI_PAGE_SLOTS / GROWTH;
    while (!kithi_slot_map_has_room(map, entity)) {
        if (!grow_page(heap, page, follows_a_crowd ? KITHI_PAGE_SLOTS : (page->mask + 1U) * GROWTH))
            return false;
    }
    kithi_slot_cell_of(map, entity)->link =
        KITHI_NONE << KITHI_TENANT_BITS | kithi_place_in_page(entity);
    return true;
}

kithi_slot_map *kithi_chain_drop_empty(const kithi_slot_maps *maps, kithi_record *record,
                                       kith_entity entity) {
    uint32_t first = kithi_record_chain(record);
    while (first) {
        kithi_slot_cell *cell = kithi_slot_cell_of(maps->all.items[first], entity);
        if (cell->row != KITHI_NONE) break;
        first = kithi_cell_next(cell);
        cell->link = KITHI_NONE;
    }
    kithi_record_set_chain(record, first);
    return maps->all.items[first];
}

void kithi_keep_watching_map(kithi_slot_maps *maps, kithi_slot_map *map) {
    if (kithi_is_linked(&map->watch)) return;
    map->watched_at = maps->with_spare_room.now;
    kithi_list_append(&maps->with_spare_room.watched, &map->watch);
}

/* Takes a map's empty cell out of a slot's chain. Returns how far it had to walk. */
static size_t bypass(const kithi_slot_maps *maps, const kithi_slot_map *map,
                     const kithi_entity_index *index, kith_entity slot) {
    kithi_record *record = kithi_record_of(index, slot);
    if (kithi_record_chain(record) == map->number) {
        kithi_record_set_chain(record, kithi_cell_next(kithi_slot_cell_of(map, slot)));
        return 1;
    }
    kithi_slot_cell *before = kithi_slot_cell_of(maps->all.items[kithi_record_chain(record)], slot);
    size_t steps = 1;
    for (; kithi_cell_next(before) != map->number; steps++)
        before = kithi_slot_cell_of(maps->all.items[kithi_cell_next(before)], slot);
    before->link = kithi_slot_cell_of(map, slot)->link; /* both have the same tenant */
    return steps;
}

static void free_empty_page(kithi_heap *heap, const kithi_slot_maps *maps, kithi_slot_map *map,
                            const kithi_entity_index *index, size_t number, size_t *budget) {
    enum { STEP_BYTES = 64 }; /* a step along a chain reads a line of the cache */
    kithi_slot_page *page = &map->pages.items[number];
    for (size_t i = 0; i < cell_count(page); i++) {
        if (!kithi_cell_is_chained(&page->cells[i])) continue;
        const kith_entity slot = number * KITHI_PAGE_SLOTS + kithi_cell_tenant(&page->cells[i]);
        kithi_spend(budget, bypass(maps, map, index, slot) * STEP_BYTES);
    }
    kithi_spend(budget, KITHI_PAGE_SLOTS * sizeof *page->cells);
    free_cells(heap, page);
}

KITHI_COLD bool kithi_slot_map_trim(kithi_heap *heap, const kithi_slot_maps *maps,
                                    kithi_slot_map *map, const kithi_entity_index *index,
                                    uint32_t grace, size_t *budget) {
    bool has_empty_pages = false;
    for (size_t i = map->pages.count; i-- > 0;) {
        const kithi_slot_page *page = &map->pages.items[i];
        if (page->used) continue;
        if (page->cells && *budget == 0) return true;
        if (page->cells && maps->with_spare_room.now - page->emptied_at >= grace)
            free_empty_page(heap, maps, map, index, i, budget);
        if (page->cells) {
            has_empty_pages = true;
        } else if (i + 1 == map->pages.count) {
            map->pages.count = i;
        }
    }
    if (map->pages.count == 0) KITHI_ARRAY_FREE(heap, &map->pages);
    return has_empty_pages;
}

void kithi_slot_map_free(kithi_heap *heap, kithi_slot_map *map) {
    for (size_t i = 0; i < map->pages.count; i++) free_cells(heap, &map->pages.items[i]);
    KITHI_ARRAY_FREE(heap, &map->pages);
}

uint32_t kithi_slot_map_get(const kithi_slot_map *map, kith_entity entity) {
    return kithi_slot_map_get_inline(map, entity);
}
