#include "query/paths.h"

#include "query/driver.h"

enum { LINES_AHEAD = 4 };

/* The table after the one that was just taken; that one itself if it is the last. */
KITHI_HOT const kithi_table *upcoming_table(const kith_cursor *cursor, const kithi_table *taken) {
    return cursor->next_match == &cursor->query->filled
               ? taken
               : kithi_query_table_at(cursor->next_match)->table;
}

bool kithi_next_plain_table(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    const kithi_table *table = kithi_take_table(cursor);
    if (!table) return false;

    const kithi_table *next = upcoming_table(cursor, table);
    for (uint32_t terms = cursor->query->plan.columns; terms;) {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        binding->data = kithi_table_column(table, binding->pattern)->data;
        kithi_prefetch_lines(kithi_table_hint(next, binding->pattern)->data, LINES_AHEAD);
    }
    return kithi_yield(it, kithi_row_entities(&table->rows), table->rows.count);
}

bool kithi_next_pair_table(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    const kithi_table *table = kithi_take_table(cursor);
    if (!table) return false;

    const kithi_table *next = upcoming_table(cursor, table);
    for (uint32_t terms = cursor->query->plan.varying; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        kith_binding *binding = &cursor->bindings[index];
        const kithi_column *column = binding->column = kithi_table_match(table, binding->pattern);
        binding->data = column->data;
        binding->matched = column->id;
        if (cursor->enumerated >> index & 1)
            cursor->has_more |= kithi_table_next_of_type(table, column) != NULL;
        KITHI_PREFETCH(kithi_table_hint(next, binding->pattern)->data);
    }
    return kithi_yield(it, kithi_row_entities(&table->rows), table->rows.count);
}

/* The record of the next entity of the segment that is in a table that matches; NULL if none is. */
static KITHI_NOINLINE const kithi_record *find_matching_table(kith_cursor *cursor) {
    for (; cursor->row < cursor->end; cursor->row++) {
        const kithi_record *record =
            kithi_record_of(&cursor->store->entities, cursor->entities[cursor->row]);
        if (kithi_table_matches(cursor, record)) return record;
    }
    return NULL;
}

bool kithi_next_in_set(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    if (cursor->row == cursor->end) return false;
    const kithi_record *const records = cursor->store->entities.records.items;
    const kithi_record *record = &records[kith_entity_slot(cursor->entities[cursor->row])];
    if (KITHI_UNLIKELY(kithi_record_table(record) != cursor->matching_table) &&
        !(record = find_matching_table(cursor)))
        return false;

    const kith_entity *const entities = cursor->entities + cursor->row;
    const uint32_t left = cursor->end - cursor->row;
    const uint32_t row = record->row;
    uint32_t count = 1;
    for (; count < left; count++) {
        const kithi_record *follower = &records[kith_entity_slot(entities[count])];
        if (!KITHI_UNLIKELY(follower->row == row + count) ||
            kithi_record_table(follower) != cursor->matching_table)
            break;
    }
    const uint32_t coming_row = kithi_look_ahead(cursor);
    uint32_t terms = cursor->query->plan.columns;
    do {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        binding->data = kithi_cell(binding->column, row);
        KITHI_PREFETCH(kithi_cell_or_null(binding->column, coming_row));
    } while (terms);
    cursor->bindings[cursor->driver_term].data =
        kithi_cell_or_null(cursor->driver_values, cursor->row);
    cursor->row += count;
    return kithi_yield(it, entities, count);
}

bool kithi_next_in_pool(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    const uint32_t first = cursor->row;
    if (first == cursor->end) return false;
    const kithi_pair_node *nodes = kithi_pool_node(kithi_pool_of_values(cursor->driver_values), 0);
    uint32_t end = first;
    while (end < cursor->end && nodes[end].links[KITHI_SOURCE].prev == end &&
           nodes[end].target == nodes[first].target)
        end++;
    /* A source of several pairs is visited for each of them in turn, which takes probes. */
    if (KITHI_UNLIKELY(end == first)) return kithi_next_probed(it);

    kith_binding *binding = &cursor->bindings[cursor->driver_term];
    binding->data = kithi_cell_or_null(cursor->driver_values, first);
    binding->matched = KITH_PAIR(cursor->driver_values->id, nodes[first].target);
    cursor->row = end;
    return kithi_yield(it, cursor->entities + first, end - first);
}

/* Moves on over the entities of the segment that have the same target, or none, and returns it. */
KITHI_HOT kith_entity take_siblings(kith_cursor *cursor, const kithi_pair_pool *relation) {
    const kith_entity *entities = cursor->entities;
    const kith_entity target = kithi_pool_target(relation, entities[cursor->row]);
    uint32_t row = cursor->row + 1;
    while (row < cursor->end && kithi_pool_target(relation, entities[row]) == target) row++;
    cursor->row = row;
    return target;
}

bool kithi_next_by_target(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    const kithi_store *store = cursor->store;
    const kithi_plan *plan = &cursor->query->plan;
    const uint32_t index = kithi_lowest_bit(cursor->probed);
    const kithi_term *term = &plan->terms[index];
    kith_entity target = KITH_NULL;
    kithi_place place = {0};
    uint32_t first = 0;
    do {
        while (KITHI_UNLIKELY(cursor->row == cursor->end)) {
            if (!kithi_next_segment(cursor, store)) return false;
        }
        first = cursor->row;
        target = take_siblings(cursor, term->via->pairs);
        if (target)
            place = kithi_locate(store, kithi_record_of(&store->entities, target), target,
                                 term->type, term->id);
    } while (!place.column && (plan->required & cursor->probed));

    kith_binding *single = &cursor->bindings[index];
    single->data = kithi_value_at(place);
    single->matched = place.column ? term->id : KITH_NULL;
    single->owner = place.column && (term->uses & KITH_USE_SINGLE) ? target : KITH_NULL;
    for (uint32_t terms = plan->columns; terms;) {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        if (binding->column) binding->data = kithi_cell(binding->column, first);
    }
    return kithi_yield(it, cursor->entities + first, cursor->row - first);
}
