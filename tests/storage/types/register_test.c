/* Registering types, once and again. */
#include "support/support.h"

#include <stdio.h>

#define REGISTER(...) kith_register(world, &(kith_type_desc){__VA_ARGS__})

WorldTest(register, a_type_is_found_by_its_copied_name, ONCE) {
    char name[] = "Mass";
    const kith_id id = TYPE(.name = name, .size = 4);
    name[0] = 'B';
    expect_eq(kith_find_type(world, "Mass"), id);
    expect_text(kith_type_name(world, id), "Mass");
    expect_eq(kith_find_type(world, "Bass"), KITH_NULL);
    expect_eq(kith_find_type(world, "Mas"), KITH_NULL);
    expect_eq(kith_find_type(world, ""), KITH_NULL);
}

WorldTest(register, a_descriptor_is_resolved_and_stays_where_it_is, EACH_STORAGE) {
    const kith_type_desc *info = kith_type_info(world, Velocity_id);
    const char *name = kith_type_name(world, Velocity_id);
    register_tags(300);
    expect(kith_type_info(world, Velocity_id) == info);
    expect_text(name, "Velocity");
    expect_text(info->name, "Velocity");
    expect_eq(info->id, Velocity_id);
    expect_eq(info->size, sizeof(Velocity));
    expect_eq(info->storage, storage_of_type(1));
}

WorldTest(register, an_unregistered_type_has_no_name_or_descriptor, ONCE) {
    expect_refusal(kith_type_name(world, UNREGISTERED), KITH_ERR_TYPE, "kith_type_name");
    expect_refusal(kith_type_info(world, UNREGISTERED), KITH_ERR_TYPE, "kith_type_info");
}

WorldTest(register, the_default_alignment_is_the_largest_that_fits_up_to_sixteen, ONCE) {
    expect_eq(kith_type_info(world, TYPE(.name = "A", .size = 3))->align, 1);
    expect_eq(kith_type_info(world, TYPE(.name = "B", .size = 12))->align, 4);
    expect_eq(kith_type_info(world, TYPE(.name = "C", .size = 24))->align, 8);
    expect_eq(kith_type_info(world, TYPE(.name = "D", .size = 64))->align, 16);
}

WorldTest(register, a_transient_type_is_stored_sparse, ONCE) {
    const kith_id id = REGISTER(.name = "Sprite", .size = 8, .transient = true);
    expect_eq(kith_type_info(world, id)->storage, KITH_STORAGE_SPARSE);
}

static void expect_all_refused(const kith_type_desc *descs, size_t count, kith_status status,
                               const char *word) {
    const size_t types = stats().types;
    for (size_t i = 0; i < count; i++) {
        note("descriptor %zu", i);
        expect_refusal(kith_register(world, &descs[i]), status, "kith_register", word);
    }
    expect_eq(stats().types, types);
}

WorldTest(register, a_bad_descriptor_is_refused, ONCE) {
    const kith_type_desc descs[] = {
        {.name = NULL},
        {.name = ""},
        {.name = "T", .size = 12, .align = 3},
        {.name = "T", .size = 12, .align = 8},
        {.name = "T", .storage = (kith_storage)2},
        {.name = "T", .on_target_destroyed = (kith_cleanup)2},
        {.name = "T", .id = 5},
        {.name = "T", .id = KITH_TYPE_ID(100) | KITH_GLOBAL},
        {.name = "T", .id = KITH_TYPE_ID(0xFF10)},
        {.name = "T", .size = 4, .transient = true, .shared = true},
        {.name = "T", .transient = true, .on_target_destroyed = KITH_CLEANUP_DESTROY},
    };
    expect_all_refused(descs, COUNT_OF(descs), KITH_ERR_ARGUMENT, "");
    expect_refusal(kith_register(world, NULL), KITH_ERR_ARGUMENT, "kith_register");
}

