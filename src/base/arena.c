#include "base/arena.h"

#include "base/arithmetic.h"

/* The first chunk is always the smallest. Later ones double the arena, up to a size that the
 * collector can free in one slice. */
enum { FIRST_CHUNK = 4 * 1024, LARGEST_CHUNK = 1024 * 1024 };

typedef struct kithi_chunk {
    struct kithi_chunk *next;
    size_t size; /* with this header */
    bool was_used;
} kithi_chunk;

static kithi_arena_mark start_of(kithi_chunk *chunk) {
    return (kithi_arena_mark){chunk, (char *)(chunk + 1), chunk->size - sizeof *chunk};
}

static KITHI_NOINLINE kithi_chunk *new_chunk(kithi_heap *heap, kithi_arena *arena, size_t size,
                                             kithi_chunk *next) {
    kithi_chunk *chunk = kithi_alloc(heap, size, KITHI_ALIGN);
    if (!chunk) return NULL;
    *chunk = (kithi_chunk){.next = next, .size = size};
    arena->bytes += size;
    return chunk;
}

/* Frees the chunk that `link` points to, and makes it point to the next. */
static KITHI_NOINLINE void free_chunk(kithi_heap *heap, kithi_arena *arena, kithi_chunk **link) {
    kithi_chunk *chunk = *link;
    *link = chunk->next;
    arena->bytes -= chunk->size;
    kithi_free(heap, chunk, chunk->size, KITHI_ALIGN);
}

/* Moves on to a chunk with room for the piece. False if memory runs out. */
static KITHI_NOINLINE bool advance(kithi_heap *heap, kithi_arena *arena, size_t size,
                                   size_t align) {
    if (size > SIZE_MAX / 2) return false;
    const size_t needed = sizeof(kithi_chunk) + align + size;
    if (!arena->at.chunk) {
        kithi_chunk *first = new_chunk(heap, arena, FIRST_CHUNK, NULL);
        if (!first) return false;
        arena->at = arena->start = start_of(first);
        if (needed <= FIRST_CHUNK) return true;
    }
    kithi_chunk *next = arena->at.chunk->next;
    if (!next || next->size < needed) {
        /* One that is too small makes way, and a piece that keeps growing gets room to. */
        if (next) free_chunk(heap, arena, &arena->at.chunk->next);
        const size_t spare = arena->is_used_once ? 0 : needed / 4;
        const size_t usual = arena->is_used_once ? FIRST_CHUNK + arena->bytes / 64 : arena->bytes;
        next = new_chunk(heap, arena, kithi_max(needed + spare, kithi_min(usual, LARGEST_CHUNK)),
                         arena->at.chunk->next);
        if (!next) return false;
        arena->at.chunk->next = next;
    }
    next->was_used = true;
    arena->at = start_of(next);
    return true;
}

void *kithi_arena_take(kithi_heap *heap, kithi_arena *arena, size_t size, size_t align) {
    void *piece = kithi_arena_try_take(arena, size, align);
    return piece || !advance(heap, arena, size, align) ? piece
                                                       : kithi_arena_try_take(arena, size, align);
}

bool kithi_arena_is_loose(const kithi_arena *arena) {
    return arena->bytes > FIRST_CHUNK;
}

KITHI_COLD bool kithi_arena_trim(kithi_heap *heap, kithi_arena *arena, size_t *budget) {
    kithi_chunk *first = arena->start.chunk;
    if (!first) return true;
    arena->at = arena->start;
    for (kithi_chunk **link = &first->next; *link;) {
        if ((*link)->was_used) {
            link = &(*link)->next;
            continue;
        }
        if (*budget == 0) return false;
        kithi_spend(budget, (*link)->size);
        free_chunk(heap, arena, link);
    }
    for (kithi_chunk *chunk = first; chunk; chunk = chunk->next) chunk->was_used = false;
    return true;
}

void kithi_arena_free(kithi_heap *heap, kithi_arena *arena) {
    while (arena->start.chunk) free_chunk(heap, arena, &arena->start.chunk);
    *arena = (kithi_arena){0};
}
