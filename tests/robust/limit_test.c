/* Stated limits that no other test reaches, and sizes near overflow. */
#include "robust/rig/cast.h"

#include <kith/scene.h>

#include <stdio.h>
#include <string.h>

static kith_id register_numbered(size_t number, kith_type_desc desc) {
    char name[32];
    snprintf(name, sizeof name, "Type%zu", number);
    desc.name = name;
    return kith_register(world, &desc);
}

static kith_id wrapper_of(kith_id inner, size_t level) {
    return register_numbered(
        level,
        (kith_type_desc){.size = sizeof(Position), KITH_MEMBERS({"in", KITH_STRUCT, 0, 1, inner})});
}

WorldTest(limit, structs_nest_up_to_the_limit_in_saves_scenes_and_diffs, EACH_STORAGE) {
    assemble_cast("");
    kith_id type = cast.spot;
    for (size_t level = 1; level <= KITH_MAX_NESTING; level++) type = wrapper_of(type, level);
    expect_silence();
    expect(!wrapper_of(type, 0));
    expect_heard(KITH_ERR_LIMIT, "kith_register", "nested structs is 32");

    expect_ok(kith_add(world, cast.shed, type, &(Position){1, 2}));
    expect_ok(load(saved()));
    Tape tape = {0};
    const kith_stream out = stream_on(&tape);
    expect_ok(kith_scene_write(world, cast.shed, &out));
    expect_ok(kith_scene_read(world, cast.extra, tape.bytes.data, tape.bytes.size));
    const Position *copy = kith_get(world, kith_find(world, "extra/shed"), type);
    expect(copy && copy->y == 2);

    expect_ok(kith_snapshot_take(cast.snapshot));
    expect_ok(kith_set(world, cast.shed, type, &(Position){1, 3}));
    kith_difference difference;
    size_t count = 0;
    expect_ok(kith_snapshot_diff(world, cast.snapshot, &difference, 1, &count));
    expect(count == 1 && strstr(difference.member, "in.in.") == difference.member);
}

WorldTest(limit, about_52000_types_can_be_shared_and_the_last_one_works, ONCE) {
    const kith_type_desc desc = {.size = sizeof(int32_t), .shared = true};
    kith_id last = KITH_NULL;
    size_t count = 0;
    for (kith_id next; (next = register_numbered(count, desc)); count++) last = next;
    expect_report(KITH_ERR_LIMIT, "kith_register", "shared");
    expect_eq(count / 1000, 52);

    const kith_entity holder = kith_create(world);
    const kith_entity object = object_of(last, 7);
    expect_ok(kith_share(world, holder, object));
    expect_ok(kith_link(world, holder, object));
    expect_eq(number_of(holder, last), 7);
    expect_ok(kith_destroy(world, object));
    expect(!kith_has(world, holder, KITH_PAIR(last, KITH_ANY)));
}

WorldTest(limit, a_message_that_is_passed_on_is_cut_at_800_bytes, ONCE) {
    assemble_cast("");
    char *message = memset(scratch(802, 1), '#', 801);
    expect_eq(kith_report(world, KITH_ERR_IO, "call", message + 1), KITH_ERR_IO);
    expect_text(strchr(take_heard().message, '#'), message + 1);
    expect_eq(kith_report(world, KITH_ERR_IO, "call", message), KITH_ERR_IO);
    expect_text(strchr(take_heard().message, '#') + 800, "...");
}

WorldTest(limit, a_listing_may_be_promised_any_room, EACH_STORAGE) {
    assemble_cast("");
    uint64_t *out = scratch(64, sizeof *out);
    const size_t rooms[] = {SIZE_MAX, SIZE_MAX / sizeof *out + 1};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        expect_eq(kith_entities(world, out, rooms[i]), stats().entities);
        expect_eq(kith_targets(world, cast.hero, cast.tie, out, rooms[i]), 1);
        expect_eq(out[0], cast.home);
        expect_eq(kith_describe(world, cast.home, (char *)out, rooms[i]), strlen("home (1v1) []"));
    }
}

static size_t largest_request;

static void *alloc_if_small(size_t size, size_t align, void *ctx) {
    if (size > largest_request) largest_request = size;
    return size < KITH_MAX_SIZE ? heap_allocator(false).alloc(size, align, ctx) : NULL;
}

/* A product that wrapped round would be small, and so be granted. */
WorldTest(limit, the_room_for_many_huge_values_is_asked_for_in_full, EACH_STORAGE | EACH_TIMING) {
    kith_world_desc desc = world_desc();
    desc.allocator.alloc = alloc_if_small;
    restart_world_as(desc);
    const kith_id huge = TYPE(.name = "Huge", .size = KITH_MAX_SIZE, .align = KITH_MAX_ALIGN);
    kith_query *query = QUERY(KITH_HAS(Position));
    SPAWN_CROWD(16, Position_id);
    const uint64_t hash = kith_world_hash(world);

    largest_request = 0;
    expect_error(APPLIED(kith_add_all(world, query, huge, NULL)), KITH_ERR_MEMORY, "kith_add_all");
    expect_eq(kith_world_hash(world), hash);
    expect_error(APPLIED(kith_spawn_many(world, &(kith_value){.id = huge}, 1, 16, NULL)),
                 KITH_ERR_MEMORY, "kith_spawn_many");
    expect_eq(stats().entities, 16);
    expect(largest_request >= (SIZE_MAX > UINT32_MAX ? 16ULL : 1ULL) * KITH_MAX_SIZE);
}

WorldTest(limit, a_count_that_no_memory_could_hold_is_refused_before_it_is_read, EACH_TIMING) {
    const kith_value value = {.id = Position_id};
    const size_t counts[] = {SIZE_MAX, SIZE_MAX / 2 + 1, SIZE_MAX / 8 + 2};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        expect_error(APPLIED(kith_spawn_many(world, &value, counts[i], 1, NULL)), KITH_ERR_MEMORY,
                     "kith_spawn_many");
        expect_error(kith_scene_read(world, KITH_NULL, "{}", counts[i]), KITH_ERR_LIMIT, "bytes");
    }
    expect_eq(stats().entities, 0);
}
