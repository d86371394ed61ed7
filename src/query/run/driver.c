#include "query/run/driver.h"

#include "query/match/search.h"
#include "storage/relations/sources.h"

/* How far ahead of its use the cache is asked for a table. */
enum { TABLES_AHEAD = 16 };

static const kithi_rows *plain_rows(const kithi_type *type) {
    return type->shares ? &type->shares->rows : &type->set->rows;
}

bool kithi_has_nothing_to_drive(const kith_query *query) {
    if (query->tracker) return false; /* it must see its entities stop matching */
    for (uint32_t terms = query->plan.drivers; terms;) {
        const kithi_type *type = query->plan.terms[kithi_take_bit(&terms)].type;
        if (plain_rows(type)->count == 0 && type->pairs->rows.count == 0) return true;
    }
    return query->cache.is_built && kithi_list_is_empty(&query->cache.filled);
}

/* ---- Choosing. A cost is of looking at a driver's entities, counted up to `enough`. ---- */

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

static size_t cost_of_term(const kithi_store *store, const kithi_type *type, kith_entity target,
                           size_t enough) {
    if (target == KITH_NULL) return plain_rows(type)->count;
    if (kithi_is_handle(target)) return cost_of_sources(store, type->pairs, target, enough);
    return (size_t)type->pairs->rows.count + (target == KITH_ANY ? plain_rows(type)->count : 0);
}

static size_t cost_of_tables(const kithi_store *store, const kith_query *query, size_t enough) {
    size_t count = 0;
    if (query->cache.is_built) {
        const kithi_link *filled = &query->cache.filled;
        for (const kithi_link *link = filled->next; link != filled && count < enough;
             link = link->next)
            count += kithi_table_at(link)->rows.count;
        return count;
    }
    kithi_search search = kithi_begin_search(store, &query->plan);
    for (const kithi_table *table; count < enough && (table = kithi_search_on(&search));)
        count += table->rows.count;
    return count;
}

/* Some costs take as long to count as they are high, so all are counted to a rising bound. */
uint32_t kithi_cheapest_term(const kithi_store *store, const kith_query *query,
                             const kith_id *patterns) {
    const kithi_plan *plan = &query->plan;
    const bool has_tables = kithi_needs_tables(plan);
    if (!plan->drivers || (!has_tables && !(plan->drivers & (plan->drivers - 1))))
        return plan->drivers;
    for (size_t bound = 16;; bound *= 4) {
        uint32_t best = 0;
        size_t lowest = bound;
        for (uint32_t terms = plan->drivers; terms;) {
            const uint32_t index = kithi_take_bit(&terms);
            const size_t cost = cost_of_term(store, plan->terms[index].type,
                                             kith_id_target(patterns[index]), lowest);
            if (cost >= lowest) continue;
            best = 1U << index;
            lowest = cost;
        }
        if (has_tables && cost_of_tables(store, query, lowest) < lowest) return 0;
        if (best) return best;
    }
}

void kithi_drive_by_tables(kithi_driver *driver, const kithi_link *list) {
    driver->kind = KITHI_DRIVE_TABLES;
    driver->tables.list = list;
    driver->tables.next = driver->tables.ahead = list->next;
    for (int i = 0; i < TABLES_AHEAD && driver->tables.ahead != list; i++) {
        kithi_prefetch_table(kithi_table_at(driver->tables.ahead));
        driver->tables.ahead = driver->tables.ahead->next;
    }
}

void kithi_drive_by_term(kithi_driver *driver, uint32_t term, const kithi_type *type,
                         kith_id pattern) {
    const kith_entity target = kith_id_target(pattern);
    driver->term = term;
    driver->ids.type = type;
    driver->ids.target = target;
    if (target == KITH_NULL || target == KITH_ANY) {
        driver->kind = KITHI_DRIVE_PLAIN;
    } else if (!kithi_is_handle(target)) {
        driver->kind = kithi_covers_pairs(target, type) ? KITHI_DRIVE_PAIRS : KITHI_DRIVE_NOTHING;
    } else if (kithi_is_alive(driver->store, target)) {
        driver->kind = type->pairs ? KITHI_DRIVE_SOURCES : KITHI_DRIVE_PAIR_TABLES;
        driver->position = kithi_slot_map_get(kithi_targets_map(type), target);
    }
}

