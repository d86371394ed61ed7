#include "query/run/resolver.h"

/* Tables are large to look at, so a block has few. A block of entities goes on to further segments
 * only while it is short, since one that lies in a single table is quicker. */
enum { MOST_TABLES = 32, SHORT_BLOCK = KITHI_BLOCK_SIZE / 4 };

/* ---- Lanes ---- */

static size_t positions_in_lanes(const kithi_plan *plan) {
    const bool has_whole_tables =
        plan->by_table == (1U << plan->term_count) - 1 && !plan->gathers && !kithi_has_order(plan);
    if (has_whole_tables) return MOST_TABLES;
    return plan->gathers && plan->enumerated ? 2 * KITHI_BLOCK_SIZE : KITHI_BLOCK_SIZE;
}

size_t kithi_size_of_lanes(const kithi_plan *plan) {
    const size_t words = (size_t)kithi_count_bits(plan->columns | plan->singles) +
                         kithi_count_bits(plan->varying) + kithi_count_bits(plan->owned) +
                         2 * (size_t)plan->register_count + 2;
    return positions_in_lanes(plan) *
           (words * sizeof(uint64_t) + sizeof(struct kith_batch) + 2 * sizeof(uint32_t) + 1);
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
    block->capacity = block->has_whole_tables ? MOST_TABLES : KITHI_BLOCK_SIZE;
    for (uint32_t i = 0; i < block->plan->term_count; i++) {
        struct kith_binding *binding = &block->shown.bindings[i];
        binding->values =
            block->valued >> i & 1 ? carve(&room, count, sizeof(void *)) : kithi_unconst(no_values);
        binding->ids = block->identified >> i & 1 ? carve(&room, count, sizeof(kith_id)) : NULL;
        binding->owners = block->owned >> i & 1 ? carve(&room, count, sizeof(kith_entity)) : NULL;
    }
    for (uint32_t i = 0; i < block->plan->register_count; i++) {
        block->registers[i].entities = carve(&room, count, sizeof(kith_entity));
        block->registers[i].locations = carve(&room, count, sizeof(kithi_location));
    }
    block->unwanted_values = carve(&room, count, sizeof(void *));
    block->unwanted_ids = carve(&room, count, sizeof(kith_id));
    block->batches = carve(&room, count, sizeof(struct kith_batch));
    block->origins = carve(&room, count, sizeof(uint32_t));
    block->kept = carve(&room, count, sizeof(uint32_t));
    block->more = carve(&room, count, 1);
}

KITHI_HOT void close_gaps(void *to, const void *from, size_t size, const uint32_t *kept,
                          uint32_t count) {
    for (size_t i = 0; i < count; i++)
        memmove((char *)to + i * size, (const char *)from + kept[i] * size, size);
}

static void close_gaps_in_words(void *lane, const uint32_t *kept, uint32_t count) {
    close_gaps(lane, lane, sizeof(uint64_t), kept, count);
}

/* Ends a step that has listed in `kept` the `count` positions that survive it. */
static void keep(kithi_block *block, uint32_t count) {
    if (count == block->count) return;
    const uint32_t *kept = block->kept;
    block->count = count;
    block->is_one_run = false;
    if (block->has_whole_tables) {
        close_gaps(block->batches, block->batches, sizeof *block->batches, kept, count);
    } else {
        close_gaps(block->registers[0].entities, block->entities, sizeof(kith_entity), kept, count);
        block->entities = block->registers[0].entities;
    }
    if (!block->driver.table)
        close_gaps(block->origins, block->origins, sizeof *block->origins, kept, count);
    if (block->enumerated) close_gaps(block->more, block->more, 1, kept, count);
    for (uint32_t regs = block->followed; regs;)
        close_gaps_in_words(block->registers[kithi_take_bit(&regs)].entities, kept, count);
    for (uint32_t regs = block->located; regs;)
        close_gaps_in_words(block->registers[kithi_take_bit(&regs)].locations, kept, count);
    for (uint32_t terms = block->bound; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const struct kith_binding *binding = &block->shown.bindings[index];
        if (block->valued >> index & 1)
            close_gaps(binding->values, binding->values, sizeof(void *), kept, count);
        if (binding->ids) close_gaps_in_words(binding->ids, kept, count);
        if (binding->owners) close_gaps_in_words(binding->owners, kept, count);
    }
}

