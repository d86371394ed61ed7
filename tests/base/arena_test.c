#include "base/arena.h"

#include "support/expect.h"

#include <criterion/criterion.h>
#include <string.h>

enum { PIECES = 300 };

static size_t size_of_piece(size_t index) {
    return index % 50 == 49 ? 100000 : index * 7 + 1;
}

static void fill(kithi_heap *memory, kithi_arena *arena) {
    unsigned char *pieces[PIECES];
    for (size_t i = 0; i < PIECES; i++) {
        const size_t align = (size_t)1 << i % 13;
        pieces[i] = kithi_arena_take(memory, arena, size_of_piece(i), align);
        expect(pieces[i] && is_aligned(pieces[i], align));
        memset(pieces[i], (int)(i % 256), size_of_piece(i));
    }
    for (size_t i = 0; i < PIECES; i++) {
        expect_eq(pieces[i][0], i % 256);
        expect_eq(pieces[i][size_of_piece(i) - 1], i % 256);
    }
}

Test(arena, the_same_pieces_after_a_rewind_need_no_more_memory) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_arena arena = {0};
    const kithi_arena_mark start = arena.at;
    fill(&memory, &arena);
    const size_t bytes = memory.bytes;
    kithi_arena_rewind(&arena, start);
    fill(&memory, &arena);
    expect_eq(memory.bytes, bytes);
    kithi_arena_free(&memory, &arena);
    expect_eq(memory.bytes, 0);
}

Test(arena, unused_chunks_go_at_the_second_trim_within_its_budget) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_arena arena = {0};
    fill(&memory, &arena);
    const size_t bytes = memory.bytes;
    expect(kithi_arena_trim(&memory, &arena, &(size_t){SIZE_MAX}));
    expect_eq(memory.bytes, bytes);

    expect(!kithi_arena_trim(&memory, &arena, &(size_t){1}));
    expect(memory.bytes < bytes && kithi_arena_is_loose(&arena));
    expect(kithi_arena_trim(&memory, &arena, &(size_t){SIZE_MAX}));
    expect(!kithi_arena_is_loose(&arena));
    kithi_arena_free(&memory, &arena);
}

Test(arena, a_size_that_overflowed_is_refused) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_arena arena = {0};
    expect(!kithi_arena_take(&memory, &arena, SIZE_MAX, 8));
    expect_eq(memory.bytes, 0);
}
