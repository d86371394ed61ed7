/* The default allocator: malloc for small blocks and, on Linux, mapped pages for large ones,
 * which grow without a copy and go straight back to the system. */
#ifndef KITHI_BASE_PAGES_H
#define KITHI_BASE_PAGES_H

#include <kith/allocator.h>

/* It has `resize` only where shrinking a large block costs no copy. */
kith_allocator kithi_default_allocator(void);

/* Asks for the whole pages among these bytes now, which is cheaper than a fault for each. It is
 * only a hint, and does nothing for a few. */
void kithi_prefault(const void *bytes, size_t size);

#endif
