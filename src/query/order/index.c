#include "query/order/index.h"

#define SLOT_MASK ((uint64_t)KITHI_MAX_SLOTS - 1)
#define DEPTH_MASK (SLOT_MASK << KITHI_SLOT_BITS)

KITHI_HOT kithi_keyed entry_at(const kithi_index *index, size_t at) {
    return kithi_edit(index->depths.count ? index->depths.items[at] : 0,
                      index->keys.count ? index->keys.items[at] : 0,
                      kith_entity_slot(index->entities.items[at]));
}

KITHI_HOT bool comes_before(const kithi_sort_key *sort, kithi_keyed a, kithi_keyed b) {
    if ((a.value ^ b.value) & DEPTH_MASK) return a.value < b.value;
    const int by_key =
        sort->compare ? kithi_compare_by_function(sort, a.key, b.key) : kithi_compare(a.key, b.key);
    return by_key ? by_key < 0 : a.value < b.value;
}

/* The first position from `low` on whose entry does not come before `edit`. Edits ascend, so it
 * looks near `low` first. */
static size_t seek(const kithi_index *index, const kithi_sort_key *sort, size_t low,
                   kithi_keyed edit) {
    const size_t count = index->entities.count;
    size_t stride = 1;
    for (; stride <= count - low && comes_before(sort, entry_at(index, low + stride - 1), edit);
         stride *= 2)
        low += stride;
    while ((stride /= 2) > 0) {
        if (stride <= count - low && comes_before(sort, entry_at(index, low + stride - 1), edit))
            low += stride;
    }
    return low;
}

static void sort_edits(const kithi_index *index, const kithi_sort_key *sort) {
    kithi_keyed *edits = index->edits.items;
    const size_t count = index->edits.count;
    kithi_sort_keyed(edits, edits + count, count, sort->term && !sort->compare ? UINT64_MAX : 0,
                     SLOT_MASK);
    if (sort->compare)
        kithi_sort_keyed_with(edits, edits + count, count, kithi_compare_by_function, sort);
    kithi_sort_keyed(edits, edits + count, count, 0, DEPTH_MASK);
}

static void move_entries(const kithi_index *index, size_t to, size_t from, size_t count) {
    if (count == 0) return;
    memmove(index->entities.items + to, index->entities.items + from, count * sizeof(kith_entity));
    if (index->depths.count) {
        memmove(index->depths.items + to, index->depths.items + from, count * sizeof(uint32_t));
        memmove(index->targets.items + to, index->targets.items + from,
                count * sizeof(kith_entity));
    }
    if (index->keys.count)
        memmove(index->keys.items + to, index->keys.items + from, count * sizeof(uint64_t));
}

/* For an index with keys. */
KITHI_HOT void copy_entry(const kithi_index *index, size_t to, size_t from) {
    index->entities.items[to] = index->entities.items[from];
    index->keys.items[to] = index->keys.items[from];
    if (!index->depths.count) return;
    index->depths.items[to] = index->depths.items[from];
    index->targets.items[to] = index->targets.items[from];
}

static void shorten(kithi_index *index, size_t count) {
    index->entities.count = count;
    index->depths.count = index->targets.count = kithi_min(index->depths.count, count);
    index->keys.count = kithi_min(index->keys.count, count);
}

/* False if memory runs out. */
static bool make_room(kithi_heap *heap, kithi_index *index, const kithi_plan *plan, size_t count) {
    return KITHI_ARRAY_RESERVE(heap, &index->entities, count) &&
           (!plan->ordered_by || (KITHI_ARRAY_RESERVE(heap, &index->depths, count) &&
                                  KITHI_ARRAY_RESERVE(heap, &index->targets, count))) &&
           (!plan->sort.term || KITHI_ARRAY_RESERVE(heap, &index->keys, count));
}

static void write_entry(const kithi_store *store, const kithi_index *index, const kithi_plan *plan,
                        size_t at, kithi_keyed edit) {
    const kith_entity entity =
        kithi_entity_in_slot(&store->entities, (size_t)(edit.value & SLOT_MASK));
    index->entities.items[at] = entity;
    if (plan->sort.term) index->keys.items[at] = edit.key;
    if (!plan->ordered_by) return;
    index->depths.items[at] = (uint32_t)(edit.value >> KITHI_SLOT_BITS);
    index->targets.items[at] = kithi_target_of(store, entity, plan->ordered_by);
}

