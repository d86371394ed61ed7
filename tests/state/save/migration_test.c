/* A save from an earlier build of a game, whose structs had other members. */
#include "state/rig/rig.h"

#include <float.h>
#include <math.h>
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

/* Each kind's least and greatest value, and the other kinds that hold both. */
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

WorldTest(migration, a_number_may_become_any_that_holds_its_saved_values, ONCE) {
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

WorldTest(migration, a_number_must_fit_exactly_or_is_named_with_its_entity, ONCE) {
    const struct {
        kith_kind from, to;
        Number saved, today;
        const char *misfit;
    } changes[] = {
        {KITH_BOOL, KITH_I32, {.u8 = {1}}, {.i32 = {1}}, NULL},
        {KITH_BOOL, KITH_F32, {.u8 = {1}}, {.f32 = {1}}, NULL},
        {KITH_F64, KITH_BOOL, {.f64 = {1}}, {.u8 = {1}}, NULL},
        {KITH_I8, KITH_BOOL, {.i8 = {2}}, .misfit = "is 2,"},
        {KITH_I8, KITH_BOOL, {.i8 = {-1}}, .misfit = "is -1,"},
        {KITH_I64, KITH_I8, {.i64 = {-128}}, {.i8 = {-128}}, NULL},
        {KITH_I64, KITH_I8, {.i64 = {-129}}, .misfit = "is -129,"},
        {KITH_U64, KITH_I8, {.u64 = {127}}, {.i8 = {127}}, NULL},
        {KITH_U8, KITH_I8, {.u8 = {128}}, .misfit = "is 128,"},
        {KITH_I32, KITH_U64, {.i32 = {-1}}, .misfit = "is -1,"},
        {KITH_I32, KITH_F32, {.i32 = {-16777215}}, {.f32 = {-16777215.0f}}, NULL},
        {KITH_I32, KITH_F32, {.i32 = {16777217}}, .misfit = "is 16777217,"},
        {KITH_I64, KITH_F32, {.i64 = {INT64_MIN}}, {.f32 = {-0x1p63f}}, NULL},
        {KITH_U64, KITH_F64, {.u64 = {(1ULL << 53) + 2}}, {.f64 = {0x1p53 + 2}}, NULL},
        {KITH_U64, KITH_F64, {.u64 = {(1ULL << 53) + 1}}, .misfit = "is 9007199254740993,"},
        {KITH_F32, KITH_I16, {.f32 = {-3}}, {.i16 = {-3}}, NULL},
        {KITH_F32, KITH_U8, {.f32 = {-0.0f}}, {.u8 = {0}}, NULL},
        {KITH_F32, KITH_I32, {.f32 = {2.5f}}, .misfit = "is 2.5,"},
        {KITH_F32, KITH_I32, {.f32 = {NAN}}, .misfit = "nan"},
        {KITH_F64, KITH_U64, {.f64 = {0x1p63}}, {.u64 = {1ULL << 63}}, NULL},
        {KITH_F64, KITH_I64, {.f64 = {0x1p63}}, .misfit = "is 9.2233720368547758e+"},
        {KITH_F64, KITH_U64, {.f64 = {0x1p64}}, .misfit = "is 1.8446744073709552e+"},
        {KITH_F64, KITH_F32, {.f64 = {-0.375}}, {.f32 = {-0.375f}}, NULL},
        {KITH_F64, KITH_F32, {.f64 = {(double)INFINITY}}, {.f32 = {INFINITY}}, NULL},
        {KITH_F64, KITH_F32, {.f64 = {0.1}}, .misfit = "is 0.1"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        note("change %zu", i);
        restart_world();
        const Bytes save = old_save(with_member(changes[i].from, 1), &changes[i].saved);
        const kith_id type = with_member(changes[i].to, 1);
        if (changes[i].misfit) {
            expect_error(load(save), KITH_ERR_TYPE, "gold of 1v1", changes[i].misfit);
        } else {
            expect(!memcmp(migrated(save, type), &changes[i].today, KITH_KIND_SIZE(changes[i].to)));
        }
    }
}

WorldTest(migration, text_a_handle_and_a_number_do_not_become_each_other, ONCE) {
    const kith_kind kinds[] = {KITH_CHARS, KITH_U64, KITH_ENTITY};
    for (size_t i = 0; i < 6; i++) {
        restart_world();
        const Bytes save = old_save(with_member(kinds[i % 3], 1), NULL);
        with_member(kinds[(i + 1 + i / 3) % 3], 1);
        expect_error(load(save), KITH_ERR_TYPE, "Hero", "gold", "kind");
    }
}

static void fill_with_x(void *dst, size_t count, void *ctx) {
    (void)ctx;
    memset(dst, 'x', count * sizeof(Number));
}

WorldTest(migration, arrays_and_text_grow_and_shrink_around_what_they_hold, EACH_STORAGE) {
    const struct {
        kith_kind kind;
        size_t from, to;
        char saved[sizeof(Number)], today[sizeof(Number)];
        const char *misfit;
    } changes[] = {
        {KITH_U8, 2, 4, "ab", "abxx", NULL},
        {KITH_U8, 1, 2, "a", "ax", NULL},
        {KITH_U8, 4, 2, "ab", "ab", NULL},
        {KITH_U8, 4, 2, "ab\0c", .misfit = "gold[3] of 1v1 is 99, and lies beyond the end"},
        {KITH_CHARS, 4, 8, "full", "full", NULL},
        {KITH_CHARS, 8, 4, "ada\0junk", "ada", NULL},
        {KITH_CHARS, 8, 4, "four", .misfit = "gold of 1v1 is \"four\", which today's member"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        note("change %zu", i);
        restart_world();
        const Bytes save =
            old_save(with_member(changes[i].kind, changes[i].from), changes[i].saved);
        const kith_id type =
            STRUCT(Number, .hooks.init = fill_with_x,
                   KITH_MEMBERS({"gold", changes[i].kind, .count = changes[i].to}));
        if (changes[i].misfit) expect_error(load(save), KITH_ERR_TYPE, changes[i].misfit);
        if (!changes[i].misfit)
            expect(!memcmp(migrated(save, type), changes[i].today, changes[i].to));
    }
}

WorldTest(migration, a_packed_array_that_only_grows_is_not_copied_as_it_lay, ONCE) {
    const Bytes save = old_save(
        STRUCT(int32_t[2], KITH_MEMBERS({"a", .kind = KITH_I32}, {"b", KITH_I32, .offset = 4})),
        (int32_t[]){1, 2});
    const kith_id type =
        STRUCT(int32_t[3], KITH_MEMBERS({"a", KITH_I32, .count = 2}, {"b", KITH_I32, .offset = 8}));
    expect(!memcmp(migrated(save, type), (int32_t[]){1, 0, 2}, sizeof(int32_t[3])));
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

/* A Sheet of today has only two bones, whose `x` is a byte. */
static void register_lean_sheet(bool is_shared) {
    const kith_id bone = TYPE(.name = "Bone", .size = 2,
                              KITH_MEMBERS({"x", .kind = KITH_I8}, {"bend", KITH_U8, .offset = 1}));
    TYPE(.name = "Sheet", .size = 4, .shared = is_shared,
         KITH_MEMBERS({"bones", KITH_STRUCT, .count = 2, .type = bone}));
}

WorldTest(migration, a_misfit_is_named_inside_structs_pairs_and_objects, EACH_STORAGE) {
    const struct {
        enum { PLAIN, PAIR, OBJECT } holder;
        Sheet sheet;
        const char *words;
    } saves[] = {
        {PLAIN, {.bones[1].x = 300}, "Sheet.bones[1].x of bob (2v1) is 300, which"},
        {PLAIN, {.bones[2].bend = 6}, "Sheet.bones[2].bend of bob (2v1) is 6, and lies beyond"},
        {PAIR, {.bones[0].x = -200}, "(Sheet, eve (1v1)).bones[0].x of bob (2v1) is -200"},
        {OBJECT, {.bones[0].x = 128}, "Sheet.bones[0].x of object 3v1 is 128"},
    };
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        restart_world();
        register_sheet();
        kith_type_desc desc = *kith_type_info(world, Sheet_id);
        desc.name = "Page";
        desc.id = KITH_NULL;
        desc.shared = saves[i].holder == OBJECT;
        const kith_id page = register_type(desc);
        const kith_entity eve = SPAWN(1, Owned_id);
        const kith_entity bob = SPAWN(2, Owned_id);
        expect_ok(kith_set_name(world, eve, "eve"));
        expect_ok(kith_set_name(world, bob, "bob"));
        if (desc.shared) {
            expect(kith_object_new(world, page, &saves[i].sheet));
        } else {
            const kith_id id = saves[i].holder == PAIR ? KITH_PAIR(page, eve) : page;
            expect_ok(kith_add(world, eve, id, NULL));
            expect_ok(kith_add(world, bob, id, &saves[i].sheet));
        }
        const Bytes save = saved_before_restart();
        register_lean_sheet(desc.shared);
        expect_ok(kith_alias(world, kith_find_type(world, "Sheet"), NULL, "Page"));
        expect_ok(kith_set_name(world, SPAWN(3, Owned_id), "stranger"));
        const Portrait before = portrait();
        expect_error(load(save), KITH_ERR_TYPE, saves[i].words);
        expect_portrait(before);
    }
}

WorldTest(migration, whatever_lies_beyond_the_end_of_an_array_must_be_zero, ONCE) {
    const char *const misfits[] = {"gold[1].text of 1v1 is \"a\"", "gold[1].raw of 1v1 is not zero",
                                   "gold[1].who of 1v1 is "};
    for (size_t set = 0; set <= COUNT_OF(misfits); set++) {
        restart_world();
        Bytes save = {0};
        for (size_t count = 2; count > 0; count--) {
            const kith_id raw = TYPE(.name = "Raw", .size = 1);
            const kith_id item = TYPE(.name = "Item", .size = 10,
                                      KITH_MEMBERS({"text", .kind = KITH_CHARS},
                                                   {"raw", KITH_STRUCT, 1, .type = raw},
                                                   {"who", KITH_ENTITY, .offset = 2}));
            const kith_id type =
                STRUCT(char[20], KITH_MEMBERS({"gold", KITH_STRUCT, .count = count, .type = item}));
            char value[20] = "abcdefghij";
            if (set < COUNT_OF(misfits)) value[10 + set] = 'a';
            if (count == 2) save = old_save(type, value);
        }
        if (set < COUNT_OF(misfits)) expect_error(load(save), KITH_ERR_TYPE, misfits[set]);
        if (set == COUNT_OF(misfits)) expect_ok(load(save));
    }
}

WorldTest(migration, a_type_and_its_members_are_found_by_any_former_name, EACH_STORAGE) {
    const Bytes save = old_hero();
    const kith_id type = TYPE(.name = "Champion", .size = sizeof(New),
                              KITH_MEMBERS(KITH_MEMBER(New, luck), KITH_MEMBER(New, speed)));
    expect_ok(kith_alias(world, type, NULL, "Hero"));
    expect_ok(kith_alias(world, type, NULL, "Knight"));
    expect_ok(kith_alias(world, type, "luck", "level"));
    expect_ok(kith_alias(world, type, "luck", "rank"));
    expect_eq(((const New *)migrated(save, type))->luck, -3);

    expect_ok(kith_alias(world, type, "speed", "lost"));
    expect_error(load(save), KITH_ERR_TYPE, "\"speed\" of Champion", "two of its names");
}

WorldTest(migration, a_name_of_today_comes_before_a_former_one, ONCE) {
    const kith_entity entity =
        SPAWN(7, TYPE(.name = "Old", .size = 4), TYPE(.name = "New", .size = 4));
    const Bytes save = saved_before_restart();
    expect_ok(kith_alias(world, TYPE(.name = "New", .size = 4), NULL, "Old"));
    expect_error(load(save), KITH_ERR_TYPE, "New", "two of its names");
    const kith_id old = TYPE(.name = "Old", .size = 4);
    expect_ok(load(save));
    expect_eq(number_of(entity, old), 7);
}

WorldTest(migration, a_former_name_is_of_one_thing_that_exists, ONCE) {
    register_sheet();
    char name[] = "angle";
    for (int turn = 0; turn < 2; turn++) expect_ok(kith_alias(world, Bone_id, "bend", name));
    name[0] = 'x';
    expect_text(kith_find_alias(world, Bone_id, "angle"), "bend");
    expect(!kith_find_alias(world, Sheet_id, "angle") &&
           !kith_find_alias(world, KITH_NULL, "angle"));
    expect_error(kith_alias(world, Bone_id, "x", "angle"), KITH_ERR_EXISTS, "\"angle\"");
    expect_error(kith_alias(world, Bone_id, "x", "bend"), KITH_ERR_EXISTS, "\"bend\"");
    expect_error(kith_alias(world, Bone_id, NULL, "Sheet"), KITH_ERR_EXISTS, "\"Sheet\"");
    expect_error(kith_alias(world, Bone_id, "angle", "bend2"), KITH_ERR_MISSING, "Bone",
                 "\"angle\"");
    expect_error(kith_alias(world, Bone_id, NULL, ""), KITH_ERR_ARGUMENT, "empty");
    expect_error(kith_alias(world, KITH_CHILD_OF, NULL, "Parent"), KITH_ERR_ARGUMENT, "built in");
}
