#include "query/changes/tracker.h"

#include "query/changes/digest.h"
#include "query/order/depth.h"

typedef struct kithi_tracker {
    kithi_suspects suspects;
    kithi_journal_reader reader; /* for what makes an entity visible */
    kithi_paged seen;            /* each one's digest at its last visit; 0 if it does not match */
    uint32_t own_writes;         /* the terms whose watchers have those */

    /* The current run, or the last. Whatever it has left in these lists is still suspect. */
    struct kith_narrowing narrowing;
    KITHI_ARRAY(uint64_t) waiting;     /* ranks, the next one last */
    KITHI_ARRAY(kith_entity) due;      /* the level, by slot */
    KITHI_ARRAY(kithi_digest) digests; /* of those */
    KITHI_ARRAY(kith_entity) sorted;
    kithi_bitset later;  /* suspects at a depth that the run has passed */
    uint64_t next_depth; /* the lowest that it has not */
    size_t next_entry;   /* in the query's index */
    bool has_taken_all;
    size_t most_waiting; /* since the last trim */

    kithi_watcher watchers[]; /* one for each term */
} kithi_tracker;

/* ---- Making and freeing ---- */

static size_t size_of_tracker(const kithi_plan *plan) {
    return sizeof(kithi_tracker) + plan->term_count * sizeof(kithi_watcher);
}

static void subscribe(kithi_store *store, const kith_query *query, bool is_joining) {
    const bool reads_all = kithi_may_match_any_spawn(&query->plan);
    const kith_id ids[] = {KITH_PREFAB, reads_all ? KITH_ANY_TYPE : KITH_DISABLED};
    for (size_t i = 0; i < KITHI_COUNT_OF(ids); i++)
        kithi_journal_subscribe(&store->heap, &store->journal, &query->tracker->reader,
                                kithi_type_of(&store->types, ids[i]), is_joining);
}

/* Starts a term's watcher, or starts it afresh. It knows of no earlier change, so all are suspect.
 */
static KITHI_COLD void start_watcher(kithi_store *store, const kith_query *query, uint32_t index) {
    kithi_tracker *tracker = query->tracker;
    kithi_watcher *watcher = &tracker->watchers[index];
    kithi_end_watcher(store, watcher);
    *watcher = (kithi_watcher){0};
    kithi_watch_term(store, watcher, &query->plan, index);
    tracker->own_writes &= ~(1U << index);
    tracker->own_writes |= (uint32_t)watcher->has_own_writes << index;
    tracker->suspects.are_all = true;
}

KITHI_COLD bool kithi_make_tracker(kithi_store *store, kith_query *query) {
    const kithi_plan *plan = &query->plan;
    query->tracker = kithi_alloc_zeroed(&store->heap, size_of_tracker(plan));
    if (!query->tracker) return false;
    subscribe(store, query, true);
    for (uint32_t terms = kithi_conditions(plan) | plan->changed | plan->enumerated; terms;)
        start_watcher(store, query, kithi_take_bit(&terms));
    return true;
}

static void free_lists(kithi_heap *heap, kithi_tracker *tracker) {
    KITHI_ARRAY_FREE(heap, &tracker->suspects.reached);
    KITHI_ARRAY_FREE(heap, &tracker->waiting);
    KITHI_ARRAY_FREE(heap, &tracker->due);
    KITHI_ARRAY_FREE(heap, &tracker->digests);
    KITHI_ARRAY_FREE(heap, &tracker->sorted);
}

KITHI_COLD void kithi_free_tracker(kithi_store *store, kith_query *query) {
    kithi_heap *heap = &store->heap;
    kithi_tracker *tracker = query->tracker;
    if (!tracker) return;
    subscribe(store, query, false);
    for (uint32_t i = 0; i < query->plan.term_count; i++)
        kithi_end_watcher(store, &tracker->watchers[i]);
    free_lists(heap, tracker);
    kithi_bitset_free(heap, &tracker->suspects.slots);
    kithi_bitset_free(heap, &tracker->suspects.is_reached);
    kithi_bitset_free(heap, &tracker->later);
    kithi_paged_free(heap, &tracker->seen);
    kithi_free(heap, tracker, size_of_tracker(&query->plan), KITHI_ALIGN);
}

