#include "query/run/cursor.h"

#include "query/match/search.h"
#include "query/run/candidates.h"
#include "storage/tables/table_lists.h"

/* ---- Starting ---- */

static const struct kith_narrowing not_narrowed = {0};

static void ask_for(kithi_cursor *cursor, kithi_purpose purpose) {
    kithi_block *block = &cursor->block;
    const kithi_plan *plan = block->plan;
    const bool visits = purpose <= KITHI_TO_COMPARE;
    const bool sorts = purpose == KITHI_TO_SORT;
    const uint32_t conditions = sorts ? kithi_indexed_terms(plan) : kithi_conditions(plan);
    block->shown.is_gathered = plan->gathers || purpose > KITHI_TO_PEEK;
    block->shown.var_set = sorts ? 0 : kithi_variables_of(plan);
    block->deciding = (conditions & (~plan->fixed | plan->grouped)) | KITHI_VISIBLE;
    block->valued = sorts ? plan->sort.term : 0;
    if (visits) block->valued = plan->columns | plan->singles;
    block->identified = visits ? plan->varying : conditions & plan->grouped;
    block->owned = visits ? plan->owned : 0;
    block->enumerated = visits ? plan->enumerated & ~(uint32_t)cursor->narrowing->terms : 0;
    block->walker = &cursor->walker;
    block->join = plan->joined && !sorts ? &cursor->join : NULL;
}

bool kithi_prepare_cursor_again(kithi_cursor *cursor, kith_query *query, kithi_purpose purpose,
                                const struct kith_narrowing *narrowing) {
    const kithi_store *store = cursor->walker.store;
    const kithi_plan *plan = &query->plan;
    kithi_block *block = &cursor->block;
    cursor->query = query;
    cursor->purpose = purpose;
    cursor->narrowing = narrowing = narrowing ? narrowing : &not_narrowed;
    cursor->fixed_present = 0;
    cursor->changes = (kithi_changed_run){0};
    block->store = store;
    block->plan = plan;
    block->driver = (kithi_driver){.store = store, .left = SIZE_MAX};
    ask_for(cursor, purpose);
    for (size_t i = plan->term_count; i < block->shown.term_count; i++)
        memset(block->shown.bindings[i].types, 0xFF, sizeof block->shown.bindings[i].types);
    block->shown.term_count = plan->term_count;

    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        struct kith_binding *binding = &block->shown.bindings[i];
        block->patterns[i] = narrowing->terms >> i & 1
                                 ? KITH_PAIR(kith_id_type(term->id), narrowing->targets[i])
                                 : term->id;
        binding->id = plan->required >> i & 1 ? term->id : KITH_NULL;
        memcpy(binding->types, term->types, sizeof binding->types);
        if (!(plan->fixed >> i & 1)) continue;
        block->constants[i] = kithi_find_if_alive(store, term->from, block->patterns[i]);
        if (block->constants[i].column) cursor->fixed_present |= 1U << i;
    }
    if (block->join && !kithi_plan_join(block, narrowing, purpose == KITHI_TO_ASK)) return false;
    if (block->join) block->join->lists_each_once = purpose > KITHI_TO_COMPARE;
    return !plan->fixed || kithi_plan_may_accept(plan, cursor->fixed_present, plan->fixed);
}

/* Notes that the driver yields only entities that pass these terms. A group is tested as a whole,
 * so its members go on deciding. */
static void vouch_for(kithi_block *block, uint32_t terms) {
    block->deciding &= ~(terms & ~block->plan->grouped);
}

/* Whether an entity with a sparse id could be in a table that queries pass by. */
static bool may_be_hidden(const kithi_store *store, kith_id pattern) {
    return kithi_first_table_with(store, KITH_DISABLED) ||
           kithi_first_table_with(store, KITH_PREFAB) ||
           kithi_find(store, KITH_GLOBAL, pattern).column;
}

static void drive_by_term(kithi_block *block, uint32_t term) {
    const uint32_t index = kithi_lowest_bit(term);
    const kithi_type *type = block->plan->terms[index].type;
    const kith_id pattern = block->patterns[index];
    kithi_drive_by_term(&block->driver, term, type, pattern);
    /* A wildcard's driver repeats entities, which its step drops. */
    if (!kithi_is_wildcard(pattern)) vouch_for(block, term);
    if (type->set && !may_be_hidden(block->store, pattern)) vouch_for(block, KITHI_VISIBLE);
}

