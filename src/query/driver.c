#include "query/driver.h"

#include "storage/relations/sources.h"

static const kithi_rows *plain_rows(const kithi_type *type) {
    return type->shares ? &type->shares->rows : &type->set->rows;
}

bool kithi_has_nothing_to_drive(const kith_query *query) {
    for (uint32_t terms = query->plan.drivers; terms;) {
        const kithi_type *type = query->plan.terms[kithi_take_bit(&terms)].type;
        if (plain_rows(type)->count == 0 && type->pairs->rows.count == 0) return true;
    }
    return query->key && kithi_list_is_empty(&query->filled);
}

/* Each cost below is of looking at all the entities of a driver, and is counted up to `enough`. */

/* A target's sources come in the order of their arrival, which is worth some more looking. */
static size_t cost_of_sources(const kithi_store *store, const kithi_pair_pool *pool,
                              kith_entity target, size_t enough) {
    enum { DISCOUNT = 4 };
    size_t count = 0;
    uint32_t row =
        kithi_is_alive(store, target) ? kithi_pool_first(pool, KITHI_TARGET, target) : KITHI_NONE;
    for (; row != KITHI_NONE && count / DISCOUNT < enough; count++)
        row = kithi_pool_next(pool, KITHI_TARGET, row);
    return count / DISCOUNT;
}

static size_t cost_of_term(const kith_cursor *cursor, const kithi_store *store, uint32_t index,
                           size_t enough) {
    const kithi_type *type = cursor->query->plan.terms[index].type;
    const kith_entity target = kith_id_target(cursor->bindings[index].pattern);
    if (target == KITH_NULL) return plain_rows(type)->count;
    if (kithi_is_handle(target)) return cost_of_sources(store, type->pairs, target, enough);
    return (size_t)type->pairs->rows.count + (target == KITH_ANY ? plain_rows(type)->count : 0);
}

static size_t cost_of_tables(const kith_query *query, size_t enough) {
    size_t count = 0;
    for (const kithi_link *link = query->filled.next; link != &query->filled && count < enough;
         link = link->next)
        count += kithi_query_table_at(link)->table->rows.count;
    return count;
}

/* The cheapest required sparse term; KITHI_NONE if the tables are cheaper still. Some costs take
 * as long to count as they are high, so all are counted up to a bound that rises. */
static uint32_t cheapest_sparse_term(const kith_cursor *cursor, const kithi_store *store) {
    const kith_query *query = cursor->query;
    const uint32_t drivers = query->plan.drivers;
    if (!drivers) return KITHI_NONE;
    if (!query->key && !(drivers & (drivers - 1))) return kithi_lowest_bit(drivers);
    for (size_t bound = 16;; bound *= 4) {
        uint32_t best = KITHI_NONE;
        size_t lowest = bound;
        for (uint32_t terms = drivers; terms;) {
            const uint32_t index = kithi_take_bit(&terms);
            const size_t cost = cost_of_term(cursor, store, index, lowest);
            if (cost >= lowest) continue;
            best = index;
            lowest = cost;
        }
        if (query->key && cost_of_tables(query, lowest) < lowest) return KITHI_NONE;
        if (best != KITHI_NONE) return best;
    }
}

/* Whether a term's entities could be in a table that the query must pass by. */
static bool may_be_hidden(const kithi_store *store, kith_id pattern) {
    return kithi_known_type(&store->types, KITH_DISABLED)->tables[KITHI_WITH_ID].count ||
           kithi_known_type(&store->types, KITH_PREFAB)->tables[KITHI_WITH_ID].count ||
           kithi_find(store, KITH_GLOBAL, pattern).column;
}

static bool depends_on_table(const kith_cursor *cursor) {
    return cursor->query->plan.in_table || cursor->checks_changes;
}

static void drive_by_target(kith_cursor *cursor, const kithi_store *store, uint32_t index,
                            kithi_driver driver) {
    const kith_entity target = kith_id_target(cursor->bindings[index].pattern);
    const kithi_slot_map *map = kithi_targets_map(cursor->query->plan.terms[index].type);
    cursor->driver = (uint32_t)driver;
    cursor->driver_term = index;
    cursor->position = kithi_is_alive(store, target) ? kithi_slot_map_get(map, target) : KITHI_NONE;
}