KITHI_COLD void kithi_trim_tracker(kithi_store *store, kith_query *query, bool now) {
    enum { LOOSE_RATIO = 16, LOOSE_FROM = 256 };
    kithi_tracker *tracker = query->tracker;
    if (!tracker) return;
    for (uint32_t i = 0; i < query->plan.term_count; i++)
        kithi_trim_watcher(&store->heap, &tracker->watchers[i], now);
    const bool is_loose =
        tracker->waiting.capacity > LOOSE_RATIO * tracker->most_waiting + LOOSE_FROM;
    if ((now || is_loose) && !tracker->waiting.count && !tracker->due.count)
        free_lists(&store->heap, tracker);
    tracker->most_waiting = 0;
    /* It may run less often than this, and every entry that it loses costs it a look at all. */
    if (!now)
        store->journal.most_wanted =
            kithi_max(store->journal.most_wanted, kithi_entries_wanted(store));
}

/* ---- Gathering the suspects. From here on, a bool is false if memory runs out. ---- */

typedef struct run {
    kithi_store *store;
    kith_query *query;
    kithi_tracker *tracker;
    kithi_cursor *cursor;
} run;

/* Returns whether anything can match. The memo lasts, so no depth climbs where another has. */
static bool prepare(const run *job, kithi_purpose purpose, const struct kith_narrowing *narrowing) {
    kithi_forget_lists(&job->cursor->walker);
    return kithi_prepare_cursor_again(job->cursor, job->query, purpose, narrowing);
}

/* Lists all who match now, and all who did. */
static KITHI_NOINLINE bool suspect_all(const run *job) {
    kithi_tracker *tracker = job->tracker;
    kithi_bitset *slots = &tracker->suspects.slots;
    for (size_t page = 0; page < tracker->seen.pages.count; page++) {
        const uint64_t *seen = tracker->seen.pages.items[page];
        for (size_t i = 0; seen && i < KITHI_PAGED_ITEMS; i++) {
            if (seen[i]) kithi_bitset_add(slots, page * KITHI_PAGED_ITEMS + i);
        }
    }
    kithi_cursor *cursor = job->cursor;
    if (!prepare(job, KITHI_TO_LIST, NULL)) return true;
    if (!kithi_choose_driver(cursor) || !kithi_start_cursor(cursor)) return false;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(cursor));) {
        for (size_t i = 0; i < batch->count; i++)
            kithi_bitset_add(slots, kith_entity_slot(batch->entities[i]));
    }
    return !kithi_cursor_has_failed(cursor);
}

/* A run lists everybody once at most. If that is called for again, all the deeper ones are waiting
 * already, and the others are left to the next run. */
static bool collect(const run *job) {
    kithi_tracker *tracker = job->tracker;
    kithi_suspects *suspects = &tracker->suspects;
    for (uint32_t i = 0; i < job->query->plan.term_count; i++) {
        kithi_watcher *watcher = &tracker->watchers[i];
        if (watcher->term && !kithi_collect_suspects(job->store, watcher, suspects)) return false;
    }
    if (!suspects->are_all || tracker->has_taken_all) return true;
    tracker->has_taken_all = true;
    suspects->are_all = false;
    return suspect_all(job);
}

/* A rank is a depth and a slot, inverted, so that an ascending sort leaves the first at the end. */
static uint64_t rank_of(uint64_t depth, size_t slot) {
    return ~(depth << KITHI_SLOT_BITS | slot);
}

static uint64_t depth_in(uint64_t rank) {
    return ~rank >> KITHI_SLOT_BITS;
}

static size_t slot_in(uint64_t rank) {
    return (size_t)(~rank % KITHI_MAX_SLOTS);
}

/* KITHI_NONE for a slot that is not in an ordered query's index, and so does not match. */
static uint32_t depth_of(const kith_query *query, size_t slot) {
    if (!query->plan.ordered_by) return 0;
    const kithi_depth_cell *cell = kithi_paged_find(&query->order->depths, slot);
    return cell && cell->is_indexed ? cell->depth : KITHI_NONE;
}