/* By what the visited entity has itself. False if memory runs out. */
static bool drive_by_own_ids(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    const kithi_plan *plan = block->plan;
    const uint32_t narrowed = cursor->narrowing->terms & plan->required & plan->in_table;
    const uint32_t term = narrowed
                              ? narrowed & (0 - narrowed)
                              : kithi_cheapest_term(block->store, cursor->query, block->patterns);
    if (term) {
        drive_by_term(block, term);
        return true;
    }
    const kithi_cache *cache = &cursor->query->cache;
    if (!cache->is_built && !kithi_list_tables(block->store, plan, cursor->heap,
                                               &cursor->walker.arena, &cursor->tables))
        return false;
    kithi_drive_by_tables(&block->driver, cache->is_built ? &cache->filled : &cursor->tables);
    vouch_for(block, plan->in_table | KITHI_VISIBLE);
    return true;
}

/* Takes the place of the driver if candidates are fewer. `deciding` is from before it vouched. */
static KITHI_NOINLINE void drive_by_candidates(kithi_cursor *cursor, uint32_t deciding) {
    kithi_block *block = &cursor->block;
    const kithi_store *store = block->store;
    kithi_walker *walker = &cursor->walker;
    kithi_candidates found;
    if (!kithi_find_candidates(walker, block->plan, &block->driver, cursor->narrowing, &found))
        return;
    block->deciding = deciding & ~found.vouched;
    block->driver = (kithi_driver){.store = store, .left = SIZE_MAX};
    if (!found.are_tables || found.entities.count == 0) {
        kithi_give_entities(cursor, found.entities.items, found.entities.count);
        return;
    }
    kithi_listed_table *items =
        kithi_walker_take(walker, &walker->arena, found.entities.count * sizeof *items);
    kithi_list_init(&cursor->tables);
    for (size_t i = 0; items && i < found.entities.count; i++) {
        items[i] = (kithi_listed_table){
            .table = kithi_table_numbered(store, (size_t)found.entities.items[i])};
        kithi_list_push(&cursor->tables, &items[i].link);
    }
    kithi_drive_by_tables(&block->driver, &cursor->tables);
}

bool kithi_choose_driver(kithi_cursor *cursor) {
    const kithi_plan *plan = cursor->block.plan;
    const uint32_t deciding = cursor->block.deciding;
    if (!drive_by_own_ids(cursor)) return false;
    if (plan->inward_moves && cursor->purpose != KITHI_TO_SORT)
        drive_by_candidates(cursor, deciding);
    return true;
}

void kithi_give_index(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    const kithi_index *index = &cursor->query->order->index;
    kithi_drive_by_array(&block->driver, index->entities.items, index->entities.count,
                         index->depths.items, index->targets.items);
    vouch_for(block, ~(cursor->narrowing->terms | (block->plan->remote & ~block->plan->sort.term)));
}

void kithi_give_entities(kithi_cursor *cursor, const kith_entity *entities, size_t count) {
    kithi_drive_by_array(&cursor->block.driver, entities, count, NULL, NULL);
}

static bool ready_block(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    block->shown.next = block->shown.end = cursor->last = cursor->noted = 0;
    block->count = 0;
    cursor->unshown = KITHI_NONE;
    if (!kithi_reserve_lanes(cursor, block->plan)) return false;
    kithi_make_lanes(block, cursor->lanes.items);
    return true;
}

bool kithi_start_cursor(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    const kithi_plan *plan = block->plan;
    const bool has_tables = kithi_drives_by_tables(&block->driver);
    const uint32_t asked = (kithi_asked_terms(block) | plan->joined) & KITHI_ALL_TERMS;
    const bool needs_pointers = block->shown.is_gathered && cursor->purpose != KITHI_TO_LIST;
    if (cursor->changes.query) {
        block->driver.changes = &cursor->changes;
        if (!has_tables) block->deciding |= KITHI_DUE;
    }
    block->has_whole_tables = has_tables && !needs_pointers && !(asked & ~plan->by_table);
    if (block->has_whole_tables) block->shown.is_gathered = false;
    block->needs_entities = block->join || (asked & plan->traversed);
    block->takes_one_segment = !block->has_whole_tables && !block->shown.is_gathered &&
                               !block->join && (block->enumerated & plan->in_table) &&
                               !kithi_has_order(plan);
    block->deciding_steps =
        kithi_steps_for(plan, block->deciding & ~(block->join ? block->join->terms : 0));
    block->asked_steps = kithi_steps_for(plan, block->valued | block->identified | block->owned |
                                                   (block->join ? 0 : block->deciding));
    return !kithi_cursor_has_failed(cursor) && ready_block(cursor);
}

