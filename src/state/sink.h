/* Where bytes go, to be saved or hashed. Numbers are written with their lowest byte first. A
 * failure is noted, and all after it is ignored, so only the end needs a check. */
#ifndef KITHI_STATE_SINK_H
#define KITHI_STATE_SINK_H

#include <kith/type.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct kithi_sink {
    unsigned char *bytes;
    size_t count, capacity;
    /* Called when the sink is full, to make room for at least one of `wanted` more bytes. */
    bool (*make_room)(struct kithi_sink *sink, size_t wanted);
    bool has_failed;
    bool is_for_a_hash;
} kithi_sink;

void kithi_put_bytes(kithi_sink *sink, const void *bytes, size_t size);

/* Writes a number over bytes that are there already. */
static inline void kithi_write_number(unsigned char *out, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++) out[i] = (unsigned char)(number >> 8 * i);
}

static inline void kithi_put_number(kithi_sink *sink, uint64_t number, size_t width) {
    if (sink->capacity - sink->count >= width) {
        kithi_write_number(sink->bytes + sink->count, number, width);
        sink->count += width;
    } else {
        unsigned char bytes[sizeof number];
        kithi_write_number(bytes, number, width);
        kithi_put_bytes(sink, bytes, width);
    }
}

void kithi_put_u8(kithi_sink *sink, unsigned number);
void kithi_put_u32(kithi_sink *sink, size_t number);
void kithi_put_u64(kithi_sink *sink, uint64_t number);

/* Writes a string's length in four bytes, and then the bytes without their NUL. */
void kithi_put_string(kithi_sink *sink, const char *string);

/* A stream that writes to the sink, for a `save` hook. */
kith_stream kithi_stream_into(kithi_sink *sink);

#endif
