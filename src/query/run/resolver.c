#include "query/run/resolver.h"

#include "query/run/join.h"

/* Whether the entities lie in some rows just as they do in the block, from `first` on. What was
 * filled together lines up like this, and then needs no look-ups. */
static bool line_up(const kith_entity *entities, size_t count, const kithi_rows *rows,
                    uint32_t first) {
    const kith_entity *there = kithi_row_entities(rows);
    return first < rows->count && count <= rows->count - first &&
           there[first + count - 1] == entities[count - 1] &&
           memcmp(entities, there + first, count * sizeof *entities) == 0;
}

/* ---- Steps that fill a register ---- */

KITHI_HOT kithi_location location_of(const kithi_record *records, kith_entity entity) {
    const kithi_record *record = &records[kith_entity_slot(entity)];
    return kithi_location_at(kithi_record_table(record), record->row);
}

/* Where there is no target, it finds the table that has no ids. */
static KITHI_NOINLINE void locate(kithi_block *block, uint32_t reg) {
    const kithi_store *store = block->store;
    const kithi_record *records = store->entities.records.items;
    const kith_entity *restrict entities = kithi_entities_in(block, reg);
    kithi_location *restrict locations = block->registers[reg].locations;
    const size_t count = block->count;
    const kithi_location first = location_of(records, entities[0]);
    block->located |= 1U << reg;
    block->registers[reg].only_table = kithi_table_in(store, first);
    block->registers[reg].lines_up =
        line_up(entities, count, &kithi_table_in(store, first)->rows, (uint32_t)first);
    if (block->registers[reg].lines_up) {
        kithi_count_up(locations, count, first);
        return;
    }

    /* Most blocks lie in one table, so that is tried first. KITH_NULL reads as KITH_GLOBAL, whose
     * table has no other entity. */
    const uint32_t table = (uint32_t)(first >> 32);
    const kithi_location start = kithi_location_at(table, 0);
    size_t at = 0;
    if (entities[0] > KITH_GLOBAL) {
        KITHI_UNROLL
        for (; at < count; at++) {
            const kithi_record *record = &records[kith_entity_slot(entities[at])];
            if (kithi_record_table(record) != table) break;
            locations[at] = start | record->row;
        }
    }
    if (at == count) return;
    block->registers[reg].only_table = NULL;
    const kithi_location nowhere = kithi_location_at(store->root->number, 0);
    for (; at < count; at++)
        locations[at] = entities[at] ? location_of(records, entities[at]) : nowhere;
}

static KITHI_NOINLINE void follow(kithi_block *block, uint32_t reg) {
    const kithi_hop hop = *kithi_hop_to(block->plan, reg);
    const kithi_driver *driver = &block->driver;
    const uint64_t *restrict origins = block->origins;
    kith_entity *restrict targets = block->registers[reg].entities;
    const size_t count = block->count;
    block->followed |= 1U << reg;
    if (!hop.operand && driver->targets && hop.relation == block->plan->ordered_by &&
        hop.pool == hop.relation->pairs) {
        if (block->is_one_run)
            memcpy(targets, driver->targets + origins[0], count * sizeof *targets);
        for (size_t i = 0; !block->is_one_run && i < count; i++)
            targets[i] = driver->targets[origins[i]];
    } else if (!hop.pool) {
        if (!(block->located >> hop.operand & 1)) locate(block, hop.operand);
        const kith_id pairs = KITH_PAIR(hop.relation->desc.id, KITH_ANY_TARGET);
        for (size_t i = 0; i < count; i++) {
            const kithi_column *column = kithi_table_match(
                kithi_table_in(block->store, block->registers[hop.operand].locations[i]), pairs);
            targets[i] = column ? kith_id_target(column->id) : KITH_NULL;
        }
    } else if (!hop.operand && driver->values == kithi_pool_values(hop.pool)) {
        const kithi_pair_node *nodes = kithi_pool_node(hop.pool, 0);
        const bool is_one_run = block->is_one_run;
        const size_t first = (size_t)origins[0];
        KITHI_UNROLL
        for (size_t i = 0; i < count; i++)
            targets[i] = nodes[is_one_run ? first + i : origins[i]].target;
    } else {
        const kith_entity *sources = kithi_entities_in(block, hop.operand);
        const kithi_pair_node *nodes = (const void *)hop.pool->columns[1].data;
        const kithi_slot_map firsts = {.pages = hop.pool->firsts[KITHI_SOURCE].pages};
        for (size_t i = 0; i < count; i++) {
            const uint32_t row = kithi_slot_map_get_inline(&firsts, sources[i]);
            targets[i] = row == KITHI_NONE ? KITH_NULL : nodes[row].target;
        }
    }
}

