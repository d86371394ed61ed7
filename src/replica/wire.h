/* The bytes of packets: numbers, digests, and the frame that every packet has.
 * docs/replica-format.md specifies them. */
#ifndef KITHI_REPLICA_WIRE_H
#define KITHI_REPLICA_WIRE_H

#include "replica/host.h"

#include <string.h>

typedef enum kithi_packet_kind {
    KITHI_PACKET_RECORDS,
    KITHI_PACKET_GREETING, /* records, after a page of the list of types */
    KITHI_PACKET_FRAGMENT,
    KITHI_PACKET_ACKS
} kithi_packet_kind;

enum {
    KITHI_CHECKSUM_SIZE = 4,
    KITHI_LANES = 64,          /* how many split records can be under way to one client */
    KITHI_LONGEST_HEADER = 48, /* of a fragment, which has the longest, with the checksum */
};

/* Goes on counting where there is no more room, so `size` says what it would have taken. */
typedef struct kithi_wire_out {
    uint8_t *data;
    size_t size, capacity;
} kithi_wire_out;

/* Gives zeros once it is bad, so a reader needs to ask only before it relies on them. */
typedef struct kithi_wire_in {
    const uint8_t *data;
    size_t left;
    bool is_bad;
} kithi_wire_in;

/* memcpy, without a call for the usual size of a member. */
static inline void kithi_wire_copy(void *to, const void *from, size_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size) {
        memcpy(to, from, size);
    }
}

static inline void kithi_put_bytes(kithi_wire_out *out, const void *bytes, size_t size) {
    if (out->size + size <= out->capacity) kithi_wire_copy(out->data + out->size, bytes, size);
    out->size += size;
}

static inline void kithi_put_byte(kithi_wire_out *out, uint8_t byte) {
    kithi_put_bytes(out, &byte, 1);
}

static inline void kithi_put_varint(kithi_wire_out *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) kithi_put_byte(out, (uint8_t)(number | 0x80));
    kithi_put_byte(out, (uint8_t)number);
}

void kithi_put_fixed32(kithi_wire_out *out, uint32_t number);

/* NULL if there are not so many. */
const uint8_t *kithi_get_bytes(kithi_wire_in *in, size_t size);
uint8_t kithi_get_byte(kithi_wire_in *in);
uint32_t kithi_get_fixed32(kithi_wire_in *in);
/* A number above `most` is bad. */
uint64_t kithi_get_varint(kithi_wire_in *in, uint64_t most);

static inline bool kithi_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one;
}

/* Copies a number between the machine's order of bytes and little-endian, either way. */
static inline void kithi_copy_number(void *to, const void *from, size_t size) {
    if (kithi_is_little_endian()) {
        kithi_wire_copy(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[size - 1 - i];
}

/* One to one in each argument, so a change to a single word always changes a digest. */
static inline uint64_t kithi_digest_word(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9E3779B97F4A7C15U;
    digest = (digest ^ digest >> 32) * 0xD6E8FEB86659FD93U;
    return digest ^ digest >> 29;
}

/* Takes the bytes as little-endian words, the last of them padded with zeros. */
static inline uint64_t kithi_digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    uint64_t word;
    for (; size >= 8; size -= 8, at += 8) {
        kithi_copy_number(&word, at, 8);
        digest = kithi_digest_word(digest, word);
    }
    if (size == 4) {
        uint32_t half;
        kithi_copy_number(&half, at, 4);
        return kithi_digest_word(digest, half);
    }
    if (!size) return digest;
    for (word = 0; size > 0; size--) word = word << 8 | at[size - 1];
    return kithi_digest_word(digest, word);
}

/* Starts a packet of at most `capacity` bytes, with room kept for the checksum. */
kithi_wire_out kithi_packet_begin(void *packet, size_t capacity, kithi_packet_kind kind,
                                  uint32_t fingerprint);

/* Appends the checksum to `size` bytes, and returns the size of the whole. */
size_t kithi_packet_seal(void *packet, size_t size);

typedef struct kithi_packet {
    kithi_packet_kind kind;
    uint32_t fingerprint; /* of the sender's schema */
    kithi_wire_in body;
} kithi_packet;

/* Checks the version and the checksum. */
bool kithi_packet_open(kithi_host *host, const void *bytes, size_t size, kithi_packet *packet);

#endif
