#include "query/cursor.h"

#include "query/driver.h"
#include "query/stretch.h"

/* The two commonest shapes of query have paths of their own, with nothing to probe. */
enum { WHOLE_TABLES, LONE_SET, PROBED_RUNS };

enum { LOOK_AHEAD = 8 };

static uint32_t choose_path(const kith_cursor *cursor) {
    const kithi_plan *plan = &cursor->query->plan;
    if (cursor->probed || cursor->narrowed) return PROBED_RUNS;
    if (cursor->driver == KITHI_DRIVE_TABLES) return WHOLE_TABLES;
    const bool is_lone_set = cursor->driver == KITHI_DRIVE_PLAIN &&
                             plan->terms[cursor->driver_term].probe == KITHI_PROBE_SET;
    return is_lone_set && plan->columns ? LONE_SET : PROBED_RUNS;
}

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
    cursor->table_matches = cursor->keeps_to_one_table = true;
    cursor->checks_changes = plan->changed && visits == KITHI_VISIT_EVERY_MATCH;
    cursor->tracked_writes = visits == KITHI_VISIT_EVERY_MATCH ? kithi_tracked_writes(plan) : 0;
    cursor->looks_up_tables = cursor->table_has_more = cursor->has_more = false;
    const bool has_work = !cursor->checks_changes || kithi_begin_changed_run(cursor, store);
    if (has_work && kithi_plan_may_accept(plan, cursor->fixed_present, plan->fixed))
        kithi_choose_driver(cursor, store,
                            plan->ordered_by && visits != KITHI_VISIT_ONCE_UNORDERED);
    cursor->table_present = cursor->fixed_present;
    cursor->path = choose_path(cursor);
    if (cursor->path == LONE_SET) kithi_next_segment(cursor, store);
}

/* Turns the wildcards of a batch like an odometer. False when all are back at their first. */
static bool next_combination(kith_cursor *cursor, const kithi_store *store, kith_entity first) {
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

static bool yield_batch(kith_iter *it, const kith_entity *entities, uint32_t count) {
    it->entities = entities;
    it->count = count;
    it->priv.has_more |= it->priv.table_has_more;
    return true;
}

static KITHI_NOINLINE bool next_whole_table(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    for (const kithi_table *table; (table = kithi_take_table(cursor));) {
        kithi_enter_table(cursor, table, true);
        if (cursor->table_matches)
            return yield_batch(it, kithi_row_entities(&table->rows), table->rows.count);
    }
    return false;
}

static KITHI_NOINLINE void enter_other_table(kith_cursor *cursor, const kithi_table *table) {
    kithi_enter_table(cursor, table, false);
}

/* Under a driver that yields no tables: whether the entity with this record could match. */
KITHI_HOT bool table_matches(kith_cursor *cursor, const kithi_store *store,
                             const kithi_record *record) {
    const kithi_table *table = kithi_table_of(store, record);
    if (KITHI_UNLIKELY(table != cursor->table)) enter_other_table(cursor, table);
    return cursor->table_matches;
}

KITHI_HOT void aim_table_columns(kith_cursor *cursor, uint32_t table_row) {
    for (uint32_t terms = cursor->query->plan.columns; terms;) {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        if (binding->column) binding->data = kithi_cell(binding->column, table_row);
    }
}

/* One sparse component beside table columns. Its batches tend to be single entities, so this asks
 * for the records of the entities ahead. */
static KITHI_NOINLINE bool next_run_of_lone_set(kith_iter *it, const kithi_store *store) {
    kith_cursor *cursor = &it->priv;
    const kith_entity *const entities = cursor->entities;
    const uint32_t end = cursor->end;
    for (uint32_t first = cursor->row; first < end; first++) {
        const kithi_record *record = kithi_record_of(&store->entities, entities[first]);
        if (!table_matches(cursor, store, record)) continue;
        uint32_t next = first + 1;
        for (; next < end; next++) {
            const kithi_record *follower = kithi_record_of(&store->entities, entities[next]);
            if (follower->row - record->row != next - first ||
                kithi_record_table(follower) != kithi_record_table(record))
                break;
        }
        if (next + LOOK_AHEAD < end)
            KITHI_PREFETCH(kithi_record_of(&store->entities, entities[next + LOOK_AHEAD]));
        aim_table_columns(cursor, record->row);
        cursor->bindings[cursor->driver_term].data =
            kithi_cell_or_null(cursor->driver_values, first);
        cursor->row = next;
        return yield_batch(it, entities + first, next - first);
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
        if (!table_matches(cursor, store, record)) return false;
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
    aim_table_columns(cursor, table_row);
    const uint32_t first = cursor->row;
    cursor->row += cursor->has_more ? 1 : kithi_stretch(cursor, store, table_row);
    return yield_batch(it, cursor->entities + first, cursor->row - first);
}

KITHI_HOT bool next_batch(kith_iter *it, const kithi_store *store) {
    if (it->priv.path == WHOLE_TABLES) return next_whole_table(it);
    return it->priv.path == LONE_SET ? next_run_of_lone_set(it, store) : next_probed_run(it, store);
}

/* For a cursor that has batches to repeat, or writes to tell of. */
static KITHI_NOINLINE bool next_batch_with_chores(kith_iter *it, const kithi_store *store) {
    kith_cursor *cursor = &it->priv;
    kithi_note_visit(it, store);
    cursor->has_more = cursor->has_more && next_combination(cursor, store, it->entities[0]);
    if (!cursor->has_more && !next_batch(it, store)) return false;
    kithi_note_visit(it, store);
    return true;
}

bool kithi_cursor_next(kith_iter *it, const kithi_store *store) {
    return KITHI_UNLIKELY(it->priv.has_more || it->priv.tracked_writes)
               ? next_batch_with_chores(it, store)
               : next_batch(it, store);
}
