#include "host.h"

#include <stdlib.h>

/* No player is told of the fence, so one that walks into it has predicted wrongly. */
enum { FENCE_X = 40, SIGHT = 12, PACKETS_A_TICK = 2, PACE = 8 };

void host_open(Host *host) {
    kith_world *world = open_world("server");
    *host = (Host){
        .world = world,
        .SeenBy_id = kith_register(
            world, &(kith_type_desc){.name = "SeenBy", .storage = KITH_STORAGE_SPARSE}),
        .guards = KITH_QUERY(world, KITH_INOUT(Spot), {.id = Pilot_id, .match = KITH_WITHOUT}),
        .everyone = KITH_QUERY(world, KITH_IN(Spot)),
        .server = kith_server_new(world, &replicated),
    };
    for (int32_t i = 0; i < GUARDS; i++)
        KITH_SPAWN(world, KITH_VALUE(Spot, {i % 20 * 4, i / 20 * 4}));
}

void host_close(Host *host) {
    kith_server_free(host->server);
    kith_world_free(host->world);
}

/* Makes each move once and in order, however often it arrives. */
static void obey(const Seat *seat, const uint8_t *message, size_t size) {
    Pilot *pilot = kith_get_mut(seat->world, seat->unit, Pilot_id);
    Spot *spot = kith_get_mut(seat->world, seat->unit, Spot_id);
    if (size < MOVES_HEADER || size > MOVES_HEADER + MOST_MOVES) return;
    for (size_t i = MOVES_HEADER + (uint8_t)(pilot->moves_done - message[0]); i < size; i++) {
        const Spot next = moved(*spot, (Move)(message[i] % 4));
        if (next.x != FENCE_X) *spot = next;
        pilot->moves_done++;
    }
}

static void receive(void *ctx, Channel channel, const uint8_t *bytes, size_t size) {
    const Seat *seat = ctx;
    if (channel == CHANNEL_MOVES) obey(seat, bytes, size);
    if (channel == CHANNEL_REPLICA) kith_peer_receive(seat->peer, bytes, size);
}

Seat *host_admit(Host *host, Spot start) {
    Seat *seat = &host->seats[host->seat_count];
    *seat = (Seat){.link = {.receive = receive, .ctx = seat}, .world = host->world};
    seat->unit = KITH_SPAWN(host->world, KITH_VALUE(Spot, {start.x, start.y}),
                            KITH_VALUE(Pilot, {.player = host->seat_count}));
    seat->in_sight = KITH_QUERY(host->world, {.id = kith_pair(host->SeenBy_id, seat->unit)});
    seat->peer = kith_peer_new(host->server, seat->in_sight);
    host->seat_count++;
    return seat;
}

void host_move_guards(Host *host, uint32_t tick) {
    for (kith_iter it = kith_query_iter(host->world, host->guards); kith_next(&it);) {
        Spot *spots = KITH_COLUMN_MUT(&it, Spot, 0);
        for (size_t i = tick % 4; i < it.count; i += 4)
            spots[i] = moved(spots[i], (tick / PACE + i) % 2 ? NORTH : SOUTH);
    }
}

/* Interest is a query, so distance becomes a pair. SeenBy is not listed, and stays here. */
static void look_around(const Host *host, const Seat *seat) {
    const Spot eye = *KITH_GET(host->world, seat->unit, Spot);
    const kith_id seen = kith_pair(host->SeenBy_id, seat->unit);
    for (kith_iter it = kith_query_iter(host->world, host->everyone); kith_next(&it);) {
        const Spot *spots = KITH_COLUMN(&it, Spot, 0);
        for (size_t i = 0; i < it.count; i++) {
            const bool is_near = abs(spots[i].x - eye.x) + abs(spots[i].y - eye.y) <= SIGHT;
            const bool was_near = kith_has(it.world, it.entities[i], seen);
            if (is_near && !was_near) kith_add(it.world, it.entities[i], seen, NULL);
            if (was_near && !is_near) kith_remove(it.world, it.entities[i], seen);
        }
    }
}

void host_send(Host *host) {
    for (uint32_t i = 0; i < host->seat_count; i++) look_around(host, &host->seats[i]);
    kith_server_tick(host->server);
    for (Seat *seat = host->seats; seat < host->seats + host->seat_count; seat++) {
        uint8_t packet[KITH_REPLICA_PACKET];
        size_t size;
        for (int i = 0; i < PACKETS_A_TICK && (size = kith_peer_send(seat->peer, packet)); i++)
            net_send(&seat->link, CHANNEL_REPLICA, packet, size);
    }
}
