/* Fuzzes a client. A packet is refused with one report and changes nothing, or else it is taken
 * without any. The world stays valid, and every byte comes back. */
#include "fuzz/frames.h"

enum { SEEDS = 60, SEED_SIZE = 800, MEMORY_LIMIT = 1 << 20 };

static uint8_t model[PACKET_SIZE];

/* The packets of a random game. */
static Bytes record_game(uint64_t dice) {
    size_t reports = 0;
    const Realm origin = counted_realm(&reports, dice);
    const Realm copy = counted_realm(&reports, 0);
    const kith_replica_desc descs[] = {replica_desc(&origin, PACKET_SIZE),
                                       replica_desc(&copy, PACKET_SIZE)};
    kith_server *server = kith_server_new(origin.world, &descs[0]);
    kith_peer *peer = kith_peer_new(server, NULL);
    kith_client *client = kith_client_new(copy.world, &descs[1]);
    Tape input = {0};
    while (input.bytes.size < SEED_SIZE) {
        for (int i = 0; i < 12; i++) stir_realm(&origin, &dice);
        kith_server_tick(server);
        for (size_t size; input.bytes.size < SEED_SIZE && (size = kith_peer_send(peer, model));) {
            add_to_input(&input, model, size);
            kith_client_receive(client, model, size);
            kith_peer_receive(peer, model, kith_client_send(client, model));
        }
    }
    kith_client_free(client);
    kith_server_free(server);
    kith_world_free(copy.world);
    kith_world_free(origin.world);
    return input.bytes;
}

void write_seeds(void) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) sow(record_game(seed));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!model[0]) free(record_game(0).data);
    size_t reports = 0;
    const Realm realm = counted_realm(&reports, size);
    kith_replica_desc desc = replica_desc(&realm, PACKET_SIZE);
    desc.memory_limit = MEMORY_LIMIT;
    kith_client *client = kith_client_new(realm.world, &desc);
    kithi_wire_in input = {data, size, false};
    for (Bytes packet; (packet = next_of_input(&input, model)).data; free(packet.data)) {
        const uint64_t hash = kith_world_hash(realm.world);
        reports = 0;
        const kith_status status = kith_client_receive(client, packet.data, packet.size);
        if (reports != (status != KITH_OK)) fail_at(HERE, "%s", kith_last_message(realm.world));
        uint8_t acks[PACKET_SIZE];
        while (kith_client_send(client, acks)) expect_eq(status, KITH_OK);
        if (status == KITH_OK) continue;
        if (!strstr(kith_last_message(realm.world), "kith_client_receive"))
            fail_at(HERE, "%s", kith_last_message(realm.world));
        expect(status == KITH_ERR_FORMAT || status == KITH_ERR_TYPE || status == KITH_ERR_LIMIT);
        expect_eq(kith_world_hash(realm.world), hash);
    }
    expect(heap.live_bytes - kith_world_stats(realm.world).bytes_reserved <
           2 * (size_t)MEMORY_LIMIT);
    kith_client_free(client);
    expect_eq(kith_world_validate(realm.world), KITH_OK);
    kith_world_free(realm.world);
    expect_eq(heap.live_bytes, 0);
    return 0;
}
