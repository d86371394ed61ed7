/* Memory that is taken in pieces and given back all at once. One that is all zero is empty.
 *
 * A piece never moves. Rewinding keeps the chunks, so a steady frame allocates nothing. */
#ifndef KITHI_BASE_ARENA_H
#define KITHI_BASE_ARENA_H

#include "base/compiler.h"
#include "base/heap.h"

#include <stdint.h>

/* A position in an arena. */
typedef struct kithi_arena_mark {
    struct kithi_chunk *chunk;
    char *next;
    size_t room;
} kithi_arena_mark;

typedef struct kithi_arena {
    kithi_arena_mark at;
    kithi_arena_mark start; /* of its first chunk */
    size_t bytes;           /* of all its chunks */
    bool is_used_once;      /* it is never rewound, so spare room would be wasted */
} kithi_arena;

/* Takes a piece from the current chunk; NULL if that has no room. `size` is not zero. */
KITHI_HOT void *kithi_arena_try_take(kithi_arena *arena, size_t size, size_t align) {
    const size_t padding = (0 - (uintptr_t)arena->at.next) & (align - 1);
    if (KITHI_UNLIKELY(size > arena->at.room || padding > arena->at.room - size)) return NULL;
    char *piece = arena->at.next + padding;
    arena->at.next = piece + size;
    arena->at.room -= padding + size;
    return piece;
}

/* Takes a piece, from a new chunk if need be. NULL if memory runs out. */
void *kithi_arena_take(kithi_heap *heap, kithi_arena *arena, size_t size, size_t align);

/* The same, with no call while the current chunk has room. */
KITHI_HOT void *kithi_arena_take_inline(kithi_heap *heap, kithi_arena *arena, size_t size,
                                        size_t align) {
    void *piece = kithi_arena_try_take(arena, size, align);
    return KITHI_UNLIKELY(!piece) ? kithi_arena_take(heap, arena, size, align) : piece;
}

/* The arena's position. That of an empty arena stays good even if its chunks are freed. */
static inline kithi_arena_mark kithi_arena_position(const kithi_arena *arena) {
    return arena->at.next == arena->start.next ? (kithi_arena_mark){0} : arena->at;
}

/* Gives back all that was taken since the arena was at `mark`. */
static inline void kithi_arena_rewind(kithi_arena *arena, kithi_arena_mark mark) {
    arena->at = mark.chunk ? mark : arena->start;
}

/* Whether the arena has more than the one small chunk that a trim leaves. */
bool kithi_arena_is_loose(const kithi_arena *arena);

/* Rewinds the arena, and frees the chunks that were not used since the last whole trim. False if
 * the budget, in bytes, ran out first. */
bool kithi_arena_trim(kithi_heap *heap, kithi_arena *arena, size_t *budget);

void kithi_arena_free(kithi_heap *heap, kithi_arena *arena);

#endif
