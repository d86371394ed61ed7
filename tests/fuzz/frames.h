/* What the two targets of kith-replica share. An input is a row of packets, each a byte of length,
 * a byte of kind, and a body. The target adds the rest, or few mutants would pass the checksum. */
#ifndef KITH_TESTS_FUZZ_FRAMES_H
#define KITH_TESTS_FUZZ_FRAMES_H

#include "fuzz/target.h"
#include "replica/rig/realm.h"
#include "replica/wire.h"
#include "support/heap.h"

#include <stdlib.h>

enum { PACKET_SIZE = 250, FRAME_HEAD = 5, FRAME = FRAME_HEAD + KITHI_CHECKSUM_SIZE };

static inline void count_report(kith_status status, const char *message, void *ctx) {
    (void)status;
    expect(strchr(message, '\n') == NULL);
    ++*(size_t *)ctx;
}

static inline Realm counted_realm(void *reports, uint64_t variant) {
    const kith_world_desc desc = {
        .allocator = heap_allocator(false), .on_error = count_report, .error_ctx = reports};
    return realm_new(&desc, variant);
}

static inline void add_to_input(Tape *input, const uint8_t *packet, size_t size) {
    write_tape((uint8_t[]){(uint8_t)(size - FRAME), packet[0]}, 2, input);
    write_tape(packet + FRAME_HEAD, size - FRAME, input);
}

/* The next packet, with the fingerprint of `model`, in a block from malloc of just its size. It has
 * no data at the end of the input. */
static inline Bytes next_of_input(kithi_wire_in *input, const uint8_t *model) {
    const size_t size = kithi_get_byte(input);
    const uint8_t kind = kithi_get_byte(input);
    const uint8_t *body = kithi_get_bytes(input, size);
    if (!body) return (Bytes){0};
    uint8_t *packet = with_room((Bytes){0}, size + FRAME);
    memcpy(packet, model, FRAME_HEAD);
    packet[0] = kind;
    memcpy(packet + FRAME_HEAD, body, size);
    return (Bytes){packet, kithi_packet_seal(packet, FRAME_HEAD + size)};
}

#endif
