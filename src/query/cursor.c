#include "query/cursor.h"

#include "query/driver.h"
#include "query/stretch.h"

static void bind_initially(kith_cursor *cursor, const kithi_store *store) {
    const kithi_plan *plan = &cursor->query->plan;
    cursor->fixed_present = 0;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        kith_binding *binding = &cursor->bindings[i];
        const kith_id pattern = cursor->narrowed >> i & 1 ? binding->pattern : term->id;
        *binding = (kith_binding){.pattern = pattern,
                                  .matched = plan->required >> i & 1 ? pattern : KITH_NULL,
                                  .type = kithi_type_number(term->id),
                                  .uses = term->uses};
        if (term->from && kithi_probe_other(binding, store, term->from))
            cursor->fixed_present |= 1U << i;
    }
}

void kithi_cursor_start(kith_iter *it, const kithi_store *store, kithi_visits visits) {
    kith_cursor *cursor = &it->priv;
    const kithi_plan *plan = &cursor->query->plan;
    bind_initially(cursor, store);
    cursor->term_count = plan->term_count;
    cursor->probed = plan->probed;
    cursor->enumerated =
        visits == KITHI_VISIT_EVERY_MATCH ? plan->enumerated & ~cursor->narrowed : 0;
    cursor->row = cursor->end = 0;
    cursor->driver = KITHI_DRIVE_NOTHING;
    cursor->driver_values = NULL;
    cursor->table = NULL;
    cursor->table_matches = true;
    cursor->looks_up_tables = cursor->table_has_more = cursor->has_more = false;
    if (kithi_plan_may_accept(plan, cursor->fixed_present, plan->fixed))
        kithi_choose_driver(cursor, store,
                            plan->ordered_by && visits != KITHI_VISIT_ONCE_UNORDERED);
    cursor->table_present = cursor->fixed_present;
    cursor->is_plain = cursor->driver == KITHI_DRIVE_TABLES && !cursor->probed && !cursor->narrowed;
}

/* Turns the wildcards of a batch like an odometer. False when all are back at their first. */
static KITHI_NOINLINE bool next_combination(kith_cursor *cursor, const kithi_store *store,
                                            kith_entity first) {
    for (uint32_t index = cursor->term_count; index-- > 0;) {
        kith_binding *binding = &cursor->bindings[index];
        if (!(cursor->enumerated >> index & 1) || !binding->column) continue;
        /* A table's terms keep no row. */
        if (cursor->query->plan.in_table >> index & 1)
            binding->row = kithi_record_of(&store->entities, first)->row;
        const kithi_place next =
            kithi_find_next(store, first, binding->pattern, kithi_bound_place(binding));
        kithi_bind(binding, next.column ? next : kithi_find(store, first, binding->pattern),
                   KITH_NULL);
        if (next.column) return true;
    }
    return false;
}

static bool yield(kith_iter *it, const kith_entity *entities, uint32_t count) {
    it->entities = entities;
    it->count = count;
    it->priv.has_more |= it->priv.table_has_more;
    return true;
}

static bool next_whole_table(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    for (const kithi_table *table; (table = kithi_take_table(cursor));) {
        kithi_enter_table(cursor, table, true);
        if (cursor->table_matches)
            return yield(it, kithi_row_entities(&table->rows), table->rows.count);
    }
    return false;
}

/* Whether the entity at the cursor's row matches. If so, all but its table's columns are bound. */
KITHI_HOT bool row_matches(kith_cursor *cursor, const kithi_store *store, uint32_t *table_row) {
    const kith_entity entity = cursor->entities[cursor->row];
    cursor->has_more = false;
    *table_row = cursor->row;
    if (cursor->looks_up_tables) {
        const kithi_record *record = kithi_record_of(&store->entities, entity);
        const kithi_table *table = kithi_table_of(store, record);
        if (KITHI_UNLIKELY(table != cursor->table)) kithi_enter_table(cursor, table, false);
        if (!cursor->table_matches) return false;
        *table_row = record->row;
    }
    if (cursor->driver_values && !kithi_probe_driver(cursor, store, entity)) return false;
    return !cursor->probed ||
           kithi_plan_accepts(&cursor->query->plan,
                              cursor->table_present | kithi_probe_entity(cursor, store, entity));
}

static KITHI_NOINLINE bool next_probed_run(kith_iter *it, const kithi_store *store) {
    kith_cursor *cursor = &it->priv;
    uint32_t table_row = 0;
    for (;; cursor->row++) {
        while (cursor->row == cursor->end) {
            if (!kithi_next_segment(cursor, store)) return false;
        }
        if (row_matches(cursor, store, &table_row)) break;
    }
    for (uint32_t terms = cursor->query->plan.columns; terms;) {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        if (binding->column) binding->data = kithi_cell(binding->column, table_row);
    }
    const uint32_t first = cursor->row;
    cursor->row += cursor->has_more ? 1 : kithi_stretch(cursor, store, table_row);
    return yield(it, cursor->entities + first, cursor->row - first);
}

bool kithi_cursor_next(kith_iter *it, const kithi_store *store) {
    kith_cursor *cursor = &it->priv;
    if (KITHI_UNLIKELY(cursor->has_more)) {
        if (next_combination(cursor, store, it->entities[0])) return true;
        cursor->has_more = false;
    }
    return cursor->is_plain ? next_whole_table(it) : next_probed_run(it, store);
}