void kithi_copy_position(kithi_block *block, uint32_t to, uint32_t from) {
    for (uint32_t i = 0; i < block->plan->term_count; i++) {
        const struct kith_binding *binding = &block->shown.bindings[i];
        if (block->valued >> i & 1) binding->values[to] = binding->values[from];
        if (binding->ids) binding->ids[to] = binding->ids[from];
        if (binding->owners) binding->owners[to] = binding->owners[from];
    }
}

/* ---- Filling a block ---- */

static void take_tables(kithi_block *block, uint32_t most) {
    kithi_driver *driver = &block->driver;
    uint32_t count = 0;
    do {
        block->registers[0].locations[count] = (kithi_location){driver->table->number, driver->row};
        block->batches[count++] =
            (struct kith_batch){driver->entities + driver->row, driver->end - driver->row, 0};
        driver->row = driver->end;
    } while (count < most && kithi_next_segment(driver));
    block->count = count;
    block->entities = NULL;
    block->registers[0].only_table = NULL;
}

/* Appends up to `most` entities of the driver's segment, and returns where they lie. */
static const kith_entity *take_segment(kithi_block *block, uint32_t most) {
    kithi_driver *driver = &block->driver;
    const uint32_t first = driver->row;
    const uint32_t count = (uint32_t)kithi_min(driver->end - first, most);
    if (driver->table) {
        kithi_location *locations = block->registers[0].locations + block->count;
        const uint32_t table = driver->table->number;
        for (uint32_t i = 0; i < count; i++) locations[i] = (kithi_location){table, first + i};
    } else {
        uint32_t *origins = block->origins + block->count;
        for (uint32_t i = 0; i < count; i++) origins[i] = first + i;
    }
    block->count += count;
    driver->row += count;
    return driver->entities + first;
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
}

/* ---- Steps that fill a register ---- */

static const kith_entity *entities_in(const kithi_block *block, uint32_t reg) {
    return reg ? block->registers[reg].entities : block->entities;
}

static void follow(kithi_block *block, uint32_t reg) {
    const kithi_hop hop = block->plan->hops[reg];
    const kith_entity *sources = block->entities;
    kith_entity *targets = block->registers[reg].entities;
    const uint32_t count = block->count;
    block->followed |= 1U << reg;
    if (!hop.pool) {
        const kith_id pairs = KITH_PAIR(hop.relation->desc.id, KITH_ANY_TARGET);
        for (uint32_t i = 0; i < count; i++) {
            const kithi_column *column =
                kithi_table_match(kithi_table_in(block, block->registers[0].locations[i]), pairs);
            targets[i] = column ? kith_id_target(column->id) : KITH_NULL;
        }
        return;
    }
    const kithi_pair_node *nodes = (const void *)hop.pool->columns[1].data;
    if (block->driver.values == kithi_pool_values(hop.pool)) {
        const uint32_t *origins = block->origins;
        for (uint32_t i = 0; i < count; i++) targets[i] = nodes[origins[i]].target;
        return;
    }
    const kithi_slot_map firsts = {.pages = hop.pool->firsts[KITHI_SOURCE].pages};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = kithi_slot_map_get(&firsts, sources[i]);
        targets[i] = row == KITHI_NONE ? KITH_NULL : nodes[row].target;
    }
}

/* Where there is no target, it finds the table that has no ids. */
static void locate(kithi_block *block, uint32_t reg) {
    const kithi_record *records = block->store->entities.records.items;
    const kithi_record nowhere = {.word = block->store->root->number};
    const kith_entity *entities = entities_in(block, reg);
    kithi_location *locations = block->registers[reg].locations;
    uint32_t in_any = 0;
    uint32_t in_all = UINT32_MAX;
    for (uint32_t i = 0, count = block->count; i < count; i++) {
        const kithi_record *record =
            entities[i] ? &records[kith_entity_slot(entities[i])] : &nowhere;
        const uint32_t table = kithi_record_table(record);
        locations[i] = (kithi_location){table, record->row};
        in_any |= table;
        in_all &= table;
    }
    block->registers[reg].only_table =
        in_any == in_all ? kithi_table_numbered(block->store, in_any) : NULL;
    block->located |= 1U << reg;
}

