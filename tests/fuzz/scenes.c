/* Fuzzes kith_scene_read(). An input is a scene; its length chooses where it is read. */
#include "fuzz/game.h"

#include <kith/scene.h>

#include <stdlib.h>
#include <string.h>

enum { LARGE = 2000 };

/* What people type and kith never writes. */
static const char typed[] =
    "{\"entities\": [{\"name\": \"a\", \"id\": \"1\", \"prefab\": true, \"Purse\": {\"number\": 3},"
    " \"children\": [{\"name\": \"b\", \"Gun\": {\"target\": \"a\"}, \"pairs\": {\"In\": "
    "\"#1\"}}]},"
    " {\"instance_of\": \"a\", \"Purse\": null, \"overrides\": {\"b\": {\"Spot\": {\"x\": 3e2}}}},"
    " {\"instance_of\": \"a\", \"is_a\": true, \"Purse\": {}}, {\"is_a\": \"a/b\", \"Gun\": {}},"
    " {\"instance_of\": \"/ship\", \"pairs\": {\"Needs\": [\"/ship/b\", \"#global\"]}}]}";

static kith_status write_to(Bytes *text, const kith_world *world) {
    Tape tape = {0};
    const kith_stream out = stream_on(&tape);
    const kith_status status = kith_scene_write(world, KITH_NULL, &out);
    *text = tape.bytes;
    return status;
}

void write_seeds(void) {
    sow((Bytes){(uint8_t *)strdup(typed), strlen(typed)});
    for (unsigned seed = 0; seed < 48; seed++) {
        kith_world *world = open_game(0);
        stir(world, seed, (size_t)seed * 2, true);
        Bytes text = {0};
        if (write_to(&text, world) == KITH_OK) sow(text);
        close_game(world);
    }
}

/* A tree for paths to lead into, and for instances to copy. */
static kith_entity build_ship(kith_world *world) {
    const kith_entity ship = kith_create(world);
    const kith_entity mast = kith_create(world);
    const kith_entity paint = kith_object_new(world, kith_find_type(world, "Paint"), NULL);
    expect_success(kith_set_name(world, ship, "ship"));
    expect_success(kith_set_name(world, mast, "b"));
    expect_success(kith_set_parent(world, mast, ship));
    expect_success(kith_share(world, ship, paint));
    expect_success(kith_link(world, mast, paint));
    expect_success(kith_add(world, mast, kith_pair(kith_find_type(world, "In"), ship), NULL));
    expect_success(kith_add(world, mast, kith_find_type(world, "Gun"), NULL));
    return ship;
}

/* If the world can be written, that text reads back, and is then written the same. */
static void expect_round_trip(const kith_world *world, unsigned edition) {
    Bytes first = {0};
    const kith_status status = write_to(&first, world);
    if (status == KITH_ERR_TYPE || status == KITH_ERR_LIMIT) return;
    expect_success(status);
    kith_world *twin = open_game(edition);
    expect_success(kith_scene_read(twin, KITH_NULL, first.data, first.size));
    expect_eq(kith_entities(twin, NULL, 0), kith_entities(world, NULL, 0));
    Bytes second = {0};
    expect_success(write_to(&second, twin));
    if (!same_bytes(first, second)) {
        fail_at(HERE, "%.*s\ncame back as\n%.*s", (int)first.size, (char *)first.data,
                (int)second.size, (char *)second.data);
    }
    free(first.data);
    free(second.data);
    close_game(twin);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const unsigned edition = size & MIRRORED;
    kith_world *world = open_game(edition);
    const kith_entity ship = build_ship(world);
    const uint64_t before = kith_world_hash(world);

    const kith_status status = kith_scene_read(world, size & 2 ? ship : KITH_NULL, data, size);
    expect_eq(take_reports(), status != KITH_OK);
    if (status != KITH_OK) {
        expect(status != KITH_ERR_ARGUMENT && status != KITH_ERR_DEAD && status != KITH_ERR_MEMORY);
        expect_eq(kith_world_hash(world), before);
    } else if (kith_entities(world, NULL, 0) < LARGE) {
        expect_sound(world);
        expect_round_trip(world, edition);
    }
    close_game(world);
    return 0;
}
