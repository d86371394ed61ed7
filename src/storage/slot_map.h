/* A map from entity slots to rows, in pages that are made when they are first needed.
 *
 * A page that is whole has a cell for each of its slots. Others have fewer cells, which the slots
 * share by their low bits, and grow when two slots need the same one. So a few scattered entities
 * take little memory, and a look-up never probes.
 *
 * All the slot maps that have one slot form a chain, from its record through their cells. So what
 * an entity has outside its table is found without looking at any other type. A cell that is
 * emptied may stay in the chain, so a removal never searches for it, and an id that comes and goes
 * leaves the chain alone. A slot without an entity has no chain. */
#ifndef KITHI_STORAGE_SLOT_MAP_H
#define KITHI_STORAGE_SLOT_MAP_H

#include "storage/entity_index.h"
#include "storage/rows/rows.h"
#include "storage/types/type.h"

enum { KITHI_PAGE_SLOTS = 512, KITHI_TENANT_BITS = 10, KITHI_NO_TENANT = 1023 };

/* A vacant cell has all its bits set. */
typedef struct kithi_slot_cell {
    uint32_t row; /* KITHI_NONE if the cell is empty */
    /* | next (22) | tenant (10) |
     *
     * Next is the number of the next map in the chain, or 0; all ones if the cell is in no chain.
     * The tenant is the place in the page of the slot that has the cell, or has reserved it. */
    uint32_t link;
} kithi_slot_cell;