/* The entries between one edit and the next, and how far they move. */
typedef struct gap {
    uint32_t first, end;
    int64_t shift;
} gap;

/* Finds the gap after each edit, which are sorted, in their spare room. */
static const gap *find_gaps(const kithi_index *index, const kithi_sort_key *sort) {
    const size_t count = index->edits.count;
    gap *gaps = (void *)(index->edits.items + count);
    size_t at = 0;
    int64_t shift = 0;
    for (size_t i = 0; i < count; i++) {
        const kithi_keyed edit = index->edits.items[i];
        const bool removes = edit.value & KITHI_REMOVAL;
        at = seek(index, sort, at, (kithi_keyed){edit.key, edit.value & ~KITHI_REMOVAL});
        if (i > 0) gaps[i - 1].end = (uint32_t)at;
        at += removes;
        shift += removes ? -1 : 1;
        gaps[i] = (gap){(uint32_t)at, (uint32_t)index->entities.count, shift};
    }
    return gaps;
}

static void move_gap(const kithi_index *index, gap moving) {
    move_entries(index, (size_t)(moving.first + moving.shift), moving.first,
                 moving.end - moving.first);
}

bool kithi_apply_edits(kithi_store *store, kithi_index *index, const kithi_plan *plan) {
    const kithi_keyed *edits = index->edits.items;
    const size_t count = index->edits.count;
    if (count == 0) return true;
    sort_edits(index, &plan->sort);
    const gap *gaps = find_gaps(index, &plan->sort);
    const size_t total = (size_t)((int64_t)index->entities.count + gaps[count - 1].shift);
    if (!make_room(&store->heap, index, plan, total)) return false;

    /* In these two orders, no gap lands on one that has yet to move. */
    for (size_t i = 0; i < count; i++) {
        if (gaps[i].shift < 0) move_gap(index, gaps[i]);
    }
    for (size_t i = count; i-- > 0;) {
        if (gaps[i].shift > 0) move_gap(index, gaps[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!(edits[i].value & KITHI_REMOVAL))
            write_entry(store, index, plan, (size_t)(gaps[i].first + gaps[i].shift - 1), edits[i]);
    }
    index->entities.count = total;
    index->depths.count = index->targets.count = plan->ordered_by ? total : 0;
    index->keys.count = plan->sort.term ? total : 0;
    index->edits.count = 0;
    return true;
}

void kithi_filter_index(kithi_index *index, bool (*stays)(const void *ctx, kith_entity entity),
                        const void *ctx) {
    size_t kept = 0;
    for (size_t i = 0; i < index->entities.count; i++) {
        copy_entry(index, kept, i);
        kept += stays(ctx, index->entities.items[i]);
    }
    shorten(index, kept);
}

/* Where an entry comes before the last one that was kept, either may be the stray, so both go. That
 * takes out at most twice as many as it must. */
bool kithi_extract_unsorted(kithi_heap *heap, kithi_index *index, const kithi_sort_key *sort) {
    size_t kept = 0;
    for (size_t i = 0; i < index->entities.count; i++) {
        const kithi_keyed entry = entry_at(index, i);
        if (kept == 0 || !comes_before(sort, entry, entry_at(index, kept - 1))) {
            copy_entry(index, kept++, i);
            continue;
        }
        if (!kithi_reserve_edits(heap, index, 2)) return false;
        index->edits.items[index->edits.count++] = entry;
        index->edits.items[index->edits.count++] = entry_at(index, --kept);
    }
    shorten(index, kept);
    return true;
}

void kithi_clear_index(kithi_index *index) {
    shorten(index, 0);
    index->edits.count = 0;
}

void kithi_free_index(kithi_heap *heap, kithi_index *index) {
    KITHI_ARRAY_FREE(heap, &index->entities);
    KITHI_ARRAY_FREE(heap, &index->depths);
    KITHI_ARRAY_FREE(heap, &index->targets);
    KITHI_ARRAY_FREE(heap, &index->keys);
    KITHI_ARRAY_FREE(heap, &index->edits);
}
