#include "query/run/block.h"

/* Tables are large to look at, so a block has few. A block of entities goes on to further segments
 * only while it is short, since one that lies in a single table is quicker. */
enum { MOST_TABLES = 32, SHORT_BLOCK = KITHI_BLOCK_SIZE / 4 };

/* ---- Lanes ---- */

static size_t positions_in_lanes(const kithi_plan *plan) {
    /* An index and a tracker yield entities, and so may the candidates of a remote term, or its
     * join. */
    if (kithi_has_whole_tables(plan) && !kithi_has_order(plan) && !plan->remote &&
        !plan->tracks_entities)
        return MOST_TABLES;
    return (plan->gathers || plan->is_exact) && plan->enumerated ? 2 * KITHI_BLOCK_SIZE
                                                                 : KITHI_BLOCK_SIZE;
}

size_t kithi_size_of_lanes(const kithi_plan *plan) {
    const size_t words = (size_t)kithi_count_bits(plan->columns | plan->singles) +
                         kithi_count_bits(plan->varying) + kithi_count_bits(plan->owned) +
                         2 * (size_t)kithi_count_bits(plan->registers) + 2;
    return positions_in_lanes(plan) *
               (words * sizeof(uint64_t) + sizeof(struct kith_batch) + sizeof(uint32_t) + 1) +
           sizeof(uint32_t);
}

static void *carve(char **room, size_t count, size_t size) {
    char *lane = *room;
    *room += count * size;
    return lane;
}

void kithi_make_lanes(kithi_block *block, char *room) {
    /* The values of a tag, which are only read. */
    static void *const no_values[2 * KITHI_BLOCK_SIZE] = {NULL};

    const size_t count = positions_in_lanes(block->plan);
    for (uint32_t i = 0; i < block->plan->term_count; i++) {
        struct kith_binding *binding = &block->shown.bindings[i];
        binding->values =
            block->valued >> i & 1 ? carve(&room, count, sizeof(void *)) : kithi_unconst(no_values);
        binding->ids = block->identified >> i & 1 ? carve(&room, count, sizeof(kith_id)) : NULL;
        binding->owners = block->owned >> i & 1 ? carve(&room, count, sizeof(kith_entity)) : NULL;
    }
    for (uint32_t registers = block->plan->registers; registers;) {
        const uint32_t reg = kithi_take_bit(&registers);
        block->registers[reg].entities = carve(&room, count, sizeof(kith_entity));
        block->registers[reg].locations = carve(&room, count, sizeof(kithi_location));
        if (reg - 1 < KITH_MAX_VARS) block->shown.vars[reg - 1] = block->registers[reg].entities;
    }
    block->shown.batches = carve(&room, count, sizeof(struct kith_batch));
    block->origins = carve(&room, count, sizeof *block->origins);
    block->breaks = carve(&room, count, sizeof *block->breaks);
    block->kept = carve(&room, count + 1, sizeof *block->kept);
    block->more = carve(&room, count, sizeof *block->more);
}

KITHI_HOT void close_gaps(void *to, const void *from, size_t size, const uint32_t *restrict kept,
                          size_t count) {
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++)
        memmove((char *)to + i * size, (const char *)from + kept[i] * size, size);
}

KITHI_NOINLINE void kithi_gather_lane(void *to, const void *from, const uint32_t *kept,
                                      uint32_t count) {
    close_gaps(to, from, sizeof(uint64_t), kept, count);
}

static void close_gaps_in_terms(const kithi_block *block) {
    const uint32_t *kept = block->kept;
    const uint32_t count = block->count;
    for (uint32_t terms = block->bound; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const struct kith_binding *binding = &block->shown.bindings[index];
        if (block->valued >> index & 1)
            close_gaps(binding->values, binding->values, sizeof(void *), kept, count);
        if (binding->ids) kithi_gather_lane(binding->ids, binding->ids, kept, count);
        if (binding->owners) kithi_gather_lane(binding->owners, binding->owners, kept, count);
    }
}