void kithi_drive_by_array(kithi_driver *driver, const kith_entity *entities, size_t count,
                          const uint32_t *depths, const kith_entity *targets) {
    driver->targets = targets;
    driver->kind = KITHI_DRIVE_ARRAY;
    driver->entities = entities;
    driver->position = 0;
    driver->array.depths = depths;
    driver->array.count = (uint32_t)count;
}

/* ---- Segments. Each function takes the next, which may be empty, and is false at the end. ---- */

static bool take_sources(kithi_driver *driver) {
    if (driver->position == KITHI_NONE) return false;
    const kithi_type *type = driver->ids.type;
    const kithi_span span = kithi_take_sources(driver->store, kithi_targets_map(type),
                                               driver->ids.target, &driver->position, SIZE_MAX);
    if (type->pairs) {
        driver->values = kithi_pool_values(type->pairs);
        kithi_enter_segment(driver, kithi_row_entities(span.rows), span.first,
                            span.first + span.count);
    } else {
        kithi_enter_table(driver, KITHI_OWNER(span.rows, kithi_table, rows));
    }
    return true;
}

static bool take_rows(kithi_driver *driver) {
    const kithi_type *type = driver->ids.type;
    const bool is_plain = driver->kind == KITHI_DRIVE_PLAIN;
    const kithi_pair_pool *pool = is_plain ? type->shares : type->pairs;
    const kithi_rows *rows = pool ? &pool->rows : &type->set->rows;
    driver->kind =
        is_plain && driver->ids.target == KITH_ANY ? KITHI_DRIVE_PAIRS : KITHI_DRIVE_NOTHING;
    driver->values = pool ? kithi_pool_values(pool) : kithi_sparse_values(type->set);
    kithi_enter_segment(driver, kithi_row_entities(rows), 0, rows->count);
    return true;
}

static bool take_level(kithi_driver *driver) {
    const uint32_t *depths = driver->array.depths;
    const uint32_t count = driver->array.count;
    const uint32_t first = driver->position;
    if (first == count) return false;
    /* The stride doubles while it stays within the level, and then halves. */
    uint32_t last = depths ? first : count - 1;
    for (uint32_t stride = 1; depths && stride;) {
        const bool is_within = stride < count - last && depths[last + stride] == depths[first];
        last += is_within ? stride : 0;
        stride = is_within ? stride * 2 : stride / 2;
    }
    driver->position = last + 1;
    kithi_enter_segment(driver, driver->entities, first, last + 1);
    return true;
}

static bool take_segment(kithi_driver *driver) {
    switch (driver->kind) {
    case KITHI_DRIVE_TABLES: return kithi_next_table(driver);
    case KITHI_DRIVE_PAIR_TABLES:
    case KITHI_DRIVE_SOURCES: return take_sources(driver);
    case KITHI_DRIVE_PLAIN:
    case KITHI_DRIVE_PAIRS: return take_rows(driver);
    case KITHI_DRIVE_ARRAY: return take_level(driver);
    case KITHI_DRIVE_NOTHING: break;
    }
    return false;
}

bool kithi_next_segment(kithi_driver *driver) {
    do {
        if (driver->left == 0 || !take_segment(driver)) return false;
    } while (driver->row == driver->end);
    return true;
}

size_t kithi_count_level(kithi_driver *driver) {
    if (!kithi_driver_has_more(driver)) return 0;
    size_t count = driver->end - driver->row;
    if (driver->kind == KITHI_DRIVE_ARRAY) return count;
    for (kithi_driver ahead = *driver; kithi_next_segment(&ahead);) count += ahead.end - ahead.row;
    return count;
}

kithi_driver kithi_split_driver(kithi_driver *driver, size_t count) {
    kithi_driver part = *driver;
    part.left = count;
    kithi_enter_segment(&part, part.entities, part.row, part.end);
    while (count && kithi_driver_has_more(driver)) {
        const uint32_t passed = (uint32_t)kithi_min(driver->end - driver->row, count);
        driver->row += passed;
        count -= passed;
    }
    return part;
}
