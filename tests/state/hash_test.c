/* What the hash of a world sees, and what it does not. */
#include "state/rig/rig.h"

#include <string.h>

static uint64_t seen[64];
static size_t seen_count;

static void expect_new_hash_at(const char *place) {
    const uint64_t fresh = hash();
    for (size_t i = 0; i < seen_count; i++) expect_at(place, "a new hash", seen[i] != fresh);
    expect_eq(kith_snapshot_hash(taken()), fresh);
    seen[seen_count++] = fresh;
}

#define expect_new_hash(change) ((void)(change), expect_new_hash_at(HERE))

RelationTest(hash, every_part_of_the_state_counts, EACH_STORAGE) {
    expect_new_hash(seen_count = 0);
    const kith_entity *crowd = create_crowd(3);
    const kith_entity a = crowd[0];
    const kith_entity b = crowd[1];
    const kith_entity meshes[] = {object_of(Mesh_id, 1), object_of(Mesh_id, 1)};
    expect_new_hash(a);
    expect_new_hash(kith_add(world, a, Frozen_id, NULL));
    expect_new_hash(kith_add(world, a, Health_id, NULL));
    expect_new_hash(kith_set(world, a, Health_id, NUMBER(1)));
    expect_new_hash(kith_add(world, KITH_GLOBAL, Owned_id, NULL));
    expect_new_hash(kith_set(world, KITH_GLOBAL, Owned_id, NUMBER(1)));
    expect_new_hash(kith_set(world, a, PAIR(Follows, a), NUMBER(1)));
    expect_new_hash(kith_set(world, a, PAIR(Follows, b), NUMBER(1)));
    expect_new_hash(kith_set(world, a, PAIR(Follows, b), NUMBER(2)));
    expect_new_hash(kith_set_name(world, a, "ann"));
    expect_new_hash(kith_set_name(world, a, "anne"));
    expect_new_hash(kith_enable(world, b, false));
    expect_new_hash(kith_make_prefab(world, b));
    expect_new_hash(kith_share(world, a, meshes[0]));
    expect_new_hash(kith_remove(world, a, Mesh_id) || kith_share(world, a, meshes[1]));
    expect_new_hash(kith_link(world, a, meshes[1]));
    expect_new_hash(kith_object_release(world, meshes[1]));
    expect_new_hash(kith_set(world, meshes[0], Mesh_id, NUMBER(2)));
    expect_new_hash(kith_set_parent(world, b, a) || kith_set_parent(world, crowd[2], a));
    expect_new_hash(kith_set_parent(world, b, KITH_NULL) || kith_set_parent(world, b, a));
    expect_new_hash(dead_entity());
    expect_new_hash(dead_entity());
    expect_new_hash(kith_step(world, 0.001f));
}

WorldTest(hash, it_matters_who_has_a_value_and_of_which_type, EACH_STORAGE) {
    const kith_id types[] = {Health_id, TYPE(.name = "Mana", .size = sizeof(Health))};
    const kith_entity *crowd = create_crowd(2);
    seen_count = 0;
    for (size_t i = 0; i < 16; i++) {
        for (size_t cell = 0; cell < 4; cell++) {
            expect_ok(kith_set(world, crowd[cell / 2], types[cell % 2], NUMBER(i >> cell & 1)));
        }
        expect_new_hash(i);
    }
}

WorldTest(hash, the_order_of_the_free_slots_counts, ONCE) {
    const kith_entity *crowd = create_crowd(3);
    const kith_snapshot *full = taken();
    seen_count = 0;
    for (size_t first = 0; first < 2; first++) {
        expect_ok(kith_snapshot_restore(full));
        expect_ok(kith_destroy(world, crowd[first]));
        expect_ok(kith_destroy(world, crowd[1 - first]));
        expect_new_hash(kith_destroy(world, crowd[2]));
    }
}

RelationTest(hash, the_order_of_rows_and_of_targets_does_not_count, EACH_STORAGE) {
    const kith_entity *idols = create_crowd(2);
    const kith_entity *crowd =
        SPAWN_CROWD(3, Owned_id, PAIR(Owes, idols[0]), PAIR(Owes, idols[1]), PAIR(Likes, idols[0]));
    const kith_snapshot *before = taken();
    const kith_id ids[] = {Owned_id, PAIR(Owes, idols[0]), PAIR(Likes, idols[0])};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        expect_ok(kith_remove(world, crowd[0], ids[i]));
        expect_ok(kith_add(world, crowd[0], ids[i], is_tag(ids[i]) ? NULL : NUMBER(0)));
        expect_eq(differences_from(before).count, 0);
    }
}

