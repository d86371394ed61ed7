#include "query/probe.h"

void kithi_enter_table(kith_cursor *cursor, const kithi_table *table, bool is_known) {
    const kithi_plan *plan = &cursor->query->plan;
    uint32_t terms = is_known ? plan->varying : plan->in_table;
    uint32_t present = cursor->fixed_present | (plan->in_table & plan->required & ~terms);
    cursor->table_has_more = false;
    while (terms) {
        const uint32_t index = kithi_take_bit(&terms);
        kith_binding *binding = &cursor->bindings[index];
        const kithi_column *column = binding->column = kithi_table_match(table, binding->pattern);
        binding->data = column ? column->data : NULL;
        binding->matched = column ? column->id : KITH_NULL;
        if (!column) continue;
        present |= 1U << index;
        if (cursor->enumerated >> index & 1)
            cursor->table_has_more |= kithi_table_next_of_type(table, column) != NULL;
    }
    cursor->table = table;
    cursor->table_present = present;
    cursor->table_matches =
        !(table->hidden & plan->skips) && kithi_plan_may_accept(plan, present, ~cursor->probed) &&
        (!KITHI_UNLIKELY(cursor->checks_changes) || kithi_is_due(cursor, table));
    cursor->matching_table = cursor->table_matches ? table->number : 0;
}

bool kithi_probe_other(kith_binding *binding, const kithi_store *store, kith_entity other) {
    kithi_bind(binding, kithi_find_if_alive(store, other, binding->pattern), other);
    return binding->column != NULL;
}

uint32_t kithi_probe_entity(kith_cursor *cursor, const kithi_store *store, kith_entity entity) {
    uint32_t present = 0;
    for (uint32_t terms = cursor->probed; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        const kithi_term *term = &cursor->query->plan.terms[index];
        kith_binding *binding = &cursor->bindings[index];
        if (term->probe == KITHI_PROBE_SET) {
            const kithi_place place = kithi_place_in_set(term->type->set, entity);
            binding->column = place.column;
            binding->row = place.row;
            binding->data = kithi_value_at(place);
            binding->matched = place.column ? term->id : KITH_NULL;
        } else if (term->probe == KITHI_PROBE_VIA) {
            kithi_probe_other(binding, store, kithi_target_of(store, entity, term->via));
        } else {
            const kithi_place place = kithi_find(store, entity, binding->pattern);
            kithi_bind(binding, place, KITH_NULL);
            cursor->has_more |= kithi_has_more(cursor, store, index, entity, place);
        }
        present |= (uint32_t)(binding->column != NULL) << index;
    }
    return present;
}

bool kithi_probe_driver(kith_cursor *cursor, const kithi_store *store, kith_entity entity) {
    kith_binding *binding = &cursor->bindings[cursor->driver_term];
    const kithi_place place = {cursor->driver_values, cursor->row};
    const kithi_pair_pool *pool = kithi_pool_at(place);
    if (kithi_is_wildcard(binding->pattern) &&
        !(pool && kithi_is_sole_match(pool, place.row, binding->pattern))) {
        const kithi_place first = kithi_find(store, entity, binding->pattern);
        if (first.column != place.column || first.row != place.row) return false;
        cursor->has_more = kithi_has_more(cursor, store, cursor->driver_term, entity, place);
    }
    kithi_bind(binding, place, KITH_NULL);
    return true;
}
