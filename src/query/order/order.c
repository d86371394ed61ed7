#include "query/order/order.h"

#include "query/order/depth.h"
#include "query/order/index.h"
#include "storage/relations/sources.h"
#include "storage/validate.h"

/* Memory is given back when no more than this share of it is used, and it is worth the trouble. */
enum { LOOSE_RATIO = 16, LOOSE_FROM = 256 };

/* One refresh of one query's order. Every function here that gives a bool is false if memory runs
 * out. */
typedef struct refresh {
    kithi_store *store;
    kith_query *query;
    kithi_order *order;
    kithi_cursor *cursor;
} refresh;

/* Counts the query in or out of the readers of each type that bears on who matches, or where. */
static void subscribe(kithi_store *store, const kith_query *query, bool is_joining) {
    const kithi_plan *plan = &query->plan;
    kithi_journal_reader *reader = &query->order->reader;
    const kithi_type *types[KITH_MAX_TERMS + 4] = {kithi_known_type(&store->types, KITH_DISABLED),
                                                   kithi_known_type(&store->types, KITH_PREFAB)};
    size_t count = 2;
    if (plan->ordered_by) types[count++] = plan->ordered_by;
    if (kithi_may_match_any_spawn(plan)) types[count++] = NULL;
    for (uint32_t terms = kithi_indexed_terms(plan); terms;) {
        const kithi_type *via = plan->terms[kithi_take_bit(&terms)].via;
        if (via) types[count++] = via;
    }
    for (size_t i = 0; i < count; i++)
        kithi_journal_subscribe(&store->heap, &store->journal, reader, kithi_unconst(types[i]),
                                is_joining);
    kithi_subscribe_to_terms(store, reader, plan,
                             (kithi_indexed_terms(plan) & ~plan->fixed) | plan->hinted, is_joining);
}

/* ---- Taking out what has changed ---- */

/* Lists a slot for the repair, once, and makes an edit of its entry in the index. */
static bool touch(const refresh *job, uint32_t slot) {
    kithi_heap *heap = &job->store->heap;
    kithi_order *order = job->order;
    kithi_depth_cell *cell = kithi_paged_obtain(heap, &order->depths, slot);
    if (!cell || cell->is_touched) return cell != NULL;
    if (!KITHI_ARRAY_RESERVE(heap, &order->touched, order->touched.count + 1) ||
        !kithi_reserve_edits(heap, &order->index, 1))
        return false;
    order->touched.items[order->touched.count++] = slot;
    if (cell->is_indexed) {
        kithi_keyed *edit = &order->index.edits.items[order->index.edits.count++];
        *edit = kithi_edit(cell->depth, 0, slot);
        edit->value |= KITHI_REMOVAL;
    }
    cell->is_touched = true;
    cell->is_indexed = false;
    return true;
}

/* Forgets a slot's depth, if it is known, and lists it for its sources to follow. */
static bool forget_depth(const refresh *job, uint32_t slot) {
    kithi_order *order = job->order;
    kithi_depth_cell *cell = kithi_paged_obtain(&job->store->heap, &order->depths, slot);
    if (!cell || !cell->is_known) return cell != NULL;
    if (!touch(job, slot) ||
        !KITHI_ARRAY_RESERVE(&job->store->heap, &order->moved, order->moved.count + 1))
        return false;
    cell->is_known = false;
    order->moved.items[order->moved.count++] = slot;
    return true;
}

/* `target` may be KITH_NULL. */
static bool each_source(const refresh *job, const kithi_type *relation, kith_entity target,
                        bool (*visit)(const refresh *job, uint32_t slot)) {
    const kithi_slot_map *map = kithi_targets_map(relation);
    for (uint32_t position = target ? kithi_slot_map_get(map, target) : KITHI_NONE;
         position != KITHI_NONE;) {
        const kithi_span span = kithi_take_sources(job->store, map, target, &position, SIZE_MAX);
        for (uint32_t i = 0; i < span.count; i++) {
            if (!visit(job, kith_entity_slot(kithi_span_entities(span)[i]))) return false;
        }
    }
    return true;
}

static bool take_note_of(const refresh *job, uint32_t slot) {
    const kithi_plan *plan = &job->query->plan;
    const kith_entity entity = kithi_entity_in_slot(&job->store->entities, slot);
    if (!touch(job, slot)) return false;
    kithi_depth_cell *cell = kithi_depth_cell_of(&job->order->depths, slot);
    if (cell->is_noted) return true;
    cell->is_noted = true;
    for (uint32_t terms = kithi_indexed_terms(plan); terms;) {
        const kithi_type *via = plan->terms[kithi_take_bit(&terms)].via;
        if (via && !each_source(job, via, entity, touch)) return false;
    }
    return !cell->is_known ||
           cell->target == kithi_target_slot(job->store, entity, plan->ordered_by) ||
           forget_depth(job, slot);
}

