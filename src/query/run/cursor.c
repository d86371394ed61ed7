#include "query/run/cursor.h"

#include "query/match/search.h"
#include "storage/tables/table_lists.h"

/* ---- Starting ---- */

static uint16_t gathered_uses(uint16_t uses) {
    return (uses ? KITH_USE_GATHERED : 0) |
           (uses & (KITH_USE_COLUMN_MUT | KITH_USE_SINGLE_MUT) ? KITH_USE_GATHERED_MUT : 0);
}

static void ask_for(kithi_block *block, kithi_purpose purpose, uint32_t narrowed) {
    const kithi_plan *plan = block->plan;
    const bool visits = purpose == KITHI_TO_VISIT;
    block->shown.is_gathered = plan->gathers || !visits;
    block->deciding = (kithi_conditions(plan) & ~plan->fixed) | plan->grouped | KITHI_VISIBLE;
    block->valued = purpose == KITHI_TO_SORT ? plan->sort.term : 0;
    if (visits) block->valued = plan->columns | plan->singles;
    block->identified = visits ? plan->varying : plan->grouped;
    block->owned = visits ? plan->owned : 0;
    block->enumerated = visits ? plan->enumerated & ~narrowed : 0;
}

bool kithi_prepare_cursor(kithi_cursor *cursor, const kithi_store *store, kith_query *query,
                          kithi_purpose purpose, uint32_t narrowed, const kith_entity *targets) {
    const kithi_plan *plan = &query->plan;
    kithi_block *block = &cursor->block;
    kithi_arena_rewind(&cursor->arena, cursor->arena.start);
    cursor->query = query;
    cursor->purpose = purpose;
    cursor->narrowed = narrowed;
    cursor->fixed_present = 0;
    cursor->changes = (kithi_changed_run){0};
    block->store = store;
    block->plan = plan;
    block->driver = (kithi_driver){.store = store, .left = SIZE_MAX};
    ask_for(block, purpose, narrowed);

    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        struct kith_binding *binding = &block->shown.bindings[i];
        block->patterns[i] =
            narrowed >> i & 1 ? KITH_PAIR(kith_id_type(term->id), targets[i]) : term->id;
        binding->id = plan->required >> i & 1 ? term->id : KITH_NULL;
        binding->type = kithi_type_number(term->id);
        binding->uses = plan->gathers ? gathered_uses(term->uses) : term->uses;
        if (!term->from) continue;
        block->constants[i] = kithi_find_if_alive(store, term->from, block->patterns[i]);
        if (block->constants[i].column) cursor->fixed_present |= 1U << i;
    }
    return !plan->fixed || kithi_plan_may_accept(plan, cursor->fixed_present, plan->fixed);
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
    if (!kithi_is_wildcard(pattern)) block->deciding &= ~term | block->plan->grouped;
    if (type->set && !may_be_hidden(block->store, pattern))
        block->deciding &= ~(uint32_t)KITHI_VISIBLE;
}

bool kithi_choose_driver(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    const kithi_plan *plan = block->plan;
    const uint32_t narrowed = cursor->narrowed & plan->required & plan->in_table;
    const uint32_t term = narrowed
                              ? narrowed & (0 - narrowed)
                              : kithi_cheapest_term(block->store, cursor->query, block->patterns);
    if (term) {
        drive_by_term(block, term);
        return true;
    }
    const kithi_cache *cache = &cursor->query->cache;
    if (!cache->is_built &&
        !kithi_list_tables(block->store, plan, cursor->heap, &cursor->arena, &cursor->tables))
        return false;
    kithi_drive_by_tables(&block->driver, cache->is_built ? &cache->filled : &cursor->tables);
    block->deciding &= ~(plan->in_table | KITHI_VISIBLE) | plan->grouped;
    return true;
}

void kithi_give_entities(kithi_cursor *cursor, const kith_entity *entities, const uint32_t *depths,
                         size_t count, bool are_matches) {
    kithi_block *block = &cursor->block;
    kithi_drive_by_array(&block->driver, entities, depths, count);
    if (are_matches) block->deciding &= cursor->narrowed | block->plan->grouped;
}