/* ---- Steps that answer a term ---- */

/* Where a step writes its answers. It writes them all, without a branch, and moves on past those
 * that it keeps. */
typedef struct answers {
    void **values;
    kith_id *ids;
    uint32_t *kept;
    uint32_t count;
    uint32_t keeps; /* bit 0: where the term is absent; bit 1: where it is present */
} answers;

enum { KEEP_ABSENT = 1, KEEP_PRESENT = 2, KEEP_ALL = 3 };

KITHI_HOT answers answers_for(const kithi_block *block, uint32_t index) {
    const struct kith_binding *binding = &block->shown.bindings[index];
    const uint32_t deciding = block->deciding & 1U << index;
    const uint32_t drops = (deciding & block->plan->required ? KEEP_ABSENT : 0U) |
                           (deciding & block->plan->excluded ? KEEP_PRESENT : 0U);
    return (answers){.values =
                         block->valued >> index & 1 ? binding->values : block->unwanted_values,
                     .ids = binding->ids ? binding->ids : block->unwanted_ids,
                     .kept = block->kept,
                     .keeps = KEEP_ALL & ~drops};
}

/* `id` is KITH_NULL where the term is absent. */
KITHI_HOT void answer(answers *out, uint32_t position, kith_id id, void *value) {
    out->values[out->count] = value;
    out->ids[out->count] = id;
    out->kept[out->count] = position;
    out->count += out->keeps >> (id != KITH_NULL) & 1;
}

/* Answers with a column that every position has. */
static void answer_all(const kithi_block *block, const answers *out, kith_id id) {
    for (uint32_t i = 0, count = out->ids == block->unwanted_ids ? 0 : block->count; i < count; i++)
        out->ids[i] = id;
}

static uint32_t in_one_table(kithi_block *block, uint32_t index, const kithi_register *on,
                             answers out) {
    const kithi_column *column = kithi_table_match(on->only_table, block->patterns[index]);
    if (!(out.keeps >> (column != NULL) & 1)) return 0;
    const uint32_t count = block->count;
    const kithi_column values = column ? *column : (kithi_column){0};
    const kithi_location *locations = on->locations;
    answer_all(block, &out, values.id);
    for (uint32_t i = 0; i < count; i++)
        out.values[i] = kithi_cell_or_null(&values, locations[i].row);
    if (column && (block->enumerated >> index & 1) &&
        kithi_table_next_of_type(on->only_table, column)) {
        for (uint32_t i = 0; i < count; i++) block->more[i] |= KITHI_MORE_IN_TABLE;
    }
    return count;
}

static uint32_t in_tables(kithi_block *block, uint32_t index, const kithi_register *on,
                          answers out) {
    static const kithi_column absent = {0};
    kithi_table *const *tables = block->store->tables.numbers.tables.items;
    const kithi_location *locations = on->locations;
    const kith_id pattern = block->patterns[index];
    const bool is_enumerated = block->enumerated >> index & 1;
    for (uint32_t i = 0, count = block->count; i < count; i++) {
        const kithi_table *table = tables[locations[i].table];
        const kithi_column *column = kithi_table_match(table, pattern);
        if (KITHI_UNLIKELY(is_enumerated) && column && kithi_table_next_of_type(table, column))
            block->more[i] |= KITHI_MORE_IN_TABLE;
        if (!column) column = &absent;
        answer(&out, i, column->id, kithi_cell_or_null(column, locations[i].row));
    }
    return out.count;
}

/* The row of the first position in a set, if all the others follow it there; else KITHI_NONE. Sets
 * that were filled together line up like this, and need no look-ups. */
static uint32_t aligned_row(const kithi_block *block, const kithi_sparse_set *set,
                            const kith_entity *entities) {
    const uint32_t row = entities[0] ? kithi_slot_map_get(&set->index, entities[0]) : KITHI_NONE;
    const bool lines_up = row != KITHI_NONE && block->count <= set->rows.count - row &&
                          memcmp(entities, kithi_row_entities(&set->rows) + row,
                                 block->count * sizeof *entities) == 0;
    return lines_up ? row : KITHI_NONE;
}

