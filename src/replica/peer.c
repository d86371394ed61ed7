#include "replica/peer.h"

enum { FIRST_ROUND_TRIP = 2, EIGHTHS = 8, AHEAD = 12 };

typedef struct view {
    uint32_t since; /* the tick at which the epoch began */
    uint32_t acked; /* 0 if nothing of it is confirmed */
    uint32_t sent;  /* the tick of the latest record; 0 if the client knows of nothing here */
} view;

/* For a group of slots, with a bit for each. */
typedef struct masks {
    uint64_t visible, queued;
} masks;

typedef struct kithi_flight {
    uint32_t tick;
    uint32_t lane, fragment; /* if it has a `parcel` */
    uint32_t slot_count;
    uint64_t parcel;
    uint32_t slots[];
} flight;

typedef enum fragment_state { FRAGMENT_DUE, FRAGMENT_SENT, FRAGMENT_ACKED } fragment_state;

typedef kithi_parcel parcel;

/* ---- Views and the queue ---- */

static view *view_of(const kith_peer *peer, uint32_t slot) {
    return (view *)peer->views.data + slot;
}

static masks *masks_of(const kith_peer *peer, uint32_t slot) {
    return (masks *)peer->masks.data + slot / KITHI_GROUP_SLOTS;
}

static uint64_t bit_of(uint32_t slot) {
    return UINT64_C(1) << slot % KITHI_GROUP_SLOTS;
}

static bool sees(const kith_peer *peer, uint32_t slot) {
    return masks_of(peer, slot)->visible & bit_of(slot);
}

static uint32_t *queued_at(const kithi_buffer *queue, uint32_t turn) {
    return (uint32_t *)queue->data + (turn & (queue->size / sizeof turn - 1));
}

static inline void enqueue(kith_peer *peer, uint32_t slot) {
    if (masks_of(peer, slot)->queued & bit_of(slot)) return;
    masks_of(peer, slot)->queued |= bit_of(slot);
    *queued_at(&peer->queue, peer->tail++) = slot;
}

static void dequeue(kith_peer *peer) {
    const uint32_t slot = *queued_at(&peer->queue, peer->head++);
    masks_of(peer, slot)->queued &= ~bit_of(slot);
}

static bool reserve_queue(kith_peer *peer, size_t slots) {
    if (slots * sizeof(uint32_t) <= peer->queue.size) return true;
    size_t room = KITHI_GROUP_SLOTS;
    while (room < slots) room *= 2;
    kithi_buffer larger = {0};
    if (!kithi_buffer_cover(&peer->server->host, &larger, room, sizeof(uint32_t))) return false;
    for (uint32_t turn = peer->head; turn != peer->tail; turn++)
        *queued_at(&larger, turn) = *queued_at(&peer->queue, turn);
    kithi_buffer_free(&peer->server->host, &peer->queue);
    peer->queue = larger;
    return true;
}

static void confirm_slot(kith_peer *peer, uint32_t slot, uint32_t tick) {
    view *seen = view_of(peer, slot);
    if (tick < seen->since || tick <= seen->acked) return;
    seen->acked = tick;
    if (!sees(peer, slot)) seen->sent = 0;
}

/* ---- Parcels ---- */

static size_t fragment_size(const kith_peer *peer) {
    return peer->server->census.schema.packet_size - KITHI_LONGEST_HEADER;
}

static parcel *parcel_of_slot(kith_peer *peer, uint32_t slot) {
    for (size_t i = 0; peer->busy_lanes && i < KITHI_LANES; i++)
        if (peer->parcels[i].bytes && peer->parcels[i].slot == slot) return &peer->parcels[i];
    return NULL;
}

/* The parcel that a flight carried a fragment of, if that is still under way. */
static parcel *parcel_of_flight(kith_peer *peer, const flight *carried) {
    parcel *lane = &peer->parcels[carried->lane];
    return lane->bytes && lane->number == carried->parcel ? lane : NULL;
}

static void end_parcel(kith_peer *peer, parcel *lane) {
    if (!lane || !lane->bytes) return;
    kithi_host_free(&peer->server->host, lane->bytes, (size_t)lane->size + lane->fragment_count);
    lane->bytes = NULL;
    peer->busy_lanes--;
}

