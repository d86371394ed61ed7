/* The default allocator: malloc for small blocks and, on Linux, mapped pages for large ones,
 * which grow without a copy and go straight back to the system. */
#ifndef KITHI_BASE_PAGES_H
#define KITHI_BASE_PAGES_H

#include <kith/allocator.h>

/* It has `resize` only where shrinking a large block costs no copy. */
kith_allocator kithi_default_allocator(void);

#endif
