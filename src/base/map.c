#include "base/map.h"

#include "base/arithmetic.h"
#include "base/compiler.h"
#include "base/pages.h"

#include <assert.h>
#include <string.h>

enum { FEWEST_BITS = 2, MOST_BITS = 31, LOOSE_FROM = 32, LOOSE_RATIO = 8 };

/* How many bytes of a block a move wipes or empties for each entry that is reserved. Few inserts
 * fit into a move at this pace, so a block never gets much fuller than it may. */
enum { PACE = 16 * 1024 };

/* A move has two stages. First the new block is wiped, while the old one serves. Then they change
 * places, and the old one is emptied from its end: a search never passes an empty entry, so those
 * that are left can still be found. */
typedef struct kithi_map_move {
    kithi_map other; /* the new block, and then the old one */
    size_t left;     /* how many entries at its start are still to be wiped, or emptied */
    size_t held;     /* how many entries it has memory for */
    bool is_wiping;
} kithi_map_move;

static size_t most_entries(size_t capacity) {
    return capacity / 4 * 3;
}

/* The entries are those of blocks that exist, so the size cannot overflow. */
static size_t bytes_of(size_t entries) {
    return entries * sizeof(kithi_map_entry);
}

KITHI_HOT kithi_map_entry *vacancy_for(const kithi_map *map, uint64_t key) {
    return kithi_map_probe(map, 0, kithi_map_home(map, key));
}

static bool is_in_block(const kithi_map *map, const kithi_map_entry *entry) {
    return (uintptr_t)entry - (uintptr_t)map->entries < bytes_of(kithi_map_capacity(map));
}

static bool has_few_entries(const kithi_map *map) {
    const size_t capacity = kithi_map_capacity(map);
    return capacity >= LOOSE_FROM && map->count < capacity / LOOSE_RATIO;
}

/* ---- Moving to another block ---- */

static void take_over(kithi_map *map, kithi_map *old, kithi_map_entry *entry) {
    *vacancy_for(map, entry->key) = *entry;
    entry->key = 0;
    old->count--;
}

static void change_places(kithi_map *map, kithi_map_move *move) {
    const kithi_map old = {.entries = map->entries, .count = map->count, .bits = map->bits};
    map->entries = move->other.entries;
    map->bits = move->other.bits;
    *move = (kithi_map_move){old, kithi_map_capacity(&old), kithi_map_capacity(&old), false};
    assert(old.entries || !old.count);
    /* The first entries may have wrapped around from the end, which is about to go. */
    for (kithi_map_entry *entry = old.entries; move->other.count && entry->key; entry++)
        take_over(map, &move->other, entry);
}

/* Giving pages back takes time too. One empty entry stays, to end the searches. */
static void release_emptied(kithi_heap *heap, kithi_map_move *move) {
    const size_t kept = bytes_of(move->left + 1);
    if (!heap->shrinks_in_place || kept < KITHI_MAPPED_FROM ||
        kept + KITHI_MAPPED_FROM > bytes_of(move->held))
        return;
    kithi_map_entry *entries =
        kithi_resize(heap, move->other.entries, bytes_of(move->held), kept, kept, KITHI_ALIGN);
    if (!entries) return;
    move->other.entries = entries;
    move->held = move->left + 1;
}

/* Takes as many entries off `left` as the budget pays for, and returns how many. */
static size_t take_step(kithi_map_move *move, size_t *budget) {
    const size_t step = kithi_min(move->left, *budget / sizeof(kithi_map_entry) + 1);
    kithi_spend(budget, bytes_of(step));
    move->left -= step;
    return step;
}

/* True once the move is over, and the old block is freed. */
static KITHI_COLD bool advance(kithi_heap *heap, kithi_map *map, kithi_map_move *move,
                               size_t *budget) {
    if (move->is_wiping) {
        const size_t step = take_step(move, budget);
        if (heap->is_default) kithi_prefault(move->other.entries + move->left, bytes_of(step));
        memset(move->other.entries + move->left, 0, bytes_of(step));
        if (move->left) return false;
        change_places(map, move);
    }
    for (size_t i = take_step(move, budget); i-- > 0 && move->other.count;) {
        kithi_map_entry *entry = &move->other.entries[move->left + i];
        if (entry->key) take_over(map, &move->other, entry);
    }
    if (move->left) {
        release_emptied(heap, move);
        return false;
    }
    kithi_free(heap, move->other.entries, bytes_of(move->held), KITHI_ALIGN);
    return true;
}

bool kithi_map_settle(kithi_heap *heap, kithi_map *map, size_t *budget) {
    if (!map->move) return true;
    if (!advance(heap, map, map->move, budget)) return false;
    kithi_free(heap, map->move, sizeof *map->move, KITHI_ALIGN);
    map->move = NULL;
    return true;
}

static void finish_move(kithi_heap *heap, kithi_map *map) {
    kithi_map_settle(heap, map, &(size_t){SIZE_MAX});
}

/* Begins to move a settled map to a block with this much room. False if memory runs out. */
static bool start_move(kithi_heap *heap, kithi_map *map, size_t room, size_t budget) {
    kithi_map resized = {.bits = FEWEST_BITS};
    while (most_entries((size_t)1 << resized.bits) < room) {
        if (resized.bits++ == MOST_BITS) return false;
    }
    const size_t capacity = (size_t)1 << resized.bits;
    resized.entries =
        kithi_alloc(heap, kithi_bytes_for(capacity, sizeof(kithi_map_entry)), KITHI_ALIGN);
    if (!resized.entries) return false;

    kithi_map_move move = {resized, capacity, capacity, true};
    if (bytes_of(capacity + kithi_map_capacity(map)) <= budget)
        return advance(heap, map, &move, &budget);
    map->move = kithi_alloc(heap, sizeof move, KITHI_ALIGN);
    if (!map->move) {
        kithi_free(heap, resized.entries, bytes_of(capacity), KITHI_ALIGN);
        return false;
    }
    *map->move = move;
    kithi_map_settle(heap, map, &budget);
    return true;
}