/* ---- Steps that answer a term. Each returns how many positions it has kept. ---- */

/* Where a step writes its answers. It writes them all, without a branch, and moves on past those
 * that it keeps. */
typedef struct answers {
    void **restrict values; /* these two may be NULL */
    kith_id *restrict ids;
    uint32_t *restrict kept;
    size_t count;
    uint32_t keeps; /* bit 0: where the term is absent; bit 1: where it is present */
} answers;

enum { KEEP_ABSENT = 1, KEEP_PRESENT = 2, KEEP_ALL = 3 };

KITHI_HOT answers answers_for(const kithi_block *block, uint32_t index) {
    const struct kith_binding *binding = &block->shown.bindings[index];
    const uint32_t deciding = block->deciding & 1U << index;
    const uint32_t drops = (deciding & block->plan->required ? KEEP_ABSENT : 0U) |
                           (deciding & block->plan->excluded ? KEEP_PRESENT : 0U);
    return (answers){.values = block->valued >> index & 1 ? binding->values : NULL,
                     .ids = binding->ids,
                     .kept = block->kept,
                     .keeps = KEEP_ALL & ~drops};
}

/* `id` is KITH_NULL where the term is absent. */
KITHI_HOT void answer(answers *out, size_t position, kith_id id, void *value) {
    if (out->values) out->values[out->count] = value;
    if (out->ids) out->ids[out->count] = id;
    out->kept[out->count] = (uint32_t)position;
    out->count += out->keeps >> (id != KITH_NULL) & 1;
}

static KITHI_NOINLINE void repeat(uint64_t *lane, size_t count, uint64_t item) {
    if (!lane) return;
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++) lane[i] = item;
}

/* Answers with one column for every position, at the rows from `first` on. */
static KITHI_NOINLINE void answer_with_run(const answers *out, size_t count,
                                           const kithi_column *column, size_t first) {
    const size_t size = column->size;
    void **restrict values = out->values;
    repeat(out->ids, count, column->id);
    if (!values) return;
    uintptr_t value = (uintptr_t)kithi_cell_or_null(column, first);
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++, value += size) values[i] = kithi_address_at(NULL, value);
}

/* The same, at the rows in the low half of a lane. */
static KITHI_NOINLINE void answer_with_rows(const answers *out, size_t count,
                                            const kithi_column *column,
                                            const uint64_t *restrict rows) {
    const kithi_column copy = *column;
    void **values = out->values;
    repeat(out->ids, count, copy.id);
    if (!values) return;
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++) values[i] = kithi_cell_or_null(&copy, (uint32_t)rows[i]);
}

static const kithi_column absent = {0};

static size_t in_one_table(const kithi_block *block, uint32_t index, const kithi_register *on,
                           answers out) {
    const kithi_column *column = kithi_table_match(on->only_table, block->patterns[index]);
    const size_t count = block->count;
    if (!(out.keeps >> (column != NULL) & 1)) return 0;
    if (!column || on->lines_up) {
        answer_with_run(&out, count, column ? column : &absent, (uint32_t)on->locations[0]);
    } else {
        answer_with_rows(&out, count, column, on->locations);
    }
    if (column && (block->enumerated >> index & 1) &&
        kithi_table_next_of_type(on->only_table, column)) {
        uint8_t *more = block->more;
        for (size_t i = 0; i < count; i++) more[i] |= KITHI_MORE_IN_TABLE;
    }
    return count;
}