void kithi_keep_positions(kithi_block *block, uint32_t count) {
    if (count == block->count) return;
    const uint32_t *kept = block->kept;
    block->count = count;
    block->is_one_run = false;
    if (block->entities) {
        kithi_gather_lane(block->registers[0].entities, block->entities, kept, count);
        block->entities = block->registers[0].entities;
        if (!block->driver.table) kithi_gather_lane(block->origins, block->origins, kept, count);
    }
    if (block->has_batches)
        close_gaps(block->shown.batches, block->shown.batches, sizeof(struct kith_batch), kept,
                   count);
    if (block->enumerated) close_gaps(block->more, block->more, 1, kept, count);
    for (uint32_t regs = block->followed | block->located; regs;) {
        const uint32_t reg = kithi_take_bit(&regs);
        kithi_register *lanes = &block->registers[reg];
        lanes->lines_up = false;
        if (block->followed >> reg & 1)
            kithi_gather_lane(lanes->entities, lanes->entities, kept, count);
        if (block->located >> reg & 1)
            kithi_gather_lane(lanes->locations, lanes->locations, kept, count);
    }
    close_gaps_in_terms(block);
}

void kithi_copy_position(kithi_block *block, uint32_t to, uint32_t from) {
    for (uint32_t vars = block->shown.var_set; vars;) {
        kith_entity *values = block->shown.vars[kithi_take_bit(&vars)];
        values[to] = values[from];
    }
    for (uint32_t i = 0; i < block->plan->term_count; i++) {
        const struct kith_binding *binding = &block->shown.bindings[i];
        if (block->valued >> i & 1) binding->values[to] = binding->values[from];
        if (binding->ids) binding->ids[to] = binding->ids[from];
        if (binding->owners) binding->owners[to] = binding->owners[from];
    }
}

KITHI_NOINLINE void kithi_count_up(uint64_t *lane, size_t count, uint64_t first) {
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++) lane[i] = first++;
}

/* ---- Filling ---- */

static void take_tables(kithi_block *block) {
    kithi_driver *restrict driver = &block->driver;
    kithi_location *restrict locations = block->registers[0].locations;
    struct kith_batch *restrict batches = block->shown.batches;
    uint32_t count = 0;
    do {
        locations[count] = kithi_location_at(driver->table->number, driver->row);
        batches[count++] =
            (struct kith_batch){driver->entities + driver->row, driver->end - driver->row};
        driver->row = driver->end;
    } while (count < MOST_TABLES &&
             (driver->kind == KITHI_DRIVE_TABLES ? kithi_next_table(driver)
                                                 : kithi_next_segment(driver)));
    block->count = count;
    block->entities = NULL;
    if (block->needs_entities) {
        kith_entity *firsts = block->registers[0].entities;
        for (size_t i = 0; i < count; i++) {
            firsts[i] = batches[i].entities[0];
            KITHI_PREFETCH(kithi_record_of(&block->store->entities, firsts[i]));
        }
        block->entities = firsts;
    }
    block->registers[0].only_table = NULL;
    block->registers[0].lines_up = false;
}

/* Appends up to `most` entities of the driver's segment, and returns where they lie. */
static const kith_entity *take_segment(kithi_block *block, uint32_t most) {
    kithi_driver *driver = &block->driver;
    const kith_entity *entities = driver->entities + driver->row;
    const uint32_t count = (uint32_t)kithi_min(driver->end - driver->row, most);
    uint64_t *lane =
        (driver->table ? block->registers[0].locations : block->origins) + block->count;
    const uint64_t first =
        kithi_location_at(driver->table ? driver->table->number : 0, driver->row);
    kithi_count_up(lane, count, first);
    block->count += count;
    driver->row += count;
    return entities;
}

