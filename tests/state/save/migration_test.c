/* A save from an earlier build of a game, whose structs had other members. */
#include "state/rig/rig.h"

#include <float.h>
#include <string.h>

#define STRUCT(T, ...) TYPE(.name = "Hero", .size = sizeof(T), __VA_ARGS__)

static kith_entity hero;

/* Saves the value as a component and as a pair, and restarts the world. */
static Bytes old_save(kith_id type, const void *value) {
    hero = kith_create(world);
    expect_ok(kith_add(world, hero, type, value));
    expect_ok(kith_add(world, hero, KITH_PAIR(type, hero), value));
    return saved_before_restart();
}

static const void *migrated(Bytes save, kith_id type) {
    expect_ok(load(save));
    expect_eq(number_of(hero, KITH_PAIR(type, hero)), number_of(hero, type));
    return kith_get(world, hero, type);
}

typedef struct Old {
    int32_t level;
    char title[6];
    int16_t lost[3];
    float speed;
} Old;

static Bytes old_hero(void) {
    return old_save(STRUCT(Old, KITH_MEMBERS(KITH_MEMBER(Old, level), KITH_MEMBER(Old, title),
                                             KITH_MEMBER(Old, lost), KITH_MEMBER(Old, speed))),
                    &(Old){-3, "baron", {1, 2, 3}, 0.5f});
}

typedef struct New {
    int32_t luck;
    float speed;
    char title[6];
    int32_t level;
} New;

static void init_new(void *dst, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) ((New *)dst)[i] = (New){7, 8, "knave", 9};
}

WorldTest(migration, members_are_found_by_name_and_new_ones_keep_their_initial_value,
          EACH_STORAGE) {
    for (int has_init = 0; has_init < 2; has_init++) {
        restart_world();
        const Bytes save = old_hero();
        const New *new =
            migrated(save, STRUCT(New, .hooks.init = has_init ? init_new : NULL,
                                  KITH_MEMBERS(KITH_MEMBER(New, luck), KITH_MEMBER(New, speed),
                                               KITH_MEMBER(New, title), KITH_MEMBER(New, level))));
        expect_eq(new->luck, has_init ? 7 : 0);
        expect(new->level == -3 && new->speed == 0.5f);
        expect_text(new->title, "baron");
    }
}

typedef union Number {
    int8_t i8[2];
    int16_t i16[2];
    int32_t i32[2];
    int64_t i64[2];
    uint8_t u8[2];
    uint16_t u16[2];
    uint32_t u32[2];
    uint64_t u64[2];
    float f32[2];
    double f64[2];
} Number;

/* Each kind's least and greatest value, and the kinds that hold all of its values. */
#define FITS(kind) (1U << KITH_##kind)
#define FLOATS (FITS(F32) | FITS(F64))
static const struct {
    kith_kind kind;
    unsigned wider;
    Number ends;
} numbers[] = {
    {KITH_I8, FITS(I16) | FITS(I32) | FITS(I64) | FLOATS, {.i8 = {INT8_MIN, INT8_MAX}}},
    {KITH_I16, FITS(I32) | FITS(I64) | FLOATS, {.i16 = {INT16_MIN, INT16_MAX}}},
    {KITH_I32, FITS(I64) | FITS(F64), {.i32 = {INT32_MIN, INT32_MAX}}},
    {KITH_I64, 0, {.i64 = {INT64_MIN, INT64_MAX}}},
    {KITH_U8,
     FITS(U16) | FITS(U32) | FITS(U64) | FITS(I16) | FITS(I32) | FITS(I64) | FLOATS,
     {.u8 = {0, UINT8_MAX}}},
    {KITH_U16, FITS(U32) | FITS(U64) | FITS(I32) | FITS(I64) | FLOATS, {.u16 = {0, UINT16_MAX}}},
    {KITH_U32, FITS(U64) | FITS(I64) | FITS(F64), {.u32 = {0, UINT32_MAX}}},
    {KITH_U64, 0, {.u64 = {0, UINT64_MAX}}},
    {KITH_F32, FITS(F64), {.f32 = {-FLT_MIN, FLT_MAX}}},
    {KITH_F64, 0, {.f64 = {-DBL_MIN, DBL_MAX}}},
};