static uint32_t in_set(const kithi_block *block, uint32_t index, uint32_t reg, answers out) {
    const kithi_sparse_set *set = block->plan->terms[index].type->set;
    const kithi_column values = *kithi_sparse_values(set);
    const kith_entity *entities = entities_in(block, reg);
    const uint32_t count = block->count;
    if (block->driver.term >> index & 1 && !reg) {
        const uint32_t *origins = block->origins;
        for (uint32_t i = 0; i < count; i++)
            out.values[i] = kithi_cell_or_null(&values, origins[i]);
        return count;
    }
    const uint32_t first = aligned_row(block, set, entities);
    if (first != KITHI_NONE) {
        answer_all(block, &out, values.id);
        for (uint32_t i = 0; i < count; i++)
            out.values[i] = kithi_cell_or_null(&values, (size_t)first + i);
        return out.keeps & KEEP_PRESENT ? count : 0;
    }

    const kithi_slot_map map = {.pages = set->index.pages};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = entities[i] ? kithi_slot_map_get(&map, entities[i]) : KITHI_NONE;
        /* As a mask, because compilers would branch, and presence is a toss-up. */
        const uint64_t present = 0 - (uint64_t)(row != KITHI_NONE);
        answer(&out, i, values.id & present,
               kithi_address_at(NULL,
                                (uintptr_t)kithi_cell_or_null(&values, row) & (uintptr_t)present));
    }
    return out.count;
}

/* The object that a place refers to, or else the entity that it was found on. */
static kith_entity owner_of(kithi_place place, kith_entity holder) {
    const kith_entity object = kithi_object_at(place);
    return object ? object : holder;
}

/* Whether a driver's row is all that its entity can match of a pattern. */
KITHI_HOT bool is_sole_match(kithi_place place, kith_id pattern) {
    const kithi_pair_pool *pool = kithi_pool_at(place);
    return !kithi_is_wildcard(pattern) ||
           (kith_id_target(pattern) != KITH_ANY &&
            kithi_pool_node(pool, place.row)->links[KITHI_SOURCE].prev == place.row);
}

/* A driver yields an entity at each row that matches, and it is visited at that of its first. */
KITHI_HOT kithi_place driven_place(kithi_block *block, uint32_t position, kith_id pattern) {
    const kithi_place place = {block->driver.values, block->origins[position]};
    if (is_sole_match(place, pattern)) return place;
    const kithi_place first = kithi_find(block->store, block->entities[position], pattern);
    block->more[position] |= KITHI_MORE_OF_ITS_OWN;
    return first.column == place.column && first.row == place.row ? place : (kithi_place){0};
}

static uint32_t search(kithi_block *block, uint32_t index, uint32_t reg, answers out) {
    const kith_entity *entities = entities_in(block, reg);
    kith_entity *owners = block->shown.bindings[index].owners;
    const kith_id pattern = block->patterns[index];
    const bool is_driven = block->driver.term >> index & 1;
    for (uint32_t i = 0; i < block->count; i++) {
        kithi_place place = {0};
        if (is_driven) {
            place = driven_place(block, i, pattern);
        } else if (entities[i]) {
            place = kithi_find(block->store, entities[i], pattern);
            if ((block->enumerated >> index & 1) && place.column &&
                kithi_find_next(block->store, entities[i], pattern, place).column)
                block->more[i] |= KITHI_MORE_OF_ITS_OWN;
        }
        if (owners) owners[out.count] = owner_of(place, entities[i]);
        answer(&out, i, kithi_id_at(place), kithi_value_of(place));
    }
    return out.count;
}

static void bind(const kithi_block *block, uint32_t index, uint32_t at, kithi_place place,
                 kith_entity holder) {
    const struct kith_binding *binding = &block->shown.bindings[index];
    if (block->valued >> index & 1) binding->values[at] = kithi_value_of(place);
    if (binding->ids) binding->ids[at] = kithi_id_at(place);
    if (binding->owners) binding->owners[at] = owner_of(place, holder);
}