static void take_entities(kithi_block *block, uint32_t most) {
    kithi_driver *driver = &block->driver;
    kithi_register *visited = &block->registers[0];
    block->count = 0;
    block->entities = take_segment(block, most);
    block->is_one_run = true;
    visited->only_table = driver->table;

    const bool can_span =
        !block->takes_one_segment && (driver->table || driver->kind == KITHI_DRIVE_SOURCES);
    while (can_span && block->count < SHORT_BLOCK && kithi_driver_has_more(driver)) {
        const uint32_t taken = block->count;
        if (block->is_one_run)
            block->entities =
                memcpy(visited->entities, block->entities, taken * sizeof(kith_entity));
        const kith_entity *entities = take_segment(block, most - taken);
        for (uint32_t i = taken; i < block->count; i++) visited->entities[i] = *entities++;
        block->is_one_run = false;
        visited->only_table = NULL;
    }
    visited->lines_up = block->is_one_run;
}

void kithi_forget_steps(kithi_block *block) {
    block->has_batches = block->has_whole_tables;
    block->located = block->driver.table != NULL;
    block->done = block->followed = block->bound = 0;
    if (block->enumerated) memset(block->more, 0, block->count);
}

bool kithi_fill_block(kithi_block *block, uint32_t most) {
    if (!kithi_driver_has_more(&block->driver)) return false;
    if (block->has_whole_tables) {
        take_tables(block);
    } else {
        take_entities(block, most);
    }
    kithi_forget_steps(block);
    return true;
}

/* ---- Cutting into columns ----
 *
 * A batch is a run of positions in which every lane carries on. `breaks` is not zero at each
 * position where some lane does not. */

typedef struct cutter {
    uint64_t *breaks;
    size_t count;
    bool has_breaks; /* it has been written */
} cutter;

static KITHI_NOINLINE uint64_t *breaks_of(cutter *cut) {
    if (!cut->has_breaks) memset(cut->breaks, 0, cut->count * sizeof *cut->breaks);
    cut->has_breaks = true;
    return cut->breaks;
}

/* Each item must be `step` more than the one before. */
static KITHI_NOINLINE void follow_lane(cutter *cut, const uint64_t *restrict lane, uint64_t step) {
    uint64_t *restrict breaks = cut->breaks;
    const size_t count = cut->count;
    const bool has_breaks = cut->has_breaks;
    KITHI_UNROLL
    for (size_t i = 1; i < count; i++)
        breaks[i] = (has_breaks ? breaks[i] : 0) | (lane[i] - lane[i - 1] - step);
    cut->has_breaks = true;
}

static void follow_tables(cutter *cut, const kithi_location *restrict locations) {
    uint64_t *restrict breaks = breaks_of(cut);
    for (size_t i = 1, count = cut->count; i < count; i++)
        breaks[i] |= (locations[i] ^ locations[i - 1]) >> 32;
}

static void follow_values(cutter *cut, void *const *restrict values, size_t size,
                          bool may_be_absent) {
    uint64_t *restrict breaks = breaks_of(cut);
    for (size_t i = 1, count = cut->count; i < count; i++) {
        const size_t step = may_be_absent ? size * (values[i] != NULL) : size;
        breaks[i] |= ((uintptr_t)values[i] - (uintptr_t)values[i - 1]) ^ step;
    }
}

/* Own values follow one another, and an inherited one stays the same with its owner. */
static void follow_either(cutter *cut, const struct kith_binding *binding, size_t size) {
    uint64_t *breaks = breaks_of(cut);
    for (size_t i = 1; i < cut->count; i++)
        breaks[i] |= !binding->owners[i] && binding->values[i] &&
                     (uintptr_t)binding->values[i] - (uintptr_t)binding->values[i - 1] != size;
}

/* A batch lies side by side in the driver's memory, and in one table if that answers any term. */
static void follow_places(cutter *cut, const kithi_block *block) {
    const kithi_plan *plan = block->plan;
    const kithi_location *locations = block->registers[0].locations;
    if (!block->is_one_run) follow_lane(cut, block->driver.table ? locations : block->origins, 1);
    if (block->driver.table || !(block->located & 1) || block->registers[0].lines_up) return;
    if (plan->by_table & plan->columns) {
        follow_lane(cut, locations, 1);
    } else if (plan->by_table & ~plan->fixed & kithi_asked_terms(block)) {
        follow_tables(cut, locations);
    }
}