bool kithi_copy_cursor(kithi_cursor *cursor, const kithi_cursor *original) {
    const uint64_t ticket = cursor->block.shown.ticket;
    cursor->query = original->query;
    cursor->purpose = original->purpose;
    cursor->block = original->block;
    cursor->block.shown.ticket = ticket;
    cursor->block.walker = &cursor->walker;
    kithi_reset_walker(&cursor->walker, original->block.store);
    if (original->block.join)
        *(cursor->block.join = &cursor->join) = original->join; /* it has listed nothing yet */
    return ready_block(cursor);
}

/* ---- Showing a block ---- */

/* Whether the block ended in the middle of what may be one batch. */
static bool is_cut_short(const kithi_driver *driver, struct kith_batch batch) {
    return driver->row != driver->end &&
           batch.entities + batch.count == driver->entities + driver->row;
}

static void move_driver_to(kithi_driver *driver, const kith_entity *entity) {
    driver->row = (uint32_t)(entity - driver->entities);
}

/* A batch that is repeated for a table's wildcards must not end with its block, or the order of the
 * visits would show where that was. So it waits for the next block, or is measured through as many
 * as it takes. */
static void keep_repeats_whole(kithi_block *block) {
    kithi_driver *driver = &block->driver;
    struct kith_batch *batches = block->shown.batches;
    const struct kith_batch last = batches[block->count - 1];
    if (block->more[block->count - 1] != KITHI_MORE_IN_TABLE || !is_cut_short(driver, last)) return;
    if (block->count > 1) {
        move_driver_to(driver, last.entities);
        block->count--;
        return;
    }
    /* Each further block starts with the batch's last entity so far, so its first batch goes on. */
    const kith_entity *end = last.entities + last.count;
    do {
        move_driver_to(driver, end - 1);
        if (!kithi_resolve(block, KITHI_BLOCK_SIZE)) return;
        end = batches[0].entities + batches[0].count;
    } while (is_cut_short(driver, batches[0]));

    /* Measuring has overwritten the lanes, and the first entity stands for the batch. */
    move_driver_to(driver, last.entities);
    kithi_resolve(block, 1);
    batches[0].count = (size_t)(end - last.entities);
    move_driver_to(driver, end);
}

/* The tables of a block are far apart, so this asks the cache for the start of each column. */
static void prefetch_columns(const kithi_block *block) {
    const size_t count = block->count;
    for (uint32_t terms = block->valued & block->plan->columns; terms;) {
        void *const *values = block->shown.bindings[kithi_take_bit(&terms)].values;
        KITHI_UNROLL
        for (size_t i = 1; i < count; i++) KITHI_PREFETCH(values[i]);
    }
}

static bool has_repeats(const kithi_block *block) {
    uint8_t any = 0;
    for (uint32_t i = 0; block->enumerated && i < block->count; i++) any |= block->more[i];
    return any;
}

static void show(kithi_cursor *cursor, size_t first, size_t count) {
    cursor->block.shown.next = first;
    cursor->last = first + count;
}

/* Shows the next combinations of a gathered block as one batch, in the second half of its lanes. */
static void show_repeats(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    kith_entity *entities = block->registers[0].entities + KITHI_BLOCK_SIZE;
    uint32_t count = 0;
    for (; count < KITHI_BLOCK_SIZE && cursor->unshown < block->count; count++) {
        const uint32_t at = cursor->unshown;
        entities[count] = block->entities[at];
        kithi_copy_position(block, KITHI_BLOCK_SIZE + count, at);
        if (!block->more[at] || !kithi_next_combination(block, at, entities[count]))
            cursor->unshown++;
    }
    block->shown.batches[KITHI_BLOCK_SIZE] = (struct kith_batch){entities, count};
    show(cursor, KITHI_BLOCK_SIZE, 1);
}

/* Shows the next block that has a match, or nothing at the end. */
static void show_next_block(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    cursor->unshown = KITHI_NONE;
    show(cursor, 0, 0);
    do {
        if (!kithi_resolve(block, KITHI_BLOCK_SIZE)) return;
    } while (block->count == 0);

    if (block->takes_one_segment) keep_repeats_whole(block);
    if (kithi_cursor_has_failed(cursor)) return;
    if (!block->shown.is_gathered) {
        if (block->has_whole_tables) prefetch_columns(block);
        show(cursor, 0, block->count);
    } else if (has_repeats(block)) {
        cursor->unshown = 0;
        show_repeats(cursor);
    } else {
        block->shown.batches[0] = (struct kith_batch){block->entities, block->count};
        show(cursor, 0, 1);
    }
}

