#include "query/changes/watcher.h"

#include "storage/relations/sources.h"

/* ---- Starting and ending ---- */

typedef struct kithi_shadow {
    KITHI_ARRAY(char) bytes;
    bool was_compared;
} kithi_shadow;

KITHI_COLD void kithi_subscribe_to_terms(kithi_store *store, kithi_journal_reader *reader,
                                         const kithi_plan *plan, uint32_t terms, bool is_joining) {
    while (terms) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        const bool is_joined = plan->joined >> term->index & 1;
        const bool follows = plan->remote >> term->index & 1;
        /* Any spawn may give a required equality its entity. */
        const bool reads_all = kithi_is_equality(term) && term->match != KITH_WITHOUT;
        const kith_id types[] = {
            reads_all ? KITH_ANY_TYPE : term->id, follows ? kithi_via_of(term) : KITH_NULL,
            term->inherits ? KITH_IS_A : KITH_NULL, is_joined ? KITH_DISABLED : KITH_NULL,
            is_joined ? KITH_PREFAB : KITH_NULL};
        for (size_t i = 0; i < KITHI_COUNT_OF(types); i++) {
            if (types[i])
                kithi_journal_subscribe(&store->heap, &store->journal, reader,
                                        kithi_type_of(&store->types, types[i]), is_joining);
        }
    }
}

static void enrol(kithi_store *store, kithi_watcher *watcher, bool is_joining) {
    const kithi_term *term = watcher->term;
    kithi_subscribe_to_terms(store, &watcher->reader, watcher->plan, 1U << term->index, is_joining);
    if (term->via)
        kithi_journal_subscribe(&store->heap, &store->journal, &watcher->reader,
                                kithi_unconst(term->via), is_joining);
    if (watcher->test == KITHI_NO_TEST) return;

    kithi_type *type = kithi_unconst(term->type);
    kithi_watcher **link = &type->watchers;
    while (*link && *link != watcher) link = &(*link)->next;
    *link = is_joining ? watcher : watcher->next;
    if (watcher->has_shadows) type->shadows += is_joining ? 1 : UINT32_MAX;
    kithi_update_quiet_id(&store->types, type);
}

/* Whether all that a term finds is the entity's own, and the query writes it through some term. */
static bool is_written_by_its_query(const kithi_plan *plan, const kithi_term *term) {
    const uint32_t writers = plan->writes & plan->columns & (term->inherits ? plan->required : ~0U);
    for (uint32_t terms = term->via || term->from ? 0 : writers; terms;) {
        if (plan->terms[kithi_take_bit(&terms)].id == term->id) return true;
    }
    return false;
}

KITHI_COLD void kithi_watch_term(kithi_store *store, kithi_watcher *watcher, const kithi_plan *plan,
                                 uint32_t index) {
    const kithi_term *term = &plan->terms[index];
    const kithi_type *type = term->type;
    watcher->plan = plan;
    watcher->term = term;
    if ((plan->changed >> index & 1) && !kithi_is_tag(type)) {
        watcher->test = type->has_hooks ? KITHI_BY_VERSION : KITHI_BY_BYTES;
        if (!plan->is_exact) watcher->test = KITHI_ANY_WRITE;
    }
    watcher->has_shadows = watcher->test == KITHI_BY_BYTES && term->id == type->simple_id;
    watcher->has_own_writes =
        watcher->test == KITHI_BY_BYTES && is_written_by_its_query(plan, term);
    enrol(store, watcher, true);
}

bool kithi_is_watcher_outdated(const kithi_watcher *watcher) {
    return watcher->test >= KITHI_BY_VERSION &&
           (watcher->test == KITHI_BY_VERSION) != watcher->term->type->has_hooks;
}

KITHI_COLD void kithi_trim_watcher(kithi_heap *heap, kithi_watcher *watcher, bool now) {
    bool is_any_left = false;
    for (size_t i = 0; i < watcher->shadows.count; i++) {
        kithi_shadow *shadow = &watcher->shadows.items[i];
        if (now || !shadow->was_compared || shadow->bytes.count < shadow->bytes.capacity / 4)
            KITHI_ARRAY_FREE(heap, &shadow->bytes);
        shadow->was_compared = false;
        is_any_left |= shadow->bytes.count > 0;
    }
    if (!is_any_left) KITHI_ARRAY_FREE(heap, &watcher->shadows);
}

