/** @file
 * Look-ups without a call, for a loop that asks many entities for one id:
 *
 *     const kith_lookup positions = kith_lookup_of(world, Position_id);
 *     const Position *position = kith_lookup_get(&positions, target);
 *
 * The id is checked once, and the entity each time. An inheritable type still takes a call. */
#ifndef KITH_LOOKUP_H
#define KITH_LOOKUP_H

#include <kith/error.h>

#include <string.h>

KITH_BEGIN_DECLS

/** @cond PRIVATE */

/* The twins of the library's own structures, through which the inline functions read those. */

struct KITH_MAY_ALIAS kith_array_twin {
    const void *items;
    size_t count;
};

#pragma pack(push, 4)
struct KITH_MAY_ALIAS kith_record_twin {
    uint64_t word; /* with the generation and the table */
    uint32_t row;
};
#pragma pack(pop)

struct KITH_MAY_ALIAS kith_table_twin {
    const unsigned char *bytes;
};

struct KITH_MAY_ALIAS kith_column_twin {
    kith_id id;
    const void *data;
    const void *type;
    uint32_t size, capacity;
};

struct KITH_MAY_ALIAS kith_cell_twin {
    uint32_t row, link;
};

struct KITH_MAY_ALIAS kith_page_twin {
    const struct kith_cell_twin *cells;
    uint16_t mask, used;
    uint32_t emptied_at;
};

/* The lead is by how many bits a record has the generation higher than a handle. */
enum { KITH_GENERATION_LEAD = 16, KITH_TABLE_MASK = (1 << 26) - 1, KITH_PAGE_SLOTS = 512 };

/* Where an id is found. Each pointer is to something that stays as long as the world. */
struct kith_route {
    const struct kith_array_twin *records; /* the store begins with them */
    size_t size;                           /* of a value */

    /* For an id in tables. */
    const struct kith_array_twin *tables;
    size_t columns_at; /* from the start of a table */
    ptrdiff_t hint_at; /* from its columns, to the byte that says which may have the id */

    /* For an id in a sparse set. */
    const struct kith_array_twin *pages;
    const struct kith_column_twin *columns; /* the entities, then the values */
};

struct kith_found {
    const void *value;
    bool is_present;
};

/** @endcond */

/** The way to one id in one world. It owns nothing, may be copied, and is good through every change
 * until the world is freed. One that is all zero finds nothing. */
typedef struct kith_lookup {
    kith_id id;             /**< What it finds; KITH_NULL if it could not be made. */
    struct kith_route priv; /**< Not yours to read or write. */
} kith_lookup;

/** Makes the look-up of a component or a pair, which is checked as by kith_get(). On failure it is
 * all zero.
 *
 * A work item should make its own, from its view: that is where a type that the run writes is
 * refused. */
KITH_API kith_lookup kith_lookup_of(const kith_world *world, kith_id id);

/** @cond PRIVATE */

/* For what the inline ways cannot tell. Being pure, it lets a loop keep what they have read. */
KITH_API KITH_PURE struct kith_found kith_lookup_search(const void *store, kith_entity entity,
                                                        kith_id id);

/* A tag's column has no data and no size. C adds nothing to a null pointer, not even zero. */
KITH_INLINE struct kith_found kith_found_in(const struct kith_column_twin *column, size_t skipped) {
    struct kith_found found = {column->data, true};
    uintptr_t address = 0;
    memcpy(&address, &found.value, sizeof address);
    address += skipped;
    memcpy(&found.value, &address, sizeof address);
    return found;
}

KITH_INLINE KITH_ALWAYS struct kith_found kith_lookup_in_tables(const kith_lookup *lookup,
                                                                kith_entity entity) {
    const struct kith_found nothing = {KITH_NULL_POINTER, false};
    const struct kith_route *route = &lookup->priv;
    if (!KITH_LIKELY(kith_entity_slot(entity) < route->records->count)) return nothing;
    const struct kith_record_twin *record =
        KITH_CAST(const struct kith_record_twin *, route->records->items) +
        kith_entity_slot(entity);
    /* With the generations aligned, only the slot's bits may differ. */
    if (!KITH_LIKELY(((record->word >> KITH_GENERATION_LEAD) ^ entity) < KITH_GLOBAL))
        return nothing;
    const unsigned char *table = KITH_CAST(const struct kith_table_twin *,
                                           route->tables->items)[record->word & KITH_TABLE_MASK]
                                     .bytes;
    if (!KITH_LIKELY(table != KITH_NULL_POINTER)) return nothing;

    const void *columns = table + route->columns_at;
    const size_t hint = KITH_CAST(const unsigned char *, columns)[route->hint_at];
    const struct kith_column_twin *column =
        KITH_CAST(const struct kith_column_twin *, columns) + hint;
    if (KITH_LIKELY(column->id == lookup->id))
        return kith_found_in(column, record->row * route->size);
    return KITH_LIKELY(column == columns) ? nothing
                                          : kith_lookup_search(route->records, entity, lookup->id);
}

/* The entity in the row proves that the cell is its own, and that it is alive. */
KITH_INLINE KITH_ALWAYS struct kith_found kith_lookup_in_set(const kith_lookup *lookup,
                                                             kith_entity entity) {
    const struct kith_found nothing = {KITH_NULL_POINTER, false};
    const struct kith_route *route = &lookup->priv;
    const size_t number = kith_entity_slot(entity) / KITH_PAGE_SLOTS;
    if (!KITH_LIKELY(number < route->pages->count)) return nothing;
    const struct kith_page_twin *page =
        KITH_CAST(const struct kith_page_twin *, route->pages->items) + number;
    if (!KITH_LIKELY(page->cells != KITH_NULL_POINTER)) return nothing;
    const uint32_t row = page->cells[entity & page->mask].row;
    if (row == UINT32_MAX) return nothing;
    const kith_entity owner = KITH_CAST(const kith_entity *, route->columns[0].data)[row];
    return KITH_LIKELY(owner == entity) ? kith_found_in(&route->columns[1], row * route->size)
                                        : nothing;
}

KITH_INLINE KITH_ALWAYS struct kith_found kith_lookup_find(const kith_lookup *lookup,
                                                           kith_entity entity) {
    if (!lookup) return kith_lookup_search(KITH_NULL_POINTER, entity, KITH_NULL);
    if (lookup->priv.tables) return kith_lookup_in_tables(lookup, entity);
    if (KITH_LIKELY(lookup->priv.pages != KITH_NULL_POINTER))
        return kith_lookup_in_set(lookup, entity);
    return kith_lookup_search(lookup->priv.records, entity, lookup->id);
}

/** @endcond */

/** kith_has() of the look-up's id. It takes any number, and never reports. */
KITH_INLINE KITH_ALWAYS bool kith_lookup_has(const kith_lookup *lookup, kith_entity entity) {
    return kith_lookup_find(lookup, entity).is_present;
}

/** kith_get() of the look-up's id. It takes any number, and never reports. */
KITH_INLINE KITH_ALWAYS const void *kith_lookup_get(const kith_lookup *lookup, kith_entity entity) {
    return kith_lookup_find(lookup, entity).value;
}

KITH_END_DECLS

#endif
