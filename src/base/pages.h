/* The default allocator: malloc for small blocks and, on Linux, mapped pages for large ones,
 * which grow without a copy and go straight back to the system. */
#ifndef KITHI_BASE_PAGES_H
#define KITHI_BASE_PAGES_H

#include <kith/allocator.h>

/* Below this, a system call costs more than it saves. A page satisfies every alignment. */
enum { KITHI_MAPPED_FROM = 64 * 1024 };

/* The allocator has `resize` only where that costs no copy, and only from and to sizes that are
 * mapped. */
kith_allocator kithi_default_allocator(void);

/* Asks for the whole pages among these bytes now, which is cheaper than a fault for each. It is
 * only a hint, and does nothing for a few. */
void kithi_prefault(const void *bytes, size_t size);

#endif