static bool ready_block(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    block->shown.next = block->shown.end = cursor->last = cursor->noted = NULL;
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
    const uint32_t asked =
        (block->deciding | block->valued | block->identified | block->owned) & KITHI_ALL_TERMS;
    const bool needs_pointers = block->shown.is_gathered && cursor->purpose != KITHI_TO_LIST;
    if (cursor->changes.query) {
        block->driver.changes = &cursor->changes;
        if (!has_tables) block->deciding |= KITHI_DUE;
    }
    block->has_whole_tables = has_tables && !needs_pointers && !(asked & ~plan->by_table);
    if (block->has_whole_tables) block->shown.is_gathered = false;
    block->takes_one_segment =
        !block->shown.is_gathered && (block->enumerated & plan->in_table) && !kithi_has_order(plan);
    return ready_block(cursor);
}

bool kithi_copy_cursor(kithi_cursor *cursor, const kithi_cursor *original) {
    const uint64_t ticket = cursor->block.shown.ticket;
    cursor->query = original->query;
    cursor->purpose = original->purpose;
    cursor->block = original->block;
    cursor->block.shown.ticket = ticket;
    return ready_block(cursor);
}

/* ---- Cutting a block into batches of columns ----
 *
 * `joins` says of each position whether it can be in the batch of the one before. Each function
 * clears it where one lane does not carry on, and returns whether any position still can. */

static bool join_if_same(uint32_t *joins, uint32_t count, const uint64_t *lane) {
    uint32_t any = 0;
    for (uint32_t i = 1; i < count; i++) any |= joins[i] &= lane[i] == lane[i - 1];
    return any;
}

static bool join_if_adjacent(uint32_t *joins, uint32_t count, void *const *values, size_t size) {
    uint32_t any = 0;
    for (uint32_t i = 1; i < count; i++)
        any |= joins[i] &=
            (uintptr_t)values[i] - (uintptr_t)values[i - 1] == (values[i] ? size : 0);
    return any;
}

static bool join_in_table(uint32_t *joins, uint32_t count, const kithi_location *at,
                          bool needs_adjacent_rows) {
    uint32_t any = 0;
    for (uint32_t i = 1; i < count; i++)
        any |= joins[i] &= (uint32_t)(at[i].table == at[i - 1].table) &
                           ((uint32_t)(at[i].row == at[i - 1].row + 1) | !needs_adjacent_rows);
    return any;
}

/* A batch lies side by side in the driver's memory, and in one table if it has columns there. */
static bool join_by_place(const kithi_block *block, uint32_t *joins) {
    const kithi_plan *plan = block->plan;
    const uint32_t count = block->count;
    const bool is_in_tables = block->driver.table != NULL;
    joins[0] = false;
    if (block->is_one_run || is_in_tables) {
        for (uint32_t i = 1; i < count; i++) joins[i] = true;
    } else {
        for (uint32_t i = 1; i < count; i++)
            joins[i] = block->origins[i] == block->origins[i - 1] + 1;
    }
    const bool has_table_terms =
        (plan->in_table & (block->deciding | block->valued | block->identified)) != 0;
    if (is_in_tables ? block->is_one_run : !has_table_terms) return true;
    return join_in_table(joins, count, block->registers[0].locations,
                         is_in_tables || (plan->in_table & plan->columns));
}

static bool join_by_term(const kithi_block *block, uint32_t *joins, uint32_t index) {
    const struct kith_binding *binding = &block->shown.bindings[index];
    const uint32_t count = block->count;
    const bool has_own_rows = (block->plan->columns & ~block->driver.term) >> index & 1;
    return (!has_own_rows || join_if_adjacent(joins, count, binding->values,
                                              block->plan->terms[index].type->desc.size)) &&
           (!binding->ids || (has_own_rows && !kithi_is_wildcard(block->patterns[index])) ||
            join_if_same(joins, count, binding->ids)) &&
           (!binding->owners || join_if_same(joins, count, binding->owners));
}

