/* The members that describe a type's struct. */
#include "support/support.h"

static kith_id register_body(const kith_member *members, size_t count) {
    return kith_register(
        world,
        &(kith_type_desc){.name = "Body", .size = 16, .members = members, .member_count = count});
}

WorldTest(member, members_are_copied_with_their_names, ONCE) {
    char name[] = "at";
    kith_member members[] = {{.name = name, .kind = KITH_STRUCT, .type = Position_id},
                             {.name = "label", .kind = KITH_CHARS, .offset = 8, .count = 8}};
    const kith_type_desc *info = kith_type_info(world, register_body(members, 2));
    name[0] = 'i';
    members[1] = (kith_member){0};

    expect_eq(info->member_count, 2);
    expect_text(info->members[0].name, "at");
    expect_eq(info->members[0].type, Position_id);
    expect_eq(info->members[1].kind, KITH_CHARS);
    expect_eq(info->members[1].offset, 8);
    expect_eq(info->members[1].count, 8);
}

WorldTest(member, each_kind_must_lie_inside_the_type, ONCE) {
    const size_t sizes[] = {
        [KITH_BOOL] = 1, [KITH_I8] = 1,    [KITH_I16] = 2,   [KITH_I32] = 4, [KITH_I64] = 8,
        [KITH_U8] = 1,   [KITH_U16] = 2,   [KITH_U32] = 4,   [KITH_U64] = 8, [KITH_F32] = 4,
        [KITH_F64] = 8,  [KITH_CHARS] = 1, [KITH_ENTITY] = 8};
    for (kith_kind kind = KITH_BOOL; kind <= KITH_ENTITY; kind++) {
        restart_world();
        note("kind %d", (int)kind);
        kith_member member = {.name = "m", .kind = kind, .count = 16 / sizes[kind] + 1};
        expect_refusal(register_body(&member, 1), KITH_ERR_ARGUMENT, "Body");
        member.count--;
        expect(register_body(&member, 1));
    }
}

WorldTest(member, a_bad_member_is_refused, ONCE) {
    const kith_member bad[] = {
        {.name = NULL, .kind = KITH_I32, .offset = 4},
        {.name = "", .kind = KITH_I32, .offset = 4},
        {.name = "first", .kind = KITH_I32, .offset = 4},
        {.name = "m", .offset = 4},
        {.name = "m", .kind = (kith_kind)(KITH_STRUCT + 1), .offset = 4},
        {.name = "m", .kind = KITH_I32, .offset = 16},
        {.name = "m", .kind = KITH_I32, .offset = SIZE_MAX - 3},
        {.name = "m", .kind = KITH_I32, .offset = 4, .count = SIZE_MAX / 4 + 2},
        {.name = "m", .kind = KITH_STRUCT, .offset = 8, .type = Velocity_id},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        note("member %zu", i);
        const kith_member members[] = {{.name = "first", .kind = KITH_I32}, bad[i]};
        expect_refusal(register_body(members, 2), KITH_ERR_ARGUMENT, "kith_register", "Body");
    }
    expect_refusal(register_body(NULL, 1), KITH_ERR_ARGUMENT, "kith_register");
}

WorldTest(member, a_struct_member_needs_a_registered_type, ONCE) {
    const kith_member member = {.name = "at", .kind = KITH_STRUCT, .type = UNREGISTERED};
    expect_refusal(register_body(&member, 1), KITH_ERR_TYPE, "kith_register");
}

WorldTest(member, a_later_registration_may_bring_or_omit_members_but_not_change_them, ONCE) {
    kith_member member = {.name = "mass", .kind = KITH_I32};
    const kith_id id = register_body(NULL, 0);
    expect_eq(register_body(&member, 1), id);
    expect_eq(register_body(&member, 1), id);
    expect_eq(register_body(NULL, 0), id);

    member.kind = KITH_F32;
    expect_refusal(register_body(&member, 1), KITH_ERR_TYPE, "Body");
    expect_eq(kith_type_info(world, id)->member_count, 1);
    expect_eq(kith_type_info(world, id)->members[0].kind, KITH_I32);
}

WorldTest(member, a_type_that_is_no_struct_or_enum_is_ignored, ONCE) {
    const kith_member members[] = {{"owner", KITH_ENTITY, .type = Health_id},
                                   {"count", KITH_I64, 8, .type = UNREGISTERED}};
    const kith_type_desc desc = {"Claim", 16, .members = members, .member_count = 2};
    const kith_id id = kith_register(world, &desc);
    expect_eq(kith_type_info(world, id)->members[0].type, KITH_NULL);
    expect_eq(kith_type_info(world, id)->members[1].type, KITH_NULL);
    expect_eq(kith_register(world, &desc), id);
}