KITHI_COLD void kithi_end_watcher(kithi_store *store, kithi_watcher *watcher) {
    if (!watcher->term) return;
    enrol(store, watcher, false);
    kithi_trim_watcher(&store->heap, watcher, true);
    kithi_bitset_free(&store->heap, &watcher->written);
    kithi_bitset_free(&store->heap, &watcher->written_columns);
    kithi_paged_free(&store->heap, &watcher->versions);
}

/* ---- Hearing of writes ---- */

/* A query's own writes must not keep it running for ever. Where no bytes can show that they have
 * settled, they reach only the entities that look at the written one through `via`. */
static bool hears(const kithi_watcher *watcher, const kithi_writes *writes) {
    const kithi_term *term = watcher->term;
    if (!writes->type->desc.shared &&
        !kithi_matches(kithi_own_pattern(term), writes->id, writes->type))
        return false;
    if (writes->writer != watcher->plan) return true;
    if (watcher->test == KITHI_BY_BYTES)
        return !watcher->has_own_writes || !(watcher->plan->columns >> writes->term & 1);
    return writes->term != term->index && kithi_skips_source(term) && !term->from;
}

/* Neighbours often have their slots in one word, which is then written once. */
static void add_holders(const kithi_store *store, kithi_bitset *set, const kithi_writes *writes) {
    size_t last = 0;
    uintptr_t bits = 0;
    for (size_t i = 0; i < writes->count; i++) {
        const kith_entity holder = writes->holders[i];
        const kith_entity object = writes->type->desc.shared
                                       ? kithi_object_at(kithi_find(store, holder, writes->id))
                                       : KITH_NULL;
        const size_t slot = kith_entity_slot(object ? object : holder);
        if (bits && (slot ^ last) >= KITHI_WORD_BITS) {
            kithi_bitset_add_word(set, last, bits);
            bits = 0;
        }
        bits |= kithi_bit_for(last = slot);
    }
    kithi_bitset_add_word(set, last, bits);
}

void kithi_tell_watchers(const kithi_store *store, const kithi_writes *writes) {
    for (kithi_watcher *watcher = writes->type->watchers; watcher; watcher = watcher->next) {
        if (!hears(watcher, writes)) continue;
        if (kithi_bitset_covers(&watcher->written_columns, writes->column)) {
            kithi_bitset_add_word(&watcher->written_columns, writes->column,
                                  kithi_bit_for(writes->column));
        } else {
            add_holders(store, &watcher->written, writes);
        }
    }
}

/* ---- From holders to suspects ---- */

/* One collection. Every function here that gives a bool is false if memory runs out. */
typedef struct collection {
    kithi_store *store;
    kithi_watcher *watcher;
    const kithi_term *term;
    kithi_suspects *suspects;
    bool is_own; /* only a holder itself looks at its value */
} collection;

/* Takes note of an entity whose answer to the term, without `via` or `from`, may have changed. */
static bool reach(const collection *job, kith_entity entity) {
    kithi_suspects *suspects = job->suspects;
    const uint32_t slot = kith_entity_slot(entity);
    if (!kithi_skips_source(job->term) && !job->term->from)
        kithi_bitset_add(&suspects->slots, slot);
    if (job->is_own || kithi_bitset_has(&suspects->is_reached, slot)) return true;
    if (!KITHI_ARRAY_RESERVE(&job->store->heap, &suspects->reached, suspects->reached.count + 1))
        return false;
    kithi_bitset_add(&suspects->is_reached, slot);
    suspects->reached.items[suspects->reached.count++] = entity;
    return true;
}

typedef enum route { TO_SHARERS, TO_INSTANCES, ALONG_VIA } route;

/* Goes from all that has been reached to its sources in a map. It goes on through a source that
 * looks further than one hop, unless that has the id and so hides what is above. */
