/* Connections over ENet, on 127.0.0.1 alone. A real network would lose, repeat and delay packets;
 * here the sender does so, by a seed and in ticks, which makes every run the same. */
#ifndef PATROL_NET_H
#define PATROL_NET_H

#include <kith/replica.h>

#include <enet/enet.h>

typedef enum { CHANNEL_REPLICA, CHANNEL_MOVES, CHANNELS } Channel;

enum { MOST_DELAYED = 256 };

typedef struct {
    ENetPacket *packet;
    Channel channel;
    uint32_t ticks_left;
} Delayed;

/* One end of a connection. */
typedef struct Link {
    ENetPeer *peer;
    void (*receive)(void *ctx, Channel channel, const uint8_t *bytes, size_t size);
    void *ctx;
    uint32_t loss; /* in a hundred */
    uint64_t dice;
    Delayed delayed[MOST_DELAYED];
    size_t delayed_count;
} Link;

/* Listens on a port that the system chooses. */
ENetHost *net_listen(size_t connections);

/* Connects a new host to `server`, and gives both ends their `peer`. */
void net_connect(ENetHost *server, Link *server_end, Link *client_end);
void net_close(Link *server_end, Link *client_end);

void net_send(Link *link, Channel channel, const void *bytes, size_t size);

/* Sends what is due, and waits until the other end has received it. A game that runs by the clock
 * would take whatever has arrived, and not wait. */
void net_tick(Link *from, Link *to);

#endif
