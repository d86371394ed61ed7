#include "query/stretch.h"

/* The entities from the batch's first, and the part of them that is being tried. Each stretcher
 * below returns the first position from `from` to `end` at which its answer stops carrying on. */
typedef struct window {
    const kith_entity *entities;
    uint32_t from, end;
} window;

static uint32_t in_rows(window part, const kithi_rows *rows, uint32_t first_row) {
    enum { BLOCK = 64 };
    const kith_entity *there = kithi_row_entities(rows) + first_row;
    const uint32_t end = (uint32_t)kithi_min(part.end, rows->count - first_row);
    uint32_t at = part.from;
    while (end - at >= BLOCK && memcmp(part.entities + at, there + at, BLOCK * sizeof *there) == 0)
        at += BLOCK;
    while (at < end && part.entities[at] == there[at]) at++;
    return at;
}

static uint32_t in_table(window part, const kith_cursor *cursor, const kithi_store *store,
                         uint32_t first_row) {
    const kithi_plan *plan = &cursor->query->plan;
    if (plan->columns) return in_rows(part, &cursor->table->rows, first_row);
    uint32_t at = part.from;
    for (; at < part.end; at++) {
        const kithi_table *table =
            kithi_table_of(store, kithi_record_of(&store->entities, part.entities[at]));
        if (cursor->keeps_to_one_table ? table != cursor->table : table->hidden & plan->skips)
            break;
    }
    return at;
}

static uint32_t in_driver(window part, const kith_cursor *cursor) {
    const kith_id pattern = cursor->bindings[cursor->driver_term].pattern;
    const kithi_pair_pool *pool = kithi_pool_at((kithi_place){cursor->driver_values, cursor->row});
    const bool is_wildcard = kithi_is_wildcard(pattern);
    if (!pool) return is_wildcard ? part.from : part.end;

    const kith_entity target = kithi_pool_node(pool, cursor->row)->target;
    uint32_t at = part.from;
    while (at < part.end && kithi_pool_node(pool, cursor->row + at)->target == target &&
           (!is_wildcard || kithi_is_sole_match(pool, cursor->row + at, pattern))) {
        at++;
    }
    return at;
}

static uint32_t in_set(window part, const kithi_term *term, const kith_binding *binding) {
    const kithi_sparse_set *set = term->type->set;
    const bool is_present = binding->column != NULL;
    if (is_present && term->has_column) return in_rows(part, &set->rows, binding->row);
    uint32_t at = part.from;
    while (at < part.end &&
           (kithi_slot_map_get(&set->index, part.entities[at]) != KITHI_NONE) == is_present)
        at++;
    return at;
}

static uint32_t by_finding(window part, const kith_cursor *cursor, const kithi_store *store,
                           uint32_t index) {
    const kith_binding *binding = &cursor->bindings[index];
    const bool needs_column = cursor->query->plan.terms[index].has_column && binding->column;
    uint32_t at = part.from;
    for (; at < part.end; at++) {
        const kithi_place place = kithi_find(store, part.entities[at], binding->pattern);
        if (kithi_id_at(place) != binding->matched ||
            (needs_column && place.row != binding->row + at) ||
            (binding->owner && kithi_object_at(place) != binding->owner) ||
            kithi_has_more(cursor, store, index, part.entities[at], place)) {
            break;
        }
    }
    return at;
}

static uint32_t by_target(window part, const kith_cursor *cursor, const kithi_store *store,
                          const kithi_type *relation) {
    /* The entities of one table have the same targets. */
    if (!relation->pairs && cursor->keeps_to_one_table) return part.end;
    const kith_entity target = kithi_target_of(store, part.entities[0], relation);
    uint32_t at = part.from;
    while (at < part.end && kithi_target_of(store, part.entities[at], relation) == target) at++;
    return at;
}

static uint32_t in_probe(window part, const kith_cursor *cursor, const kithi_store *store,
                         uint32_t index) {
    const kithi_term *term = &cursor->query->plan.terms[index];
    if (term->probe == KITHI_PROBE_SET) return in_set(part, term, &cursor->bindings[index]);
    return term->probe == KITHI_PROBE_VIA ? by_target(part, cursor, store, term->via)
                                          : by_finding(part, cursor, store, index);
}

/* The answers are stretched by turns over a window that grows, so that one long run is not
 * measured again for each short run of another. */
uint32_t kithi_stretch(const kith_cursor *cursor, const kithi_store *store, uint32_t table_row) {
    const uint32_t longest = cursor->end - cursor->row;
    window part = {cursor->entities + cursor->row, 1, 1};
    for (uint32_t tried = 1; part.end == tried && tried < longest; part.from = part.end) {
        part.end = tried = (uint32_t)kithi_min((size_t)tried * 8, longest);
        if (cursor->driver_values) part.end = in_driver(part, cursor);
        for (uint32_t terms = cursor->probed; terms && part.end > part.from;)
            part.end = in_probe(part, cursor, store, kithi_take_bit(&terms));
        if (cursor->looks_up_tables && part.end > part.from)
            part.end = in_table(part, cursor, store, table_row);
    }
    return part.end;
}
