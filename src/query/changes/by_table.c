#include "query/changes/by_table.h"

#include "storage/relations/sources.h"

static void count_in_or_out(uint32_t *trackers, bool is_tracking) {
    *trackers = is_tracking ? *trackers + 1 : *trackers - 1;
}

/* The terms through which an entity can come to match, or to inherit another value, with no stamp
 * on its table. */
static uint32_t journaled_terms(const kithi_plan *plan) {
    uint32_t journaled = plan->remote | (plan->changed & plan->traversed);
    for (uint32_t terms = kithi_conditions(plan) & ~plan->fixed; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (plan->terms[index].via || !plan->terms[index].type) journaled |= 1U << index;
    }
    return journaled;
}

void kithi_track_changes(kithi_store *store, kith_query *query, bool is_tracking) {
    const kithi_plan *plan = &query->plan;
    kithi_subscribe_to_terms(store, &query->changes.reader, plan, journaled_terms(plan),
                             is_tracking);
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        kithi_type *own = kithi_unconst(term->via ? term->via : term->type);
        if (!own || term->from) continue;
        if (plan->changed >> i & 1) count_in_or_out(&own->write_trackers, is_tracking);
        if (own->set) count_in_or_out(&own->arrival_trackers, is_tracking);
        kithi_update_quiet_id(&store->types, own);
    }
}

/* ---- Writes ---- */

static kithi_tracked_table *tracked(const kithi_query_table *entry) {
    return KITHI_OWNER(entry, kithi_tracked_table, entry);
}

static void flag(kithi_tracked_table *entry) {
    kithi_atomic_swap(&entry->is_written, true);
}

static bool tracks(const kithi_plan *plan, kith_id id) {
    for (uint32_t terms = plan->changed; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        if (kithi_matches(term->id, id, term->type)) return true;
    }
    return false;
}

void kithi_note_write_in(const kithi_table *table, const kithi_type *type, kith_id id,
                         const kith_query *writer) {
    if (type->desc.inheritable) kithi_atomic_increment(kithi_unconst(&type->writes));
    for (const kithi_query_table *entry = table->queries;
         entry && kithi_flags_tables(&entry->query->plan); entry = entry->next) {
        if (entry->query != writer && !kithi_atomic_load(&tracked(entry)->is_written) &&
            tracks(&entry->query->plan, id))
            flag(tracked(entry));
    }
}

void kithi_note_tracked_write(const kithi_store *store, kith_entity entity, kith_id id) {
    const kithi_type *type = kithi_known_type(&store->types, id);
    if (type->write_trackers)
        kithi_note_write_in(kithi_table_of(store, kithi_record_of(&store->entities, entity)), type,
                            id, NULL);
    if (type->watchers)
        kithi_tell_watchers(store, &(kithi_writes){type, id, &entity, 1, .column = KITHI_NONE});
}

/* ---- Arrivals that the journal tells of ---- */

/* NULL if the query does not admit the table. */
static kithi_tracked_table *entry_of(const kith_query *query, const kithi_table *table) {
    for (const kithi_query_table *entry = table->queries;
         entry && kithi_flags_tables(&entry->query->plan); entry = entry->next) {
        if (entry->query == query) return tracked(entry);
    }
    return NULL;
}

static void flag_table_of(const kithi_store *store, const kith_query *query, kith_entity entity) {
    kithi_tracked_table *entry =
        entry_of(query, kithi_table_of(store, kithi_record_of(&store->entities, entity)));
    if (entry) flag(entry);
}

/* Returns how many it has looked at. */
static size_t flag_sources(const kithi_store *store, const kith_query *query,
                           const kithi_type *relation, kith_entity target) {
    const kithi_slot_map *map = kithi_targets_map(relation);
    size_t total = 0;
    for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
        const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
        const size_t count =
            relation->pairs ? span.count : kithi_min(span.count, 1); /* of one table */
        for (size_t i = 0; i < count; i++)
            flag_table_of(store, query, kithi_span_entities(span)[i]);
        total += count;
    }
    return total;
}

/* False if it cannot tell which tables have arrivals. The journal may name one target over and
 * over, so it also gives up after more sources than the whole world could have. */
