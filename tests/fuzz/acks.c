/* Fuzzes a peer, whose server plays a tick before each packet. An acknowledgement is refused with
 * one report, or taken without any, and allocates nothing. Whatever it claims, the server goes on
 * making packets that fit, and every byte comes back. */
#include "fuzz/frames.h"

enum { MOST_TICKS = 24 };

void write_seeds(void) {
    for (uint8_t stride = 0; stride < 4; stride++) {
        Tape input = {0};
        for (int tick = 0; tick < MOST_TICKS; tick++) {
            const uint8_t kind = KITH_REPLICA_VERSION << 2 | KITHI_PACKET_ACKS;
            const uint8_t acks[] = {2, kind, (uint8_t)(tick * stride),
                                    (uint8_t)(tick * 37 >> stride)};
            write_tape(acks, sizeof acks, &input);
        }
        sow(input.bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t reports = 0;
    uint64_t dice = size % 4;
    const Realm realm = counted_realm(&reports, dice);
    const kith_replica_desc desc = replica_desc(&realm, PACKET_SIZE);
    kith_server *server = kith_server_new(realm.world, &desc);
    kith_peer *peer = kith_peer_new(server, NULL);
    kithi_wire_in input = {data, size, false};
    uint8_t sent[PACKET_SIZE] = {0};
    for (int tick = 0; tick < MOST_TICKS; tick++) {
        for (int i = 0; i < 10; i++) stir_realm(&realm, &dice);
        expect_eq(kith_server_tick(server), KITH_OK);
        while (kith_peer_send(peer, sent)) continue;
        const Bytes packet = next_of_input(&input, sent);
        if (!packet.data) break;
        const size_t requests = heap.requests;
        reports = 0;
        const kith_status status = kith_peer_receive(peer, packet.data, packet.size);
        expect_eq(status, reports ? KITH_ERR_FORMAT : KITH_OK);
        expect(reports <= 1 && heap.requests == requests);
        free(packet.data);
    }
    kith_server_free(server);
    kith_world_free(realm.world);
    expect_eq(heap.live_bytes, 0);
    return 0;
}
