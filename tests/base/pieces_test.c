#include "base/pieces.h"

#include "support/support.h"

#include <string.h>

enum { LOOSE = 1024, SLAB = 64 * 1024, ALIGN = 16, SIZE = 200, MANY = 2000 };

static kithi_heap memory;
static void *loose[LOOSE];
static void *pieces[MANY];

static void take(void **taken, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        taken[i] = kithi_alloc_piece(&memory, size, ALIGN);
        expect(taken[i] && is_aligned(taken[i], ALIGN));
    }
}

static void give_back(void **taken, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) kithi_free_piece(&memory, taken[i], size, ALIGN);
}

/* Returns how many slabs it freed. */
static size_t collect(bool now, size_t budget) {
    const size_t before = memory.bytes;
    kithi_free_spare_slabs(&memory, now, &budget);
    return (before - memory.bytes) / SLAB;
}

/* The test's allocator poses as the default one, so that it can check each block, and refuse. */
static void use_up_the_loose_pieces(void) {
    const kith_allocator allocator = heap_allocator(false);
    memory = kithi_heap_on(&allocator);
    memory.is_default = true;
    take(loose, LOOSE, SIZE);
    expect_eq(heap.requests, LOOSE);
}

static void expect_every_byte_back(void) {
    give_back(loose, LOOSE, SIZE);
    collect(true, 0);
    expect_eq(memory.bytes + memory.loose_pieces + heap.live_bytes, 0);
}

#define PieceTest(name) \
    static void name(void); \
    Test(pieces, name) { \
        use_up_the_loose_pieces(); \
        name(); \
        expect_every_byte_back(); \
    } \
    static void name(void)

PieceTest(past_1024_they_are_cut_from_slabs) {
    take(pieces, 1, SIZE);
    expect(kithi_idle_slab_bytes(&memory) > SLAB - 2 * SIZE);
    take(pieces + 1, MANY - 1, SIZE);
    expect(heap.requests - LOOSE <= 2 + MANY * (SIZE + ALIGN) / SLAB);
    give_back(pieces, MANY, SIZE);
    expect_eq(kithi_idle_slab_bytes(&memory) % SLAB, 0);
}

PieceTest(an_engines_allocator_is_asked_for_each_one) {
    memory.is_default = false;
    take(pieces, MANY, SIZE);
    expect_eq(heap.requests, LOOSE + MANY);
    give_back(pieces, MANY, SIZE);
    memory.is_default = true;
}

PieceTest(those_of_any_size_fill_their_slabs_without_overlapping) {
    static unsigned char expected[9000];
    for (size_t size = 8; size < sizeof expected; size += size % 8 ? 7 + size / 64 * 8 : 1) {
        note("size %zu", size);
        const size_t count = size < 64 ? MANY : SLAB / size + 2;
        take(pieces, count, size);
        for (size_t i = 0; i < count; i++) memset(pieces[i], (int)(i % 255 + 1), size);
        for (size_t i = 0; i < count; i++)
            expect(memcmp(pieces[i], memset(expected, (int)(i % 255 + 1), size), size) == 0);
        give_back(pieces, count, size);
    }
}

PieceTest(sizes_that_are_taken_by_turns_keep_apart) {
    enum { SIZES = 1100, ROUNDS = 2 };
    static unsigned char *mixed[ROUNDS * SIZES];
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        const size_t size = (i % SIZES + 1) * 8;
        mixed[i] = kithi_alloc_piece(&memory, size, ALIGN);
        expect(mixed[i] != NULL);
        memset(mixed[i], (int)(i % 251), size);
        /* The hole is for the next of its size, and for no larger one. */
        if (i % 3 == 0) kithi_free_piece(&memory, mixed[i], size, ALIGN);
    }
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        const size_t size = (i % SIZES + 1) * 8;
        if (i % 3 == 0) continue;
        expect(mixed[i][0] == i % 251 && mixed[i][size - 1] == i % 251);
        kithi_free_piece(&memory, mixed[i], size, ALIGN);
    }
}

PieceTest(a_strict_alignment_is_kept) {
    for (size_t align = 32; align <= 4096; align *= 2) {
        void *piece = kithi_alloc_piece(&memory, SIZE, align);
        expect(piece && is_aligned(piece, align));
        kithi_free_piece(&memory, piece, SIZE, align);
    }
}

PieceTest(a_hole_in_a_full_slab_is_filled_first_and_an_empty_slab_serves_any_size) {
    take(pieces, MANY, SIZE);
    const size_t requests = heap.requests;
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < MANY; i += 2) give_back(pieces + i, 1, SIZE);
        expect(!kithi_has_spare_slabs(&memory));
        for (size_t i = 0; i < MANY; i += 2) take(pieces + i, 1, SIZE);
    }
    give_back(pieces, MANY, SIZE);
    take(pieces, MANY, SIZE / 2);
    expect_eq(heap.requests, requests);
    give_back(pieces, MANY, SIZE / 2);
}

PieceTest(a_slab_is_freed_once_it_has_stayed_spare_for_a_whole_period) {
    take(pieces, MANY, SIZE);
    give_back(pieces, MANY, SIZE);
    const size_t slabs = kithi_idle_slab_bytes(&memory) / SLAB;
    kithi_age_spare_slabs(&memory);
    expect_eq(collect(false, SIZE_MAX), 0);

    take(pieces, 1, SIZE);
    give_back(pieces, 1, SIZE);
    kithi_age_spare_slabs(&memory);
    expect_eq(collect(false, 0), 0);
    expect_eq(collect(false, 1), 1);
    expect_eq(collect(false, SIZE_MAX), slabs - 2);
    expect(kithi_has_spare_slabs(&memory));
}

PieceTest(a_slab_that_was_due_is_kept_if_it_is_used_again) {
    take(pieces, MANY, SIZE);
    give_back(pieces, MANY, SIZE);
    kithi_age_spare_slabs(&memory);
    kithi_age_spare_slabs(&memory);
    take(pieces, MANY, SIZE);
    expect_eq(collect(false, SIZE_MAX), 0);
    give_back(pieces, MANY, SIZE);
}

PieceTest(without_memory_for_a_slab_there_is_no_piece) {
    for (size_t grants = 0; grants < 2; grants++) {
        heap_fail_after(grants, FAIL_FOR_GOOD);
        expect(!kithi_alloc_piece(&memory, SIZE, ALIGN) && heap_recover());
    }
    give_back(loose, 1, SIZE);
    collect(true, 0);
    heap_fail_after(0, FAIL_ONCE);
    expect(!kithi_alloc_piece(&memory, SIZE, ALIGN) && heap_recover());
    take(loose, 1, SIZE);
}
