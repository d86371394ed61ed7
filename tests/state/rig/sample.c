#include "sample.h"

#include "town.h"

#include "support/support.h"

kith_id Dye_id, Purse_id, Asleep_id, Admires_id, Guards_id, Banner_id, Glow_id;

const Sheet sample_sheet = {
    .i32 = -0x01020304,
    .flag = true,
    .i64 = -0x0102030405060708,
    .i8 = -2,
    .i16 = -0x0102,
    .u8 = 0xF1,
    .u16 = {0xF102, 3},
    .u32 = 0xF1020304,
    .u64 = 0xF102030405060708,
    .f32 = 1.5f,
    .f64 = -0.25,
    .title = "sir",
    .rival = KITH_GLOBAL + 2,
    .bones = {{1, 2}, {3, 4}, {5, 6}},
};

static kith_id sample_type(bool sparse, kith_type_desc desc) {
    const bool swapped = storage_of_type(0) == KITH_STORAGE_SPARSE;
    desc.storage = sparse != swapped ? KITH_STORAGE_SPARSE : KITH_STORAGE_TABLE;
    return kith_register(world, &desc);
}

#define TABLE(...) sample_type(false, (kith_type_desc){__VA_ARGS__})
#define SPARSE(...) sample_type(true, (kith_type_desc){__VA_ARGS__})

void register_sample(void) {
    const kith_hooks hooks = kith_type_info(world, Owned_id)->hooks;
    register_sheet();
    Dye_id = TABLE(.name = "Dye", .size = 3);
    Purse_id = SPARSE(.name = "Purse", .size = sizeof(Owned), .hooks = hooks);
    Asleep_id = TABLE(.name = "Asleep");
    Admires_id = TABLE(.name = "Admires");
    Guards_id = SPARSE(.name = "Guards", .size = sizeof(Bone), .exclusive = true, .acyclic = true,
                       .on_target_destroyed = KITH_CLEANUP_DESTROY,
                       KITH_MEMBERS(KITH_MEMBER(Bone, x), KITH_MEMBER(Bone, bend)));
    Banner_id = SPARSE(.name = "Banner", .size = sizeof(Owned), .hooks = hooks, .shared = true);
    Glow_id = transient_type("Glow");
    expect_no_reports();
}

void build_sample(void) {
    const kith_entity keep = node(KITH_NULL, "keep");
    const kith_entity yard = node(KITH_NULL, "yard");
    const kith_entity knight = node(keep, "Ælfrēd");
    const kith_entity page = node(keep, NULL);
    const kith_entity mould = node(KITH_NULL, "mould");
    expect_ok(kith_set_parent(world, yard, keep));
    expect_ok(kith_enable(world, yard, false));
    expect_ok(kith_make_prefab(world, mould));

    expect_ok(kith_add(world, knight, Sheet_id, &sample_sheet));
    expect_ok(kith_add(world, knight, Glow_id, NULL));
    expect_ok(kith_add(world, knight, Purse_id, NUMBER(100)));
    expect_ok(kith_add(world, KITH_GLOBAL, Purse_id, NUMBER(-7)));
    expect_ok(kith_add(world, mould, Dye_id, "rgb"));
    expect_ok(kith_add(world, page, Asleep_id, NULL));
    expect_ok(kith_add(world, page, PAIR(Admires, knight), NULL));
    expect_ok(kith_add(world, page, PAIR(Admires, page), NULL));
    expect_ok(kith_add(world, page, PAIR(Guards, knight), &(Bone){7, 8}));
    expect_ok(kith_add(world, knight, PAIR(Guards, yard), &(Bone){9, 10}));

    const kith_entity lion = object_of(Banner_id, 1);
    const kith_entity rose = object_of(Banner_id, 2);
    expect_ok(kith_share(world, keep, lion));
    expect_ok(kith_link(world, knight, rose));
    expect_ok(kith_link(world, knight, lion));
    expect_ok(kith_object_release(world, lion));

    expect_ok(kith_destroy(world, last_of_its_slot()));
    const kith_entity *gone = create_crowd(2);
    expect_ok(kith_destroy(world, gone[0]));
    expect_ok(kith_destroy(world, gone[1]));
    dead_entity();
    expect_ok(kith_step(world, 1.0f / 128));
}
