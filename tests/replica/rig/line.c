#include "replica/rig/line.h"

#include <stdlib.h>
#include <string.h>

Realm origin;
kith_server *server;
bool expects_outages;
uint32_t now;

static size_t chosen_size;
static uint64_t chosen_variant;

static void ignore_report(kith_status status, const char *message, void *ctx) {
    (void)status, (void)message, (void)ctx;
}

static void filter_report(kith_status status, const char *message, void *ctx) {
    if (!expects_outages || status != KITH_ERR_MEMORY) record_report(status, message, ctx);
}

void open_server(size_t packet_size, uint64_t variant, bool is_stirred) {
    kith_world_desc desc = world_desc();
    if (is_stirred) desc.on_error = ignore_report;
    chosen_size = packet_size ? packet_size : KITH_REPLICA_PACKET;
    chosen_variant = variant;
    origin = realm_new(&desc, variant);
    const kith_replica_desc listed = replica_desc(&origin, packet_size);
    server = kith_server_new(origin.world, &listed);
    expect_no_reports();
    expect(server != NULL);
    now = 0;
}

void close_server(void) {
    kith_server_free(server);
    kith_world_free(origin.world);
}

Line open_line(bool is_picky) {
    kith_world_desc desc = world_desc();
    desc.on_error = filter_report;
    chosen_variant++;
    Line line = {.realm = realm_new(&desc, chosen_variant), .dice = chosen_variant};
    /* The two sides' handles must not agree by chance. */
    for (int i = 0; i < 3; i++) kith_destroy(line.realm.world, kith_create(line.realm.world));
    kith_create(line.realm.world);
    const kith_replica_desc listed = replica_desc(&line.realm, chosen_size);
    const kith_query_desc near = {.terms = {{.id = origin.ids[NEAR]}}};
    line.interest = is_picky ? kith_query_new(origin.world, &near) : NULL;
    line.peer = kith_peer_new(server, line.interest);
    line.client = kith_client_new(line.realm.world, &listed);
    line.transit = malloc(MOST_IN_TRANSIT * sizeof(Packet));
    expect(line.peer && line.client && line.transit);
    return line;
}

void close_line(Line *line) {
    kith_peer_free(line->peer);
    kith_client_free(line->client);
    expect_ok(kith_world_validate(line->realm.world));
    kith_world_free(line->realm.world);
    free(line->transit);
}

void tick(void) {
    expect_ok(kith_server_tick(server));
    now++;
}

Packet next_packet(const Line *line) {
    Packet packet = {0};
    packet.size = kith_peer_send(line->peer, packet.bytes);
    expect(packet.size <= chosen_size);
    return packet;
}

static Packet next_acks(const Line *line) {
    Packet packet = {.is_for_server = true};
    packet.size = kith_client_send(line->client, packet.bytes);
    expect(packet.size <= chosen_size);
    return packet;
}

kith_status deliver(const Line *line, Packet packet) {
    return packet.is_for_server ? kith_peer_receive(line->peer, packet.bytes, packet.size)
                                : kith_client_receive(line->client, packet.bytes, packet.size);
}

void acknowledge(const Line *line) {
    for (Packet acks; (acks = next_acks(line)).size;) expect_ok(deliver(line, acks));
}

static void deliver_due(Line *line) {
    size_t kept = 0;
    for (size_t i = 0; i < line->transit_count; i++) {
        const Packet *packet = &line->transit[i];
        if (packet->due > now) {
            if (kept++ != i) line->transit[kept - 1] = *packet;
            continue;
        }
        expect_ok(deliver(line, *packet));
        if (line->on_received && !packet->is_for_server) line->on_received(line);
    }
    line->transit_count = kept;
}

static void post(Line *line, Packet packet) {
    const size_t copies = 1U + (roll(&line->dice, 100) < line->repeats);
    for (size_t i = 0; i < copies; i++) {
        if (roll(&line->dice, 100) < line->loss) continue;
        if (line->transit_count == MOST_IN_TRANSIT) deliver_due(line);
        expect(line->transit_count < MOST_IN_TRANSIT);
        packet.due = now + line->delay + roll(&line->dice, line->jitter + 1);
        line->transit[line->transit_count++] = packet;
    }
}

size_t carry(Line *line) {
    size_t bytes = 0;
    for (size_t i = 0; !line->bandwidth || i < line->bandwidth; i++) {
        const Packet packet = next_packet(line);
        if (!packet.size) break;
        bytes += packet.size;
        post(line, packet);
    }
    deliver_due(line);
    for (Packet acks; (acks = next_acks(line)).size;) post(line, acks);
    deliver_due(line);
    return bytes;
}

size_t exchange(Line *line) {
    tick();
    return carry(line);
}

kith_entity spawn_at(int32_t x, int32_t y) {
    const kith_value values[] = {{origin.ids[PLACE], &(Place){x, y}, 0}, {.id = origin.ids[NEAR]}};
    return kith_spawn(origin.world, values, COUNT_OF(values));
}

kith_entity local_of(const Line *line, kith_entity remote) {
    return kith_client_local(line->client, remote);
}

const void *seen(const Line *line, kith_entity remote, Kind kind) {
    const void *value = kith_get(line->realm.world, local_of(line, remote), line->realm.ids[kind]);
    expect(value != NULL);
    return value;
}

void set_bag(kith_entity entity, uint16_t size, uint8_t fill) {
    static uint8_t bytes[UINT16_MAX];
    memset(bytes, fill, size);
    expect_ok(kith_set(origin.world, entity, origin.ids[BAG], &(Bag){bytes, size, entity}));
}