static bool spread(const collection *job, const kithi_slot_map *map, route way) {
    kithi_suspects *suspects = job->suspects;
    const bool goes_on = way != ALONG_VIA || job->term->reach != KITHI_ONE_HOP;
    for (size_t i = 0; i < suspects->reached.count; i++) {
        const kith_entity target = suspects->reached.items[i];
        for (uint32_t position = kithi_slot_map_get_inline(map, target); position != KITHI_NONE;) {
            const kithi_span span =
                kithi_take_sources(job->store, map, target, &position, SIZE_MAX);
            for (uint32_t j = 0; j < span.count; j++) {
                const kith_entity source = kithi_span_entities(span)[j];
                if (way == ALONG_VIA) kithi_bitset_add(&suspects->slots, kith_entity_slot(source));
                if (goes_on &&
                    (way == TO_SHARERS || !kithi_find(job->store, source, job->term->id).column) &&
                    !reach(job, source))
                    return false;
            }
        }
    }
    return true;
}

static bool spread_to_suspects(const collection *job) {
    const kithi_term *term = job->term;
    const kithi_type *type = term->type;
    const kithi_type *is_a = kithi_known_type(&job->store->types, KITH_IS_A);
    return (!type || !type->desc.shared ||
            (spread(job, kithi_sharers_map(type), TO_SHARERS) &&
             spread(job, kithi_targets_map(type), TO_SHARERS))) &&
           (!term->inherits || spread(job, kithi_targets_map(is_a), TO_INSTANCES)) &&
           (!term->via || spread(job, kithi_targets_map(term->via), ALONG_VIA));
}

/* ---- Shadows ---- */

static void update_shadow(const collection *job, kith_entity entity) {
    assert(job->term->type); /* KITH_ANY_TYPE has no shadows */
    const kithi_record *record = kithi_record_of(&job->store->entities, entity);
    const size_t number = job->term->type->set ? 0 : kithi_record_table(record);
    if (number >= job->watcher->shadows.count) return;
    const kithi_shadow *shadow = &job->watcher->shadows.items[number];
    const kithi_place place = kithi_find(job->store, entity, job->term->id);
    const size_t size = job->term->type->desc.size;
    if (place.column && place.row * size < shadow->bytes.count)
        memcpy(shadow->bytes.items + place.row * size, kithi_value_at(place), size);
}

KITHI_HOT uint64_t difference_at(const char *a, const char *b, size_t at) {
    uint64_t first = 0;
    uint64_t second = 0;
    memcpy(&first, a + at, sizeof first);
    memcpy(&second, b + at, sizeof second);
    return first ^ second;
}

/* The first place from `at` on where the bytes differ, or `end`; memcmp() does not tell where. */
static size_t find_difference(const char *a, const char *b, size_t at, size_t end) {
    enum { WORD = sizeof(uint64_t), LINE = 64 };
    for (; at + LINE <= end; at += LINE) {
        uint64_t any = 0;
        KITHI_UNROLL
        for (size_t i = 0; i < LINE; i += WORD) any |= difference_at(a + at, b + at, i);
        if (any) break;
    }
    while (at + WORD <= end && !difference_at(a, b, at)) at += WORD;
    while (at < end && a[at] == b[at]) at++;
    return at;
}

/* Reaches the entities whose rows differ from the shadow, or lie past its end. */
static bool compare_column(const collection *job, size_t number) {
    enum { ROWS_AT_ONCE = 64 };
    assert(job->term->type);
    kithi_heap *heap = &job->store->heap;
    const kithi_sparse_set *set = job->term->type->set;
    const kithi_table *table = set || number >= job->store->tables.numbers.tables.count
                                   ? NULL
                                   : kithi_table_numbered(job->store, number);
    const kithi_column *column = table ? kithi_table_column(table, job->term->id) : NULL;
    if (!set && !column) return true; /* the collector has freed the table */
    const kithi_rows *rows = set ? &set->rows : &table->rows;
    const char *values = (set ? kithi_sparse_values(set) : column)->data;
    const size_t size = job->term->type->desc.size;
    const size_t end = rows->count * size;
    if (!KITHI_ARRAY_EXTEND(heap, &job->watcher->shadows, number + 1)) return false;
    kithi_shadow *shadow = &job->watcher->shadows.items[number];
    if (!KITHI_ARRAY_RESERVE(heap, &shadow->bytes, end)) return false;

    const size_t known = kithi_min(shadow->bytes.count, end);
    shadow->bytes.count = end;
    shadow->was_compared = true;
    /* The entities are far apart, so each is asked for some time before it is read. */
    const kith_entity *differing[ROWS_AT_ONCE];
    for (size_t at = 0; at < end;) {
        size_t count = 0;
        while (count < ROWS_AT_ONCE &&
               (at = find_difference(values, shadow->bytes.items, at, known)) < end) {
            const size_t row = at / size;
            differing[count++] = &kithi_row_entities(rows)[row];
            KITHI_PREFETCH(differing[count - 1]);
            kithi_copy_bytes(shadow->bytes.items + row * size, values + row * size, size);
            at = (row + 1) * size;
        }
        for (size_t i = 0; i < count; i++) {
            if (!reach(job, *differing[i])) return false;
        }
    }
    return true;
}

