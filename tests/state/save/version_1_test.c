/* The first version of the format, which every later kith must load. */
#include "state/rig/rig.h"
#include "state/rig/sample.h"

#include <string.h>

#define SAMPLE_HASH 0x96A83BE3D294961CU

static kith_entity handle(uint32_t slot, uint32_t generation) {
    return generation * KITH_GLOBAL + slot;
}

static void expect_sample_sheet(const Sheet *sheet) {
    const Sheet *expected = &sample_sheet;
    expect(sheet && sheet->flag && sheet->f32 == expected->f32 && sheet->f64 == expected->f64);
    expect(sheet->i8 == expected->i8 && sheet->i16 == expected->i16);
    expect(sheet->i32 == expected->i32 && sheet->i64 == expected->i64);
    expect(sheet->u8 == expected->u8 && sheet->u32 == expected->u32 && sheet->u64 == expected->u64);
    expect(sheet->u16[0] == expected->u16[0] && sheet->u16[1] == expected->u16[1]);
    expect_text(sheet->title, expected->title);
    expect_eq(sheet->rival, kith_find(world, "keep/yard"));
    for (size_t i = 0; i < COUNT_OF(sheet->bones); i++) {
        expect_eq(sheet->bones[i].x, expected->bones[i].x);
        expect_eq(sheet->bones[i].bend, expected->bones[i].bend);
    }
}

WorldTest(version_1, its_entities_values_and_relations_load, EACH_STORAGE) {
    register_sample();
    expect_ok(kith_load_file(world, SAMPLE_PATH));
    const kith_entity keep = handle(1, 1);
    const kith_entity yard = handle(2, 1);
    const kith_entity knight = handle(3, 1);
    const kith_entity page = handle(4, 1);
    const kith_entity mould = handle(5, 1);
    const kith_entity lion = handle(6, 1);
    const kith_entity rose = handle(7, 1);
    expect_eq(stats().entities, 7);
    expect_children(keep, knight, page, yard);
    expect_eq(kith_find(world, "keep/Ælfrēd"), knight);
    expect_eq(kith_find(world, "mould"), mould);
    expect(kith_has(world, yard, KITH_DISABLED) && kith_has(world, mould, KITH_PREFAB));
    expect(kith_has(world, page, Asleep_id) && !kith_has(world, knight, Glow_id));

    expect_sample_sheet(KITH_GET(world, knight, Sheet));
    expect(memcmp(kith_get(world, mould, Dye_id), "rgb", 3) == 0);
    expect_eq(number_of(knight, Purse_id), 100);
    expect_eq(number_of(KITH_GLOBAL, Purse_id), -7);
    expect_targets(page, Admires_id, knight, page);
    expect_eq(number_of(page, PAIR(Guards, knight)), 7);
    expect_eq(number_of(knight, PAIR(Guards, yard)), 9);

    expect_eq(kith_shared_object(world, keep, Banner_id), lion);
    expect_sequence(targets_of(knight, Banner_id), rose, lion);
    expect_eq(number_of(lion, Banner_id), 1);
    expect_eq(number_of(rose, Banner_id), 2);
    expect_error(kith_object_release(world, lion), KITH_ERR_MISSING, "kith_object_release");
    expect_ok(kith_object_release(world, rose));
}

WorldTest(version_1, its_free_slots_and_its_clock_load, ONCE) {
    register_sample();
    expect_ok(kith_load_file(world, SAMPLE_PATH));
    expect_sequence(((Listing){create_crowd(3), 3}), handle(10, 3), handle(9, 2), handle(11, 1));
    TRACER('f', .phase = KITH_PHASE_FIXED);
    expect_ok(kith_step(world, 1.0f / 128));
    expect_trace("");
    expect_ok(kith_step(world, 1.0f / 128));
    expect_trace("f");
}

WorldTest(version_1, its_hash_is_the_same_everywhere, EACH_STORAGE) {
    register_sample();
    expect_ok(kith_load_file(world, SAMPLE_PATH));
    expect_eq(hash(), SAMPLE_HASH);
}

WorldTest(version_1, the_same_world_is_written_as_the_same_bytes_today, ONCE) {
    register_sample();
    build_sample();
    expect(same_bytes(saved(), contents_of(SAMPLE_PATH)));
}
