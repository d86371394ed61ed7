#include "query/cursor.h"

#include "query/driver.h"
#include "query/paths.h"
#include "query/replay.h"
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

static bool next_whole_table(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    for (const kithi_table *table; (table = kithi_take_table(cursor));) {
        kithi_enter_table(cursor, table, true);
        cursor->has_more = cursor->table_has_more;
        if (cursor->table_matches)
            return kithi_yield(it, kithi_row_entities(&table->rows), table->rows.count);
    }
    return false;
}

/* Whether the entity at the cursor's row matches. If so, all but its table's columns are bound. */
static bool row_matches(kith_cursor *cursor, const kithi_store *store, uint32_t *table_row) {
    const kith_entity entity = cursor->entities[cursor->row];
    cursor->has_more = false;
    *table_row = cursor->row;
    if (cursor->looks_up_tables) {
        const kithi_record *record = kithi_record_of(&store->entities, entity);
        if (!kithi_table_matches(cursor, record)) return false;
        *table_row = record->row;
    }
    if (cursor->driver_values && !kithi_probe_driver(cursor, store, entity)) return false;
    return !cursor->probed ||
           kithi_plan_accepts(&cursor->query->plan,
                              cursor->table_present | kithi_probe_entity(cursor, store, entity));
}

bool kithi_next_probed(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    uint32_t table_row = 0;
    for (;; cursor->row++) {
        while (cursor->row == cursor->end) {
            if (!kithi_next_segment(cursor, cursor->store)) return false;
        }
        if (row_matches(cursor, cursor->store, &table_row)) break;
    }
    const uint32_t coming_row = cursor->looks_up_tables ? kithi_look_ahead(cursor) : table_row;
    for (uint32_t terms = cursor->query->plan.columns; terms;) {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        if (!binding->column) continue;
        binding->data = kithi_cell(binding->column, table_row);
        KITHI_PREFETCH(kithi_cell_or_null(binding->column, coming_row));
    }
    const uint32_t first = cursor->row;
    cursor->row += cursor->has_more ? 1 : kithi_stretch(cursor, cursor->store, table_row);
    cursor->has_more |= cursor->table_has_more;
    return kithi_yield(it, cursor->entities + first, cursor->row - first);
}

static KITHI_NOINLINE bool repeat_or_go_on(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    kithi_note_visit(it, cursor->store);
    cursor->has_more = cursor->has_more && next_combination(cursor, cursor->store, it->entities[0]);
    if (!cursor->has_more && !cursor->path(it)) return false;
    kithi_note_visit(it, cursor->store);
    return true;
}

/* For a cursor that may have batches to repeat, or writes to tell of. */
static bool next_with_chores(kith_iter *it) {
    return it->priv.has_more || it->priv.tracked_writes ? repeat_or_go_on(it) : it->priv.path(it);
}

typedef bool path_fn(kith_iter *it);

/* Whether all that is probed is one plain component, required or optional, of a sparse target. */
static bool only_probes_a_target(const kith_cursor *cursor) {
    const kithi_plan *plan = &cursor->query->plan;
    const kithi_term *term = &plan->terms[kithi_lowest_bit(cursor->probed)];
    return !(cursor->probed & (cursor->probed - 1)) && term->via && term->via->pairs &&
           term->type && term->type->simple_id == term->id && !(plan->excluded & cursor->probed) &&
           !plan->group_count && !cursor->enumerated;
}

static path_fn *choose_path(const kith_cursor *cursor) {
    const kithi_plan *plan = &cursor->query->plan;
    const bool columns_are_plain = !cursor->checks_changes && plan->varying == plan->columns &&
                                   !(plan->columns & (~plan->required | plan->enumerated));
    if (cursor->probed && cursor->driver == KITHI_DRIVE_TABLES && only_probes_a_target(cursor))
        return kithi_next_by_target;
    if (cursor->probed || cursor->narrowed) return kithi_next_probed;
    if (cursor->driver == KITHI_DRIVE_TABLES) {
        if (columns_are_plain) return kithi_next_plain_table;
        return cursor->checks_changes || (plan->varying & ~plan->required) ? next_whole_table
                                                                           : kithi_next_pair_table;
    }
    if (cursor->driver == KITHI_DRIVE_PLAIN &&
        plan->terms[cursor->driver_term].probe == KITHI_PROBE_SET && plan->columns &&
        columns_are_plain)
        return kithi_next_in_set;
    const bool is_lone_pool = cursor->driver == KITHI_DRIVE_PAIRS && !cursor->looks_up_tables &&
                              !plan->terms[cursor->driver_term].type->desc.shared;
    return is_lone_pool ? kithi_next_in_pool : kithi_next_probed;
}

void kithi_cursor_start(kith_iter *it, const kithi_store *store, kithi_visits visits) {
    kith_cursor *cursor = &it->priv;
    const kithi_plan *plan = &cursor->query->plan;
    const bool repeats = visits <= KITHI_VISIT_UNNOTICED;
    bind_initially(cursor, store);
    cursor->store = store;
    cursor->term_count = plan->term_count;
    cursor->probed = plan->probed;
    cursor->enumerated = repeats ? plan->enumerated & ~cursor->narrowed : 0;
    cursor->row = cursor->end = cursor->matching_table = cursor->position = 0;
    cursor->replayed = 0;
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

    const bool can_replay = cursor->driver == KITHI_DRIVE_ORDER && repeats && !cursor->narrowed &&
                            kithi_can_replay(&cursor->query->order.replay, store);
    cursor->path = can_replay ? kithi_next_replayed : choose_path(cursor);
    cursor->next = cursor->enumerated || cursor->tracked_writes ? next_with_chores : cursor->path;
    if (cursor->path == kithi_next_in_set || cursor->path == kithi_next_in_pool)
        kithi_next_segment(cursor, store);
}
