/* How much is sent, when, and at what cost in memory. */
#include "replica/rig/check.h"

#include <string.h>

static const kith_entity *spawn_fleet(size_t count) {
    kith_entity *fleet = scratch(count, sizeof *fleet);
    for (size_t i = 0; i < count; i++) fleet[i] = spawn_at(0, 0);
    return fleet;
}

static void move_all(const kith_entity *fleet, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((Place *)kith_get_mut(origin.world, fleet[i], origin.ids[PLACE]))->x++;
}

WorldTest(traffic, only_changed_members_are_sent_and_nothing_if_none_is, ONCE) {
    enum { FLEET = 100 };
    open_server(0, 1, false);
    Line line = open_line(false);
    const kith_entity *fleet = spawn_fleet(FLEET);
    for (size_t i = 0; i < FLEET; i++)
        expect_ok(kith_add(origin.world, fleet[i], origin.ids[SHEET], NULL));
    expect(exchange(&line) > FLEET * sizeof(((Sheet *)0)->cells));
    for (size_t i = 0; i < FLEET; i++)
        ((Sheet *)kith_get_mut(origin.world, fleet[i], origin.ids[SHEET]))->cells[39] = 1;
    expect(exchange(&line) <= FLEET * (sizeof(uint16_t) + 8));
    expect_eq(((const Sheet *)seen(&line, fleet[FLEET - 1], SHEET))->cells[39], 1);

    ((Sheet *)kith_get_mut(origin.world, fleet[0], origin.ids[SHEET]))->note = 1;
    expect_ok(kith_set(origin.world, fleet[1], origin.ids[PLACE], &(Place){0, 0}));
    for (int i = 0; i < 20; i++) expect_eq(exchange(&line), 0);
    expect_eq(kith_client_send(line.client, (uint8_t[KITH_REPLICA_PACKET]){0}), 0);
    close_line(&line);
    close_server();
}

WorldTest(traffic, a_late_joiner_gets_everything_and_nothing_starves_on_one_packet_a_tick, ONCE) {
    enum { FLEET = 1000, ROUND = 16 };
    open_server(0, 1, false);
    const kith_entity *fleet = spawn_fleet(FLEET);
    tick();
    Line line = open_line(false);
    line.bandwidth = 1;
    while (now < 5 * ROUND) {
        move_all(fleet, FLEET);
        exchange(&line);
        for (size_t i = 0; now > ROUND && i < FLEET; i++)
            expect(kith_client_tick(line.client, local_of(&line, fleet[i])) + ROUND > now);
    }
    close_line(&line);
    close_server();
}

WorldTest(traffic, a_large_entity_that_keeps_changing_arrives_whole_over_a_bad_line, ONCE) {
    enum { SIZE = 20000 };
    open_server(KITH_REPLICA_MIN_PACKET, 1, false);
    Line line = open_line(false);
    line.loss = 30;
    line.jitter = 3;
    const kith_entity ship = spawn_at(0, 0);
    while (now < 200) {
        set_bag(ship, SIZE, (uint8_t)(now + 1));
        exchange(&line);
        if (!local_of(&line, ship)) continue;
        const Bag *bag = seen(&line, ship, BAG);
        expect_eq(bag->bytes[0], kith_client_tick(line.client, local_of(&line, ship)));
        expect(bag->size == SIZE && !memcmp(bag->bytes, bag->bytes + 1, SIZE - 1));
    }
    expect(kith_client_tick(line.client, local_of(&line, ship)) > 50);
    close_line(&line);
    close_server();
}

WorldTest(traffic, more_packets_than_the_window_and_more_parcels_than_lanes_wait_their_turn, ONCE) {
    enum { FLEET = 150 };
    open_server(KITH_REPLICA_MIN_PACKET, 1, false);
    Line line = open_line(false);
    const kith_entity *fleet = spawn_fleet(FLEET);
    for (size_t i = 0; i < FLEET; i++) set_bag(fleet[i], i < 70 ? 200 : 8000, 1);
    while (exchange(&line)) expect(now < 10);
    expect(now > 3);
    for (size_t i = 0; i < FLEET; i++) expect(seen(&line, fleet[i], BAG) != NULL);
    close_line(&line);
    close_server();
}

WorldTest(traffic, a_slow_line_is_learned_and_not_flooded, ONCE) {
    open_server(0, 1, false);
    Line line = open_line(false);
    line.delay = 20;
    const kith_entity ship = spawn_at(0, 0);
    while (now < 200) {
        if (now < 100) move_all(&ship, 1);
        exchange(&line);
    }
    move_all(&ship, 1);
    expect(exchange(&line) > 0);
    while (now < 300) expect_eq(exchange(&line), 0);
    expect_converged(&line);
    close_line(&line);
    close_server();
}

WorldTest(traffic, a_silent_peer_costs_no_more_with_time_and_catches_up, ONCE) {
    open_server(0, 1, false);
    Line line = open_line(false);
    const kith_entity *fleet = spawn_fleet(20);
    exchange(&line);
    line.loss = 100;
    kith_entity shot = spawn_at(0, 0);
    size_t peak = 0;
    while (now < 6 * KITH_REPLICA_PATIENCE) {
        move_all(fleet, 20);
        set_bag(fleet[0], 3000, (uint8_t)now);
        expect_ok(kith_destroy(origin.world, shot));
        shot = spawn_at(0, 0);
        exchange(&line);
        if (now == 2 * KITH_REPLICA_PATIENCE) peak = heap.peak_bytes;
    }
    expect_eq(heap.peak_bytes, peak);
    line.loss = 0;
    for (int i = 0; i < 10; i++) exchange(&line);
    expect_converged(&line);
    close_line(&line);
    close_server();
}
