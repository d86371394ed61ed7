#include "query/driver.h"

#include "storage/sources.h"

static const kithi_rows *plain_rows(const kithi_type *type) {
    return type->shares ? &type->shares->rows : &type->set->rows;
}

/* How many entities a sparse term would have to look at. The index of one target counts as none:
 * it does not know its length, and it is what an exact pair is expected to use. */
static size_t cost_of(const kithi_type *type, kith_entity target) {
    if (target == KITH_NULL) return plain_rows(type)->count;
    if (kithi_is_handle(target)) return 0;
    return (size_t)type->pairs->rows.count + (target == KITH_ANY ? plain_rows(type)->count : 0);
}

static bool tables_hold_fewer_than(const kith_query *query, size_t count) {
    size_t held = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &query->filled) {
        held += kithi_match_at(link)->table->rows.count;
        if (held >= count) return false;
    }
    return held < count;
}

/* The cheapest required sparse term, unless the tables are cheaper still; or KITHI_NONE. */
static uint32_t cheapest_sparse_term(const kith_cursor *cursor) {
    const kith_query *query = cursor->query;
    uint32_t best = KITHI_NONE;
    size_t lowest = SIZE_MAX;
    for (uint32_t terms = query->plan.drivers; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const size_t cost =
            cost_of(query->plan.terms[index].type, kith_id_target(cursor->bindings[index].pattern));
        if (cost >= lowest) continue;
        best = index;
        lowest = cost;
    }
    return best == KITHI_NONE || (query->key && tables_hold_fewer_than(query, lowest)) ? KITHI_NONE
                                                                                       : best;
}

/* Whether a term's entities could be in a table that the query must pass by. */
static bool may_be_hidden(const kithi_store *store, kith_id pattern) {
    return kithi_known_type(&store->types, KITH_DISABLED)->table_count ||
           kithi_known_type(&store->types, KITH_PREFAB)->table_count ||
           kithi_find(store, KITH_GLOBAL, pattern).column;
}

static void drive_by_target(kith_cursor *cursor, const kithi_store *store, uint32_t index,
                            kithi_driver driver) {
    const kith_entity target = kith_id_target(cursor->bindings[index].pattern);
    const kithi_slot_map *map = kithi_targets_map(cursor->query->plan.terms[index].type);
    cursor->driver = driver;
    cursor->driver_term = index;
    cursor->position = kithi_living_record(&store->entities, target)
                           ? kithi_slot_map_get(map, target)
                           : KITHI_NONE;
}

static void drive_by_sparse_term(kith_cursor *cursor, const kithi_store *store, uint32_t index) {
    const kith_id pattern = cursor->bindings[index].pattern;
    const kith_entity target = kith_id_target(pattern);
    cursor->probed &= ~(1U << index);
    cursor->fixed_present |= 1U << index;
    cursor->looks_up_tables = cursor->query->plan.in_table || may_be_hidden(store, pattern);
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
        cursor->looks_up_tables = plan->in_table != 0;
    } else if (narrowed_in_table) {
        drive_by_target(cursor, store, kithi_lowest_bit(narrowed_in_table),
                        KITHI_DRIVE_PAIR_TABLES);
    } else {
        const uint32_t index = cheapest_sparse_term(cursor);
        cursor->driver = KITHI_DRIVE_TABLES;
        cursor->next_match = cursor->query->filled.next;
        if (index != KITHI_NONE) drive_by_sparse_term(cursor, store, index);
    }
}

static bool yield(kith_cursor *cursor, const kith_entity *entities, uint32_t first, size_t count) {
    cursor->entities = entities;
    cursor->row = first;
    cursor->end = first + (uint32_t)count;
    return true;
}

static bool yield_table(kith_cursor *cursor, const kithi_table *table) {
    if (table->rows.count) kithi_enter_table(cursor, table, cursor->narrowed == 0);
    return yield(cursor, kithi_row_entities(&table->rows), 0,
                 cursor->table_matches ? table->rows.count : 0);
}

static bool yield_sources(kith_cursor *cursor, const kithi_store *store, const kithi_type *type) {
    if (cursor->position == KITHI_NONE) return false;
    const kith_entity target = kith_id_target(cursor->bindings[cursor->driver_term].pattern);
    const kithi_span span =
        kithi_take_sources(store, kithi_targets_map(type), target, &cursor->position);
    if (cursor->driver == KITHI_DRIVE_PAIR_TABLES)
        return yield_table(cursor, KITHI_OWNER(span.rows, kithi_table, rows));
    cursor->driver_values = kithi_pool_values(type->pairs);
    return yield(cursor, kithi_row_entities(span.rows), span.first, span.count);
}

static bool yield_rows(kith_cursor *cursor, const kithi_type *type) {
    const kith_entity target = kith_id_target(cursor->bindings[cursor->driver_term].pattern);
    const bool is_plain = cursor->driver == KITHI_DRIVE_PLAIN;
    const kithi_pair_pool *pool = is_plain ? type->shares : type->pairs;
    const kithi_rows *rows = pool ? &pool->rows : &type->set->rows;
    cursor->driver = is_plain && target == KITH_ANY ? KITHI_DRIVE_PAIRS : KITHI_DRIVE_NOTHING;
    cursor->driver_values = pool ? kithi_pool_values(pool) : kithi_sparse_values(type->set);
    return kithi_covers_pairs(target, type) &&
           yield(cursor, kithi_row_entities(rows), 0, rows->count);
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
    case KITHI_DRIVE_ORDER:
        cursor->driver = KITHI_DRIVE_NOTHING;
        return yield(cursor, query->order.entities.items, 0, query->order.entities.count);
    case KITHI_DRIVE_NOTHING: break;
    }
    return false;
}
