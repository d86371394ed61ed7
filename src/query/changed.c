#include "query/changed.h"

static void count_in_or_out(uint32_t *trackers, bool is_tracking) {
    *trackers = is_tracking ? *trackers + 1 : *trackers - 1;
}

void kithi_count_trackers(kithi_store *store, const kithi_plan *plan, bool is_tracking) {
    for (uint32_t i = 0; plan->changed && i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        if (!term->type || term->via || term->from) continue;
        kithi_type *type = kithi_known_type(&store->types, term->id);
        if (plan->changed >> i & 1) count_in_or_out(&type->write_trackers, is_tracking);
        if (type->set) count_in_or_out(&type->arrival_trackers, is_tracking);
        kithi_update_quiet_id(&store->types, type);
    }
}

static bool tracks(const kithi_plan *plan, kith_id id) {
    for (uint32_t terms = plan->changed; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        if (kithi_matches(term->id, id, term->type)) return true;
    }
    return false;
}

void kithi_note_write_in(const kithi_table *table, kith_id id, const kith_query *writer) {
    for (kithi_query_table *match = table->matches; match && match->query->plan.changed;
         match = match->next_of_table) {
        if (!match->is_written && match->query != writer)
            match->is_written = tracks(&match->query->plan, id);
    }
}

uint32_t kithi_tracked_writes(const kithi_plan *plan) {
    uint32_t tracked = 0;
    for (uint32_t terms = plan->writes; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (plan->terms[index].type->write_trackers) tracked |= 1U << index;
    }
    return tracked;
}

static void note_writes(const kithi_store *store, const kith_entity *entities, size_t count,
                        kith_id id, const kith_query *writer) {
    const kithi_table *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const kithi_table *table =
            kithi_table_of(store, kithi_record_of(&store->entities, entities[i]));
        if (table != last) kithi_note_write_in(table, id, writer);
        last = table;
    }
}

void kithi_note_visit(const kith_iter *it, const kithi_store *store) {
    const kith_cursor *cursor = &it->priv;
    for (uint32_t terms = cursor->tracked_writes; terms && it->count;) {
        const kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        if (!binding->matched) continue;
        if (binding->owner) {
            note_writes(store, &binding->owner, 1, binding->matched, cursor->query);
        } else {
            note_writes(store, it->entities, cursor->keeps_to_one_table ? 1 : it->count,
                        binding->matched, cursor->query);
        }
    }
}

/* Runs are numbered by a counter that may wrap. */
static bool is_later(uint32_t run, uint32_t other) {
    return run - other - 1 < UINT32_MAX / 2;
}

bool kithi_begin_changed_run(kith_cursor *cursor, const kithi_store *store) {
    kith_query *query = cursor->query;
    kithi_changes *changes = &query->changes;
    /* Nothing stamps a table when its entities come to match through another entity. */
    const bool all_may_have_arrived =
        cursor->fixed_present != changes->fixed_present ||
        (query->plan.looks_afar && store->version != changes->version);
    cursor->changed_since = changes->last_finished;
    cursor->changed_run = ++changes->runs;

    bool is_any_due = false;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &query->filled) {
        kithi_query_table *match = kithi_query_table_at(link);
        if (all_may_have_arrived || match->is_written || match->table->gained_at > changes->version)
            match->due_in = changes->runs;
        match->is_written = false;
        is_any_due |= is_later(match->due_in, cursor->changed_since);
    }
    changes->version = store->version;
    changes->fixed_present = cursor->fixed_present;
    return is_any_due;
}

bool kithi_is_due(const kith_cursor *cursor, const kithi_table *table) {
    const kithi_query_table *match = table->matches;
    while (match && match->query != cursor->query) match = match->next_of_table;
    return match && is_later(match->due_in, cursor->changed_since);
}

void kithi_end_changed_run(const kith_cursor *cursor) {
    kithi_changes *changes = &cursor->query->changes;
    /* A narrowed run has not seen all that was due. */
    if (!cursor->narrowed && is_later(cursor->changed_run, changes->last_finished))
        changes->last_finished = cursor->changed_run;
}
