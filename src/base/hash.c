#include "base/hash.h"

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#if XXH_VERSION_NUMBER < 800
#error "kith needs xxHash 0.8.0 or later: earlier ones give other hashes, which saves hold"
#endif

uint64_t kithi_hash_key(const void *bytes, size_t size) {
    const uint64_t hash = XXH3_64bits(bytes, size);
    return hash ? hash : 1;
}
