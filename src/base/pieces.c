#include "base/pieces.h"

#include "base/address.h"
#include "base/arithmetic.h"
#include "base/compiler.h"
#include "base/list.h"
#include "base/pages.h"

enum {
    MOST_LOOSE_PIECES = 1024,
    SLAB_SIZE = 64 * 1024,
    PIECE_ALIGN = 16,
    /* Sizes go up in fine steps to SMALL, and in coarse ones to LARGEST. */
    FINE_STEP = 16,
    SMALL = 1024,
    COARSE_STEP = 256,
    LARGEST = 8 * 1024 + COARSE_STEP,
    SIZES = SMALL / FINE_STEP + (LARGEST - SMALL) / COARSE_STEP + 1
};

typedef struct slab {
    kithi_link link;   /* in the list for its size while it has room, or in `spare` */
    void *first_freed; /* each holds the next */
    uint32_t cut;      /* where the part begins that has never been used */
    uint32_t piece_count;
} slab;

struct kithi_slabs {
    kithi_link with_room[SIZES];
    kithi_link spare; /* oldest first */
    size_t count, spare_count, idle_bytes;
    size_t due, fewest_spare; /* how many may go now, and at the next ageing */
};

/* The word before a piece is its slab, or NULL for a loose one. */
static slab **slab_word(const void *piece) {
    return (slab **)kithi_unconst(piece) - 1;
}

static bool is_a_piece(const kithi_heap *heap, size_t size, size_t align) {
    return heap->is_default && align <= PIECE_ALIGN && size <= LARGEST - sizeof(slab *);
}

static uint32_t stride_for(size_t size) {
    size += sizeof(slab *);
    return (uint32_t)kithi_align_up(size, size <= SMALL ? FINE_STEP : COARSE_STEP);
}

static kithi_link *list_for(struct kithi_slabs *slabs, uint32_t stride) {
    return &slabs->with_room[stride <= SMALL ? stride / FINE_STEP
                                             : SMALL / FINE_STEP + (stride - SMALL) / COARSE_STEP];
}

static bool begin_slabs(kithi_heap *heap) {
    heap->slabs = kithi_alloc_zeroed(heap, sizeof *heap->slabs);
    if (!heap->slabs) return false;
    for (size_t i = 0; i < SIZES; i++) kithi_list_init(&heap->slabs->with_room[i]);
    kithi_list_init(&heap->slabs->spare);
    return true;
}

static slab *take_spare(struct kithi_slabs *slabs, kithi_link *link) {
    kithi_unlink(link);
    slabs->fewest_spare = kithi_min(slabs->fewest_spare, --slabs->spare_count);
    return KITHI_OWNER(link, slab, link);
}

static bool add_slab(kithi_heap *heap, kithi_link *list) {
    struct kithi_slabs *slabs = heap->slabs;
    slab *added = NULL;
    if (slabs->spare_count) {
        added = take_spare(slabs, slabs->spare.prev);
        slabs->due = kithi_min(slabs->due, slabs->spare_count);
    } else {
        added = kithi_alloc(heap, SLAB_SIZE, PIECE_ALIGN);
        if (!added) return false;
        if (slabs->count++ >= SIZES)
            kithi_prefault(added, SLAB_SIZE); /* by now it is likely to be filled */
        slabs->idle_bytes += SLAB_SIZE;
    }
    *added = (slab){.cut = (uint32_t)kithi_align_up(sizeof *added + sizeof(slab *), PIECE_ALIGN)};
    kithi_list_append(list, &added->link);
    return true;
}

static void *alloc_loose(kithi_heap *heap, size_t size) {
    char *block = kithi_alloc(heap, size + PIECE_ALIGN, PIECE_ALIGN);
    if (!block) return NULL;
    heap->loose_pieces++;
    *slab_word(block + PIECE_ALIGN) = NULL;
    return block + PIECE_ALIGN;
}

void *kithi_alloc_piece(kithi_heap *heap, size_t size, size_t align) {
    if (!is_a_piece(heap, size, align)) return kithi_alloc(heap, size, align);
    if (!heap->slabs && heap->loose_pieces < MOST_LOOSE_PIECES) return alloc_loose(heap, size);
    if (!heap->slabs && !begin_slabs(heap)) return NULL;

    const uint32_t stride = stride_for(size);
    kithi_link *list = list_for(heap->slabs, stride);
    if (kithi_list_is_empty(list) && !add_slab(heap, list)) return NULL;
    slab *source = KITHI_OWNER(list->next, slab, link);
    void *piece = source->first_freed;
    if (piece) {
        source->first_freed = *(void **)piece;
    } else {
        piece = (char *)source + source->cut;
        source->cut += stride;
        *slab_word(piece) = source;
    }
    source->piece_count++;
    heap->slabs->idle_bytes -= stride;
    if (!source->first_freed && source->cut + stride > SLAB_SIZE) kithi_unlink(&source->link);
    return piece;
}

void kithi_free_piece(kithi_heap *heap, const void *piece, size_t size, size_t align) {
    if (!is_a_piece(heap, size, align)) {
        kithi_free(heap, piece, size, align);
        return;
    }
    slab *source = *slab_word(piece);
    if (!source) {
        heap->loose_pieces--;
        kithi_free(heap, (const char *)piece - PIECE_ALIGN, size + PIECE_ALIGN, PIECE_ALIGN);
        return;
    }
    struct kithi_slabs *slabs = heap->slabs;
    *(void **)kithi_unconst(piece) = source->first_freed;
    source->first_freed = kithi_unconst(piece);
    slabs->idle_bytes += stride_for(size);
    if (--source->piece_count == 0) {
        kithi_list_append(&slabs->spare, &source->link);
        slabs->spare_count++;
    } else if (!kithi_is_linked(&source->link)) {
        kithi_list_append(list_for(slabs, stride_for(size)), &source->link);
    }
}

size_t kithi_idle_slab_bytes(const kithi_heap *heap) {
    return heap->slabs ? heap->slabs->idle_bytes : 0;
}

bool kithi_has_spare_slabs(const kithi_heap *heap) {
    return heap->slabs && heap->slabs->spare_count;
}

void kithi_age_spare_slabs(kithi_heap *heap) {
    if (!heap->slabs) return;
    heap->slabs->due = heap->slabs->fewest_spare;
    heap->slabs->fewest_spare = heap->slabs->spare_count;
}

KITHI_COLD void kithi_free_spare_slabs(kithi_heap *heap, bool now, size_t *budget) {
    /* Each is a system call, which costs more than its bytes alone would. */
    enum { COST = 4 * SLAB_SIZE };
    struct kithi_slabs *slabs = heap->slabs;
    if (!slabs) return;
    if (now) slabs->due = slabs->spare_count;
    for (; slabs->due && (now || *budget); slabs->due--, kithi_spend(budget, COST)) {
        kithi_free(heap, take_spare(slabs, slabs->spare.next), SLAB_SIZE, PIECE_ALIGN);
        slabs->count--;
        slabs->idle_bytes -= SLAB_SIZE;
    }
    if (slabs->count) return;
    kithi_free(heap, slabs, sizeof *slabs, KITHI_ALIGN);
    heap->slabs = NULL;
}
