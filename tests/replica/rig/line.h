/* A server, its clients and the network between them. Each test starts with open_server(), and
 * closes the line before it ends. */
#ifndef KITH_TESTS_REPLICA_LINE_H
#define KITH_TESTS_REPLICA_LINE_H

#include "replica/rig/realm.h"
#include "support/fixture.h"

enum { MOST_IN_TRANSIT = 1024 };

typedef struct Packet {
    size_t size;
    uint32_t due; /* the tick at which it arrives */
    bool is_for_server;
    uint8_t bytes[KITH_REPLICA_PACKET];
} Packet;

typedef struct Line {
    Realm realm; /* the client's */
    kith_peer *peer;
    kith_client *client;
    kith_query *interest;

    /* What carry() does to packets. All zero is a perfect line without a limit. */
    uint32_t loss, repeats; /* in a hundred */
    uint32_t delay, jitter; /* in ticks */
    size_t bandwidth;       /* in packets a tick */
    uint64_t dice;
    void (*on_received)(struct Line *line);

    Packet *transit;
    size_t transit_count;
} Line;

extern Realm origin; /* the server's */
extern kith_server *server;
extern bool expects_outages; /* a client's world then ignores KITH_ERR_MEMORY */
extern uint32_t now;         /* the latest tick */

/* The server's world ignores errors if it `is_stirred`. */
void open_server(size_t packet_size, uint64_t variant, bool is_stirred);
void close_server(void);

/* With `is_picky`, the peer's interest is what has NEAR. */
Line open_line(bool is_picky);
void close_line(Line *line);

void tick(void);

/* The peer's next packet, whose size is 0 if there is none. */
Packet next_packet(const Line *line);
kith_status deliver(const Line *line, Packet packet);
void acknowledge(const Line *line);

/* Sends this tick's packets in both directions, and delivers those that are due. Returns the bytes
 * that the peer has sent. */
size_t carry(Line *line);

/* tick() and carry(). */
size_t exchange(Line *line);

kith_entity spawn_at(int32_t x, int32_t y);
kith_entity local_of(const Line *line, kith_entity remote);

/* What the client has for an entity of the server's. */
const void *seen(const Line *line, kith_entity remote, Kind kind);

/* Gives an entity a Bag of `size` times the byte `fill`. */
void set_bag(kith_entity entity, uint16_t size, uint8_t fill);

#endif