static void forget(kithi_tracker *tracker, size_t slot) {
    uint64_t *seen = kithi_paged_find(&tracker->seen, slot);
    if (seen) *seen = 0;
}

/* Merges the suspects into those who wait. Most are children of the last level, so only the end of
 * the list is sorted again. No level outgrows the index, by which a parallel run takes its room. */
static bool enqueue(const run *job) {
    kithi_heap *heap = &job->store->heap;
    kithi_tracker *tracker = job->tracker;
    size_t first = tracker->waiting.count;
    uint64_t last_rank = UINT64_MAX;
    for (size_t slot = 0; kithi_bitset_take(&tracker->suspects.slots, &slot);) {
        const uint32_t depth = depth_of(job->query, slot);
        if (depth == KITHI_NONE) {
            forget(tracker, slot);
            continue;
        }
        if (depth < tracker->next_depth) {
            kithi_bitset_add(&tracker->later, slot);
            continue;
        }
        const uint64_t rank = rank_of(depth, slot);
        if (!KITHI_ARRAY_RESERVE(heap, &tracker->waiting, 2 * (tracker->waiting.count + 1)))
            return false;
        tracker->waiting.items[tracker->waiting.count++] = rank;
        KITHI_PREFETCH(
            kithi_address_at(job->store->entities.records.items, slot * sizeof(kithi_record)));
        if (rank < last_rank) last_rank = rank;
    }
    uint64_t *ranks = tracker->waiting.items;
    const size_t count = tracker->waiting.count;
    tracker->most_waiting = kithi_max(tracker->most_waiting, count);
    if (first == count) return true;

    /* They came by slot, so once they are reversed, those of one depth are in order. */
    for (size_t low = first, high = count - 1; low < high; low++, high--) {
        const uint64_t rank = ranks[low];
        ranks[low] = ranks[high];
        ranks[high] = rank;
    }
    while (first > 0 && ranks[first - 1] > last_rank) first--;
    kithi_sort_by_bits(ranks + first, ranks + count, count - first, UINT64_MAX);
    return true;
}

/* Moves the living entities of the next depth to `due`, once each. */
static bool take_level(const run *job) {
    kithi_tracker *tracker = job->tracker;
    const uint64_t *ranks = tracker->waiting.items;
    size_t left = tracker->waiting.count;
    if (!KITHI_ARRAY_RESERVE(&job->store->heap, &tracker->due, left)) return false;
    const uint64_t depth = depth_in(ranks[left - 1]);
    for (; left > 0 && depth_in(ranks[left - 1]) == depth; left--) {
        if (left > 1 && ranks[left - 2] == ranks[left - 1]) continue;
        const size_t slot = slot_in(ranks[left - 1]);
        const kith_entity entity = kithi_entity_in_slot(&job->store->entities, slot);
        KITHI_PREFETCH(kithi_paged_find(&tracker->seen, slot));
        if (entity) {
            tracker->due.items[tracker->due.count++] = entity;
        } else {
            forget(tracker, slot);
        }
    }
    tracker->waiting.count = left;
    tracker->next_depth = depth + 1;
    return true;
}

/* ---- Telling who is due ---- */

static bool take_digests(const run *job, uint32_t terms) {
    kithi_tracker *tracker = job->tracker;
    kithi_cursor *cursor = job->cursor;
    tracker->digests.count = 0;
    if (!KITHI_ARRAY_EXTEND(&job->store->heap, &tracker->digests, tracker->due.count)) return false;
    if (!prepare(job, KITHI_TO_COMPARE, NULL)) return true;
    kithi_give_entities(cursor, tracker->due.items, tracker->due.count);
    if (!kithi_start_cursor(cursor)) return false;
    kithi_digest_visits(cursor, tracker->watchers, terms, tracker->due.items,
                        tracker->digests.items);
    return !kithi_cursor_has_failed(cursor);
}

