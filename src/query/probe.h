/* Probes: they answer terms for a table or for one entity, and bind them to what they found. */
#ifndef KITHI_QUERY_PROBE_H
#define KITHI_QUERY_PROBE_H

#include "query/changed.h"
#include "storage/access.h"

/* `holder` is the entity that was looked on, if it is not the batch's own; else KITH_NULL. */
KITHI_HOT void kithi_bind(kith_binding *binding, kithi_place place, kith_entity holder) {
    const kith_entity object = kithi_object_at(place);
    binding->column = place.column;
    binding->row = place.row;
    binding->matched = kithi_id_at(place);
    binding->data = kithi_value_of(place);
    binding->owner = KITH_NULL;
    if (place.column && (binding->uses & KITH_USE_SINGLE))
        binding->owner = object ? object : holder;
}

static inline kithi_place kithi_bound_place(const kith_binding *binding) {
    return (kithi_place){binding->column, binding->row};
}

/* Answers the terms of a table, and sets `table_matches` to whether any entity of it could match.
 * Of a table that the query knows, only the terms that vary need an answer. */
void kithi_enter_table(kith_cursor *cursor, const kithi_table *table, bool is_known);

/* Under a driver that yields no tables: whether the entity with this record could match. */
KITHI_HOT bool kithi_table_matches(kith_cursor *cursor, const kithi_record *record) {
    const kithi_table *table = kithi_table_of(cursor->store, record);
    if (KITHI_UNLIKELY(table != cursor->table)) kithi_enter_table(cursor, table, false);
    return cursor->table_matches;
}

/* Binds a term to what an entity has, which may be dead. Returns whether it is present. */
bool kithi_probe_other(kith_binding *binding, const kithi_store *store, kith_entity other);

/* Answers the terms in `probed` for an entity, and returns those that are present. */
uint32_t kithi_probe_entity(kith_cursor *cursor, const kithi_store *store, kith_entity entity);

/* Binds the driver's term to the driver's row. False if the entity is to be passed by here,
 * because a wildcard is visited at the row of its first match. */
bool kithi_probe_driver(kith_cursor *cursor, const kithi_store *store, kith_entity entity);

/* Whether an enumerated term has a match after the one at `place`. */
static inline bool kithi_has_more(const kith_cursor *cursor, const kithi_store *store,
                                  uint32_t index, kith_entity entity, kithi_place place) {
    return (cursor->enumerated >> index & 1) && place.column &&
           kithi_find_next(store, entity, cursor->bindings[index].pattern, place).column;
}

/* Whether a pool's row is all that its source can match of a wildcard. */
KITHI_HOT bool kithi_is_sole_match(const kithi_pair_pool *pool, uint32_t row, kith_id wildcard) {
    return kithi_pool_node(pool, row)->links[KITHI_SOURCE].prev == row &&
           kith_id_target(wildcard) != KITH_ANY;
}

#endif