static void repeat_constant(const kithi_block *block, uint32_t index, answers out) {
    const kithi_place place = block->constants[index];
    void *const value = kithi_value_of(place);
    const kith_entity owner = owner_of(place, block->plan->terms[index].from);
    kith_entity *owners = block->shown.bindings[index].owners;
    const uint32_t count = block->count;
    answer_all(block, &out, kithi_id_at(place));
    for (uint32_t i = 0; i < count; i++) out.values[i] = value;
    for (uint32_t i = 0; owners && i < count; i++) owners[i] = owner;
}

static void answer_term(kithi_block *block, kithi_step step) {
    const uint32_t index = kithi_lowest_bit(step.terms);
    const kithi_register *on = &block->registers[step.reg];
    const answers out = answers_for(block, index);
    if (step.op == KITHI_CONSTANT) {
        repeat_constant(block, index, out);
    } else if (step.op == KITHI_SEARCH) {
        keep(block, search(block, index, step.reg, out));
    } else {
        keep(block, step.op == KITHI_IN_SET
                        ? in_set(block, index, step.reg, out)
                        : (on->only_table ? in_one_table : in_tables)(block, index, on, out));
        if (block->owned & step.terms)
            memcpy(block->shown.bindings[index].owners, on->entities,
                   block->count * sizeof(kith_entity));
    }
    block->bound |= step.terms;
}

/* ---- Steps that only drop positions ---- */

KITHI_HOT bool passes(const kithi_block *block, const kithi_table *table) {
    return !(table->hidden & block->plan->skips) &&
           (!(block->deciding & KITHI_DUE) || kithi_is_due(block->driver.changes, table));
}

static void test_tables(kithi_block *block) {
    const kithi_register *visited = &block->registers[0];
    uint32_t count = 0;
    if (visited->only_table) {
        count = passes(block, visited->only_table) ? block->count : 0;
    } else {
        for (uint32_t i = 0; i < block->count; i++) {
            block->kept[count] = i;
            count += passes(block, kithi_table_in(block, visited->locations[i]));
        }
    }
    keep(block, count);
}

static void test_group(kithi_block *block, uint32_t group) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        kith_id any = KITH_NULL;
        for (uint32_t terms = group; terms;)
            any |= block->shown.bindings[kithi_take_bit(&terms)].ids[i];
        block->kept[count] = i;
        count += any != KITH_NULL;
    }
    keep(block, count);
}

/* ---- The whole ---- */

static void run_steps(kithi_block *block, uint32_t terms) {
    const kithi_step *const end = block->plan->steps + block->plan->step_count;
    for (const kithi_step *step = block->plan->steps; terms && step != end && block->count;
         step++) {
        if (!(step->terms & terms)) continue;
        switch ((kithi_op)step->op) {
        case KITHI_FOLLOW:
            if (!(block->followed >> step->reg & 1)) follow(block, step->reg);
            break;
        case KITHI_LOCATE:
            if (!(block->located >> step->reg & 1)) locate(block, step->reg);
            break;
        case KITHI_TEST_TABLE: test_tables(block); break;
        case KITHI_TEST_GROUP: test_group(block, step->terms); break;
        default: answer_term(block, *step); break;
        }
    }
}

bool kithi_resolve(kithi_block *block, uint32_t most) {
    if (!kithi_driver_has_more(&block->driver)) return false;
    (block->has_whole_tables ? take_tables : take_entities)(block, most);
    block->located = block->driver.table != NULL;
    block->followed = block->bound = 0;
    if (block->enumerated) memset(block->more, 0, block->count);

    /* What cannot drop a position is answered last, for the survivors alone. */
    run_steps(block, block->deciding);
    run_steps(block, (block->valued | block->identified | block->owned) & ~block->deciding);
    return true;
}

bool kithi_next_combination(kithi_block *block, uint32_t at, kith_entity entity) {
    const kithi_store *store = block->store;
    for (uint32_t index = block->plan->term_count; index-- > 0;) {
        const kith_id last =
            block->enumerated >> index & 1 ? block->shown.bindings[index].ids[at] : KITH_NULL;
        if (!last) continue;
        const kith_id pattern = block->patterns[index];
        const kithi_place next =
            kithi_find_next(store, entity, pattern, kithi_find(store, entity, last));
        bind(block, index, at, next.column ? next : kithi_find(store, entity, pattern), entity);
        if (next.column) return true;
    }
    return false;
}