static KITHI_NOINLINE size_t in_tables(const kithi_block *block, uint32_t index,
                                       const kithi_register *on, answers out) {
    kithi_table *const *tables = block->store->tables.numbers.tables.items;
    const kithi_location *locations = on->locations;
    const kith_id pattern = block->patterns[index];
    const size_t count = block->count;
    if (!out.ids && out.values && out.keeps == KEEP_ALL) { /* a plain column that every table has */
        for (size_t i = 0; i < count; i++)
            out.values[i] =
                kithi_cell(kithi_table_column_inline(tables[locations[i] >> 32], pattern),
                           (uint32_t)locations[i]);
        return count;
    }
    uint8_t *more = block->enumerated >> index & 1 ? block->more : NULL;
    for (size_t i = 0; i < count; i++) {
        const kithi_table *table = tables[locations[i] >> 32];
        const kithi_column *column = kithi_table_match(table, pattern);
        if (more && column && kithi_table_next_of_type(table, column))
            more[i] |= KITHI_MORE_IN_TABLE;
        if (!column) column = &absent;
        answer(&out, i, column->id, kithi_cell_or_null(column, (uint32_t)locations[i]));
    }
    return out.count;
}

/* The row of the block's first entity in a set that lines up with it, or with its batches, as the
 * driver's own does; else KITHI_NONE. */
static uint32_t lined_up_row(const kithi_block *block, kithi_step step) {
    const kithi_sparse_set *set = block->plan->terms[kithi_lowest_bit(step.terms)].type->set;
    if (block->driver.term == step.terms && !step.reg) return (uint32_t)block->origins[0];
    const kith_entity *entities = kithi_entities_in(block, step.reg);
    const uint32_t row = kithi_slot_map_get_inline(&set->index, entities[0]);
    return line_up(entities, block->count, &set->rows, row) ? row : KITHI_NONE;
}

/* Masks take the place of branches here, because whether an entity is in a set is a toss-up. */
KITHI_HOT size_t look_up_in_set(const kithi_sparse_set *set, const kith_entity *restrict entities,
                                size_t count, answers out, uint32_t keeps) {
    const kithi_column values = *kithi_sparse_values(set);
    const kithi_slot_map map = {.pages = set->index.pages};
    KITHI_UNROLL
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = kithi_slot_map_get_inline(&map, entities[i]);
        const bool is_present = row != KITHI_NONE;
        const uint64_t mask = keeps == KEEP_PRESENT ? UINT64_MAX : 0 - (uint64_t)is_present;
        if (keeps != KEEP_ABSENT)
            out.values[out.count] = kithi_address_at(
                NULL, (uintptr_t)kithi_cell_or_null(&values, row) & (uintptr_t)mask);
        if (keeps == KEEP_ALL) out.ids[out.count] = values.id & mask;
        if (keeps != KEEP_ALL) out.kept[out.count] = (uint32_t)i;
        out.count += keeps == KEEP_ALL || is_present == (keeps == KEEP_PRESENT);
    }
    return out.count;
}

static KITHI_NOINLINE size_t in_set(const kithi_block *block, uint32_t index, kithi_step step,
                                    answers out) {
    const kithi_sparse_set *set = block->plan->terms[index].type->set;
    const kithi_column values = *kithi_sparse_values(set);
    const kith_entity *restrict entities = kithi_entities_in(block, step.reg);
    const size_t count = block->count;
    if (block->driver.term == step.terms && !step.reg && !block->is_one_run) {
        answer_with_rows(&out, count, &values, block->origins);
        return count;
    }
    const size_t first = lined_up_row(block, step);
    if (first != KITHI_NONE) {
        answer_with_run(&out, count, &values, first);
        return out.keeps & KEEP_PRESENT ? count : 0;
    }
    if (!out.ids && out.keeps == KEEP_ALL) { /* the driver vouches for it */
        const kithi_slot_map map = {.pages = set->index.pages};
        if (!out.values) return count;
        KITHI_UNROLL
        for (size_t i = 0; i < count; i++)
            out.values[i] = kithi_cell(&values, kithi_slot_cell_of(&map, entities[i])->row);
        return count;
    }
    /* With what it keeps as a constant, each loop is left with only the stores that it needs. A
     * store for nothing costs less than a loop for terms without values. */
    if (!out.values) out.values = (void *)block->breaks;
    switch (step.reg < KITHI_OPERANDS ? out.keeps : 0) {
    case KEEP_PRESENT: return look_up_in_set(set, entities, count, out, KEEP_PRESENT);
    case KEEP_ABSENT: return look_up_in_set(set, entities, count, out, KEEP_ABSENT);
    case KEEP_ALL: return look_up_in_set(set, entities, count, out, KEEP_ALL);
    default: break;
    }
    for (size_t i = 0; i < count; i++) { /* targets, which may be missing */
        const kithi_place place =
            entities[i] ? kithi_place_in_set(set, entities[i]) : (kithi_place){0};
        answer(&out, i, place.column ? values.id : KITH_NULL, kithi_value_at(place));
    }
    return out.count;
}