/* Keeps in `due` only those whose digests are new. */
static bool drop_unchanged(const run *job) {
    const kithi_plan *plan = &job->query->plan;
    kithi_tracker *tracker = job->tracker;
    uint32_t filters = 0; /* wildcards, of whose matches the block has only the first */
    for (uint32_t terms = plan->changed & ~plan->enumerated; terms;) {
        const uint32_t term = kithi_take_bit(&terms);
        filters |= (uint32_t)kithi_has_wildcard(plan->terms[term].id) << term;
    }
    if (!take_digests(job, (plan->changed | plan->enumerated) & ~(tracker->own_writes | filters)))
        return false;

    size_t kept = 0;
    for (size_t i = 0; i < tracker->due.count; i++) {
        const kith_entity entity = tracker->due.items[i];
        kithi_digest now = tracker->digests.items[i];
        if (!now.read) {
            forget(tracker, kith_entity_slot(entity));
            continue;
        }
        const uint64_t *seen =
            kithi_paged_obtain(&job->store->heap, &tracker->seen, kith_entity_slot(entity));
        if (!seen) return false;
        if (filters)
            now.read += kithi_digest_own_values(job->store, tracker->watchers, entity, filters);
        if (tracker->own_writes)
            now.written =
                kithi_digest_own_values(job->store, tracker->watchers, entity, tracker->own_writes);
        tracker->due.items[kept] = entity;
        tracker->digests.items[kept] = now;
        kept += now.read + now.written != *seen;
    }
    tracker->due.count = kept;
    return true;
}

/* ---- Levels ---- */

/* Tells the watchers what the loop has kept from them. Returns whether anyone else may have written
 * there too. */
static bool note_own_writes(kithi_tracker *tracker, size_t slot) {
    bool has_other_writes = false;
    for (uint32_t terms = tracker->own_writes; terms;) {
        kithi_watcher *watcher = &tracker->watchers[kithi_take_bit(&terms)];
        has_other_writes |= kithi_bitset_has(&watcher->written, slot) ||
                            kithi_atomic_load(&watcher->written_columns.may_have_members);
        kithi_bitset_add(&watcher->written, slot);
    }
    return has_other_writes;
}

/* What the query wrote itself counts as seen, unless another write may be mixed with it. */
static void end_level(const run *job, bool uses_it_up) {
    kithi_tracker *tracker = job->tracker;
    for (size_t i = 0; i < tracker->due.count; i++) {
        const kith_entity entity = tracker->due.items[i];
        const size_t slot = kith_entity_slot(entity);
        const bool has_other_writes = note_own_writes(tracker, slot);
        if (!uses_it_up) {
            kithi_bitset_add(&tracker->later, slot);
        } else if (job->query->plan.is_exact) {
            kithi_digest now = tracker->digests.items[i];
            if (tracker->own_writes && !has_other_writes)
                now.written = kithi_digest_own_values(job->store, tracker->watchers, entity,
                                                      tracker->own_writes);
            uint64_t *seen = kithi_paged_at(&tracker->seen, slot);
            *seen = now.read + now.written;
        }
    }
    tracker->due.count = 0;
}

/* Lists the level in the order of a sorted query's index, which a run goes through once. */
static bool sort_level(const run *job) {
    kithi_tracker *tracker = job->tracker;
    const kithi_index *index = &job->query->order->index;
    kithi_bitset *is_due = &tracker->suspects.is_reached;
    tracker->sorted.count = 0;
    if (!KITHI_ARRAY_RESERVE(&job->store->heap, &tracker->sorted, tracker->due.count)) return false;
    for (size_t i = 0; i < tracker->due.count; i++)
        kithi_bitset_add(is_due, kith_entity_slot(tracker->due.items[i]));
    for (; tracker->next_entry < index->entities.count &&
           (!index->depths.count || index->depths.items[tracker->next_entry] < tracker->next_depth);
         tracker->next_entry++) {
        const kith_entity entity = index->entities.items[tracker->next_entry];
        if (kithi_bitset_has(is_due, kith_entity_slot(entity)))
            tracker->sorted.items[tracker->sorted.count++] = entity;
    }
    for (size_t i = 0; i < tracker->due.count; i++)
        kithi_bitset_remove(is_due, kith_entity_slot(tracker->due.items[i]));
    return true;
}