/* False if no lane is free, and on failure. */
static bool begin_parcel(kith_peer *peer, uint32_t slot, size_t size) {
    const kithi_census *census = &peer->server->census;
    if (peer->busy_lanes == KITHI_LANES) return false;
    parcel *lane = peer->parcels;
    while (lane->bytes) lane++;
    const uint32_t count = (uint32_t)((size - 1) / fragment_size(peer) + 1);
    uint8_t *bytes = kithi_host_alloc(&peer->server->host, size + count);
    if (!bytes) return false;
    kithi_record_write(&census->schema, slot, kithi_census_entry(census, slot)->replica,
                       view_of(peer, slot)->acked, &(kithi_wire_out){bytes, 0, size});
    memset(bytes + size, FRAGMENT_DUE, count);
    *lane =
        (parcel){bytes, ++peer->parcels_made, slot, census->tick, (uint32_t)size, count, count, 0};
    view_of(peer, slot)->sent = census->tick;
    peer->busy_lanes++;
    return true;
}

/* The oldest parcel that has a fragment to send, which is then its `first_due`; or NULL. */
static parcel *due_parcel(kith_peer *peer) {
    parcel *oldest = NULL;
    for (parcel *lane = peer->parcels; peer->busy_lanes && lane < peer->parcels + KITHI_LANES;
         lane++) {
        if (!lane->bytes) continue;
        const uint8_t *states = lane->bytes + lane->size;
        while (lane->first_due < lane->fragment_count && states[lane->first_due] != FRAGMENT_DUE)
            lane->first_due++;
        if (lane->first_due < lane->fragment_count && (!oldest || lane->number < oldest->number))
            oldest = lane;
    }
    return oldest;
}

/* ---- Flights ---- */

static flight **flight_at(kith_peer *peer, uint64_t number) {
    return &peer->flights[number % KITH_REPLICA_WINDOW];
}

static void forget_flight(kith_peer *peer, uint64_t number) {
    flight **place = flight_at(peer, number);
    if (!*place) return;
    kithi_host_free(&peer->server->host, *place,
                    sizeof **place + (*place)->slot_count * sizeof(uint32_t));
    *place = NULL;
}

/* Puts back what has not been sent again since. The flight may still be confirmed later. */
static void take_for_lost(kith_peer *peer, const flight *lost) {
    parcel *lane = parcel_of_flight(peer, lost);
    if (lane && lane->bytes[lane->size + lost->fragment] == FRAGMENT_SENT) {
        lane->bytes[lane->size + lost->fragment] = FRAGMENT_DUE;
        if (lost->fragment < lane->first_due) lane->first_due = lost->fragment;
    }
    for (uint32_t i = 0; i < lost->slot_count; i++)
        if (view_of(peer, lost->slots[i])->sent == lost->tick) enqueue(peer, lost->slots[i]);
}

static void age_flights(kith_peer *peer) {
    const uint32_t tick = peer->server->census.tick;
    const uint32_t usual = 2 + peer->round_trip * 3 / 2 / EIGHTHS;
    const uint32_t timeout = usual < KITH_REPLICA_PATIENCE ? usual : KITH_REPLICA_PATIENCE;
    for (; peer->awaited < peer->next_packet; peer->awaited++) {
        const flight *waiting = *flight_at(peer, peer->awaited);
        if (waiting && tick - waiting->tick < timeout) break;
        if (waiting) take_for_lost(peer, waiting);
    }
    for (; peer->oldest < peer->awaited; peer->oldest++) {
        const flight *waiting = *flight_at(peer, peer->oldest);
        if (waiting && tick - waiting->tick < KITH_REPLICA_PATIENCE) break;
        forget_flight(peer, peer->oldest);
    }
}

/* A full window gives up its oldest flight only if a later one has overtaken it. Otherwise, on a
 * slow line, every flight could be forgotten before it is confirmed. */
static bool make_room_for_flight(kith_peer *peer) {
    if (peer->next_packet - peer->oldest < KITH_REPLICA_WINDOW) return true;
    if (peer->oldest >= peer->awaited || peer->oldest >= peer->confirmed) return false;
    forget_flight(peer, peer->oldest++);
    return true;
}

/* Notes the packet that is being written, with the server's `slots`. NULL on failure. */
static flight *begin_flight(kith_peer *peer) {
    kith_server *server = peer->server;
    flight *made = kithi_host_alloc(&server->host, sizeof *made + server->slots.size);
    if (!made) return NULL;
    *made = (flight){.tick = server->census.tick,
                     .slot_count = (uint32_t)(server->slots.size / sizeof(uint32_t))};
    kithi_wire_copy(made->slots, server->slots.data, server->slots.size);
    *flight_at(peer, peer->next_packet++) = made;
    return made;
}

