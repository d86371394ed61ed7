/* The bytes that stand for a value, in a save and in the hash, when it has no `save` hook: its
 * members in their order, without padding. A value without members stands for itself. */
#ifndef KITHI_STATE_ENCODE_H
#define KITHI_STATE_ENCODE_H

#include "state/sink.h"
#include "storage/types.h"

/* The bits of one element of a member, which is 1, 2, 4 or 8 bytes wide and may be unaligned. */
uint64_t kithi_load_bits(const void *element, size_t width);
void kithi_store_bits(void *element, uint64_t bits, size_t width);

/* The bits of a signed integer of this width, as a number. */
static inline int64_t kithi_extend_sign(uint64_t bits, size_t width) {
    const uint64_t sign = (uint64_t)1 << (8 * width - 1);
    return bits & sign ? -(int64_t)(~bits & (sign - 1)) - 1 : (int64_t)bits;
}

static inline bool kithi_is_signed(kith_kind kind) {
    return kind >= KITH_I8 && kind <= KITH_I64;
}

/* The bits of a number of any kind, as a double. */
double kithi_as_double(kith_kind kind, uint64_t bits);

/* How much of a KITH_CHARS member is text. */
size_t kithi_text_length(const char *chars, size_t count);

/* Whether a type's values lie in memory just as they are encoded. */
bool kithi_is_flat(const kithi_types *types, const kithi_type *type);

void kithi_encode(kithi_sink *sink, const kithi_types *types, const kithi_type *type,
                  const char *value);

#endif