static bool flag_arrivals(const kithi_store *store, const kith_query *query, uint32_t journaled) {
    const kithi_journal *journal = &store->journal;
    kithi_journal_reader reader = query->changes.reader;
    if (!kithi_journal_can_catch_up(journal, reader, SIZE_MAX)) return false;
    if (journaled & (query->plan.traversed | query->plan.joined))
        return !kithi_journal_has_news(journal, reader);
    const size_t most_sources = store->entities.records.count * KITH_MAX_TERMS;
    size_t sources = 0;
    for (uint32_t slot; (slot = kithi_journal_read(journal, &reader)) != KITHI_NONE;) {
        const kith_entity entity = kithi_entity_in_slot(&store->entities, slot);
        for (uint32_t terms = entity ? journaled : 0; terms;) {
            const kithi_type *via = query->plan.terms[kithi_take_bit(&terms)].via;
            if (via) {
                sources += flag_sources(store, query, via, entity);
            } else {
                flag_table_of(store, query, entity);
            }
        }
        if (sources > most_sources) return false;
    }
    return true;
}

static void read_journal(kithi_store *store, kith_query *query, uint32_t journaled) {
    if (!flag_arrivals(store, query, journaled)) query->changes.all_due_at = ++store->clock;
    query->changes.reader.position = store->journal.end;
    kithi_journal_widen(&store->heap, &store->journal, kithi_entries_wanted(store));
}

/* A base's table does not know its instances, so any write of an inherited type counts for all. */
static void read_inherited_writes(kithi_store *store, kith_query *query) {
    uintptr_t writes = 0;
    for (uint32_t terms = query->plan.changed; terms;) {
        const kithi_term *term = &query->plan.terms[kithi_take_bit(&terms)];
        if (term->inherits) writes += kithi_atomic_load(kithi_unconst(&term->type->writes));
    }
    if (writes != query->changes.inherited_writes) query->changes.all_due_at = ++store->clock;
    query->changes.inherited_writes = writes;
}

/* ---- Runs ---- */

static bool has_changed_lately(const kithi_changes *changes, kithi_tracked_table *entry) {
    return entry->entry.listed.table->gained_at >= changes->last_begun ||
           kithi_atomic_load(&entry->is_written);
}

/* Turns flags and stamps into times, so that what happens during the run is left for the next.
 * Returns whether any table is due. */
static bool date_changes(const kithi_changed_run *run, const kith_query *query) {
    bool is_any_due = false;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &query->cache.filled) {
        kithi_tracked_table *entry = tracked(kithi_query_table_at(link));
        if (has_changed_lately(&query->changes, entry)) {
            entry->due_at = run->began_at;
            kithi_atomic_swap(&entry->is_written, false);
        }
        is_any_due |= entry->due_at > run->since;
    }
    return is_any_due;
}

bool kithi_begin_changed_run(kithi_changed_run *run, kithi_store *store, kith_query *query,
                             uint32_t fixed_present, bool is_narrowed) {
    kithi_changes *changes = &query->changes;
    const uint32_t journaled = journaled_terms(&query->plan);
    if (journaled) read_journal(store, query, journaled);
    if (query->plan.traversed) read_inherited_writes(store, query);

    fixed_present &= kithi_conditions(&query->plan);
    const bool all_may_have_arrived = fixed_present != changes->fixed_present;
    *run = (kithi_changed_run){.query = query,
                               .since = changes->last_finished,
                               .is_all_due = all_may_have_arrived ||
                                             changes->all_due_at > changes->last_finished};
    if (is_narrowed) return true;

    run->began_at = ++store->clock;
    const bool is_any_due = date_changes(run, query);
    if (all_may_have_arrived) changes->all_due_at = run->began_at;
    changes->fixed_present = fixed_present;
    changes->last_begun = run->began_at;
    return is_any_due || run->is_all_due;
}

bool kithi_is_due(const kithi_changed_run *run, const kithi_table *table) {
    kithi_tracked_table *entry = entry_of(run->query, table);
    return entry && (run->is_all_due || entry->due_at > run->since ||
                     (!run->began_at && has_changed_lately(&run->query->changes, entry)));
}

void kithi_finish_changed_run(const kithi_changed_run *run, kith_query *query) {
    if (run->began_at > query->changes.last_finished) query->changes.last_finished = run->began_at;
}
