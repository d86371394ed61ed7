/* An allocator that counts, checks what it is handed back, and fails on request.
 *
 * It grants no more than the contract does: a block is full of garbage, is aligned as asked and no
 * better, and moves whenever it is resized. */
#ifndef KITH_TESTS_HEAP_H
#define KITH_TESTS_HEAP_H

#include <kith/allocator.h>

#include <stdbool.h>

typedef struct Heap {
    size_t requests; /* calls of alloc and resize, refused ones too */
    size_t refusals;
    size_t live_bytes;
    size_t peak_bytes;    /* the most that were live since a test last reset this */
    size_t grants_left;   /* before the refusals begin */
    size_t refusals_left; /* before the grants resume */
} Heap;

typedef enum Outage { FAIL_ONCE, FAIL_FOR_GOOD } Outage;

extern Heap heap;

kith_allocator heap_allocator(bool with_resize);

/* Grants `grants` more requests, and then refuses one, or all. */
void heap_fail_after(size_t grants, Outage outage);

/* Grants every request again. Returns whether one was refused since heap_fail_after(). */
bool heap_recover(void);

#endif
