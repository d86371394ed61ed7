#include "storage/access.h"

static kithi_place in_pool(const kithi_pair_pool *pool, uint32_t row) {
    return (kithi_place){row == KITHI_NONE ? NULL : kithi_pool_values(pool), row};
}

static kithi_place first_in_pool(const kithi_pair_pool *pool, kith_entity entity) {
    return in_pool(pool, kithi_pool_first(pool, KITHI_SOURCE, entity));
}

/* The set of a shared type has its objects, and the entities that share them are in `shares`. */
static kithi_place sparse_plain(const kithi_type *type, kith_entity entity) {
    const kithi_place own = kithi_place_in_set(type->set, entity);
    return own.column || !type->shares ? own : first_in_pool(type->shares, entity);
}

/* The entity's first id of one type that matches `target`, which is a pattern's. */
KITHI_HOT kithi_place find_in_type(const kithi_store *store, kith_entity entity,
                                   const kithi_type *type, kith_entity target) {
    if (!type->set) {
        const kithi_record *record = kithi_record_of(&store->entities, entity);
        return (kithi_place){
            kithi_table_match(kithi_table_of(store, record), KITH_PAIR(type->desc.id, target)),
            record->row};
    }
    if (target == KITH_NULL) return sparse_plain(type, entity);
    if (kithi_is_handle(target))
        return in_pool(type->pairs, kithi_pool_find(type->pairs, entity, target));
    const kithi_place plain = target == KITH_ANY ? sparse_plain(type, entity) : (kithi_place){0};
    return plain.column || !kithi_covers_pairs(target, type) ? plain
                                                             : first_in_pool(type->pairs, entity);
}

static kithi_place next_in_type(kith_entity entity, kith_entity target, kithi_place last,
                                const kithi_table *table) {
    const kithi_type *type = last.column->type;
    if (kithi_is_handle(target)) return (kithi_place){0};
    if (!type->set) return (kithi_place){kithi_table_next_of_type(table, last.column), last.row};
    if (last.column != kithi_pool_values(type->pairs)) return first_in_pool(type->pairs, entity);
    return in_pool(type->pairs, kithi_pool_next(type->pairs, KITHI_SOURCE, last.row));
}

kithi_type *kithi_next_type(const kithi_store *store, kith_entity entity, kith_id after) {
    const kithi_record *record = kithi_record_of(&store->entities, entity);
    const kithi_column *column = kithi_table_column_from(kithi_table_of(store, record),
                                                         kith_id_type(after) + KITH_TYPE_ID(1));
    kith_id lowest = column ? kith_id_type(column->id) : KITH_ANY_TYPE;

    const kithi_slot_maps *maps = &store->slot_maps;
    for (const kithi_slot_map *map = kithi_chain_first(maps, record, entity); map;
         map = kithi_chain_next(maps, map, entity)) {
        const kith_id id = map->type->desc.id;
        if (!kithi_maps_targets(map) && id > after && id < lowest) lowest = id;
    }
    return kithi_type_of(&store->types, lowest);
}

static kithi_place find_in_later_types(const kithi_store *store, kith_entity entity,
                                       kith_id pattern, kith_id after) {
    for (const kithi_type *type; (type = kithi_next_type(store, entity, after)) &&
                                 kithi_covers_type(pattern, type->desc.id);
         after = type->desc.id) {
        const kithi_place place = find_in_type(store, entity, type, kith_id_target(pattern));
        if (place.column) return place;
    }
    return (kithi_place){0};
}

kithi_place kithi_find(const kithi_store *store, kith_entity entity, kith_id pattern) {
    const kithi_type *type = kithi_type_of(&store->types, pattern);
    return type ? find_in_type(store, entity, type, kith_id_target(pattern))
                : find_in_later_types(store, entity, pattern, KITH_NULL);
}

kithi_place kithi_find_if_alive(const kithi_store *store, kith_entity entity, kith_id pattern) {
    return kithi_is_alive(store, entity) ? kithi_find(store, entity, pattern) : (kithi_place){0};
}

kith_id kithi_id_at(kithi_place place) {
    return kithi_id_at_inline(place);
}

void *kithi_value_of(kithi_place place) {
    return kithi_value_of_inline(place);
}