static void find_joins(const kithi_block *block, uint32_t *joins) {
    const kithi_plan *plan = block->plan;
    bool any = join_by_place(block, joins);
    for (uint32_t regs = block->followed; any && regs;)
        any = join_if_same(joins, block->count, block->registers[kithi_take_bit(&regs)].entities);
    /* Tables and targets have settled all the other terms. */
    for (uint32_t terms = block->bound & ~plan->by_table; any && terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (!plan->terms[index].reg) any = join_by_term(block, joins, index);
    }
    /* A batch is repeated whole, which suits only the matches of a table, and no sort. */
    const uint8_t alone = plan->sort.term ? UINT8_MAX : KITHI_MORE_OF_ITS_OWN;
    for (uint32_t i = 1; any && block->enumerated && i < block->count; i++)
        joins[i] &= !((block->more[i] | block->more[i - 1]) & alone);
}

/* Returns how many batches it has made. Their entities are the driver's own, which stay in place.
 */
static uint32_t cut_into_columns(kithi_block *block) {
    uint32_t *const starts = block->kept;
    struct kith_batch *const batches = block->batches;
    find_joins(block, starts);
    uint32_t count = 0;
    for (uint32_t i = 0, end = block->count; i < end; i++) {
        const uint32_t joins = starts[i];
        starts[count] = i;
        count += !joins;
    }
    const kithi_location *locations = block->registers[0].locations;
    const uint32_t *origins = block->origins;
    const kith_entity *driven = block->driver.table ? NULL : block->driver.entities;
    for (uint32_t i = count, end = block->count; i-- > 0; end = starts[i]) {
        const uint32_t at = starts[i];
        const kith_entity *entities =
            driven ? driven + origins[at]
                   : kithi_row_entities(&kithi_table_in(block, locations[at])->rows) +
                         locations[at].row;
        batches[i] = (struct kith_batch){entities, end - at, at};
    }
    return count;
}

/* Whether the block ended in the middle of what may be one batch. */
static bool is_cut_short(const kithi_driver *driver, const struct kith_batch *batch) {
    return driver->row != driver->end &&
           batch->entities + batch->count == driver->entities + driver->row;
}

static void move_driver_to(kithi_driver *driver, const kith_entity *entity) {
    driver->row = (uint32_t)(entity - driver->entities);
}

/* A batch that is repeated for a table's wildcards must not end with its block, or the order of the
 * visits would show where that was. So it waits for the next block, or is measured through as many
 * as it takes. Returns how many batches the block has now. */
static uint32_t keep_repeats_whole(kithi_block *block, uint32_t count) {
    kithi_driver *driver = &block->driver;
    const struct kith_batch last = block->batches[count - 1];
    if (block->more[last.at] != KITHI_MORE_IN_TABLE || !is_cut_short(driver, &last)) return count;
    if (count > 1) {
        move_driver_to(driver, last.entities);
        return count - 1;
    }
    const kith_entity *end = last.entities + last.count;
    do {
        move_driver_to(driver, end - 1);
        kithi_resolve(block, block->capacity);
        cut_into_columns(block);
        end = block->batches->entities + block->batches->count;
    } while (is_cut_short(driver, block->batches));

    move_driver_to(driver, last.entities);
    kithi_resolve(block, 1);
    block->batches[0] = (struct kith_batch){last.entities, (uint32_t)(end - last.entities), 0};
    move_driver_to(driver, end);
    return 1;
}

/* ---- Showing a block ---- */

/* The tables of a block are far apart, so this asks the cache for the start of each column. */
static uint32_t show_whole_tables(const kithi_block *block) {
    enum { LINES_AHEAD = 2 };
    for (uint32_t i = 0; i < block->count; i++) block->batches[i].at = i;
    for (uint32_t terms = block->valued & block->plan->columns; terms;) {
        void *const *values = block->shown.bindings[kithi_take_bit(&terms)].values;
        for (uint32_t i = 1; i < block->count; i++) kithi_prefetch_lines(values[i], LINES_AHEAD);
    }
    return block->count;
}

static bool has_repeats(const kithi_block *block) {
    uint8_t any = 0;
    for (uint32_t i = 0; block->enumerated && i < block->count; i++) any |= block->more[i];
    return any;
}