WorldTest(register, size_and_alignment_have_limits, ONCE) {
    const size_t too_aligned = (size_t)KITH_MAX_ALIGN * 2;
    const kith_type_desc descs[] = {
        {.name = "Huge", .size = too_aligned, .align = too_aligned},
        {.name = "Huge", .size = KITH_MAX_SIZE + 1},
        {.name = "Huge", .size = SIZE_MAX},
    };
    expect_all_refused(descs, COUNT_OF(descs), KITH_ERR_LIMIT, "Huge");
    expect(REGISTER(.name = "Huge", .size = KITH_MAX_SIZE, .align = KITH_MAX_ALIGN));
}

WorldTest(register, a_world_takes_types_up_to_its_limit, ONCE) {
    kith_id last = KITH_NULL;
    for (size_t i = STANDARD_TYPES; i < KITH_MAX_TYPES; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Type%zu", i);
        last = REGISTER(.name = name, .size = 4);
        expect_eq(last, KITH_TYPE_ID(i + 1));
    }
    expect_refusal(REGISTER(.name = "OneMore"), KITH_ERR_LIMIT, "kith_register");
    expect_eq(REGISTER(.name = "Frozen"), Frozen_id);
    expect_eq(number_of(SPAWN(7, Position_id, last), last), 7);
}

WorldTest(register, a_pinned_id_is_kept_and_others_take_the_lowest_free, EACH_STORAGE) {
    const kith_id next = KITH_TYPE_ID(STANDARD_TYPES + 1);
    const kith_id step = KITH_TYPE_ID(1);
    const kith_id highest = KITH_TYPE_ID(0xFEFF);
    expect_eq(TYPE(.name = "Pinned", .id = next + step), next + step);
    expect_eq(TYPE(.name = "Highest", .size = 4, .id = highest), highest);
    expect_eq(TYPE(.name = "Before"), next);
    expect_eq(TYPE(.name = "After"), next + 2 * step);
    expect_eq(number_of(SPAWN(7, highest, Position_id), highest), 7);
}

WorldTest(register, an_id_that_is_taken_cannot_be_pinned, ONCE) {
    expect_refusal(REGISTER(.name = "Mass", .id = Position_id), KITH_ERR_EXISTS, "Position");
    expect_eq(kith_find_type(world, "Mass"), KITH_NULL);
}

WorldTest(register, a_name_again_gives_the_same_id, ONCE) {
    expect_eq(KITH_COMPONENT(world, Position), Position_id);
    expect_eq(REGISTER(.name = "Wide", .size = sizeof(Wide)), Wide_id);
    expect_eq(REGISTER(.name = "Frozen", .id = Frozen_id), Frozen_id);
    expect_eq(kith_type_info(world, Wide_id)->align, WIDE_ALIGN);
    expect_eq(stats().types, STANDARD_TYPES);
}

WorldTest(register, a_name_again_with_another_layout_storage_or_flag_is_refused, ONCE) {
    const kith_type_desc descs[] = {
        {"Health", .size = 8},
        {"Health", .size = 0},
        {"Health", .size = 4, .align = 2},
        {"Health", .size = 4, .id = KITH_TYPE_ID(100)},
        {"Health", .size = 4, .storage = KITH_STORAGE_SPARSE},
        {"Health", .size = 4, .transient = true},
        {"Health", .size = 4, .exclusive = true},
        {"Health", .size = 4, .acyclic = true},
    };
    expect_all_refused(descs, COUNT_OF(descs), KITH_ERR_TYPE, "Health");
    expect_eq(kith_type_info(world, Health_id)->size, 4);
}

WorldTest(register, a_type_may_be_registered_inside_a_loop, EACH_STORAGE) {
    const kith_entity entity = SPAWN(7, Position_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Position)));
    const kith_id tag = register_tags(300)[299];
    expect_ok(kith_add(world, entity, tag, NULL));
    expect_eq(number_at(&it, 0, Position_id, 0), 7);
    expect(!kith_next(&it));
    expect(kith_has(world, entity, tag));
}