static void drive_by_sparse_term(kith_cursor *cursor, const kithi_store *store, uint32_t index) {
    const kith_id pattern = cursor->bindings[index].pattern;
    const kith_entity target = kith_id_target(pattern);
    cursor->probed &= ~(1U << index);
    cursor->fixed_present |= 1U << index;
    cursor->keeps_to_one_table = depends_on_table(cursor);
    cursor->looks_up_tables = cursor->keeps_to_one_table || may_be_hidden(store, pattern);
    cursor->driver_term = index;
    if (target == KITH_NULL || target == KITH_ANY) {
        cursor->driver = KITHI_DRIVE_PLAIN;
    } else if (kithi_is_handle(target)) {
        drive_by_target(cursor, store, index, KITHI_DRIVE_SOURCES);
    } else {
        cursor->driver = KITHI_DRIVE_PAIRS;
    }
}

void kithi_choose_driver(kith_cursor *cursor, const kithi_store *store, bool is_ordered) {
    const kithi_plan *plan = &cursor->query->plan;
    const uint32_t narrowed_in_table = cursor->narrowed & plan->required & plan->in_table;
    if (is_ordered) {
        cursor->driver = KITHI_DRIVE_ORDER;
        cursor->position = 0;
        cursor->looks_up_tables = cursor->keeps_to_one_table = depends_on_table(cursor);
    } else if (narrowed_in_table) {
        drive_by_target(cursor, store, kithi_lowest_bit(narrowed_in_table),
                        KITHI_DRIVE_PAIR_TABLES);
    } else {
        const uint32_t index = cheapest_sparse_term(cursor, store);
        cursor->driver = KITHI_DRIVE_TABLES;
        cursor->next_match = cursor->query->filled.next;
        if (index != KITHI_NONE) drive_by_sparse_term(cursor, store, index);
    }
}

static bool yield_segment(kith_cursor *cursor, const kith_entity *entities, uint32_t first,
                          size_t count) {
    cursor->entities = entities;
    cursor->row = first;
    cursor->end = first + (uint32_t)count;
    return true;
}

static bool yield_table(kith_cursor *cursor, const kithi_table *table) {
    if (table->rows.count) kithi_enter_table(cursor, table, cursor->narrowed == 0);
    return yield_segment(cursor, kithi_row_entities(&table->rows), 0,
                         cursor->table_matches ? table->rows.count : 0);
}

static bool yield_sources(kith_cursor *cursor, const kithi_store *store, const kithi_type *type) {
    if (cursor->position == KITHI_NONE) return false;
    const kith_entity target = kith_id_target(cursor->bindings[cursor->driver_term].pattern);
    const kithi_span span =
        kithi_take_sources(store, kithi_targets_map(type), target, &cursor->position, SIZE_MAX);
    if (cursor->driver == KITHI_DRIVE_PAIR_TABLES)
        return yield_table(cursor, KITHI_OWNER(span.rows, kithi_table, rows));
    cursor->driver_values = kithi_pool_values(type->pairs);
    return yield_segment(cursor, kithi_row_entities(span.rows), span.first, span.count);
}

static bool yield_rows(kith_cursor *cursor, const kithi_type *type) {
    const kith_entity target = kith_id_target(cursor->bindings[cursor->driver_term].pattern);
    const bool is_plain = cursor->driver == KITHI_DRIVE_PLAIN;
    const kithi_pair_pool *pool = is_plain ? type->shares : type->pairs;
    const kithi_rows *rows = pool ? &pool->rows : &type->set->rows;
    cursor->driver = is_plain && target == KITH_ANY ? KITHI_DRIVE_PAIRS : KITHI_DRIVE_NOTHING;
    cursor->driver_values = pool ? kithi_pool_values(pool) : kithi_sparse_values(type->set);
    return kithi_covers_pairs(target, type) &&
           yield_segment(cursor, kithi_row_entities(rows), 0, rows->count);
}

static bool yield_level(kith_cursor *cursor, const kithi_order *order) {
    if (cursor->position == order->level_ends.count) return false;
    const uint32_t end = order->level_ends.items[cursor->position++];
    return yield_segment(cursor, order->entities.items, cursor->end, end - cursor->end);
}

bool kithi_next_segment(kith_cursor *cursor, const kithi_store *store) {
    const kith_query *query = cursor->query;
    switch ((kithi_driver)cursor->driver) {
    case KITHI_DRIVE_TABLES: {
        const kithi_table *table = kithi_take_table(cursor);
        return table && yield_table(cursor, table);
    }
    case KITHI_DRIVE_PAIR_TABLES:
    case KITHI_DRIVE_SOURCES:
        return yield_sources(cursor, store, query->plan.terms[cursor->driver_term].type);
    case KITHI_DRIVE_PLAIN:
    case KITHI_DRIVE_PAIRS: return yield_rows(cursor, query->plan.terms[cursor->driver_term].type);
    case KITHI_DRIVE_ORDER: return yield_level(cursor, &query->order);
    case KITHI_DRIVE_NOTHING: break;
    }
    return false;
}
