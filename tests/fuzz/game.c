#include "fuzz/game.h"

#include "support/heap.h"
#include "support/ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Spot {
    int32_t x;
    float y;
} Spot;

typedef struct Gun {
    bool loaded;
    char label[6];
    kith_entity target;
    Spot mounts[2];
} Gun;

typedef struct Numbers {
    int8_t i8;
    uint8_t u8[3];
    int16_t i16;
    uint16_t u16;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    double f64;
} Numbers;

static size_t open_games, reports;
static char latest_report[1024];

static void count_report(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    expect(status != KITH_OK && strstr(message, "world \"game\": kith_") == message);
    expect(strlen(message) < sizeof latest_report && !strpbrk(message, "\n\r\x1B"));
    snprintf(latest_report, sizeof latest_report, "%s", message);
    reports++;
}

size_t take_reports(void) {
    const size_t count = reports;
    reports = 0;
    return count;
}

void expect_success_at(const char *place, kith_status status) {
    if (status != KITH_OK) fail_at(place, "%s: %s", kith_status_name(status), latest_report);
}

static void register_types(kith_world *world, unsigned edition) {
    static size_t owned_size = sizeof(Owned);
    const kith_hooks hooks = ledger_hooks(&owned_size);
    const kith_id Spot_id = KITH_TYPE_ID(1);
    const bool older = edition & OLDER;
    const kith_id Mood_id = KITH_TYPE_ID(100);
    const kith_constant moods[] = {{"CALM", older ? 0 : -1},
                                   {older ? "MAD" : "ANGRY", older ? 1 : 2},
                                   {"SAD", older ? 2 : 0},
                                   {"GONE", 3}};
    expect(kith_register(world, &(kith_type_desc){"Mood", .id = Mood_id, .constants = moods,
                                                  .constant_count = older ? 4 : 3}));
    const kith_member spot[] = {{"x", older ? KITH_I16 : KITH_I32, 0, 1, KITH_NULL},
                                {older ? "z" : "y", KITH_F32, offsetof(Spot, y), 1, KITH_NULL}};
#define SPOT .size = sizeof(Spot), .members = spot, .member_count = COUNT_OF(spot)
#define OWNED .size = sizeof(Owned), .hooks = hooks, KITH_MEMBERS(KITH_MEMBER(Owned, number))
    kith_type_desc types[] = {
        {"Spot", SPOT, .inheritable = true},
        {"Gun", sizeof(Gun), .inheritable = true,
         KITH_MEMBERS(KITH_MEMBER(Gun, loaded), KITH_MEMBER(Gun, label),
                      KITH_MEMBER_AS(Gun, target, KITH_ENTITY),
                      KITH_STRUCT_MEMBER(Gun, mounts, Spot))},
        {"Numbers", sizeof(Numbers),
         KITH_MEMBERS(KITH_ENUM_MEMBER(Numbers, i8, Mood),
                      {"u8", KITH_U8, offsetof(Numbers, u8), older ? 2 : 3, KITH_NULL},
                      KITH_MEMBER(Numbers, i16), KITH_MEMBER(Numbers, u16),
                      KITH_MEMBER(Numbers, u32), KITH_MEMBER(Numbers, i64),
                      KITH_MEMBER(Numbers, u64),
                      {"f64", older ? KITH_F32 : KITH_F64, offsetof(Numbers, f64), 1, KITH_NULL})},
        {.name = "Likes"},
        {.name = "name"},
        {"In", SPOT, .exclusive = true, .acyclic = true},
        {"Follows", .exclusive = !older},
        {"Needs", .acyclic = !older},
        {"PartOf", SPOT, .on_target_destroyed = KITH_CLEANUP_DESTROY},
        {"Paint", SPOT, .shared = true},
        {"Skin", sizeof(kith_entity), .shared = true, .exclusive = true,
         .on_target_destroyed = KITH_CLEANUP_DESTROY,
         KITH_MEMBERS({"maker", KITH_ENTITY, 0, 1, KITH_NULL})},
        {"Glow", SPOT, .transient = !older},
        {older ? "Ink" : "Dye", .size = 3},
        {"Purse", OWNED, .inheritable = true},
        {older ? "Model" : "Mesh", OWNED, .shared = true},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        types[i].storage = (i + edition) & MIRRORED ? KITH_STORAGE_SPARSE : KITH_STORAGE_TABLE;
        expect(kith_register(world, &types[i]) != KITH_NULL);
    }
    if (older) return;
    expect_success(kith_alias(world, Mood_id, "ANGRY", "MAD"));
    expect_success(kith_alias(world, Spot_id, "y", "up"));
    expect_success(kith_alias(world, kith_find_type(world, "Dye"), NULL, "Ink"));
}

kith_world *open_game(unsigned edition) {
    kith_world *world = kith_world_new(&(kith_world_desc){
        .name = "game", .allocator = heap_allocator(edition & MIRRORED), .on_error = count_report});
    expect(world != NULL);
    register_types(world, edition);
    open_games++;
    return world;
}

void close_game(kith_world *world) {
    expect_success(kith_world_validate(world));
    kith_world_free(world);
    if (--open_games > 0) return;
    expect_eq(heap.live_bytes, 0);
    ledger_close();
    take_reports();
}

Bytes save_of(const kith_world *world) {
    kith_buffer buffer = {0};
    expect_success(kith_save_memory(world, &buffer));
    const Bytes save = {memcpy(with_room((Bytes){0}, buffer.size), buffer.bytes, buffer.size),
                        buffer.size};
    kith_buffer_free(&buffer);
    return save;
}

static void check_note(const char *note, void *ctx) {
    (void)ctx;
    expect(*note && !strpbrk(note, "\n\r\x1B"));
}

kith_status load_into(kith_world *world, Bytes save) {
    return kith_load_memory(world, save.data, save.size,
                            &(kith_load_desc){.skip_unknown_types = true, .on_loss = check_note});
}

void expect_sound(const kith_world *world) {
    expect_success(kith_world_validate(world));
    const uint64_t hash = kith_world_hash(world);
    expect(hash != 0);
    const Bytes save = save_of(world);
    kith_world *twin = open_game(hash & MIRRORED);
    expect_success(load_into(twin, save));
    expect_eq(kith_world_hash(twin), hash);
    close_game(twin);
    free(save.data);
}
