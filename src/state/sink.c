#include "state/sink.h"

#include "base/arithmetic.h"

#include <kith/binding.h>

#include <string.h>

void kithi_put_bytes(kithi_sink *sink, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !sink->has_failed;) {
        sink->has_failed = sink->count == sink->capacity && !sink->make_room(sink, size - done);
        const size_t now = kithi_min(size - done, sink->capacity - sink->count);
        if (now) memcpy(sink->bytes + sink->count, (const char *)bytes + done, now);
        sink->count += now;
        done += now;
    }
}

void kithi_put_u8(kithi_sink *sink, unsigned number) {
    kithi_put_number(sink, number, sizeof(uint8_t));
}

void kithi_put_u32(kithi_sink *sink, size_t number) {
    kithi_put_number(sink, number, sizeof(uint32_t));
}

void kithi_put_u64(kithi_sink *sink, uint64_t number) {
    kithi_put_number(sink, number, sizeof(uint64_t));
}

void kithi_put_string(kithi_sink *sink, const char *string) {
    const size_t length = strlen(string);
    kithi_put_u32(sink, length);
    kithi_put_bytes(sink, string, length);
}

static size_t write_to_sink(const void *bytes, size_t size, void *ctx) {
    kithi_sink *sink = ctx;
    kithi_put_bytes(sink, bytes, size);
    return sink->has_failed ? 0 : size;
}

kith_stream kithi_stream_into(kithi_sink *sink) {
    return (kith_stream){.write = write_to_sink, .ctx = sink};
}

bool kith_is_hashing(const kith_stream *out) {
    return out && out->write == write_to_sink && ((const kithi_sink *)out->ctx)->is_for_a_hash;
}
