#include "net.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_DELAY = 6, REPEATS = 10, PATIENCE_MS = 60000 };

static void require(bool holds, const char *step) {
    if (holds) return;
    fprintf(stderr, "patrol: cannot %s\n", step);
    exit(EXIT_FAILURE);
}

ENetHost *net_listen(size_t connections) {
    ENetAddress address = {.port = ENET_PORT_ANY};
    require(enet_address_set_host_ip(&address, "127.0.0.1") == 0, "find 127.0.0.1");
    ENetHost *host = enet_host_create(&address, connections, CHANNELS, 0, 0);
    require(host != NULL, "open a socket");
    return host;
}

/* Waits for the next event of `host`, while `other` keeps up its end. */
static ENetEvent await(ENetHost *host, ENetHost *other, ENetEventType type) {
    ENetEvent event = {0};
    for (int waited = 0; event.type == ENET_EVENT_TYPE_NONE; waited++) {
        enet_host_flush(other);
        require(enet_host_service(host, &event, 1) >= 0 && waited < PATIENCE_MS, "receive");
    }
    require(event.type == type, "keep the connection");
    return event;
}

/* ENet would drop packets when the machine is busy, and give up a peer that is held up. */
static void ignore_the_clock(ENetPeer *peer) {
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 0, 0);
    enet_peer_timeout(peer, 0, PATIENCE_MS, PATIENCE_MS);
}

void net_connect(ENetHost *server, Link *server_end, Link *client_end) {
    ENetHost *client = net_listen(1);
    client_end->peer = enet_host_connect(client, &server->address, CHANNELS, 0);
    require(client_end->peer != NULL, "connect");
    for (int waited = 0, connected = 0; connected < 2; waited++) {
        ENetEvent event;
        require(waited < PATIENCE_MS, "connect");
        if (enet_host_service(waited % 2 ? server : client, &event, 1) <= 0) continue;
        require(event.type == ENET_EVENT_TYPE_CONNECT, "connect");
        ignore_the_clock(event.peer);
        if (event.peer != client_end->peer) server_end->peer = event.peer;
        connected++;
    }
}

static void drop_delayed(Link *link) {
    while (link->delayed_count) enet_packet_destroy(link->delayed[--link->delayed_count].packet);
}

void net_close(Link *server_end, Link *client_end) {
    drop_delayed(server_end);
    drop_delayed(client_end);
    enet_peer_reset(server_end->peer);
    enet_host_destroy(client_end->peer->host);
}

static uint32_t roll(Link *link, uint32_t bound) {
    link->dice = link->dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(link->dice >> 33) % bound;
}

void net_send(Link *link, Channel channel, const void *bytes, size_t size) {
    for (int copies = roll(link, 100) < REPEATS ? 2 : 1; copies > 0; copies--) {
        if (roll(link, 100) < link->loss || link->delayed_count == MOST_DELAYED) continue;
        /* Neither reliable nor ordered: kith-replica needs no more than UDP gives. */
        ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED);
        require(packet != NULL, "make a packet");
        link->delayed[link->delayed_count++] = (Delayed){packet, channel, roll(link, MOST_DELAY)};
    }
}

void net_tick(Link *from, Link *to) {
    size_t kept = 0;
    for (size_t i = 0; i < from->delayed_count; i++) {
        Delayed next = from->delayed[i];
        if (next.ticks_left-- > 0) {
            from->delayed[kept++] = next;
            continue;
        }
        require(enet_peer_send(from->peer, (enet_uint8)next.channel, next.packet) == 0, "send");
        const ENetEvent event = await(to->peer->host, from->peer->host, ENET_EVENT_TYPE_RECEIVE);
        to->receive(to->ctx, (Channel)event.channelID, event.packet->data,
                    event.packet->dataLength);
        enet_packet_destroy(event.packet);
    }
    from->delayed_count = kept;
}
