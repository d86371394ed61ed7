/* What could recurse. On WebAssembly these tests are linked with a stack of 64 KiB, and on Windows
 * with one of 1 MiB. */
#include "platforms/rig.h"

enum { DEEP = 20000 };

static uintptr_t lowest_frame = UINTPTR_MAX, highest_frame;

static void spawn_another(kith_world *own, kith_event event, kith_entity entity, kith_id id,
                          void *left) {
    (void)event, (void)entity;
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame < lowest_frame) lowest_frame = frame;
    if (frame > highest_frame) highest_frame = frame;
    if ((*(int *)left)-- > 0) kith_spawn(own, &(kith_value){.id = id}, 1);
}

PlatformTest(the_deepest_observer_uses_no_more_stack_than_the_second) {
    int left = KITH_MAX_OBSERVER_DEPTH;
    const kith_id spark = KITH_TAG(world, Spark);
    kith_observer_new(world,
                      &(kith_observer_desc){
                          .id = spark, .events = KITH_ON_ADD, .fn = spawn_another, .ctx = &left});
    kith_spawn(world, &(kith_value){.id = spark}, 1);
    expect_ok(kith_last_error(world));
    expect_eq(kith_world_stats(world).entities, KITH_MAX_OBSERVER_DEPTH + 1);
    expect(highest_frame - lowest_frame < (uintptr_t)8 * KITH_MAX_OBSERVER_DEPTH);
}

static void expect_to_survive_a_save(void) {
    const uint64_t hash = kith_world_hash(world);
    enter_new_folder();
    expect_ok(kith_save_file(world, "deep"));
    expect_ok(kith_world_clear(world));
    expect_ok(kith_load_file(world, "deep"));
    expect_eq(kith_world_hash(world), hash);
    leave_folder_with("deep");
}

PlatformTest(a_deep_tree_is_cloned_sorted_saved_and_destroyed) {
    const kith_entity root = kith_create(world);
    kith_entity leaf = root;
    for (int depth = 1; depth < DEEP; depth++)
        leaf = kith_spawn(world, &(kith_value){.id = kith_pair(KITH_CHILD_OF, leaf)}, 1);
    expect_eq(kith_set_parent(world, root, leaf), KITH_ERR_CYCLE);
    expect_ok(kith_enable(world, kith_clone(world, root), false));
    size_t visits = 0;
    kith_query *query = kith_query_new(world, &(kith_query_desc){.order_by_depth = KITH_CHILD_OF});
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) visits += it.count;
    expect_eq(visits, DEEP);
    expect_to_survive_a_save();
    expect_ok(kith_destroy(world, root));
    expect_eq(kith_world_stats(world).entities, DEEP);
}

PlatformTest(the_deepest_struct_is_hashed_compared_and_saved) {
    kith_member member = {.name = "a", .kind = KITH_U8};
    for (int depth = 0; depth < KITH_MAX_NESTING; depth++) {
        const char name[] = {(char)('A' + depth), '\0'};
        member.type = kith_register(
            world,
            &(kith_type_desc){.name = name, .size = 1, .members = &member, .member_count = 1});
        member.kind = KITH_STRUCT;
    }
    expect_ok(kith_add(world, KITH_GLOBAL, member.type, NULL));
    kith_snapshot *before = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(before));
    expect_ok(kith_set(world, KITH_GLOBAL, member.type, &(uint8_t){7}));
    kith_difference difference;
    size_t count = 0;
    expect_ok(kith_snapshot_diff(world, before, &difference, 1, &count));
    expect_eq(count, 1);
    expect_to_survive_a_save();
}