static void confirm_flight(kith_peer *peer, uint64_t number) {
    const flight *landed = number < peer->oldest ? NULL : *flight_at(peer, number);
    if (!landed) return;
    for (uint32_t i = 0; i < landed->slot_count; i++)
        KITHI_PREFETCH(view_of(peer, landed->slots[i]));
    for (uint32_t i = 0; i < landed->slot_count; i++)
        confirm_slot(peer, landed->slots[i], landed->tick);
    parcel *lane = parcel_of_flight(peer, landed);
    if (lane && lane->bytes[lane->size + landed->fragment] != FRAGMENT_ACKED) {
        lane->bytes[lane->size + landed->fragment] = FRAGMENT_ACKED;
        if (--lane->unacked == 0) {
            confirm_slot(peer, lane->slot, lane->tick);
            enqueue(peer, lane->slot); /* it may have changed meanwhile */
            end_parcel(peer, lane);
        }
    }
    const uint32_t taken = peer->server->census.tick - landed->tick;
    peer->round_trip = peer->round_trip * (EIGHTHS - 1) / EIGHTHS + taken;
    if (number >= peer->confirmed) peer->confirmed = number + 1;
    forget_flight(peer, number);
}

/* ---- The server's calls ---- */

void kithi_peer_init(kith_peer *peer, kith_server *server) {
    memset(peer, 0, sizeof *peer);
    peer->server = server;
    peer->round_trip = FIRST_ROUND_TRIP * EIGHTHS;
}

void kithi_peer_clear(kith_peer *peer) {
    kithi_host *host = &peer->server->host;
    for (uint64_t i = peer->oldest; i < peer->next_packet; i++) forget_flight(peer, i);
    for (size_t i = 0; i < KITHI_LANES; i++) end_parcel(peer, &peer->parcels[i]);
    kithi_buffer_free(host, &peer->views);
    kithi_buffer_free(host, &peer->masks);
    kithi_buffer_free(host, &peer->queue);
}

bool kithi_peer_reserve(kith_peer *peer) {
    kithi_host *host = &peer->server->host;
    const size_t groups = kithi_census_group_count(&peer->server->census);
    return kithi_buffer_cover(host, &peer->views, groups * KITHI_GROUP_SLOTS, sizeof(view)) &&
           kithi_buffer_cover(host, &peer->masks, groups, sizeof(masks)) &&
           reserve_queue(peer, groups * KITHI_GROUP_SLOTS);
}

void kithi_peer_update(kith_peer *peer, const uint64_t *wanted) {
    const kithi_census *census = &peer->server->census;
    const kithi_slot_group *groups = census->groups.data;
    masks *own = peer->masks.data;
    age_flights(peer);
    for (size_t i = 0; i < kithi_census_group_count(census); i++) {
        const kithi_slot_group *group = &groups[i];
        const uint64_t now = group->present & (wanted ? wanted[i] : own[i].visible & ~group->born);
        const uint64_t renewed = (now ^ own[i].visible) | (now & group->born);
        own[i].visible = now;
        for (uint64_t mask = renewed; mask;) {
            const uint32_t slot = kithi_take_slot(i, &mask);
            view_of(peer, slot)->since = census->tick;
            view_of(peer, slot)->acked = 0;
            end_parcel(peer, parcel_of_slot(peer, slot));
        }
        for (uint64_t mask = renewed | (now & group->changed); mask;)
            enqueue(peer, kithi_take_slot(i, &mask));
    }
}

/* ---- Packets ---- */

static kithi_wire_out begin_packet(const kith_peer *peer, void *packet, kithi_packet_kind kind,
                                   uint32_t tick) {
    const kithi_schema *schema = &peer->server->census.schema;
    kithi_wire_out out = kithi_packet_begin(packet, schema->packet_size, kind, schema->fingerprint);
    kithi_put_varint(&out, peer->next_packet);
    kithi_put_varint(&out, tick);
    return out;
}

static size_t write_fragment(kith_peer *peer, parcel *lane, void *packet) {
    const size_t step = fragment_size(peer);
    const size_t at = lane->first_due * step;
    kithi_wire_out out = begin_packet(peer, packet, KITHI_PACKET_FRAGMENT, lane->tick);
    flight *made = begin_flight(peer);
    if (!made) return 0;
    made->parcel = lane->number;
    made->lane = (uint32_t)(lane - peer->parcels);
    made->fragment = lane->first_due;
    lane->bytes[lane->size + made->fragment] = FRAGMENT_SENT;
    const uint64_t header[] = {made->lane, lane->number, lane->size, step, made->fragment};
    for (size_t i = 0; i < KITHI_COUNT_OF(header); i++) kithi_put_varint(&out, header[i]);
    kithi_put_bytes(&out, lane->bytes + at, lane->size - at < step ? lane->size - at : step);
    return kithi_packet_seal(packet, out.size);
}

