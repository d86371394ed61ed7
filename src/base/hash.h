/* XXH3, behind one file so that nothing of xxHash reaches the engine. */
#ifndef KITHI_BASE_HASH_H
#define KITHI_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The 64-bit XXH3 of the bytes, except that it is never zero: so it can be a map's key. */
uint64_t kithi_hash_key(const void *bytes, size_t size);

static inline uint64_t kithi_hash_both(uint64_t first, uint64_t second) {
    const uint64_t both[] = {first, second};
    return kithi_hash_key(both, sizeof both);
}

#endif
