/* Reads the body of a save, which is in memory and may hold anything. Every count is compared with
 * the bytes that are left before it is used, so the size of a save bounds the work and the memory.
 */
#ifndef KITHI_STATE_SAVE_READER_H
#define KITHI_STATE_SAVE_READER_H

#include "base/arena.h"
#include "base/text.h"
#include "state/save/format.h"
#include "storage/store.h"

#include <kith/save.h>

/* The room for the path of a member, and for a line that has one with its entity and its value. */
enum { KITHI_PATH_SIZE = 256, KITHI_LINE_SIZE = 768 };

typedef struct kithi_loss {
    struct kithi_loss *next;
    char note[];
} kithi_loss;

typedef struct kithi_reader {
    const unsigned char *at, *end;
    uint32_t version;
    kithi_store *store;
    kithi_arena arena;   /* for all that is made of the save, and is installed */
    kithi_arena scratch; /* for what only leads up to that */
    kithi_fault *fault;
    char *line; /* room that outlives the save, for a fault's words */

    kith_load_desc desc;
    kithi_loss *first_loss, *last_loss; /* in the arena, for `on_loss` */
    kithi_map noted;                    /* the hashes of their notes */
} kithi_reader;

/* A name, as it lies in the save: not empty, and with no NUL in it or after it. */
typedef struct kithi_saved_text {
    const char *bytes;
    size_t length;
} kithi_saved_text;

static inline uint64_t kithi_number_at(const unsigned char *bytes, size_t width) {
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++) number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

static inline uint32_t kithi_u32_at(const unsigned char *numbers, size_t index) {
    const unsigned char *bytes = numbers + index * KITHI_U32_SIZE;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Fills in the fault of a corrupt save. `reason` is a literal. */
void kithi_note_bad_save(kithi_fault *fault, const char *reason);

/* All that follow are false or NULL, with the fault, on failure. */

/* Passes on whether the save is as it should be. */
KITHI_HOT bool kithi_require(const kithi_reader *in, bool holds, const char *or_else) {
    if (!holds) kithi_note_bad_save(in->fault, or_else);
    return holds;
}

/* Passes over `count` items of `size` bytes, and gives the first. */
const unsigned char *kithi_read_bytes(kithi_reader *in, size_t count, size_t size);

/* Passes over a `u64` size and that many bytes, and gives the first of those. */
const unsigned char *kithi_read_block(kithi_reader *in, size_t *size);

bool kithi_read_u8(kithi_reader *in, uint32_t *number);
bool kithi_read_u32(kithi_reader *in, uint32_t *number);

/* How many items follow, each of which takes at least `size` bytes. */
bool kithi_read_count(kithi_reader *in, size_t size, uint32_t *count);

bool kithi_read_text(kithi_reader *in, kithi_saved_text *text);

/* A text, copied into the scratch with a NUL. */
const char *kithi_read_name(kithi_reader *in);

/* Begins the reader's `line`. */
kithi_text kithi_begin_line(const kithi_reader *in);

/* Takes that line as the note of a loss, which it keeps unless it has it already, or refuses. */
bool kithi_note_loss(kithi_reader *in);

/* Zeroed room in the arena, or in the scratch, even for no items. */
void *kithi_room_for(kithi_reader *in, size_t count, size_t size);
void *kithi_scratch_for(kithi_reader *in, size_t count, size_t size);

#endif