/* Takes slots from the queue until one does not fit, and lists those written in `slots`. */
static void write_records(kith_peer *peer, kithi_wire_out *out) {
    kith_server *server = peer->server;
    for (; peer->head != peer->tail; dequeue(peer)) {
        const uint32_t slot = *queued_at(&peer->queue, peer->head);
        const uint32_t coming = *queued_at(&peer->queue, peer->head + AHEAD);
        KITHI_PREFETCH(view_of(peer, coming));
        KITHI_PREFETCH(kithi_census_entry(&server->census, coming));
        const bool is_visible = sees(peer, slot);
        const uint32_t changed_at = kithi_census_entry(&server->census, slot)->changed_at;
        view *seen = view_of(peer, slot);
        const bool is_behind = is_visible ? seen->acked < changed_at : seen->sent != 0;
        if (!is_behind || parcel_of_slot(peer, slot)) continue;
        const size_t start = out->size;
        if (!kithi_census_write(&server->host, &server->census, slot, is_visible, seen->acked, out))
            return;
        if (out->size > out->capacity) {
            const size_t size = out->size - start;
            out->size = start;
            if (size > fragment_size(peer) && begin_parcel(peer, slot, size)) dequeue(peer);
            return;
        }
        uint32_t *listed = kithi_buffer_add(&server->host, &server->slots, sizeof *listed);
        if (!listed) return;
        *listed = slot;
        seen->sent = server->census.tick;
    }
}

static size_t write_packet(kith_peer *peer, void *packet) {
    kith_server *server = peer->server;
    const kithi_census *census = &server->census;
    server->slots.size = 0;
    parcel *lane = due_parcel(peer);
    if ((!lane && peer->head == peer->tail) || !make_room_for_flight(peer)) return 0;
    /* Until the client answers, each tick begins with the types, so that it can name a mismatch. */
    const bool greets = !peer->confirmed && peer->greeted_at != census->tick;
    if (lane && !greets) return write_fragment(peer, lane, packet);

    kithi_wire_out out = begin_packet(
        peer, packet, greets ? KITHI_PACKET_GREETING : KITHI_PACKET_RECORDS, census->tick);
    if (greets) {
        peer->next_page = kithi_schema_write_page(&census->schema, peer->next_page, &out);
        peer->greeted_at = census->tick;
    }
    write_records(peer, &out);
    if (server->host.status == KITH_OK && !server->slots.size && !greets) {
        lane = due_parcel(peer);
        return lane ? write_fragment(peer, lane, packet) : 0;
    }
    if (server->host.status == KITH_OK && begin_flight(peer))
        return kithi_packet_seal(packet, out.size);
    for (size_t i = 0; i < server->slots.size / sizeof(uint32_t); i++)
        enqueue(peer, ((const uint32_t *)server->slots.data)[i]);
    return 0;
}

size_t kith_peer_send(kith_peer *peer, void *packet) {
    if (!peer) return 0;
    kithi_host *host = &peer->server->host;
    const bool can_write = packet || KITHI_HOST_FAIL(host, ARGUMENT, "the packet is null");
    const size_t size = can_write ? write_packet(peer, packet) : 0;
    kithi_host_finish(host, __func__);
    return size;
}

static bool read_acks(kith_peer *peer, kithi_packet *packet) {
    kithi_host *host = &peer->server->host;
    kithi_wire_in *in = &packet->body;
    if (packet->kind != KITHI_PACKET_ACKS)
        return KITHI_HOST_FAIL(host, FORMAT, "the packet is not from a client");
    if (packet->fingerprint != peer->server->census.schema.fingerprint)
        return KITHI_HOST_FAIL(host, FORMAT, "the packet is from a client with other types");
    const uint64_t first = kithi_get_varint(in, peer->next_packet);
    size_t count = in->left * 8;
    while (count && !(in->data[(count - 1) / 8] >> (count - 1) % 8 & 1)) count--;
    if (in->is_bad || !in->left || count > peer->next_packet - first)
        return KITHI_HOST_FAIL(host, FORMAT, "the packet acknowledges one that was never sent");
    for (size_t i = 0; i < count; i++)
        if (in->data[i / 8] >> i % 8 & 1) confirm_flight(peer, first + i);
    return true;
}

kith_status kith_peer_receive(kith_peer *peer, const void *packet, size_t size) {
    if (!peer) return KITH_ERR_ARGUMENT;
    kithi_packet opened;
    if (kithi_packet_open(&peer->server->host, packet, size, &opened)) read_acks(peer, &opened);
    return kithi_host_finish(&peer->server->host, __func__);
}
