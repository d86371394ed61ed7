/* Pieces: the small blocks that come and go with tables and slot maps, by the hundred thousand.
 *
 * malloc puts off tidying up after so many, and then stalls for milliseconds. So once a world on
 * the default allocator has many, they are cut from slabs, each for one size. A slab that empties
 * is spare, for any size, until the collector frees it. Only the owner's thread makes or frees one.
 */
#ifndef KITHI_BASE_PIECES_H
#define KITHI_BASE_PIECES_H

#include "base/heap.h"

/* As kithi_alloc() and kithi_free(), but not for NULL. */
void *kithi_alloc_piece(kithi_heap *heap, size_t size, size_t align);
void kithi_free_piece(kithi_heap *heap, const void *piece, size_t size, size_t align);

/* The bytes of the slabs that no piece has. */
size_t kithi_idle_slab_bytes(const kithi_heap *heap);

bool kithi_has_spare_slabs(const kithi_heap *heap);

/* Makes the slabs that have been spare since the last call due. */
void kithi_age_spare_slabs(kithi_heap *heap);

/* Frees the spare slabs that are due, or with `now` all, as far as the budget, in bytes, goes. */
void kithi_free_spare_slabs(kithi_heap *heap, bool now, size_t *budget);

#endif
