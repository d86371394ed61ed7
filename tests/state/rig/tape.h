/* A stream in memory, for the tests and the fuzzers. */
#ifndef KITH_TESTS_STATE_TAPE_H
#define KITH_TESTS_STATE_TAPE_H

#include <kith/type.h>

#include <string.h>

typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

/* What a stream appends to, and reads from the start. */
typedef struct Tape {
    Bytes bytes;
    size_t capacity;
    size_t read;
    size_t limit; /* on what it takes; 0 means none */
} Tape;

/* Each program defines this: the same bytes, in memory that has room for `capacity`. */
uint8_t *with_room(Bytes bytes, size_t capacity);

static inline size_t read_tape(void *dst, size_t size, void *ctx) {
    Tape *tape = ctx;
    if (size > tape->bytes.size - tape->read) size = tape->bytes.size - tape->read;
    if (size > 0) memcpy(dst, tape->bytes.data + tape->read, size);
    tape->read += size;
    return size;
}

static inline size_t write_tape(const void *src, size_t size, void *ctx) {
    Tape *tape = ctx;
    Bytes *bytes = &tape->bytes;
    if (tape->limit && size > tape->limit - bytes->size) size = tape->limit - bytes->size;
    if (bytes->size + size > tape->capacity) {
        tape->capacity = 2 * (bytes->size + size);
        bytes->data = with_room(*bytes, tape->capacity);
    }
    if (size > 0) memcpy(bytes->data + bytes->size, src, size);
    bytes->size += size;
    return size;
}

static inline kith_stream stream_on(Tape *tape) {
    return (kith_stream){read_tape, write_tape, tape};
}

static inline bool same_bytes(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

#endif
