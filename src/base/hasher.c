/* Apart from hash.c, so that it can be compiled for size: only saves are hashed in pieces. */
#include "base/hash.h"

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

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