static long double value_of(const Number *number, kith_kind kind, size_t i) {
    switch (kind) {
    case KITH_I8: return number->i8[i];
    case KITH_I16: return number->i16[i];
    case KITH_I32: return number->i32[i];
    case KITH_I64: return (long double)number->i64[i];
    case KITH_U8: return number->u8[i];
    case KITH_U16: return number->u16[i];
    case KITH_U32: return number->u32[i];
    case KITH_U64: return (long double)number->u64[i];
    case KITH_F32: return (long double)number->f32[i];
    default: return (long double)number->f64[i];
    }
}

static kith_id with_member(kith_kind kind, size_t count) {
    return STRUCT(Number, KITH_MEMBERS({"gold", kind, .count = count}));
}

WorldTest(migration, a_number_may_become_any_that_holds_all_its_values, ONCE) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for (kith_kind to = KITH_I8; to <= KITH_F64; to++) {
            const kith_kind from = numbers[i].kind;
            note("from kind %d to %d", (int)from, (int)to);
            restart_world();
            const Bytes save = old_save(with_member(from, 2), &numbers[i].ends);
            const kith_id type = with_member(to, 2);
            if (to != from && !(numbers[i].wider >> to & 1)) {
                expect_error(load(save), KITH_ERR_TYPE, "Hero", "gold");
                continue;
            }
            const Number *ends = migrated(save, type);
            expect(value_of(ends, to, 0) == value_of(&numbers[i].ends, from, 0));
            expect(value_of(ends, to, 1) == value_of(&numbers[i].ends, from, 1));
        }
    }
}

WorldTest(migration, any_other_change_of_a_member_is_refused_by_name, ONCE) {
    const struct {
        kith_kind from, to;
        size_t from_count, to_count;
    } changes[] = {
        {KITH_I32, KITH_I32, 2, 3},     {KITH_I32, KITH_I32, 2, 1},
        {KITH_CHARS, KITH_CHARS, 8, 4}, {KITH_CHARS, KITH_CHARS, 4, 8},
        {KITH_CHARS, KITH_U8, 4, 4},    {KITH_U8, KITH_BOOL, 1, 1},
        {KITH_U64, KITH_ENTITY, 1, 1},  {KITH_ENTITY, KITH_U64, 1, 1},
        {KITH_BOOL, KITH_U8, 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        note("change %zu", i);
        restart_world();
        const Bytes save = old_save(with_member(changes[i].from, changes[i].from_count), NULL);
        with_member(changes[i].to, changes[i].to_count);
        expect_error(load(save), KITH_ERR_TYPE, "Hero", "gold");
    }
}

WorldTest(migration, a_text_that_fills_its_array_comes_back_whole, ONCE) {
    const Bytes save = old_save(with_member(KITH_CHARS, 16), "sixteen letters!");
    expect(memcmp(migrated(save, with_member(KITH_CHARS, 16)), "sixteen letters!", 16) == 0);
}

typedef struct Joint {
    int32_t added;
    double bend;
} Joint;

typedef struct Rig {
    Joint bones[3];
    kith_entity rival;
} Rig;

WorldTest(migration, members_of_nested_structs_migrate_too, EACH_STORAGE) {
    register_sheet();
    const Sheet sheet = {.title = "lost", .rival = KITH_GLOBAL, .bones = {{1, 2}, {3, 4}, {5, 6}}};
    const Bytes save = old_save(Sheet_id, &sheet);
    const kith_id Joint_id =
        TYPE(.name = "Bone", .size = sizeof(Joint),
             KITH_MEMBERS(KITH_MEMBER(Joint, added), KITH_MEMBER(Joint, bend)));
    const Rig *rig = migrated(save, TYPE(.name = "Sheet", .size = sizeof(Rig),
                                         KITH_MEMBERS(KITH_STRUCT_MEMBER(Rig, bones, Joint),
                                                      KITH_MEMBER_AS(Rig, rival, KITH_ENTITY))));
    expect_eq(rig->rival, KITH_GLOBAL);
    for (size_t i = 0; i < 3; i++) {
        expect(rig->bones[i].added == 0 && rig->bones[i].bend == sheet.bones[i].bend);
    }
}

WorldTest(migration, a_lost_struct_member_needs_no_type, EACH_STORAGE) {
    register_sheet();
    const Bytes save = old_save(Sheet_id, &(Sheet){.i32 = 5, .bones = {{1, 2}}});
    const kith_id type = TYPE(.name = "Sheet", .size = 4, KITH_MEMBERS({"i32", .kind = KITH_I32}));
    expect_eq(*(const int32_t *)migrated(save, type), 5);
}