static bool is_indexed(const void *depths, kith_entity entity) {
    return kithi_depth_cell_of(depths, kith_entity_slot(entity))->is_indexed;
}

/* Leaves in `touched` the living entities that may have to be put back. */
static bool take_out_changes(const refresh *job) {
    const kithi_store *store = job->store;
    const kithi_plan *plan = &job->query->plan;
    kithi_order *order = job->order;
    for (uint32_t slot;
         (slot = kithi_journal_read(&store->journal, &order->reader)) != KITHI_NONE;) {
        if (!take_note_of(job, slot)) return false;
    }
    while (order->moved.count) {
        const kith_entity moved = kithi_entity_in_slot(
            &store->entities, (size_t)order->moved.items[--order->moved.count]);
        if (!each_source(job, plan->ordered_by, moved, forget_depth)) return false;
    }

    if (plan->sort.term && order->index.edits.count) {
        kithi_filter_index(&order->index, is_indexed, &order->depths);
        order->index.edits.count = 0;
    }

    size_t living = 0;
    for (size_t i = 0; i < order->touched.count; i++) {
        const uint32_t slot = (uint32_t)order->touched.items[i];
        kithi_depth_cell *cell = kithi_depth_cell_of(&order->depths, slot);
        cell->is_touched = cell->is_noted = false;
        order->touched.items[living] = kithi_entity_in_slot(&store->entities, slot);
        living += order->touched.items[living] != KITH_NULL;
    }
    order->most_edits = kithi_max(order->most_edits, order->touched.count);
    order->touched.count = living;
    return true;
}

/* ---- Putting in ---- */

/* Returns whether the `from` terms let anything match. An index with entries shows that they do. */
static bool prepare(const refresh *job) {
    return kithi_prepare_cursor(job->cursor, job->store, job->query, KITHI_TO_SORT, NULL);
}

static void read_keys(const refresh *job, const struct kith_batch *batch, uint64_t *keys) {
    const kithi_sort_key *sort = &job->query->plan.sort;
    kithi_read_keys(sort, job->cursor->block.shown.bindings[kithi_lowest_bit(sort->term)].values,
                    batch->count, keys);
}

/* A driver of tables leaves the others out, so every driver must, or the index would show which it
 * was made with. */
static bool is_admitted(const refresh *job, kith_entity entity) {
    const kithi_record *record = kithi_record_of(&job->store->entities, entity);
    return kithi_plan_admits(&job->query->plan, kithi_table_of(job->store, record));
}

/* Makes an edit of each match of the cursor, which has its driver. */
static bool add_matches(const refresh *job) {
    const kithi_plan *plan = &job->query->plan;
    kithi_heap *heap = &job->store->heap;
    kithi_order *order = job->order;
    if (!kithi_start_cursor(job->cursor)) return false;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(job->cursor));) {
        uint64_t keys[KITHI_BLOCK_SIZE];
        if (!kithi_reserve_edits(heap, &order->index, batch->count)) return false;
        if (plan->sort.term) read_keys(job, batch, keys);
        for (uint32_t i = 0; i < batch->count; i++) {
            const uint32_t slot = kith_entity_slot(batch->entities[i]);
            if (plan->hinted && !is_admitted(job, batch->entities[i])) continue;
            kithi_depth_cell *cell = plan->ordered_by
                                         ? kithi_measure_depth(job->store, &order->depths,
                                                               plan->ordered_by, batch->entities[i])
                                         : kithi_paged_obtain(heap, &order->depths, slot);
            if (!cell) return false;
            cell->is_indexed = true;
            order->index.edits.items[order->index.edits.count++] =
                kithi_edit(cell->depth, plan->sort.term ? keys[i] : 0, slot);
        }
    }
    return !kithi_cursor_has_failed(job->cursor);
}

static bool take_out_unsorted(const refresh *job) {
    kithi_index *index = &job->order->index;
    prepare(job);
    kithi_give_index(job->cursor);
    if (!kithi_start_cursor(job->cursor)) return false;
    size_t read = 0;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(job->cursor));
         read += batch->count)
        read_keys(job, batch, index->keys.items + read);
    return !kithi_cursor_has_failed(job->cursor) &&
           kithi_extract_unsorted(&job->store->heap, index, &job->query->plan.sort);
}

static bool repair(const refresh *job) {
    kithi_order *order = job->order;
    order->touched.count = 0;
    if (!take_out_changes(job) || (order->index.keys.count && !take_out_unsorted(job)))
        return false;
    if (order->touched.count == 0) return true;
    if (prepare(job)) kithi_give_entities(job->cursor, order->touched.items, order->touched.count);
    return add_matches(job);
}