RelationTest(hash, ids_and_storage_do_not_count, EACH_STORAGE) {
    kith_world *twin = new_twin(MIRRORED);
    kith_world *worlds[] = {world, twin};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        const char *const names[] = {"Position", "Frozen", "Owned", "Likes", "Owes"};
        const kith_entity entity = kith_create(worlds[i]);
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            const kith_id type = kith_find_type(worlds[i], names[n]);
            expect_ok(kith_add(worlds[i], entity, type, NULL));
            expect_ok(kith_add(worlds[i], entity, KITH_PAIR(type, entity), NULL));
        }
    }
    expect_eq(kith_world_hash(twin), hash());
    kith_world_free(twin);
}

RelationTest(hash, what_is_not_state_does_not_count, EACH_STORAGE) {
    build_town();
    const uint64_t before = hash();
    register_tags(3);
    QUERY(KITH_IN(Position));
    TRACER('a', .name = "tracer");
    watch(Velocity_id);
    expect_step("a");
    expect_ok(kith_gc(world));
    expect_eq(hash(), before);
}

RelationTest(hash, the_queue_does_not_count_until_it_is_applied, EACH_STORAGE) {
    build_town();
    const kith_snapshot *before = taken();
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, kith_find(world, "hall")));
    expect_ok(kith_add(world, kith_find(world, "mayor"), Health_id, NULL));
    expect_eq(differences_from(before).count, 0);
    expect_ok(kith_defer_end(world));
    expect(differences_from(before).count > 0);
}

WorldTest(hash, a_handle_that_a_queued_spawn_was_issued_counts, ONCE) {
    dead_entity();
    kith_defer_begin(world);
    for (int i = 0; i < 2; i++) {
        const uint64_t before = hash();
        expect(kith_create(world) != KITH_NULL && hash() != before);
    }
    expect_ok(kith_defer_end(world));
}

RelationTest(hash, it_allocates_nothing, EACH_STORAGE) {
    build_town();
    SPAWN_CROWD(500, Position_id, Owned_id, PAIR(ChildOf, kith_find(world, "hall")));
    const size_t requests = heap.requests;
    hash();
    expect_eq(heap.requests, requests);
}

WorldTest(hash, padding_and_what_follows_a_text_reach_no_hash_diff_or_save, EACH_STORAGE) {
    register_sheet();
    const kith_entity entity = kith_create(world);
    memcpy(blank_sheet(entity, 0x00)->title, "sir", 4);
    const kith_snapshot *clean = taken();
    const Bytes save = saved();
    memcpy(blank_sheet(entity, 0xEE)->title, "sir", 4);
    expect_eq(differences_from(clean).count, 0);
    expect(same_bytes(saved(), save));
}

WorldTest(hash, every_byte_of_a_value_without_members_counts, EACH_STORAGE) {
    uint8_t *bytes = kith_ensure(world, kith_create(world), Velocity_id);
    seen_count = 0;
    for (size_t i = 0; i < sizeof(Velocity); i++) expect_new_hash(bytes[i] = 1);
}

static bool save_x(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    const int32_t x = ((const Position *)value)->x;
    return x >= 0 && out->write(&x, sizeof x, out->ctx) == sizeof x;
}

WorldTest(hash, a_save_hook_comes_before_the_members_and_may_fail_it, EACH_STORAGE) {
    const kith_id spot = TYPE(.name = "Spot", .size = sizeof(Position), .hooks.save = save_x,
                              KITH_MEMBERS(KITH_MEMBER(Position, x), KITH_MEMBER(Position, y)));
    Position *value = kith_ensure(world, kith_create(world), spot);
    const kith_snapshot *before = taken();
    value->y = 1;
    expect_eq(differences_from(before).count, 0);
    value->x = 1;
    expect_eq(differences_from(before).count, 2); /* once it differs, each member that does */
    value->x = -1;
    expect_refusal(kith_world_hash(world), KITH_ERR_IO, "kith_world_hash", "Spot");
    expect_refusal(kith_snapshot_hash(taken()), KITH_ERR_IO, "kith_snapshot_hash", "Spot");
    expect_error(kith_snapshot_diff(world, before, NULL, 0, &(size_t){0}), KITH_ERR_IO, "Spot");
}
