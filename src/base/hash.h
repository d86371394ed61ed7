/* XXH3, behind this header so that nothing of xxHash reaches the engine. */
#ifndef KITHI_BASE_HASH_H
#define KITHI_BASE_HASH_H

#include "base/heap.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The 64-bit XXH3 of the bytes, except that it is never zero: so it can be a map's key. */
uint64_t kithi_hash_key(const void *bytes, size_t size);

/* The kithi_hash_key() of a name, without its terminator. */
static inline uint64_t kithi_name_key(const char *name) {
    return kithi_hash_key(name, strlen(name));
}

/* Works out the kithi_hash_key() of bytes that come in pieces. */
typedef struct kithi_hasher kithi_hasher;

/* NULL if memory runs out, which freeing ignores. */
kithi_hasher *kithi_hasher_new(kithi_heap *heap);
void kithi_hasher_free(kithi_heap *heap, kithi_hasher *hasher);

void kithi_hasher_add(kithi_hasher *hasher, const void *bytes, size_t size);
uint64_t kithi_hasher_key(const kithi_hasher *hasher);

/* Scrambles a number, one to one. It is SplitMix64's last step. */
static inline uint64_t kithi_mix(uint64_t number) {
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9U;
    number = (number ^ number >> 27) * 0x94D049BB133111EBU;
    return number ^ number >> 31;
}

/* The hash of two numbers, which is never zero either. */
static inline uint64_t kithi_hash_both(uint64_t first, uint64_t second) {
    const uint64_t hash = kithi_mix(kithi_mix(first) ^ second);
    return hash ? hash : 1;
}

#endif