bool kithi_refill(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    struct kith_block *shown = &block->shown;
    const bool may_repeat = block->enumerated && !shown->is_gathered;
    const size_t latest = shown->next - 1;
    kithi_note_writes(cursor, false);
    /* The combinations of wildcards are candidates too, though no block is resolved for them. */
    if (block->enumerated &&
        !kithi_spend_effort(&cursor->walker, may_repeat ? 1 : KITHI_BLOCK_SIZE))
        return false;
    if (may_repeat && shown->next && block->more[latest] &&
        kithi_next_combination(block, (uint32_t)latest, shown->batches[latest].entities[0])) {
        shown->next--;
    } else if (shown->next == cursor->last) {
        (cursor->unshown < block->count ? show_repeats : show_next_block)(cursor);
    }
    cursor->noted = shown->next;

    /* The loop must come back here after a batch that may be repeated. */
    size_t end = may_repeat ? shown->next : cursor->last;
    while (end != cursor->last && !block->more[end++]) {
    }
    shown->end = end;
    return shown->next != end;
}

/* ---- Telling of writes ---- */

static void flag_tables(const kithi_cursor *cursor, uint32_t index) {
    const kithi_block *block = &cursor->block;
    const struct kith_binding *binding = &block->shown.bindings[index];
    const bool is_gathered = block->shown.is_gathered;
    const bool is_alike = !is_gathered && (binding->owners || (block->plan->in_table >> index & 1));
    const kithi_table *last_table = NULL;
    kith_id last_id = KITH_NULL;
    for (size_t first = cursor->noted; first != block->shown.next; first++) {
        const struct kith_batch *batch = &block->shown.batches[first];
        for (size_t i = 0; i < (is_alike ? 1 : batch->count); i++) {
            const size_t at = first + (is_gathered ? i : 0);
            const kith_id id = binding->ids ? binding->ids[at] : binding->id;
            if (!id) continue;
            const kith_entity holder = binding->owners ? binding->owners[at] : batch->entities[i];
            const kithi_table *table =
                kithi_table_of(block->store, kithi_record_of(&block->store->entities, holder));
            if (table != last_table || id != last_id)
                kithi_note_write_in(table, block->plan->terms[index].type, id, cursor->query);
            last_table = table;
            last_id = id;
        }
    }
}

/* The number of the column that a batch's values lie in, if the driver goes through all of that and
 * it is long enough to be worth a shadow; else KITHI_NONE. */
static uint32_t whole_column_of(const kithi_block *block, uint32_t index, kith_entity first) {
    enum { FEWEST_ROWS = 64 };
    const kithi_term *term = &block->plan->terms[index];
    if (term->id != term->type->simple_id) return KITHI_NONE;
    if (term->type->set) return block->driver.term >> index & 1 ? 0 : KITHI_NONE;
    if (!block->driver.table || !(block->plan->in_table >> index & 1) ||
        (block->shown.is_gathered && !block->registers[0].only_table))
        return KITHI_NONE;
    const kithi_table *table =
        kithi_table_of(block->store, kithi_record_of(&block->store->entities, first));
    return table->rows.count < FEWEST_ROWS ? KITHI_NONE : table->number;
}

static void tell_watchers(const kithi_cursor *cursor, uint32_t index) {
    const kithi_block *block = &cursor->block;
    const struct kith_binding *binding = &block->shown.bindings[index];
    const bool is_gathered = block->shown.is_gathered;
    kithi_writes writes = {block->plan->terms[index].type, .writer = block->plan, .term = index};
    for (size_t first = cursor->noted; first != block->shown.next; first++) {
        const struct kith_batch *batch = &block->shown.batches[first];
        const size_t count = binding->owners && !is_gathered ? 1 : batch->count;
        writes.count = binding->ids && is_gathered ? 1 : count;
        writes.column = whole_column_of(block, index, batch->entities[0]);
        for (size_t i = 0; i < count; i += writes.count) {
            writes.id = binding->ids ? binding->ids[first + i] : binding->id;
            writes.holders = (binding->owners ? binding->owners + first : batch->entities) + i;
            if (writes.id) kithi_tell_watchers(block->store, &writes);
        }
    }
}

void kithi_note_writes(kithi_cursor *cursor, bool is_still_open) {
    const kithi_block *block = &cursor->block;
    if (cursor->noted == block->shown.next) return;
    for (uint32_t terms = cursor->purpose == KITHI_TO_VISIT ? block->plan->writes : 0; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const kithi_type *type = block->plan->terms[index].type;
        if (KITHI_UNLIKELY(type->write_trackers)) flag_tables(cursor, index);
        if (KITHI_UNLIKELY(type->watchers)) tell_watchers(cursor, index);
    }
    cursor->noted = block->shown.next - is_still_open;
}
