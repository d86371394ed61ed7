/* Bad packets, other types, misuse, and memory that runs out. */
#include "replica/rig/check.h"
#include "replica/wire.h"

#include <stdio.h>
#include <stdlib.h>

/* expect_error(), for another world than the fixture's. */
#define expect_failure(call, status, ...) \
    (expect_eq(call, status), expect_report(status, __VA_ARGS__))

/* ---- Bad packets ---- */

/* The places of some types in the realm's list, which goes by name, as the codes of parts. */
enum { PLAIN_BAG = 1 << 2, FOLLOWING = 2 << 2 | 1, PLAIN_PAINT = 9 << 2, PLAIN_NEAR = 6 << 2 };
enum { PLAIN_PLACE = 10 << 2, PLAIN_SHEET = 12 << 2, NAME = 14 << 2 };
#define WHOLE(slot) ((slot) << 2 | 2)
#define HANDLE(slot) 0x80 | (slot), 0x80, 0x80, 0x80, 1
#define FORGE(model, ...) \
    forge(model, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

/* A packet with the kind and the fingerprint of `model`, and these bytes after them. */
static Packet forge(Packet model, const uint8_t *bytes, size_t size) {
    memcpy(model.bytes + 5, bytes, size);
    model.size = kithi_packet_seal(model.bytes, 5 + size);
    return model;
}

/* Gives a packet of records, once the client has an entity in slot 1. */
static Packet open_with_a_ship(Line *line) {
    open_server(0, 1, false);
    *line = open_line(false);
    const kith_entity ship = spawn_at(1, 2);
    exchange(line);
    expect_ok(kith_set(origin.world, ship, origin.ids[PLACE], &(Place){3, 4}));
    tick();
    return next_packet(line);
}

static void expect_refused(const Line *line, Packet packet, kith_status status, const char *words) {
    const uint64_t hash = kith_world_hash(line->realm.world);
    expect_failure(deliver(line, packet), status, "_receive", words);
    expect_eq(kith_world_hash(line->realm.world), hash);
    expect_eq(kith_client_send(line->client, packet.bytes), 0);
}

WorldTest(failure, a_packet_that_is_cut_flipped_or_sent_back_is_refused, ONCE) {
    Line line;
    const Packet good = open_with_a_ship(&line);
    for (size_t bit = 0; bit < 8 * good.size; bit++) {
        Packet bad = good;
        bad.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        expect_refused(&line, bad, KITH_ERR_FORMAT, "checksum");
        bad = good;
        bad.size = bit / 8;
        expect_refused(&line, bad, KITH_ERR_FORMAT, "packet");
    }
    Packet other = good;
    other.bytes[0] += 4;
    expect_refused(&line, FORGE(other, 1, 2), KITH_ERR_FORMAT, "version 2");
    other = good;
    other.is_for_server = true;
    expect_refused(&line, other, KITH_ERR_FORMAT, "not from a client");
    other.bytes[0] |= KITHI_PACKET_ACKS;
    expect_refused(&line, FORGE(other, 1, 3), KITH_ERR_FORMAT, "never sent");
    other.is_for_server = false;
    expect_refused(&line, FORGE(other, 0, 1), KITH_ERR_FORMAT, "not from a server");

    /* The refused acknowledgement named the good packet too, which must still be sent again. */
    for (int i = 0; i < 10; i++) exchange(&line);
    expect_converged(&line);
    close_line(&line);
    close_server();
}

/* Each has a good record first, which destroys the ship. */
#define BAD_RECORD(words, ...) \
    expect_refused(&line, FORGE(good, 1, 2, 1 << 2 | 3, __VA_ARGS__), KITH_ERR_FORMAT, words)

WorldTest(failure, a_record_that_no_server_would_write_spoils_its_whole_packet, ONCE) {
    Line line;
    Packet good = open_with_a_ship(&line);
    BAD_RECORD("cut short", WHOLE(2), 9, 1);
    BAD_RECORD("cut short", WHOLE(2), 4, 1, 1, PLAIN_PLACE, 0);
    BAD_RECORD("never sent", 2 << 2, 0);
    BAD_RECORD("bad handle", WHOLE(2), 3, 0, 1, PLAIN_NEAR);
    BAD_RECORD("bad handle", WHOLE(0), 3, 2, 1, PLAIN_NEAR);
    BAD_RECORD("no parts", WHOLE(2), 2, 1, 0);
    BAD_RECORD("no entity can have", WHOLE(2), 3, 1, 1, NAME + 4);
    BAD_RECORD("no entity can have", WHOLE(2), 3, 1, 1, PLAIN_PAINT);
    BAD_RECORD("no entity can have", WHOLE(2), 4, 1, 2, PLAIN_NEAR, PLAIN_NEAR);
    BAD_RECORD("no entity can have", WHOLE(2), 14, 1, 2, FOLLOWING, HANDLE(1), FOLLOWING,
               HANDLE(2));
    BAD_RECORD("bad bool", WHOLE(2), 4, 1, 1, PLAIN_SHEET, 2);
    BAD_RECORD("bad name", WHOLE(2), 6, 1, 1, NAME, 2, '/', 0);
    BAD_RECORD("load hook of Bag", WHOLE(2), 5, 1, 1, PLAIN_BAG, 1, 0);
    BAD_RECORD("more fields", WHOLE(2), 4, 1, 1, PLAIN_NEAR, 0);
    BAD_RECORD("more fields", 1 << 2, 1, 4);
    BAD_RECORD("lacks a field", 1 << 2 | 1, 2, 1, PLAIN_SHEET);

    const Packet whole = FORGE(good, 1, 2, WHOLE(2), 3, 1, 1, PLAIN_NEAR);
    good.bytes[0] |= KITHI_PACKET_FRAGMENT;
    expect_refused(&line, FORGE(good, 1, 2, 0, 1, 100, 80, 2, 0), KITH_ERR_FORMAT, "does not fit");
    expect_ok(deliver(&line, whole));
    expect(kith_has(line.realm.world, local_of(&line, KITH_GLOBAL | 2), line.realm.ids[NEAR]));
    close_line(&line);
    close_server();
}

WorldTest(failure, no_packet_takes_a_client_past_its_memory_limit, ONCE) {
    enum { LIMIT = 50000 };
    Line line;
    const Packet good = open_with_a_ship(&line);
    kith_replica_desc desc = replica_desc(&line.realm, 0);
    desc.memory_limit = LIMIT;
    kith_client_free(line.client);
    line.client = kith_client_new(line.realm.world, &desc);
    const size_t before = heap.peak_bytes = heap.live_bytes;
    expect_refused(&line, FORGE(good, 1, 2, 0xFF, 0xFF, 0x7F), KITH_ERR_LIMIT, "memory_limit");

    kith_peer_free(line.peer);
    line.peer = NULL;
    kith_status status = KITH_OK;
    for (unsigned slot = 32; status == KITH_OK; slot++) {
        const uint8_t low = (uint8_t)(WHOLE(slot) | 0x80);
        status = deliver(&line, FORGE(good, 1, 2, low, (uint8_t)(slot >> 5), 3, 1, 1, PLAIN_NEAR));
    }
    expect_failure(status, KITH_ERR_LIMIT, "memory_limit");
    expect(kith_entities(line.realm.world, NULL, 0) > 100);
    expect(heap.peak_bytes - before <= LIMIT);
    close_line(&line);
    close_server();
}

WorldTest(failure, an_entity_that_is_too_large_is_named_and_holds_up_no_other, ONCE) {
    open_server(0, 1, false);
    Line line = open_line(false);
    const kith_entity former = spawn_at(0, 0);
    exchange(&line);
    expect_ok(kith_destroy(origin.world, former));
    const kith_entity hoard = spawn_at(0, 0);
    expect_eq(kith_entity_slot(hoard), kith_entity_slot(former));
    expect_ok(kith_set_name(origin.world, hoard, "hoard"));
    Bag bag = {scratch(UINT16_MAX, 1), UINT16_MAX, KITH_NULL};
    kith_entity last = KITH_NULL;
    for (int i = 0; i < 64; i++) {
        last = spawn_at(i, 0);
        expect_ok(kith_add(origin.world, hoard, origin.ids[BAG] | last, &bag));
    }
    expect_failure(kith_server_tick(server), KITH_ERR_LIMIT, "hoard", "KITH_REPLICA_MAX_ENTITY");
    carry(&line);
    expect(local_of(&line, last) && !local_of(&line, hoard) && !local_of(&line, former));
    close_line(&line);
    close_server();
}

/* ---- Other types ---- */

enum { LONG_LIST = 9 };

/* Lists the types "a" to "i", without number `lacking`, and with number `wider` of another size. */
static kith_replica_desc list_letters(kith_world *in, size_t lacking, size_t wider, kith_id *ids) {
    kith_replica_desc desc = {.types = ids, .packet_size = KITH_REPLICA_MIN_PACKET};
    for (size_t i = 0; i < LONG_LIST; i++) {
        const char name[] = {(char)('a' + i), 0};
        const kith_type_desc type = {.name = name, .size = i == wider ? 8 : 4};
        if (i != lacking) ids[desc.type_count++] = kith_register(in, &type);
    }
    return desc;
}

static void expect_named(size_t server_lacks, size_t client_lacks, size_t wider,
                         const char *format) {
    const kith_world_desc usual = world_desc();
    kith_world *worlds[] = {kith_world_new(&usual), kith_world_new(&usual)};
    kith_id ids[2][LONG_LIST];
    const kith_replica_desc descs[] = {list_letters(worlds[0], server_lacks, wider, ids[0]),
                                       list_letters(worlds[1], client_lacks, LONG_LIST, ids[1])};
    kith_server *sender = kith_server_new(worlds[0], &descs[0]);
    kith_peer *peer = kith_peer_new(sender, NULL);
    kith_client *client = kith_client_new(worlds[1], &descs[1]);
    expect_ok(kith_add(worlds[0], kith_create(worlds[0]), ids[0][0], NULL));
    for (int i = 0; i < 50; i++) {
        uint8_t packet[KITH_REPLICA_MIN_PACKET];
        expect_ok(kith_server_tick(sender));
        const size_t size = kith_peer_send(peer, packet);
        if (size)
            expect_failure(kith_client_receive(client, packet, size), KITH_ERR_TYPE, "server");
    }
    char words[80];
    snprintf(words, sizeof words, "%s", format);
    *strchr(words, '@') = (char)('a' + server_lacks + client_lacks + wider - LONG_LIST - LONG_LIST);
    note("%s: %s", words, kith_last_message(worlds[1]));
    expect(strstr(kith_last_message(worlds[1]), words) != NULL);
    expect_eq(kith_entities(worlds[1], NULL, 0), 0);
    kith_client_free(client);
    kith_server_free(sender);
    for (size_t i = 0; i < 2; i++) kith_world_free(worlds[i]);
}

WorldTest(failure, a_type_that_differs_is_named_on_whichever_page_of_the_list_it_is, ONCE) {
    for (size_t i = 0; i < LONG_LIST; i++) {
        expect_named(i, LONG_LIST, LONG_LIST, "the client lists @, and the server does not");
        expect_named(LONG_LIST, i, LONG_LIST, "the server lists @, and the client does not");
        expect_named(LONG_LIST, LONG_LIST, i, "@ has other members or rules on the server");
    }
}

WorldTest(failure, an_enum_whose_constants_differ_is_another_layout, ONCE) {
    const kith_world_desc usual = world_desc();
    const kith_constant jobs[][2] = {{{"Haul", 0}, {"Mine", 1}}, {{"Mine", 0}, {"Haul", 1}}};
    for (int is_nested = 0; is_nested < 2; is_nested++) {
        kith_world *worlds[2];
        kith_id ids[2];
        for (size_t i = 0; i < 2; i++) {
            worlds[i] = kith_world_new(&usual);
            const kith_type_desc job = {"Job", 4, .constants = jobs[i], .constant_count = 2};
            ids[i] = kith_register(worlds[i], &job);
            const kith_member member = {"job", KITH_I32, .type = ids[i]};
            const kith_type_desc worker = {"Worker", 4, .members = &member, .member_count = 1};
            if (is_nested) ids[i] = kith_register(worlds[i], &worker);
        }
        kith_server *sender =
            kith_server_new(worlds[0], &(kith_replica_desc){ids, .type_count = 1});
        kith_peer *peer = kith_peer_new(sender, NULL);
        kith_client *client =
            kith_client_new(worlds[1], &(kith_replica_desc){ids + 1, .type_count = 1});
        expect_ok(kith_add(worlds[0], KITH_GLOBAL, ids[0], NULL));
        expect_ok(kith_server_tick(sender));
        uint8_t packet[KITH_REPLICA_PACKET];
        expect_failure(kith_client_receive(client, packet, kith_peer_send(peer, packet)),
                       KITH_ERR_TYPE, is_nested ? "Worker has other" : "Job has other");
        kith_client_free(client);
        kith_server_free(sender);
        for (size_t i = 0; i < 2; i++) kith_world_free(worlds[i]);
    }
}

/* ---- Misuse ---- */

static void expect_bad_desc(const kith_replica_desc *desc, kith_status status, const char *words) {
    expect(kith_server_new(origin.world, desc) == NULL);
    expect_report(status, words);
    expect(kith_client_new(origin.world, desc) == NULL);
    expect_report(status, words);
}

#define LISTING(...) \
    (&(kith_replica_desc){.types = (kith_id[]){__VA_ARGS__}, \
                          .type_count = sizeof((kith_id[]){__VA_ARGS__}) / sizeof(kith_id)})

WorldTest(failure, a_bad_descriptor_is_refused_with_its_cause, ONCE) {
    open_server(0, 1, false);
    const kith_id place = origin.ids[PLACE];
    kith_type_desc mute = {.name = "Mute", .size = sizeof(Bag)};
    mute.hooks.drop = kith_type_info(origin.world, origin.ids[BAG])->hooks.drop;
    const kith_type_desc huge = {.name = "Huge", .size = KITH_REPLICA_MAX_ENTITY + 1};
    const kith_replica_desc tiny = replica_desc(&origin, KITH_REPLICA_MIN_PACKET - 1);
    expect_bad_desc(NULL, KITH_ERR_ARGUMENT, "descriptor is null");
    expect_bad_desc(&(kith_replica_desc){0}, KITH_ERR_ARGUMENT, "list of types");
    expect_bad_desc(&tiny, KITH_ERR_ARGUMENT, "packet_size is 127");
    expect_bad_desc(LISTING(place, KITH_NULL), KITH_ERR_ARGUMENT, "types[1]");
    expect_bad_desc(LISTING(place | KITH_ANY), KITH_ERR_ARGUMENT, "types[0]");
    expect_bad_desc(LISTING(KITH_TYPE_ID(900)), KITH_ERR_TYPE, "900");
    expect_bad_desc(LISTING(place, place), KITH_ERR_EXISTS, "Place is listed twice");
    expect_bad_desc(LISTING(kith_register(origin.world, &mute)), KITH_ERR_TYPE, "Mute needs");
    expect_bad_desc(LISTING(kith_register(origin.world, &huge)), KITH_ERR_LIMIT, "Huge");
    close_server();
}

WorldTest(failure, a_bad_argument_or_a_bad_moment_is_an_error, ONCE) {
    Line line;
    Packet packet = open_with_a_ship(&line);
    kith_query *foreign = kith_query_new(line.realm.world, &(kith_query_desc){0});
    expect(kith_peer_new(server, foreign) == NULL);
    expect_report(KITH_ERR_ARGUMENT, "world");
    expect_eq(kith_peer_send(line.peer, NULL), 0);
    expect_report(KITH_ERR_ARGUMENT, "kith_peer_send", "null");
    expect_eq(kith_client_send(line.client, NULL), 0);
    expect_report(KITH_ERR_ARGUMENT, "kith_client_send", "null");
    expect_failure(kith_peer_receive(line.peer, NULL, 20), KITH_ERR_ARGUMENT, "null");
    expect_failure(kith_client_receive(line.client, NULL, 20), KITH_ERR_ARGUMENT, "null");
    kith_defer_begin(line.realm.world);
    expect_refused(&line, packet, KITH_ERR_BUSY, "queued");
    expect_ok(kith_defer_end(line.realm.world));

    expect(!kith_server_new(NULL, NULL) && !kith_client_new(NULL, NULL) &&
           !kith_peer_new(NULL, NULL));
    expect(!kith_peer_send(NULL, packet.bytes) && !kith_client_send(NULL, packet.bytes));
    expect_eq(kith_server_tick(NULL), KITH_ERR_ARGUMENT);
    expect_eq(kith_peer_receive(NULL, packet.bytes, packet.size), KITH_ERR_ARGUMENT);
    expect_eq(kith_client_receive(NULL, packet.bytes, packet.size), KITH_ERR_ARGUMENT);
    expect(!kith_client_local(NULL, KITH_GLOBAL) && !kith_client_remote(NULL, KITH_GLOBAL));
    expect(!kith_client_tick(NULL, KITH_GLOBAL) && !kith_client_tick(line.client, UINT64_MAX));
    expect(!local_of(&line, UINT64_MAX) && !kith_client_remote(line.client, UINT64_MAX));
    kith_server_free(NULL);
    kith_peer_free(NULL);
    kith_client_free(NULL);
    close_line(&line);
    close_server();
}

/* ---- Memory ---- */

static bool make_each(size_t grants, Outage outage) {
    open_server(0, 1, false);
    const kith_replica_desc desc = replica_desc(&origin, 0);
    heap_fail_after(grants, outage);
    kith_server *second = kith_server_new(origin.world, &desc);
    kith_client *client = kith_peer_new(second, NULL) ? kith_client_new(origin.world, &desc) : NULL;
    heap_recover();
    if (!client) expect_report(KITH_ERR_MEMORY, "memory");
    kith_client_free(client);
    kith_server_free(second);
    close_server();
    return !client;
}

WorldTest(failure, making_each_part_survives_each_failed_allocation, ONCE) {
    fail_each_allocation(make_each);
}

static void claim(const Line *line, kith_status status) {
    expect(status == KITH_OK || status == KITH_ERR_MEMORY);
    expect_eq(kith_take_error(line->realm.world), status);
}

/* Only the library meets the outage, and the game's own calls between the ticks do not. */
static bool play_through(size_t grants, Outage outage) {
    open_server(256, 3, true);
    Line line = open_line(true);
    uint64_t dice = 3;
    bool has_met = false;
    for (int round = 0; round < 3 && !has_met; round++) {
        for (int i = 0; i < 120; i++) stir_realm(&origin, &dice);
        heap_fail_after(grants, outage);
        const kith_status status = kith_server_tick(server);
        expect(status == KITH_OK || status == KITH_ERR_MEMORY);
        for (Packet packet; (packet = next_packet(&line)).size;)
            claim(&line, deliver(&line, packet));
        acknowledge(&line);
        grants = heap.grants_left;
        has_met = heap_recover();
    }
    for (int i = 0; i < 12; i++) exchange(&line);
    expect_converged(&line);
    close_line(&line);
    close_server();
    return has_met;
}

WorldTest(failure, a_game_converges_after_each_failed_allocation, ONCE) {
    expects_outages = true;
    fail_each_allocation(play_through);
}

static bool arrive(size_t grants, Outage outage) {
    open_server(0, 1, false);
    Line line = open_line(false);
    const kith_entity ship = spawn_at(1, 2);
    set_bag(ship, 10, 1);
    expect_ok(kith_set_name(origin.world, ship, "ann"));
    tick();
    const Packet packet = next_packet(&line);
    heap_fail_after(grants, outage);
    const kith_status status = deliver(&line, packet);
    const bool has_met = heap_recover();
    claim(&line, status);
    if (status == KITH_OK) expect_converged(&line);
    expect_eq(kith_entities(line.realm.world, NULL, 0), 1 + (status == KITH_OK));
    close_line(&line);
    close_server();
    return has_met;
}

WorldTest(failure, a_new_entity_arrives_whole_or_not_at_all, ONCE) {
    expects_outages = true;
    fail_each_allocation(arrive);
}