/* Leaves `due` empty only if the run is over. */
static bool find_level(const run *job) {
    const kithi_plan *plan = &job->query->plan;
    kithi_tracker *tracker = job->tracker;
    if (!collect(job) || !enqueue(job)) return false;
    while (tracker->waiting.count && !tracker->due.count) {
        if (!take_level(job) || (plan->is_exact && !drop_unchanged(job))) return false;
    }
    return !plan->sort.term || !tracker->due.count || sort_level(job);
}

static bool start_level(const run *job) {
    kithi_tracker *tracker = job->tracker;
    kithi_cursor *cursor = job->cursor;
    if (!find_level(job)) {
        tracker->suspects.are_all = true;
        return false;
    }
    const bool is_sorted = job->query->plan.sort.term;
    if (prepare(job, KITHI_TO_VISIT, &tracker->narrowing) && tracker->due.count)
        kithi_give_entities(cursor, is_sorted ? tracker->sorted.items : tracker->due.items,
                            is_sorted ? tracker->sorted.count : tracker->due.count);
    return kithi_start_cursor(cursor);
}

static void read_journal(kithi_store *store, kithi_tracker *tracker) {
    kithi_journal *journal = &store->journal;
    if (!kithi_journal_can_catch_up(journal, tracker->reader, SIZE_MAX)) {
        tracker->suspects.are_all = true;
    } else if (kithi_journal_has_news(journal, tracker->reader)) {
        for (uint32_t slot; (slot = kithi_journal_read(journal, &tracker->reader)) != KITHI_NONE;)
            kithi_bitset_add(&tracker->suspects.slots, slot);
    }
    tracker->reader.position = journal->end;
    kithi_journal_widen(&store->heap, journal, kithi_entries_wanted(store));
}

bool kithi_begin_tracked_run(kithi_store *store, kith_query *query, kithi_cursor *cursor,
                             const struct kith_narrowing *narrowing) {
    kithi_tracker *tracker = query->tracker;
    const run job = {store, query, tracker, cursor};
    kithi_bitset *const sets[] = {&tracker->suspects.slots, &tracker->suspects.is_reached,
                                  &tracker->later};
    for (size_t i = 0; i < KITHI_COUNT_OF(sets); i++) {
        if (!kithi_bitset_cover(&store->heap, sets[i], store->entities.records.count)) return false;
    }
    end_level(&job, false);
    while (tracker->waiting.count)
        kithi_bitset_add(&tracker->suspects.slots,
                         slot_in(tracker->waiting.items[--tracker->waiting.count]));
    for (size_t slot = 0; kithi_bitset_take(&tracker->later, &slot);)
        kithi_bitset_add(&tracker->suspects.slots, slot);
    for (uint32_t terms = query->plan.changed; terms;) {
        const uint32_t index = kithi_take_bit(&terms);
        if (kithi_is_watcher_outdated(&tracker->watchers[index]))
            start_watcher(store, query, index);
    }
    read_journal(store, tracker);
    kithi_reset_walker(&cursor->walker, store);
    tracker->narrowing = narrowing ? *narrowing : (struct kith_narrowing){0};
    tracker->next_depth = tracker->next_entry = 0;
    tracker->has_taken_all = false;
    return start_level(&job);
}

bool kithi_next_tracked_level(kithi_store *store, kithi_cursor *cursor) {
    kithi_tracker *tracker = cursor->query->tracker;
    const run job = {store, cursor->query, tracker, cursor};
    if (!tracker->due.count || kithi_cursor_has_failed(cursor)) return false;
    end_level(&job, !tracker->narrowing.terms && !tracker->narrowing.vars);
    if (!cursor->query->plan.ordered_by) return false;
    if (start_level(&job)) return tracker->due.count > 0;
    cursor->walker.has_failed = true;
    return false;
}
