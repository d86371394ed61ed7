#include "storage/slot_map.h"

#include "base/arithmetic.h"
#include "base/pieces.h"

#include <string.h>

static const size_t page_size = KITHI_PAGE_SLOTS * sizeof(kithi_slot_cell);

bool kithi_slot_map_add_page(kithi_heap *heap, kithi_slot_map *map, kith_entity entity) {
    const size_t page = kith_entity_slot(entity) / KITHI_PAGE_SLOTS;
    if (!KITHI_ARRAY_EXTEND(heap, &map->pages, page + 1)) return false;
    kithi_slot_cell *cells = kithi_alloc_piece(heap, page_size, KITHI_ALIGN);
    if (!cells) return false;
    map->pages.items[page].cells = memset(cells, 0xFF, page_size);
    return true;
}

void kithi_slot_map_bypass(const kithi_slot_maps *maps, const kithi_slot_map *map,
                           const kithi_record *record, kith_entity entity) {
    kithi_slot_cell *before = kithi_slot_cell_of(kithi_chain_first(maps, record), entity);
    while (before->next != map->number)
        before = kithi_slot_cell_of(maps->all.items[before->next], entity);
    before->next = kithi_slot_cell_of(map, entity)->next;
}

void kithi_keep_watching_map(kithi_slot_maps *maps, kithi_slot_map *map) {
    if (kithi_is_linked(&map->watch)) return;
    map->watched_at = maps->with_spare_room.now;
    kithi_list_append(&maps->with_spare_room.watched, &map->watch);
}

bool kithi_slot_map_trim(kithi_heap *heap, kithi_slot_map *map, uint32_t now, uint32_t grace,
                         size_t *budget) {
    bool has_empty_pages = false;
    for (size_t i = map->pages.count; i-- > 0;) {
        kithi_slot_page *page = &map->pages.items[i];
        if (page->used) continue;
        if (page->cells && *budget == 0) return true;
        if (page->cells && now - page->emptied_at >= grace) {
            kithi_spend(budget, page_size);
            kithi_free_piece(heap, page->cells, page_size, KITHI_ALIGN);
            page->cells = NULL;
        }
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
    for (size_t i = 0; i < map->pages.count; i++) {
        if (map->pages.items[i].cells)
            kithi_free_piece(heap, map->pages.items[i].cells, page_size, KITHI_ALIGN);
    }
    KITHI_ARRAY_FREE(heap, &map->pages);
}