static void follow_term(cutter *cut, const kithi_block *block, uint32_t index) {
    const kithi_term *term = &block->plan->terms[index];
    const struct kith_binding *binding = &block->shown.bindings[index];
    const kithi_plan *plan = block->plan;
    const bool has_own_rows = (plan->columns & ~(block->driver.term | plan->either)) >> index & 1;
    if (plan->either >> index & 1) follow_either(cut, binding, term->type->desc.size);
    if (has_own_rows)
        follow_values(cut, binding->values, term->type->desc.size, binding->ids != NULL);
    if (binding->ids && (!has_own_rows || kithi_is_wildcard(term->id)))
        follow_lane(cut, binding->ids, 0);
    if (binding->owners) follow_lane(cut, binding->owners, 0);
}

/* A batch is repeated whole, which suits only the further matches in a table, and no sort. Where it
 * ends shows in the order of the visits: a pool's rows end it with their target, read or not. */
static void follow_repeats(cutter *cut, const kithi_block *block) {
    const uint8_t alone = block->plan->sort.term ? UINT8_MAX : KITHI_MORE_OF_ITS_OWN;
    const uint8_t *restrict more = block->more;
    uint64_t *restrict breaks = breaks_of(cut);
    for (size_t i = 1, count = cut->count; i < count; i++)
        breaks[i] |= (uint64_t)((more[i] | more[i - 1]) & alone);

    const kithi_column *driven = block->driver.values;
    const kithi_pair_pool *pool = driven ? kithi_pool_at((kithi_place){driven, 0}) : NULL;
    for (size_t i = 1; pool && i < cut->count; i++)
        breaks[i] |= kithi_pool_node(pool, (uint32_t)block->origins[i])->target ^
                     kithi_pool_node(pool, (uint32_t)block->origins[i - 1])->target;
}

/* Lists the first position of each batch in `kept`, and returns how many there are. */
static uint32_t find_batches(const kithi_block *block) {
    cutter cut = {block->breaks, block->count, false};
    follow_places(&cut, block);
    for (uint32_t regs = block->followed; regs;)
        follow_lane(&cut, block->registers[kithi_take_bit(&regs)].entities, 0);
    /* Tables and targets have settled all the other terms. */
    for (uint32_t terms = block->bound & ~block->plan->by_table; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const kithi_term *term = &block->plan->terms[index];
        if (!term->reg || kithi_targets_this(term)) follow_term(&cut, block, index);
    }
    if (block->enumerated) follow_repeats(&cut, block);

    uint32_t *restrict kept = block->kept;
    size_t count = 1;
    kept[0] = 0;
    if (!cut.has_breaks) return 1;
    KITHI_UNROLL
    for (size_t i = 1; i < cut.count; i++) {
        kept[count] = (uint32_t)i;
        count += cut.breaks[i] != 0;
    }
    return (uint32_t)count;
}

/* The entities of a batch are the driver's own, which stay in place for the whole loop. */
void kithi_cut_into_columns(kithi_block *block, bool has_waiting_steps) {
    const uint32_t count = find_batches(block);
    uint32_t *restrict kept = block->kept;
    struct kith_batch *restrict batches = block->shown.batches;
    const kithi_table *only_table = block->registers[0].only_table;
    const uint64_t *restrict origins =
        block->driver.table ? block->registers[0].locations : block->origins;
    const kith_entity *driven = block->driver.entities;
    if (block->driver.table) driven = only_table ? kithi_row_entities(&only_table->rows) : NULL;
    kept[count] = block->count;
    const bool are_all_apart = count == block->count;
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++) {
        const uint64_t origin = origins[are_all_apart ? i : kept[i]];
        const kith_entity *entities =
            driven ? driven : kithi_row_entities(&kithi_table_in(block->store, origin)->rows);
        batches[i] = (struct kith_batch){entities + (uint32_t)origin,
                                         are_all_apart ? 1 : kept[i + 1] - kept[i]};
    }
    /* A step that has waited for the cut needs the entities and their origins. */
    if (!has_waiting_steps && !block->needs_entities) block->entities = NULL;
    kithi_keep_positions(block, count);
    block->has_batches = true;
}
