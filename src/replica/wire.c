#include "replica/wire.h"

#include <kith/replica.h>

void kithi_put_fixed32(kithi_wire_out *out, uint32_t number) {
    uint8_t bytes[4];
    kithi_copy_number(bytes, &number, sizeof bytes);
    kithi_put_bytes(out, bytes, sizeof bytes);
}

const uint8_t *kithi_get_bytes(kithi_wire_in *in, size_t size) {
    in->is_bad |= size > in->left;
    if (in->is_bad) return NULL;
    in->data += size;
    in->left -= size;
    return in->data - size;
}

uint8_t kithi_get_byte(kithi_wire_in *in) {
    const uint8_t *byte = kithi_get_bytes(in, 1);
    return byte ? *byte : 0;
}

uint32_t kithi_get_fixed32(kithi_wire_in *in) {
    uint32_t number = 0;
    const uint8_t *bytes = kithi_get_bytes(in, sizeof number);
    if (bytes) kithi_copy_number(&number, bytes, sizeof number);
    return number;
}

uint64_t kithi_get_varint(kithi_wire_in *in, uint64_t most) {
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 63; shift += 7) {
        byte = kithi_get_byte(in);
        number |= (uint64_t)(byte & 0x7F) << shift;
    }
    in->is_bad |= byte & 0x80 || number > most;
    return in->is_bad ? 0 : number;
}

/* A sum, so that no word waits for the one before. */
static uint32_t checksum_of(const uint8_t *bytes, size_t size) {
    const uint64_t step = 0xD6E8FEB86659FD93U;
    uint64_t sum = kithi_digest_word(0, size);
    size_t at = 0;
    for (; at + 8 <= size; at += 8) sum += kithi_digest_bytes(at * step, bytes + at, 8);
    if (at < size) sum += kithi_digest_bytes(at * step, bytes + at, size - at);
    return (uint32_t)sum;
}

kithi_wire_out kithi_packet_begin(void *packet, size_t capacity, kithi_packet_kind kind,
                                  uint32_t fingerprint) {
    kithi_wire_out out = {packet, 0, capacity - KITHI_CHECKSUM_SIZE};
    kithi_put_byte(&out, (uint8_t)(KITH_REPLICA_VERSION << 2 | kind));
    kithi_put_fixed32(&out, fingerprint);
    return out;
}

size_t kithi_packet_seal(void *packet, size_t size) {
    kithi_wire_out out = {packet, size, size + KITHI_CHECKSUM_SIZE};
    kithi_put_fixed32(&out, checksum_of(packet, size));
    return out.size;
}

bool kithi_packet_open(kithi_host *host, const void *bytes, size_t size, kithi_packet *packet) {
    if (!bytes) return KITHI_HOST_FAIL(host, ARGUMENT, "the packet is null");
    if (size < 1 + sizeof packet->fingerprint + KITHI_CHECKSUM_SIZE ||
        size > KITH_REPLICA_MAX_PACKET)
        return KITHI_HOST_FAIL(host, FORMAT, "no packet has %zu bytes", size);
    kithi_wire_in body = {bytes, size - KITHI_CHECKSUM_SIZE, false};
    kithi_wire_in end = {body.data + body.left, KITHI_CHECKSUM_SIZE, false};
    if (kithi_get_fixed32(&end) != checksum_of(body.data, body.left))
        return KITHI_HOST_FAIL(host, FORMAT, "the packet's checksum is wrong");
    const uint8_t first = kithi_get_byte(&body);
    if (first >> 2 != KITH_REPLICA_VERSION)
        return KITHI_HOST_FAIL(host, FORMAT, "the packet is of version %d, and this is version %d",
                               first >> 2, KITH_REPLICA_VERSION);
    packet->kind = (kithi_packet_kind)(first & 3);
    packet->fingerprint = kithi_get_fixed32(&body);
    packet->body = body;
    return true;
}
