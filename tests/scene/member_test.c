/* The macros that describe a member in one line. */
#include "scene/stage.h"

typedef enum Mood { CALM, ANGRY } Mood;

typedef struct Mixed {
    char letter;
    char text[5];
    unsigned char bytes[3];
    bool flags[2];
    long wide;
    Mood mood;
    float weights[4];
    double grid[2][3];
    kith_entity friends[2];
    Position corner;
} Mixed;

static void expect_member(kith_member member, const char *name, kith_kind kind, size_t offset,
                          size_t count) {
    expect_text(member.name, name);
    expect_eq(member.kind, kind);
    expect_eq(member.offset, offset);
    expect_eq(member.count, count);
}

#define expect_described(member, field, kind, count) \
    expect_member(member, #field, kind, offsetof(Mixed, field), count)
#define expect_deduced(field, kind, count) \
    expect_described((kith_member)KITH_MEMBER(Mixed, field), field, kind, count)

SceneTest(member, each_kind_of_number_is_deduced_with_its_size, ONCE) {
    const kith_kind kinds[] = {KITH_I8,  KITH_U8,  KITH_I16, KITH_U16, KITH_I32,
                               KITH_U32, KITH_I64, KITH_U64, KITH_F32, KITH_F64};
    const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    const kith_type_desc *type = kith_type_info(world, Numbers_id);
    expect_eq(type->member_count, COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        expect_eq(type->members[i].kind, kinds[i]);
        expect_eq(type->members[i].count, 1);
        expect_eq(KITH_KIND_SIZE(kinds[i]), sizes[i]);
    }
}

Test(member, an_array_has_its_length_and_only_one_of_char_is_text) {
    expect_deduced(letter, KITH_I8, 1);
    expect_deduced(text, KITH_CHARS, 5);
    expect_deduced(bytes, KITH_U8, 3);
    expect_deduced(flags, KITH_BOOL, 2);
    expect_deduced(weights, KITH_F32, 4);
}

Test(member, a_long_and_an_enum_get_the_kind_of_their_size) {
    expect_deduced(wide, sizeof(long) == 8 ? KITH_I64 : KITH_I32, 1);
    const kith_member mood = KITH_MEMBER(Mixed, mood);
    expect_eq(KITH_KIND_SIZE(mood.kind), sizeof(Mood));
}

SceneTest(member, entities_structs_and_arrays_of_any_rank_are_told_their_kind, ONCE) {
    const kith_type_desc desc = {KITH_MEMBERS(KITH_MEMBER_AS(Mixed, grid, KITH_F64),
                                              KITH_MEMBER_AS(Mixed, friends, KITH_ENTITY),
                                              KITH_STRUCT_MEMBER(Mixed, corner, Position))};
    expect_eq(desc.member_count, 3);
    expect_described(desc.members[0], grid, KITH_F64, 6);
    expect_described(desc.members[1], friends, KITH_ENTITY, 2);
    expect_described(desc.members[2], corner, KITH_STRUCT, 1);
    expect_eq(desc.members[2].type, Position_id);
}
