/* A map from entity slots to rows, in pages that are made when they are first needed.
 *
 * All the slot maps that have one slot form a chain, from its record through their cells. So what
 * an entity has outside its table is found without looking at any other type. */
#ifndef KITHI_STORAGE_SLOT_MAP_H
#define KITHI_STORAGE_SLOT_MAP_H

#include "storage/entity_index.h"
#include "storage/rows/rows.h"
#include "storage/types/type.h"

enum { KITHI_PAGE_SLOTS = 512 };

typedef struct kithi_slot_cell {
    uint32_t row;  /* KITHI_NONE if the slot is absent */
    uint32_t next; /* the number of the next map in the chain, or 0 */
} kithi_slot_cell;

typedef struct kithi_slot_page {
    kithi_slot_cell *cells; /* may be NULL */
    uint32_t used;
    uint32_t emptied_at; /* on the collector's clock */
} kithi_slot_page;

/* What a map's rows are. */
typedef enum kithi_map_role {
    KITHI_MAP_VALUES,  /* a sparse set's */
    KITHI_MAP_SOURCES, /* the first in a pair pool with this source */
    KITHI_MAP_TARGETS, /* the first in a pair pool with this target */
    KITHI_MAP_TABLES   /* the number of the first table that has a pair with this target */
} kithi_map_role;

typedef struct kithi_slot_map {
    KITHI_ARRAY(kithi_slot_page) pages;
    uint32_t number; /* its place in kithi_slot_maps */
    kithi_map_role role;
    kithi_type *type;
    kithi_link watch;
    uint32_t watched_at;
} kithi_slot_map;

typedef struct kithi_slot_maps {
    KITHI_ARRAY(kithi_slot_map *) all; /* by number; the first is NULL */
    kithi_watchlist with_spare_room;
} kithi_slot_maps;

static inline bool kithi_maps_targets(const kithi_slot_map *map) {
    return map->role >= KITHI_MAP_TARGETS;
}

void kithi_keep_watching_map(kithi_slot_maps *maps, kithi_slot_map *map);

/* The entity's cell; NULL if its page has not been made. */
KITHI_HOT kithi_slot_cell *kithi_slot_cell_if_any(const kithi_slot_map *map, kith_entity entity) {
    const uint32_t slot = kith_entity_slot(entity);
    if (slot / KITHI_PAGE_SLOTS >= map->pages.count) return NULL;
    kithi_slot_cell *cells = map->pages.items[slot / KITHI_PAGE_SLOTS].cells;
    return cells ? &cells[slot % KITHI_PAGE_SLOTS] : NULL;
}

/* The cell of an entity that is in the map, or has been reserved for. */
KITHI_HOT kithi_slot_cell *kithi_slot_cell_of(const kithi_slot_map *map, kith_entity entity) {
    const uint32_t slot = kith_entity_slot(entity);
    return &map->pages.items[slot / KITHI_PAGE_SLOTS].cells[slot % KITHI_PAGE_SLOTS];
}

/* The row of a living entity, or KITHI_NONE. */
KITHI_HOT uint32_t kithi_slot_map_get(const kithi_slot_map *map, kith_entity entity) {
    const kithi_slot_cell *cell = kithi_slot_cell_if_any(map, entity);
    return cell ? cell->row : KITHI_NONE;
}

bool kithi_slot_map_add_page(kithi_heap *heap, kithi_slot_map *map, kith_entity entity);

/* Makes room for the entity's slot. False if memory runs out. */
KITHI_HOT bool kithi_slot_map_reserve(kithi_heap *heap, kithi_slot_map *map, kith_entity entity) {
    return !KITHI_UNLIKELY(!kithi_slot_cell_if_any(map, entity)) ||
           kithi_slot_map_add_page(heap, map, entity);
}

KITHI_HOT void kithi_slot_map_insert(kithi_slot_map *map, kithi_record *record, kith_entity entity,
                                     uint32_t row) {
    kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
    map->pages.items[kith_entity_slot(entity) / KITHI_PAGE_SLOTS].used++;
    *cell = (kithi_slot_cell){.row = row, .next = kithi_record_chain(record)};
    kithi_record_set_chain(record, map->number);
}

/* Takes a map that is not the first out of an entity's chain. */
void kithi_slot_map_bypass(const kithi_slot_maps *maps, const kithi_slot_map *map,
                           const kithi_record *record, kith_entity entity);

KITHI_HOT void kithi_slot_map_remove(kithi_slot_maps *maps, kithi_slot_map *map,
                                     kithi_record *record, kith_entity entity) {
    kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
    kithi_slot_page *page = &map->pages.items[kith_entity_slot(entity) / KITHI_PAGE_SLOTS];
    cell->row = KITHI_NONE;
    if (kithi_record_chain(record) == map->number) {
        kithi_record_set_chain(record, cell->next);
    } else {
        kithi_slot_map_bypass(maps, map, record, entity);
    }
    if (KITHI_UNLIKELY(--page->used == 0)) {
        page->emptied_at = maps->with_spare_room.now;
        kithi_keep_watching_map(maps, map);
    }
}

/* Walks a chain: the first of an entity's maps, and the one after `map`. NULL ends it. */
static inline kithi_slot_map *kithi_chain_first(const kithi_slot_maps *maps,
                                                const kithi_record *record) {
    return maps->all.items[kithi_record_chain(record)];
}

static inline kithi_slot_map *kithi_chain_next(const kithi_slot_maps *maps,
                                               const kithi_slot_map *map, kith_entity entity) {
    return maps->all.items[kithi_slot_cell_of(map, entity)->next];
}

/* Frees the pages that have been empty for `grace` slices, as far as the budget, in bytes, goes.
 * Returns whether any empty page is left. */
bool kithi_slot_map_trim(kithi_heap *heap, kithi_slot_map *map, uint32_t now, uint32_t grace,
                         size_t *budget);

void kithi_slot_map_free(kithi_heap *heap, kithi_slot_map *map);

#endif