static size_t search(const kithi_block *block, uint32_t index, uint32_t reg, answers out) {
    const kith_entity *entities = kithi_entities_in(block, reg);
    const kith_id pattern = block->patterns[index];
    kith_entity *owners = block->shown.bindings[index].owners;
    for (size_t i = 0; i < block->count; i++) {
        const kithi_place place =
            entities[i] ? kithi_find(block->store, entities[i], pattern) : (kithi_place){0};
        if ((block->enumerated >> index & 1) && place.column &&
            kithi_find_next(block->store, entities[i], pattern, place).column)
            block->more[i] |= KITHI_MORE_OF_ITS_OWN;
        if (owners) owners[out.count] = kithi_owner_of(place, entities[i]);
        answer(&out, i, kithi_id_at_inline(place), kithi_value_of_inline(place));
    }
    return out.count;
}

/* The search for the driver's own term, which has its rows already. A wildcard's driver yields an
 * entity at each row that matches, and it is visited at that of its first. */
static KITHI_NOINLINE size_t in_driver(const kithi_block *block, uint32_t index, answers out) {
    const kithi_column *driven = block->driver.values;
    const kithi_column values = *driven;
    const kith_id pattern = block->patterns[index];
    const kithi_pair_pool *pool = kithi_pool_at((kithi_place){driven, 0});
    const kithi_pair_node *nodes = pool ? kithi_pool_node(pool, 0) : NULL;
    const bool is_wildcard = kithi_is_wildcard(pattern);
    const bool has_only_pairs = pool && kith_id_target(pattern) != KITH_ANY;
    const bool has_own_values = !values.type->desc.shared;
    for (size_t i = 0, count = block->count; i < count; i++) {
        const uint32_t row = (uint32_t)block->origins[i];
        const bool is_sole_match =
            has_only_pairs && (!is_wildcard || nodes[row].links[KITHI_SOURCE].prev == row);
        if (is_sole_match && has_own_values) {
            answer(&out, i, KITH_PAIR(values.id, nodes[row].target),
                   kithi_cell_or_null(&values, row));
            continue;
        }
        kithi_place place = is_sole_match ? (kithi_place){driven, row}
                                          : kithi_find(block->store, block->entities[i], pattern);
        if (!is_sole_match) block->more[i] |= KITHI_MORE_OF_ITS_OWN;
        if (place.column != driven || place.row != row) place = (kithi_place){0};
        kith_entity *owners = block->shown.bindings[index].owners;
        if (owners) owners[out.count] = kithi_owner_of(place, block->entities[i]);
        answer(&out, i, kithi_id_at(place), kithi_value_of(place));
    }
    return out.count;
}

/* Whether a term is a tag that a move has found on its source, so that there is nothing to look up.
 */
static bool is_known(const kithi_block *block, kithi_step step) {
    const kithi_term *term = &block->plan->terms[kithi_lowest_bit(step.terms)];
    return (block->plan->required & ~(block->deciding | block->valued) & step.terms) &&
           !term->via && !term->inherits && term->type && !term->type->desc.shared &&
           kithi_is_operand(kithi_source_of(term));
}

static size_t repeat_known(const kithi_block *block, uint32_t index, answers out) {
    const kith_id id = block->patterns[index];
    const size_t count = block->count;
    if (!out.ids) return count; /* only an operand makes it vary */
    const kith_entity *restrict targets =
        kithi_entities_in(block, kithi_operand_number(kith_id_target(id)));
    for (size_t i = 0; i < count; i++) out.ids[i] = KITH_PAIR(kith_id_type(id), targets[i]);
    return count;
}

/* The lane of a term's targets; NULL if it has only the one in its id. */
static const kith_entity *varying_targets(const kithi_block *block, const kithi_term *term) {
    const kith_entity target = kith_id_target(term->id);
    return kithi_is_operand(target) ? kithi_entities_in(block, kithi_operand_number(target)) : NULL;
}

/* The visited entities' locations, if a term's answer is alike for a table; else NULL. */
static const kithi_location *deciding_locations(const kithi_block *block, const kithi_term *term) {
    const bool goes_by_table =
        !term->from && !term->reg && (block->plan->by_table >> term->index & block->located & 1);
    return goes_by_table ? block->registers[0].locations : NULL;
}