/* ---- Collecting ---- */

static bool take_holder(const collection *job, size_t slot) {
    const kith_entity entity = kithi_entity_in_slot(&job->store->entities, slot);
    if (entity && job->watcher->shadows.count) update_shadow(job, entity);
    return !entity || reach(job, entity);
}

static bool read_journal(const collection *job) {
    const kithi_journal *journal = &job->store->journal;
    kithi_watcher *watcher = job->watcher;
    const kithi_term *term = job->term;
    if (!kithi_journal_has_news(journal, watcher->reader)) return true;
    /* Nothing leads back from a change in a join or a chain to the entities that it concerns. */
    job->suspects->are_all |= (watcher->plan->joined >> term->index & 1) || term->is_transitive;
    if (!kithi_journal_can_catch_up(journal, watcher->reader, SIZE_MAX)) {
        kithi_trim_watcher(&job->store->heap, watcher, true);
        return job->suspects->are_all = true;
    }
    for (uint32_t slot; (slot = kithi_journal_read(journal, &watcher->reader)) != KITHI_NONE;) {
        /* A slot that a restore has taken away comes with a break. */
        kithi_bitset_add(&job->suspects->slots, slot);
        job->suspects->are_all |=
            slot == kith_entity_slot(term->from ? term->from : kith_id_target(term->id)) &&
            (term->from || kithi_is_equality(term));
        if (!take_holder(job, slot)) return false;
    }
    return true;
}

static bool read_writes(const collection *job) {
    kithi_watcher *watcher = job->watcher;
    for (size_t slot = 0; kithi_bitset_take(&watcher->written, &slot);) {
        if (watcher->test == KITHI_BY_VERSION) {
            uint64_t *version = kithi_paged_obtain(&job->store->heap, &watcher->versions, slot);
            if (!version) {
                kithi_bitset_add(&watcher->written, slot);
                return false;
            }
            ++*version;
        }
        if (!take_holder(job, slot)) return false;
    }
    for (size_t number = 0; kithi_bitset_take(&watcher->written_columns, &number);) {
        if (!compare_column(job, number)) return false;
    }
    return true;
}

static bool cover(kithi_store *store, kithi_watcher *watcher) {
    if (watcher->test == KITHI_NO_TEST) return true;
    return kithi_bitset_cover(&store->heap, &watcher->written, store->entities.records.count) &&
           (!watcher->has_shadows || kithi_bitset_cover(&store->heap, &watcher->written_columns,
                                                        store->tables.numbers.tables.count));
}

bool kithi_collect_suspects(kithi_store *store, kithi_watcher *watcher, kithi_suspects *suspects) {
    const kithi_term *term = watcher->term;
    const bool is_shared = term->type && term->type->desc.shared;
    const collection job = {store, watcher, term, suspects,
                            !term->via && !term->from && !term->inherits && !is_shared};
    const bool succeeded = cover(store, watcher) && read_journal(&job) && read_writes(&job) &&
                           spread_to_suspects(&job);
    watcher->reader.position = store->journal.end;
    if (!succeeded) kithi_trim_watcher(&store->heap, watcher, true);
    while (suspects->reached.count) {
        const kith_entity entity = suspects->reached.items[--suspects->reached.count];
        suspects->are_all |= entity == term->from || kithi_is_operand(term->from);
        kithi_bitset_remove(&suspects->is_reached, kith_entity_slot(entity));
    }
    return succeeded;
}