typedef struct kithi_slot_page {
    kithi_slot_cell *cells; /* may be NULL */
    uint16_t mask;          /* one less than the number of cells */
    uint16_t used;          /* how many are not empty */
    uint32_t emptied_at;    /* on the collector's clock */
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

/* ---- Cells ---- */

static inline uint32_t kithi_cell_tenant(const kithi_slot_cell *cell) {
    return cell->link & KITHI_NO_TENANT;
}

static inline uint32_t kithi_cell_next(const kithi_slot_cell *cell) {
    return cell->link >> KITHI_TENANT_BITS;
}

static inline bool kithi_cell_is_chained(const kithi_slot_cell *cell) {
    return kithi_cell_next(cell) <= KITHI_LAST_SLOT_MAP;
}

static inline uint32_t kithi_page_number(kith_entity entity) {
    return kith_entity_slot(entity) / KITHI_PAGE_SLOTS;
}

static inline uint32_t kithi_place_in_page(kith_entity entity) {
    return kith_entity_slot(entity) % KITHI_PAGE_SLOTS;
}

static inline bool kithi_page_is_whole(const kithi_slot_page *page) {
    return page->mask == KITHI_PAGE_SLOTS - 1;
}

/* The page and the cell of an entity that is in the map, or has room in it. */

KITHI_HOT kithi_slot_page *kithi_slot_page_of(const kithi_slot_map *map, kith_entity entity) {
    return &map->pages.items[kithi_page_number(entity)];
}

KITHI_HOT kithi_slot_cell *kithi_slot_cell_of(const kithi_slot_map *map, kith_entity entity) {
    const kithi_slot_page *page = kithi_slot_page_of(map, entity);
    return &page->cells[entity & page->mask];
}

KITHI_HOT bool kithi_slot_map_has_whole_page(const kithi_slot_map *map, kith_entity entity) {
    return kithi_page_number(entity) < map->pages.count &&
           kithi_page_is_whole(kithi_slot_page_of(map, entity));
}

/* Whether the entity has a cell. With `may_be_vacant`, one that it could take will do. */
KITHI_HOT bool kithi_slot_map_has_cell(const kithi_slot_map *map, kith_entity entity,
                                       bool may_be_vacant) {
    if (kithi_page_number(entity) >= map->pages.count) return false;
    const kithi_slot_page *page = kithi_slot_page_of(map, entity);
    if (!KITHI_UNLIKELY(!kithi_page_is_whole(page))) return true;
    if (!page->cells) return false;
    const uint32_t tenant = kithi_cell_tenant(kithi_slot_cell_of(map, entity));
    return tenant == kithi_place_in_page(entity) || (may_be_vacant && tenant == KITHI_NO_TENANT);
}

/* The row of a living entity, or KITHI_NONE. A whole page needs no mask, which shows in a join. */
uint32_t kithi_slot_map_get(const kithi_slot_map *map, kith_entity entity);

KITHI_HOT uint32_t kithi_slot_map_get_inline(const kithi_slot_map *map, kith_entity entity) {
    if (KITHI_UNLIKELY(kithi_page_number(entity) >= map->pages.count)) return KITHI_NONE;
    const kithi_slot_page *page = kithi_slot_page_of(map, entity);
    if (!KITHI_UNLIKELY(!kithi_page_is_whole(page)))
        return page->cells[kithi_place_in_page(entity)].row;
    return kithi_slot_map_has_cell(map, entity, false) ? kithi_slot_cell_of(map, entity)->row
                                                       : KITHI_NONE;
}

/* ---- Inserting and removing ---- */

/* Whether the entity can be inserted without reserving, if no other is inserted first. */
KITHI_HOT bool kithi_slot_map_has_room(const kithi_slot_map *map, kith_entity entity) {
    return kithi_slot_map_has_cell(map, entity, true);
}

bool kithi_slot_map_claim_cell(kithi_heap *heap, kithi_slot_map *map, kith_entity entity);

/* Makes room for the entity's slot, which may move the cells of others. False if memory runs out.
 */
KITHI_HOT bool kithi_slot_map_reserve(kithi_heap *heap, kithi_slot_map *map, kith_entity entity) {
    return !KITHI_UNLIKELY(!kithi_slot_map_has_cell(map, entity, false)) ||
           kithi_slot_map_claim_cell(heap, map, entity);
}

KITHI_HOT void kithi_slot_map_insert(kithi_slot_map *map, kithi_record *record, kith_entity entity,
                                     uint32_t row) {
    kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
    kithi_slot_page_of(map, entity)->used++;
    cell->row = row;
    if (kithi_cell_is_chained(cell)) return;
    cell->link = kithi_record_chain(record) << KITHI_TENANT_BITS | kithi_place_in_page(entity);
    kithi_record_set_chain(record, map->number);
}

/* Takes the empty cells at the start of an entity's chain out of it. Returns the map that is first
 * then, or NULL. */
kithi_slot_map *kithi_chain_drop_empty(const kithi_slot_maps *maps, kithi_record *record,
                                       kith_entity entity);

/* Whether kithi_slot_map_empty_cell() will do for a removal. In a small page the cell would be in
 * the way of other slots, and the collector must hear of a page that becomes empty. */
KITHI_HOT bool kithi_slot_map_can_keep_cell(const kithi_slot_map *map, kith_entity entity) {
    const kithi_slot_page *page = kithi_slot_page_of(map, entity);
    return kithi_page_is_whole(page) && page->used > 1;
}

/* Removes an entity, but leaves its cell in the chain. */
KITHI_HOT void kithi_slot_map_empty_cell(kithi_slot_map *map, kith_entity entity) {
    kithi_slot_page_of(map, entity)->used--;
    kithi_slot_cell_of(map, entity)->row = KITHI_NONE;
}

/* Removes an entity, and gives up its cell if that is the first of its chain. */
KITHI_HOT void kithi_slot_map_remove(kithi_slot_maps *maps, kithi_slot_map *map,
                                     kithi_record *record, kith_entity entity) {
    kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
    kithi_slot_page *page = kithi_slot_page_of(map, entity);
    cell->row = KITHI_NONE;
    if (kithi_record_chain(record) == map->number) {
        const uint32_t next = kithi_cell_next(cell);
        cell->link = KITHI_NONE;
        kithi_record_set_chain(record, next);
        if (next) kithi_chain_drop_empty(maps, record, entity);
    }
    if (KITHI_UNLIKELY(--page->used == 0)) {
        page->emptied_at = maps->with_spare_room.now;
        if (!kithi_is_linked(&map->watch)) kithi_keep_watching_map(maps, map);
    }
}

/* ---- Chains ---- */

/* The first map in an entity's chain, from the one with this number on, whose cell is not empty. */
static inline kithi_slot_map *kithi_chain_from(const kithi_slot_maps *maps, uint32_t number,
                                               kith_entity entity) {
    while (number) {
        kithi_slot_map *map = maps->all.items[number];
        const kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
        if (cell->row != KITHI_NONE) return map;
        number = kithi_cell_next(cell);
    }
    return NULL;
}

/* Walks the maps that have an entity: the first, and the one after `map`. NULL ends it. */
static inline kithi_slot_map *kithi_chain_first(const kithi_slot_maps *maps,
                                                const kithi_record *record, kith_entity entity) {
    return kithi_chain_from(maps, kithi_record_chain(record), entity);
}

static inline kithi_slot_map *kithi_chain_next(const kithi_slot_maps *maps,
                                               const kithi_slot_map *map, kith_entity entity) {
    return kithi_chain_from(maps, kithi_cell_next(kithi_slot_cell_of(map, entity)), entity);
}

/* ---- Freeing ---- */

/* Frees the pages that have been empty for `grace` slices, as far as the budget, in bytes, goes.
 * Returns whether any empty page is left. */
bool kithi_slot_map_trim(kithi_heap *heap, const kithi_slot_maps *maps, kithi_slot_map *map,
                         const kithi_entity_index *index, uint32_t grace, size_t *budget);

void kithi_slot_map_free(kithi_heap *heap, kithi_slot_map *map);

#endif
