#include "query/cursor.h"

#include "base/arithmetic.h"
#include "storage/access.h"

typedef struct kith_cursor kith_cursor;
typedef struct kith_binding kith_binding;

static uint32_t bind_fixed_terms(kith_cursor *cursor, const kithi_store *store) {
    const kithi_plan *plan = &cursor->query->plan;
    uint32_t present = 0;
    for (uint32_t i = 0; i < plan->fixed.count; i++) {
        const uint32_t index = plan->fixed.at[i];
        const kithi_term *term = &plan->terms[index];
        const kithi_record *record = kithi_living_record(&store->entities, term->from);
        const kithi_place place =
            record ? kithi_locate(store, record, term->from, term->type, term->id)
                   : (kithi_place){0};
        if (!place.column) continue;
        present |= 1U << index;
        cursor->bindings[index].data = kithi_value_at(place);
        cursor->bindings[index].matched = term->id;
        cursor->bindings[index].owner = term->from;
    }
    return present;
}

static bool tables_hold_fewer_than(const kith_query *query, size_t count) {
    size_t held = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &query->filled) {
        held += kithi_match_at(link)->table->rows.count;
        if (held >= count) return false;
    }
    return true;
}

/* The required sparse term with the fewest entities, unless the tables have fewer still. */
static uint32_t choose_driver(const kith_query *query) {
    const kithi_plan *plan = &query->plan;
    uint32_t best = KITHI_NONE;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < plan->probed.count; i++) {
        const uint32_t index = plan->probed.at[i];
        const uint32_t count = plan->terms[index].type->set->rows.count;
        if (!(plan->required >> index & 1) || count >= fewest) continue;
        best = index;
        fewest = count;
    }
    return best == KITHI_NONE || (query->key && tables_hold_fewer_than(query, fewest)) ? KITHI_NONE
                                                                                       : best;
}

/* Whether a set's entities could be in a table that the query must pass by. */
static bool may_be_hidden(const kithi_store *store, const kithi_sparse_set *set) {
    return kithi_type_of(&store->types, KITH_DISABLED)->table_count ||
           kithi_type_of(&store->types, KITH_PREFAB)->table_count ||
           kithi_slot_map_get(&set->index, KITH_GLOBAL) != KITHI_NONE;
}

void kithi_cursor_start(kith_iter *it, const kithi_store *store) {
    kith_cursor *cursor = &it->priv;
    const kith_query *query = cursor->query;
    const kithi_plan *plan = &query->plan;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        const bool is_always_there = plan->required >> i & 1;
        cursor->bindings[i] = (kith_binding){.matched = is_always_there ? term->id : KITH_NULL,
                                             .type = kithi_type_number(term->id),
                                             .uses = term->uses};
    }
    cursor->term_count = plan->term_count;
    cursor->table = NULL;
    cursor->row = cursor->end = 0;
    cursor->next_match = &query->filled;
    cursor->driver_term = KITHI_NONE;
    cursor->fixed_present = bind_fixed_terms(cursor, store);
    if (!kithi_plan_may_accept(plan, cursor->fixed_present, plan->fixed.mask)) return;

    cursor->driver_term = choose_driver(query);
    if (cursor->driver_term == KITHI_NONE) {
        cursor->next_match = query->filled.next;
        return;
    }
    const kithi_sparse_set *set = plan->terms[cursor->driver_term].type->set;
    cursor->driver = &set->rows;
    cursor->end = set->rows.count;
    cursor->checks_tables = plan->in_table.count || may_be_hidden(store, set);
    cursor->table_present = cursor->fixed_present;
}

/* Answers some of the table's terms, and returns those that are present. */
KITHI_HOT uint32_t bind_table(kith_cursor *cursor, const kithi_terms *terms,
                              const kithi_table *table) {
    const kithi_plan *plan = &cursor->query->plan;
    uint32_t present = 0;
    for (uint32_t i = 0; i < terms->count; i++) {
        const uint32_t index = terms->at[i];
        const kith_id id = plan->terms[index].id;
        const kithi_column *column = kithi_table_column(table, id);
        kith_binding *binding = &cursor->bindings[index];
        binding->column = column;
        binding->data = column ? column->data : NULL;
        binding->matched = column ? id : KITH_NULL;
        present |= (uint32_t)(column != NULL) << index;
    }
    cursor->table = table;
    return present;
}

/* Binds the query's next table; false if there is none. */
KITHI_HOT bool enter_next_table(kith_cursor *cursor) {
    const kith_query *query = cursor->query;
    const kithi_plan *plan = &query->plan;
    if (cursor->next_match == &query->filled) return false;
    const kithi_table *table = kithi_match_at(cursor->next_match)->table;
    cursor->next_match = cursor->next_match->next;
    cursor->table_present = cursor->fixed_present | (plan->required & plan->in_table.mask) |
                            bind_table(cursor, &plan->varying, table);
    return true;
}

static bool next_whole_table(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    do {
        if (!enter_next_table(cursor)) return false;
    } while (!kithi_plan_accepts(&cursor->query->plan, cursor->table_present));
    it->entities = kithi_row_entities(&cursor->table->rows);
    it->count = cursor->table->rows.count;
    return true;
}

/* Under a sparse driver: binds the entity's table, and gives its row there; or KITHI_NONE. */
KITHI_HOT uint32_t probe_table(kith_cursor *cursor, const kithi_store *store, kith_entity entity) {
    const kithi_plan *plan = &cursor->query->plan;
    const kithi_record *record = kithi_record_of(&store->entities, entity);
    const kithi_table *table = kithi_table_of(store, record);
    if (table != cursor->table)
        cursor->table_present = cursor->fixed_present | bind_table(cursor, &plan->in_table, table);
    return table->hidden & plan->skips ? KITHI_NONE : record->row;
}

