/* What one client is sent, and when.
 *
 * A peer has a **view** of each slot. An **epoch** of a view begins when an entity enters or leaves
 * it, and `acked` is the latest tick of this epoch whose record the client has confirmed. Until
 * that is as late as the replica's last change, the slot is in the queue, in a parcel, or in a
 * flight that will put it back. So the client converges, and a peer keeps no history of values.
 *
 * A **flight** is what a packet carried. A **parcel** is a record that is too large for one packet.
 * It stays as it was written until each fragment is confirmed, however the entity changes. */
#ifndef KITHI_REPLICA_PEER_H
#define KITHI_REPLICA_PEER_H

#include "replica/census.h"

typedef struct kithi_parcel {
    uint8_t *bytes; /* the record, then the state of each fragment; NULL if the lane is free */
    uint64_t number;
    uint32_t slot, tick, size;
    uint32_t fragment_count, unacked;
    uint32_t first_due; /* no earlier fragment is due */
} kithi_parcel;

struct kith_peer {
    kith_server *server;
    kith_peer *next;
    kith_query *interest;
    kithi_buffer views, masks;
    kithi_buffer queue;  /* a ring of slots, with room for all: a power of two */
    uint32_t head, tail; /* of the queue; they only rise, and may wrap */

    /* Packets are numbered from 0. Those before `oldest` are forgotten, and those before `awaited`
     * are confirmed or taken for lost. */
    uint64_t oldest, awaited, next_packet;
    uint64_t confirmed;  /* the packet after the latest that was confirmed */
    uint32_t round_trip; /* in eighths of a tick, smoothed */
    uint32_t greeted_at, next_page;

    uint64_t parcels_made;
    uint32_t busy_lanes;
    kithi_parcel parcels[KITHI_LANES];
    /* A ring, by the packet's number. A flight that is confirmed is NULL. */
    struct kithi_flight *flights[KITH_REPLICA_WINDOW];
};

struct kith_server {
    kithi_host host;
    kithi_census census;
    kith_peer *peers;
    kithi_buffer wanted; /* masks, for the peer that is being updated */
    kithi_buffer slots;  /* of the packet that is being written */
};

void kithi_peer_init(kith_peer *peer, kith_server *server);
void kithi_peer_clear(kith_peer *peer);

/* Makes room for all the slots of the census. */
bool kithi_peer_reserve(kith_peer *peer);

/* Queues what this tick means to the peer. `wanted` has a mask for each group of slots. If it is
 * NULL, the peer keeps the entities that it has, and gets no others. */
void kithi_peer_update(kith_peer *peer, const uint64_t *wanted);

#endif