/* Makes an answer that of another entity in its table. Only an own value differs. */
KITHI_HOT void move_by_rows(kithi_answer *found, const kithi_term *term, ptrdiff_t rows) {
    if (found->value && !found->owner)
        found->value = (char *)found->value + rows * (ptrdiff_t)term->type->desc.size;
}

/* Neighbours often ask the same: siblings, or the entities of one table. */
static KITHI_NOINLINE size_t traverse(const kithi_block *block, uint32_t index, answers out) {
    const kithi_term *term = &block->plan->terms[index];
    const bool has_one_source = term->from && !kithi_is_operand(term->from);
    const kith_entity *starts = has_one_source ? NULL : kithi_entities_in(block, term->reg);
    const kith_entity *targets = varying_targets(block, term);
    const kithi_location *locations = deciding_locations(block, term);
    const kith_entity source = kithi_is_alive(block->store, term->from) ? term->from : KITH_NULL;
    const bool may_be_column = term->uses & KITHI_READS_COLUMN;
    const uint32_t varying = kithi_operands_of(term) & ~(block->join ? block->join->listed : 0);
    kithi_question question = {block->walker, term, block->patterns[index],
                               varying && !(varying & kithi_operand_bit(kithi_source_of(term)))};
    kith_entity *owners = block->shown.bindings[index].owners;
    kithi_answer found = {0};
    for (size_t i = 0, count = block->count; i < count; i++) {
        const kith_entity start = starts ? starts[i] : source;
        const bool is_alike = i > 0 && (!targets || targets[i] == targets[i - 1]);
        if (targets) question.id = KITH_PAIR(kith_id_type(term->id), targets[i]);
        if (is_alike && locations && !((locations[i] ^ locations[i - 1]) >> 32)) {
            move_by_rows(&found, term, (ptrdiff_t)(locations[i] - locations[i - 1]));
        } else if (!is_alike || (starts && start != starts[i - 1])) {
            found = kithi_answer_from(&question, start);
            if (may_be_column && found.owner == start) found.owner = KITH_NULL;
        }
        if (owners) owners[out.count] = found.owner;
        answer(&out, i, found.id, found.value);
    }
    return out.count;
}

static size_t repeat_constant(const kithi_block *block, uint32_t index, answers out) {
    const kithi_place place = block->constants[index];
    void *const value = kithi_value_of(place);
    const size_t count = block->count;
    repeat(out.ids, count, kithi_id_at(place));
    repeat(block->shown.bindings[index].owners, count,
           kithi_owner_of(place, block->plan->terms[index].from));
    for (size_t i = 0; out.values && i < count; i++) out.values[i] = value;
    return count;
}

static void answer_term(kithi_block *block, kithi_step step) {
    const uint32_t index = kithi_lowest_bit(step.terms);
    const kithi_register *on = &block->registers[step.reg];
    const answers out = answers_for(block, index);
    const bool needs_search = step.op == KITHI_TRAVERSE && !is_known(block, step);
    size_t kept = 0;
    switch (step.op) {
    case KITHI_IN_TABLE:
        kept =
            on->only_table ? in_one_table(block, index, on, out) : in_tables(block, index, on, out);
        break;
    case KITHI_IN_SET: kept = in_set(block, index, step, out); break;
    case KITHI_SEARCH:
        kept = block->driver.term == step.terms ? in_driver(block, index, out)
                                                : search(block, index, step.reg, out);
        break;
    case KITHI_TRAVERSE:
        kept = needs_search ? traverse(block, index, out) : repeat_known(block, index, out);
        break;
    default: kept = repeat_constant(block, index, out); break;
    }
    if (kept != block->count) kithi_keep_positions(block, (uint32_t)kept);
    if ((block->owned & step.terms) &&
        (step.op <= KITHI_IN_SET || (step.op == KITHI_TRAVERSE && !needs_search)))
        memcpy(block->shown.bindings[index].owners, on->entities, kept * sizeof(kith_entity));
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
            count += passes(block, kithi_table_in(block->store, visited->locations[i]));
        }
    }
    kithi_keep_positions(block, count);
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
    kithi_keep_positions(block, count);
}

/* ---- The whole ---- */

