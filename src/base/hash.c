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

struct kithi_hasher {
    XXH3_state_t state;
};

kithi_hasher *kithi_hasher_new(kithi_heap *heap) {
    kithi_hasher *hasher = kithi_alloc(heap, sizeof *hasher, _Alignof(kithi_hasher));
    if (hasher) XXH3_64bits_reset(&hasher->state);
    return hasher;
}

void kithi_hasher_free(kithi_heap *heap, kithi_hasher *hasher) {
    kithi_free(heap, hasher, sizeof *hasher, _Alignof(kithi_hasher));
}

void kithi_hasher_add(kithi_hasher *hasher, const void *bytes, size_t size) {
    XXH3_64bits_update(&hasher->state, bytes, size);
}

uint64_t kithi_hasher_key(const kithi_hasher *hasher) {
    const uint64_t hash = XXH3_64bits_digest(&hasher->state);
    return hash ? hash : 1;
}