/* Makes one gathered batch of the block's next combinations, in the second half of its lanes. */
static void spread_repeats(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    kith_entity *entities = block->registers[0].entities + block->capacity;
    uint32_t count = 0;
    for (; count < block->capacity && cursor->unshown < block->count; count++) {
        const uint32_t at = cursor->unshown;
        entities[count] = block->entities[at];
        kithi_copy_position(block, block->capacity + count, at);
        if (!block->more[at] || !kithi_next_combination(block, at, entities[count]))
            cursor->unshown++;
    }
    block->batches[0] = (struct kith_batch){entities, count, block->capacity};
}

/* Returns how many batches there are in the next block that has any; 0 at the end. */
static uint32_t make_batches(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    if (cursor->unshown < block->count) {
        spread_repeats(cursor);
        return 1;
    }
    cursor->unshown = KITHI_NONE;
    do {
        if (!kithi_resolve(block, block->capacity)) return 0;
    } while (block->count == 0);

    if (block->has_whole_tables) return show_whole_tables(block);
    if (!block->shown.is_gathered) {
        const uint32_t count = cut_into_columns(block);
        return block->takes_one_segment ? keep_repeats_whole(block, count) : count;
    }
    block->batches[0] = (struct kith_batch){block->entities, block->count, 0};
    if (has_repeats(block)) {
        cursor->unshown = 0;
        spread_repeats(cursor);
    }
    return 1;
}

bool kithi_refill(kithi_cursor *cursor) {
    kithi_block *block = &cursor->block;
    struct kith_block *shown = &block->shown;
    const bool may_repeat = block->enumerated && !shown->is_gathered;
    kithi_note_writes(cursor, false);
    if (may_repeat && shown->next && block->more[shown->next[-1].at] &&
        kithi_next_combination(block, shown->next[-1].at, shown->next[-1].entities[0])) {
        shown->next--;
    } else if (shown->next == cursor->last) {
        const uint32_t count = make_batches(cursor);
        shown->next = count ? block->batches : NULL;
        cursor->last = count ? block->batches + count : NULL;
    }
    cursor->noted = shown->next;

    /* The loop must come back here after a batch that may be repeated. */
    const struct kith_batch *end = may_repeat ? shown->next : cursor->last;
    while (end != cursor->last && !block->more[end++->at]) {
    }
    shown->end = end;
    return shown->next != end;
}

/* ---- Telling of writes ---- */

static void note_writes_to(const kithi_cursor *cursor, uint32_t index) {
    const kithi_block *block = &cursor->block;
    const struct kith_binding *binding = &block->shown.bindings[index];
    const bool is_gathered = block->shown.is_gathered;
    const bool is_alike = !is_gathered && (binding->owners || (block->plan->in_table >> index & 1));
    const kithi_table *last_table = NULL;
    kith_id last_id = KITH_NULL;
    for (const struct kith_batch *batch = cursor->noted; batch != block->shown.next; batch++) {
        for (uint32_t i = 0; i < (is_alike ? 1 : batch->count); i++) {
            const uint32_t at = batch->at + (is_gathered ? i : 0);
            const kith_id id = binding->ids ? binding->ids[at] : binding->id;
            if (!id) continue;
            const kith_entity holder = binding->owners ? binding->owners[at] : batch->entities[i];
            const kithi_table *table =
                kithi_table_of(block->store, kithi_record_of(&block->store->entities, holder));
            if (table != last_table || id != last_id) kithi_note_write_in(table, id, cursor->query);
            last_table = table;
            last_id = id;
        }
    }
}

void kithi_note_writes(kithi_cursor *cursor, bool is_still_open) {
    const kithi_block *block = &cursor->block;
    if (cursor->noted == block->shown.next) return;
    for (uint32_t terms = cursor->purpose == KITHI_TO_VISIT ? block->plan->writes : 0; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (KITHI_UNLIKELY(block->plan->terms[index].type->write_trackers))
            note_writes_to(cursor, index);
    }
    cursor->noted = block->shown.next - is_still_open;
}