static void run_step(kithi_block *block, kithi_step step) {
    switch (step.op) {
    case KITHI_FOLLOW: follow(block, step.reg); break;
    case KITHI_LOCATE:
        if (!(block->located >> step.reg & 1)) locate(block, step.reg);
        break;
    case KITHI_TEST_TABLE: test_tables(block); break;
    case KITHI_TEST_GROUP: test_group(block, step.terms); break;
    default: answer_term(block, step); break;
    }
}

/* A set that lines up with the block neither drops a position nor ends a batch, so its step can
 * wait until there is only one position for each batch. */
static bool can_wait_for_cut(const kithi_block *block, kithi_step step) {
    return step.op == KITHI_IN_SET && !step.reg &&
           !(step.terms & (block->plan->excluded | block->plan->grouped)) &&
           lined_up_row(block, step) != KITHI_NONE;
}

/* Runs a set of steps, and returns those that it has left for after a cut, if one is coming. */
static uint64_t run_steps(kithi_block *block, uint64_t steps, bool cut_is_coming) {
    uint64_t waiting = 0;
    for (steps &= ~block->done; steps && block->count; steps &= steps - 1) {
        block->step = block->plan->steps[kithi_lowest_bit(steps)];
        if (cut_is_coming && can_wait_for_cut(block, block->step)) {
            waiting |= steps & (0 - steps);
        } else {
            run_step(block, block->step);
            block->done |= steps & (0 - steps);
        }
    }
    return waiting;
}

/* Fills the block with the next solutions of a join, of which there may be none. It backtracks to
 * the last level that has more to give, or else to the driver. */
static KITHI_NOINLINE bool solve(kithi_block *block, uint32_t most) {
    kithi_join *join = block->join;
    uint32_t depth = kithi_unfinished_level(join);
    if (depth == join->level_count) {
        if (!kithi_fill_block(block, most)) return false;
        kithi_spend_effort(block->walker, block->count);
        run_steps(block, block->deciding_steps, false);
        join->last_origin = UINT64_MAX;
        depth = 0;
    } else {
        block->count = 1; /* the level brings its own positions */
    }
    for (; depth < join->level_count && block->count; depth++) {
        kithi_level *level = &join->levels[depth];
        kithi_bind_variable(block, level);
        kithi_spend_effort(block->walker, KITHI_BLOCK_SIZE);
        block->step.terms = 1U << level->move.term;
        const uint32_t progress = 2 * depth + (block->count > 0);
        run_steps(block, level->steps, false);
        if (block->count || progress < join->furthest) continue;
        join->furthest = progress;
        join->blamed = block->step.terms;
    }
    if (join->lists_each_once && block->count) kithi_drop_further_solutions(block);
    return true;
}

/* Each step is put off for as long as it can be, so that it is done for the fewest positions. */
bool kithi_resolve(kithi_block *block, uint32_t most) {
    if (!(block->join ? solve(block, most) : kithi_fill_block(block, most))) return false;
    if (!block->join && !kithi_spend_effort(block->walker, block->count)) return false;
    const bool needs_cut = !block->has_whole_tables && !block->shown.is_gathered;
    uint64_t waiting = block->join ? 0 : run_steps(block, block->deciding_steps, needs_cut);
    if (needs_cut) {
        waiting |=
            run_steps(block, block->asked_steps & block->plan->cutting_steps & ~waiting, true);
        if (block->count) kithi_cut_into_columns(block, waiting != 0);
    }
    run_steps(block, block->asked_steps, false);
    return !block->walker->has_failed;
}

bool kithi_next_combination(kithi_block *block, uint32_t at, kith_entity entity) {
    const kithi_store *store = block->store;
    for (uint32_t index = block->plan->term_count; index-- > 0;) {
        const struct kith_binding *binding = &block->shown.bindings[index];
        if (!(block->enumerated >> index & 1) || !binding->ids[at]) continue;
        const kith_id pattern = block->patterns[index];
        const kithi_place next =
            kithi_find_next(store, entity, pattern, kithi_find(store, entity, binding->ids[at]));
        const kithi_place place = next.column ? next : kithi_find(store, entity, pattern);
        binding->ids[at] = kithi_id_at(place);
        if (block->valued >> index & 1) binding->values[at] = kithi_value_of(place);
        if (binding->owners) binding->owners[at] = kithi_owner_of(place, entity);
        if (next.column) return true;
    }
    return false;
}