KITHI_NOINLINE kith_entity kithi_target_of(const kithi_store *store, kith_entity entity,
                                           const kithi_type *relation) {
    if (relation->pairs) return kithi_pool_target(relation->pairs, entity);
    const kithi_table *table = kithi_table_of(store, kithi_record_of(&store->entities, entity));
    const kithi_column *column =
        kithi_table_match(table, KITH_PAIR(relation->desc.id, KITH_ANY_TARGET));
    return column ? kith_id_target(column->id) : KITH_NULL;
}

kith_entity kithi_parent_of(const kithi_store *store, kith_entity entity) {
    return kithi_target_of(store, entity, kithi_type_of(&store->types, KITH_CHILD_OF));
}

kithi_place kithi_find_next(const kithi_store *store, kith_entity entity, kith_id pattern,
                            kithi_place last) {
    const kithi_table *table =
        last.column->type->set ? NULL
                               : kithi_table_of(store, kithi_record_of(&store->entities, entity));
    const kithi_place next = next_in_type(entity, kith_id_target(pattern), last, table);
    if (next.column || !kithi_spans_types(pattern)) return next;
    return find_in_later_types(store, entity, pattern, last.column->type->desc.id);
}

kithi_place kithi_find_inherited(const kithi_store *store, kith_entity entity, kith_id id) {
    const kithi_type *type = kithi_known_type(&store->types, id);
    for (;;) {
        const kithi_record *record = kithi_record_of(&store->entities, entity);
        const kithi_place place = kithi_locate(store, record, entity, type, id);
        if (place.column) return place;
        entity = kithi_table_base(kithi_table_of(store, record));
        if (!entity) return place;
    }
}

kithi_type *kithi_object_type(const kithi_store *store, kith_entity entity) {
    return kithi_is_object(store, entity) ? kithi_next_type(store, entity, KITH_NULL) : NULL;
}

/* ---- The inline look-ups of kith/lookup.h ---- */

#define LIES_ALIKE(own, member, twin, its_member) \
    static_assert(offsetof(own, member) == offsetof(struct twin, its_member), #twin " is " \
                                                                                    "outdated")
#define IS_AS_LARGE(own, twin) \
    static_assert(sizeof(own) == sizeof(struct twin), #twin " is outdated")

LIES_ALIKE(kithi_store, entities.records.items, kith_array_twin, items);
LIES_ALIKE(kithi_store, entities.records.count, kith_array_twin, count);
LIES_ALIKE(kithi_record, row, kith_record_twin, row);
LIES_ALIKE(kithi_column, id, kith_column_twin, id);
LIES_ALIKE(kithi_column, data, kith_column_twin, data);
LIES_ALIKE(kithi_slot_cell, row, kith_cell_twin, row);
LIES_ALIKE(kithi_slot_page, cells, kith_page_twin, cells);
LIES_ALIKE(kithi_slot_page, mask, kith_page_twin, mask);
IS_AS_LARGE(kithi_record, kith_record_twin);
IS_AS_LARGE(kithi_column, kith_column_twin);
IS_AS_LARGE(kithi_slot_cell, kith_cell_twin);
IS_AS_LARGE(kithi_slot_page, kith_page_twin);
static_assert(KITHI_GENERATION_SHIFT - KITHI_SLOT_BITS == KITH_GENERATION_LEAD &&
                  (int)KITHI_LAST_TABLE == (int)KITH_TABLE_MASK &&
                  (int)KITHI_PAGE_SLOTS == (int)KITH_PAGE_SLOTS,
              "a constant of kith/lookup.h is outdated");

kith_lookup kithi_lookup_of(const kithi_store *store, kith_id id) {
    const kithi_type *type = kithi_known_type(&store->types, id);
    struct kith_route route = {.records = (const void *)store, .size = type->desc.size};
    if (kithi_is_inheritable(type, id)) return (kith_lookup){id, route}; /* it takes a search */
    if (!type->set) {
        route.tables = (const void *)&store->tables.numbers.tables;
        route.columns_at = offsetof(kithi_table, columns);
        route.hint_at = kithi_type_number(id) % KITHI_HINTS -
                        (ptrdiff_t)(route.columns_at - offsetof(kithi_table, hints));
    } else if (id == type->simple_id) {
        route.pages = (const void *)&type->set->index.pages;
        route.columns = (const void *)type->set->columns;
    }
    return (kith_lookup){id, route};
}