static KITHI_COLD bool make_room(kithi_heap *heap, kithi_map *map, size_t extra) {
    const size_t room = map->count + extra;
    size_t budget = kithi_bytes_for(extra, PACE);
    const kithi_map *newest = map->move && map->move->is_wiping ? &map->move->other : map;
    if (room > most_entries(kithi_map_capacity(newest))) {
        finish_move(heap, map);
        return start_move(heap, map, room, budget);
    }
    kithi_map_settle(heap, map, &budget);
    return true;
}

/* ---- Entries ---- */

KITHI_NOINLINE kithi_map_entry *kithi_map_find_unmoved(const kithi_map *map, uint64_t key) {
    const kithi_map_move *move = map->move;
    const bool may_have_it = !move->is_wiping && kithi_map_home(&move->other, key) < move->left;
    return may_have_it ? kithi_map_probe(&move->other, key, kithi_map_home(&move->other, key))
                       : NULL;
}

kithi_map_entry *kithi_map_find(const kithi_map *map, uint64_t key) {
    return kithi_map_find_inline(map, key);
}

kithi_map_entry *kithi_map_find_next(const kithi_map *map, const kithi_map_entry *entry) {
    const kithi_map *block = !map->move || is_in_block(map, entry) ? map : &map->move->other;
    kithi_map_entry *next =
        kithi_map_probe(block, entry->key, (size_t)(entry - block->entries) + 1);
    return next || !block->move ? next : kithi_map_find_unmoved(map, entry->key);
}

bool kithi_map_reserve(kithi_heap *heap, kithi_map *map, size_t extra) {
    return (!map->move && map->count + extra <= most_entries(kithi_map_capacity(map))) ||
           make_room(heap, map, extra);
}

kithi_map_entry *kithi_map_insert(kithi_map *map, uint64_t key) {
    assert(key != 0 && (map->move || map->count < most_entries(kithi_map_capacity(map))));
    kithi_map_entry *entry = vacancy_for(map, key);
    entry->key = key;
    map->count++;
    if (!has_few_entries(map)) map->was_used = true;
    return entry;
}

void kithi_map_remove(kithi_map *map, kithi_map_entry *entry) {
    if (map->move && !is_in_block(map, entry)) {
        map->count--;
        map = &map->move->other;
    }
    const size_t mask = kithi_map_capacity(map) - 1;
    size_t hole = (size_t)(entry - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        const size_t from_home = (at - kithi_map_home(map, map->entries[at].key)) & mask;
        if (from_home < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole].key = 0;
    map->count--;
}

void kithi_map_remove_pointer(kithi_map *map, uint64_t key, const void *pointer) {
    kithi_map_entry *entry = kithi_map_find(map, key);
    while (entry && entry->pointer != pointer) entry = kithi_map_find_next(map, entry);
    assert(entry);
    if (entry) kithi_map_remove(map, entry);
}

/* ---- Giving memory back ---- */

void kithi_map_clear(kithi_heap *heap, kithi_map *map) {
    enum { CHEAP_TO_WIPE = 4096, MOST_WIPED_FOR_EACH = 64 };
    if (map->count == 0) return;
    const size_t capacity = kithi_map_capacity(map);
    if (capacity > CHEAP_TO_WIPE && map->count < capacity / MOST_WIPED_FOR_EACH) {
        kithi_map_free(heap, map);
        return;
    }
    finish_move(heap, map);
    memset(map->entries, 0, bytes_of(kithi_map_capacity(map)));
    map->count = 0;
}

KITHI_NOINLINE void kithi_map_free(kithi_heap *heap, kithi_map *map) {
    if (map->move) {
        kithi_free(heap, map->move->other.entries, bytes_of(map->move->held), KITHI_ALIGN);
        kithi_free(heap, map->move, sizeof *map->move, KITHI_ALIGN);
    }
    kithi_free(heap, map->entries, bytes_of(kithi_map_capacity(map)), KITHI_ALIGN);
    *map = (kithi_map){0};
}

bool kithi_map_is_loose(const kithi_map *map) {
    return map->move || has_few_entries(map);
}

/* An empty map has only pages to give back, and nothing to gain if they cannot go in parts. */
static size_t budget_of_trim(const kithi_heap *heap, const kithi_map *map) {
    enum { WITH_ENTRIES = 256 * 1024, WITHOUT = 2 * 1024 * 1024 };
    if (map->count) return WITH_ENTRIES;
    return heap->shrinks_in_place ? WITHOUT : SIZE_MAX;
}

KITHI_COLD bool kithi_map_trim(kithi_heap *heap, kithi_map *map, bool now) {
    const bool was_used = map->was_used;
    map->was_used = false;
    size_t budget = now ? SIZE_MAX : budget_of_trim(heap, map);
    if (!kithi_map_settle(heap, map, &budget)) return true;

    const bool is_due = has_few_entries(map) && (now || !was_used);
    const size_t size = bytes_of(kithi_map_capacity(map));
    const bool is_quick = size <= budget;
    /* A slow move leaves room for the inserts that would see it through. */
    const size_t room = (size_t)map->count * 2 + (is_quick ? 0 : 2 * size / PACE);
    if (is_due && room && start_move(heap, map, room, budget)) return true;
    if (map->count == 0 && (is_due || now)) kithi_map_free(heap, map);
    return !is_due || map->count == 0;
}
