/* Reads the body of a save, which is in memory and may hold anything. Every count is held against
 * the bytes that are left before it is used, so the size of a save bounds the work and the memory.
 */
#ifndef KITHI_STATE_READER_H
#define KITHI_STATE_READER_H

#include "base/arena.h"
#include "storage/store.h"

enum { KITHI_KEPT_NAME = 128 };

typedef struct kithi_reader {
    const unsigned char *at, *end;
    kithi_store *store;
    kithi_arena arena; /* for all that is made of the save */
    kithi_fault *fault;
    char *kept_name; /* KITHI_KEPT_NAME bytes that outlive the save, for a fault to point to */
} kithi_reader;

/* Some bytes of the save that are not NUL. */
typedef struct kithi_saved_text {
    const char *bytes;
    size_t length;
} kithi_saved_text;

static inline uint64_t kithi_number_at(const unsigned char *bytes, size_t width) {
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++) number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

/* All of these are false or NULL, with the fault, on failure. */

/* Passes on whether the save is as it should be. */
static inline bool kithi_expect(const kithi_reader *in, bool holds, const char *or_else) {
    return holds || KITHI_FAIL(in->fault, KITHI_FAULT_BAD_SAVE, .text = or_else);
}

const unsigned char *kithi_read_bytes(kithi_reader *in, size_t count, size_t size);

/* One of up to four bytes. */
bool kithi_read_number(kithi_reader *in, size_t width, uint32_t *number);

/* How many items follow, each of which takes at least `size` bytes. */
bool kithi_read_count(kithi_reader *in, size_t size, uint32_t *count);

bool kithi_read_text(kithi_reader *in, kithi_saved_text *text);

/* Zeroed room in the arena, even for no items. */
void *kithi_room_for(kithi_reader *in, size_t count, size_t size);

#endif