/* Finds the entity's row in each set, and returns the terms that are present. */
KITHI_HOT uint32_t probe_sets(kith_cursor *cursor, kith_entity entity) {
    const kithi_plan *plan = &cursor->query->plan;
    uint32_t present = 0;
    for (uint32_t i = 0; i < plan->probed.count; i++) {
        const uint32_t index = plan->probed.at[i];
        const kithi_sparse_set *set = plan->terms[index].type->set;
        const uint32_t row =
            index == cursor->driver_term ? cursor->row : kithi_slot_map_get(&set->index, entity);
        kith_binding *binding = &cursor->bindings[index];
        binding->row = row;
        binding->data =
            row == KITHI_NONE ? NULL : kithi_cell_or_null(kithi_sparse_values(set), row);
        binding->matched = row == KITHI_NONE ? KITH_NULL : plan->terms[index].id;
        present |= (uint32_t)(row != KITHI_NONE) << index;
    }
    return present;
}

/* The stretchers below take the batch's entities, and give the first position from `at` up to
 * `end` at which the answer for the batch's first entity stops carrying on. */

static uint32_t stretch_in_rows(const kith_entity *entities, uint32_t at, uint32_t end,
                                const kithi_rows *rows, uint32_t first_row) {
    enum { BLOCK = 64 };
    const kith_entity *there = kithi_row_entities(rows) + first_row;
    end = (uint32_t)kithi_min(end, rows->count - first_row);
    while (end - at >= BLOCK && memcmp(entities + at, there + at, BLOCK * sizeof *there) == 0)
        at += BLOCK;
    while (at < end && entities[at] == there[at]) at++;
    return at;
}

static uint32_t stretch_in_set(const kith_entity *entities, uint32_t at, uint32_t end,
                               const kithi_term *term, uint32_t first_row) {
    const kithi_sparse_set *set = term->type->set;
    const bool is_present = first_row != KITHI_NONE;
    if (is_present && term->uses && !kithi_is_tag(term->type))
        return stretch_in_rows(entities, at, end, &set->rows, first_row);
    while (at < end && (kithi_slot_map_get(&set->index, entities[at]) != KITHI_NONE) == is_present)
        at++;
    return at;
}

static uint32_t stretch_in_table(const kith_cursor *cursor, const kithi_store *store,
                                 const kith_entity *entities, uint32_t at, uint32_t end,
                                 uint32_t first_row) {
    const kithi_plan *plan = &cursor->query->plan;
    if (plan->reads_table_columns)
        return stretch_in_rows(entities, at, end, &cursor->table->rows, first_row);
    for (; at < end; at++) {
        const kithi_table *table =
            kithi_table_of(store, kithi_record_of(&store->entities, entities[at]));
        if (plan->in_table.count ? table != cursor->table : table->hidden & plan->skips) break;
    }
    return at;
}

/* The length of the batch. Every probe is stretched by turns over a window that grows, so that
 * one long run is not measured again for each short run of another. */
static uint32_t stretch(const kith_cursor *cursor, const kithi_store *store,
                        const kith_entity *entities, uint32_t table_row) {
    const kithi_plan *plan = &cursor->query->plan;
    const uint32_t longest = cursor->end - cursor->row;
    const bool stretches_table = cursor->driver_term != KITHI_NONE && cursor->checks_tables;
    uint32_t length = 1;
    while (length < longest) {
        const uint32_t window_end = (uint32_t)kithi_min((size_t)length * 4, longest);
        uint32_t end = window_end;
        if (stretches_table)
            end = stretch_in_table(cursor, store, entities, length, end, table_row);
        for (uint32_t i = 0; i < plan->probed.count && end > length; i++) {
            const uint32_t index = plan->probed.at[i];
            if (index != cursor->driver_term)
                end = stretch_in_set(entities, length, end, &plan->terms[index],
                                     cursor->bindings[index].row);
        }
        length = end;
        if (end < window_end) break;
    }
    return length;
}

static void aim_at_table_row(kith_cursor *cursor, uint32_t row) {
    const kithi_terms *varying = &cursor->query->plan.varying;
    for (uint32_t i = 0; i < varying->count; i++) {
        kith_binding *binding = &cursor->bindings[varying->at[i]];
        binding->data = kithi_value_at((kithi_place){binding->column, row});
    }
}

static bool next_probed_run(kith_iter *it, const kithi_store *store) {
    kith_cursor *cursor = &it->priv;
    for (;; cursor->row++) {
        if (cursor->row == cursor->end) {
            if (!enter_next_table(cursor)) return false;
            cursor->driver = &cursor->table->rows;
            cursor->row = 0;
            cursor->end = cursor->driver->count;
        }
        const kith_entity *entities = kithi_row_entities(cursor->driver) + cursor->row;
        uint32_t table_row = cursor->row;
        if (cursor->driver_term != KITHI_NONE && cursor->checks_tables)
            table_row = probe_table(cursor, store, *entities);
        if (table_row == KITHI_NONE) continue;
        if (!kithi_plan_accepts(&cursor->query->plan,
                                cursor->table_present | probe_sets(cursor, *entities)))
            continue;

        const uint32_t length = stretch(cursor, store, entities, table_row);
        aim_at_table_row(cursor, table_row);
        cursor->row += length;
        it->entities = entities;
        it->count = length;
        return true;
    }
}

bool kithi_cursor_next(kith_iter *it, const kithi_store *store) {
    return it->priv.query->plan.probed.count ? next_probed_run(it, store) : next_whole_table(it);
}