static bool make_anew(const refresh *job) {
    kithi_order *order = job->order;
    kithi_clear_index(&order->index);
    kithi_paged_clear(&order->depths);
    order->candidates = 0;
    if (!prepare(job)) return true;
    if (!kithi_choose_driver(job->cursor)) return false;
    kithi_driver ahead = job->cursor->block.driver;
    order->candidates = kithi_count_level(&ahead);
    return add_matches(job);
}

/* ---- The whole ---- */

static void free_room(kithi_heap *heap, kithi_order *order) {
    KITHI_ARRAY_FREE(heap, &order->index.edits);
    KITHI_ARRAY_FREE(heap, &order->touched);
    KITHI_ARRAY_FREE(heap, &order->moved);
}

static void free_order(kithi_store *store, kith_query *query) {
    kithi_order *order = query->order;
    if (order->is_made) subscribe(store, query, false);
    free_room(&store->heap, order);
    kithi_free_index(&store->heap, &order->index);
    kithi_paged_free(&store->heap, &order->depths);
    *order = (kithi_order){0};
}

/* A journal entry costs more than a candidate for a new index does, so the journal is read only up
 * to a point. */
static size_t most_entries_to_read(const kithi_store *store, const kithi_order *order) {
    const size_t living = store->entities.records.count - store->entities.free_count;
    const size_t candidates = kithi_min(order->candidates, living);
    return kithi_max(candidates, order->index.entities.count) / 2 + LOOSE_FROM;
}

/* The journal does not tell who has come to inherit a key, or to find one above. */
static bool can_repair(const kithi_store *store, const kith_query *query) {
    const kithi_order *order = query->order;
    if ((query->plan.sort.term & query->plan.remote) &&
        kithi_journal_has_news(&store->journal, order->reader))
        return false;
    return order->is_made && !order->is_half_done &&
           kithi_journal_can_catch_up(&store->journal, order->reader,
                                      most_entries_to_read(store, order));
}

bool kithi_refresh_order(kithi_store *store, kith_query *query, kithi_cursor *cursor) {
    kithi_order *order = query->order;
    const refresh job = {store, query, order, cursor};
    prepare(&job); /* only to answer the `from` terms */
    const uint32_t fixed_present = cursor->fixed_present & kithi_conditions(&query->plan);
    const bool repairs = can_repair(store, query) && fixed_present == order->fixed_present;
    order->is_half_done = true;
    const bool succeeded = repairs ? repair(&job) : make_anew(&job);
    order->most_edits = kithi_max(order->most_edits, order->index.edits.count);
    if (!succeeded || !kithi_apply_edits(store, &order->index, &query->plan)) {
        free_order(store, query);
        return false;
    }
    if (!order->is_made) subscribe(store, query, true);
    kithi_journal_widen(&store->heap, &store->journal, most_entries_to_read(store, order));
    order->is_half_done = false;
    order->is_made = order->was_used = true;
    order->reader.position = store->journal.end;
    order->fixed_present = fixed_present;
    return true;
}

static bool is_loose(size_t used, size_t capacity) {
    return capacity > LOOSE_FROM && used <= capacity / LOOSE_RATIO;
}

void kithi_trim_order(kithi_store *store, kith_query *query, bool now) {
    kithi_order *order = query->order;
    if (!order) return;
    if (now || (!order->was_used && !can_repair(store, query)) ||
        is_loose(order->index.entities.count, order->index.entities.capacity)) {
        free_order(store, query);
    } else if (is_loose(order->most_edits,
                        kithi_max(order->index.edits.capacity, order->touched.capacity))) {
        free_room(&store->heap, order);
    }
    order->was_used = false;
    order->most_edits = 0;
}

const char *kithi_validate_order(const kithi_store *store, const kith_query *query) {
    const kithi_order *order = query->order;
    if (!order || !order->is_made || order->is_half_done ||
        kithi_journal_has_news(&store->journal, order->reader))
        return NULL;
    for (size_t i = 0; i < order->index.entities.count; i++) {
        const kith_entity entity = order->index.entities.items[i];
        const kithi_depth_cell *cell =
            kithi_depth_cell_of(&order->depths, kith_entity_slot(entity));
        KITHI_INVARIANT(kithi_is_alive(store, entity) && cell->is_indexed,
                        "an order that has read the journal has only living entities");
        KITHI_INVARIANT(!query->plan.ordered_by ||
                            (cell->depth == order->index.depths.items[i] &&
                             order->index.targets.items[i] ==
                                 kithi_target_of(store, entity, query->plan.ordered_by)),
                        "an order that has read the journal knows its entities' targets");
    }
    return NULL;
}
