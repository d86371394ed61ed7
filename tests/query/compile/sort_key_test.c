/* What a query can be sorted by, and what it cannot. */
#include "support/support.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct Point {
    float x, y, z;
} Point;

typedef struct Record {
    bool flag;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    Point at, path[3];
    int16_t v[4];
    char text[8];
    kith_entity owner;
} Record;

static kith_id Point_id, Record_id;

static void register_records(void) {
    Point_id =
        TYPE(.name = "Point", .size = sizeof(Point), KITH_MEMBERS(KITH_FIELDS(Point, x, y, z)));
    Record_id = TYPE(.name = "Record", .size = sizeof(Record),
                     KITH_MEMBERS(KITH_FIELDS(Record, flag, i8, i16, i32, i64, u8, u16, u32, u64),
                                  KITH_FIELDS(Record, f32, f64, v, text),
                                  KITH_STRUCT_MEMBER(Record, at, Point),
                                  KITH_STRUCT_MEMBER(Record, path, Point),
                                  KITH_MEMBER_AS(Record, owner, KITH_ENTITY)));
}

/* Values for one member, ascending. */
typedef struct Scale {
    const char *path;
    size_t offset, size;
    const void *values;
    size_t count;
} Scale;

#define SCALE(member, type, ...) \
    (Scale) { \
#member, offsetof(Record, member), sizeof(type), \
            (const type[]){__VA_ARGS__ }, COUNT_OF(((const type[]){__VA_ARGS__})) \
    }

/* The other bytes differ from entity to entity, so that a key which strays into them shows. */
static kith_entity spawn_record(Scale scale, size_t index) {
    Record record;
    memset(&record, (int)(stats().entities * 97 % 251), sizeof record);
    record.flag = false;
    record.owner = KITH_NULL;
    memcpy((char *)&record + scale.offset, (const char *)scale.values + index * scale.size,
           scale.size);
    return kith_spawn(world, &(kith_value){.id = Record_id, .data = &record}, 1);
}

static Listing sorted_by(const char *path, bool descending) {
    return changes_of(query_from(
        &(kith_query_desc){{KITH_IN(Record)}, .sort = {.member = path, .descending = descending}}));
}

/* Each value goes to so many entities that both a short and a long list are sorted. */
static void expect_sorted_along(Scale scale, size_t copies) {
    restart_world();
    register_records();
    note("%s, %zu of each", scale.path, copies);
    const size_t total = scale.count * copies;
    kith_entity *ascending = scratch(total, sizeof *ascending);
    for (size_t i = 0; i < total; i++) {
        const size_t index = (i * 13 + 1) % scale.count;
        ascending[index * copies + i / scale.count] = spawn_record(scale, index);
    }
    const Listing up = sorted_by(scale.path, false);
    const Listing down = sorted_by(scale.path, true);
    expect(up.count == total && down.count == total);
    for (size_t i = 0; i < total; i++) {
        expect_eq(up.entities[i], ascending[i]);
        expect_eq(down.entities[i],
                  ascending[(scale.count - 1 - i / copies) * copies + i % copies]);
    }
}

static void expect_sorted_along_each(const Scale *scales, size_t count) {
    for (size_t i = 0; i < count; i++) {
        expect_sorted_along(scales[i], 1);
        expect_sorted_along(scales[i], 20);
    }
}

WorldTest(sort_key, every_kind_of_number_sorts_over_its_whole_range, EACH_STORAGE) {
    const Scale scales[] = {
        SCALE(flag, bool, false, true),
        SCALE(i8, int8_t, INT8_MIN, -1, 0, 1, INT8_MAX),
        SCALE(i16, int16_t, INT16_MIN, -256, -1, 0, 255, 256, INT16_MAX),
        SCALE(i32, int32_t, INT32_MIN, -65536, -1, 0, 65535, 65536, INT32_MAX),
        SCALE(i64, int64_t, INT64_MIN, INT32_MIN, -1, 0, UINT32_MAX, INT64_MAX - 1, INT64_MAX),
        SCALE(u8, uint8_t, 0, 1, 127, 128, UINT8_MAX),
        SCALE(u16, uint16_t, 0, 255, 256, INT16_MAX, 0x8000, UINT16_MAX),
        SCALE(u32, uint32_t, 0, 65536, INT32_MAX, 0x80000000, UINT32_MAX),
        SCALE(u64, uint64_t, 0, UINT32_MAX, INT64_MAX, UINT64_MAX - 1, UINT64_MAX),
        SCALE(f32, float, -INFINITY, -FLT_MAX, -1.5f, -1, -FLT_TRUE_MIN, 0, FLT_TRUE_MIN, 1,
              FLT_MAX, INFINITY),
        SCALE(f64, double, -HUGE_VAL, -DBL_MAX, -1, -DBL_TRUE_MIN, 0, DBL_TRUE_MIN, 1,
              1 + DBL_EPSILON, DBL_MAX, HUGE_VAL),
    };
    expect_sorted_along_each(scales, COUNT_OF(scales));
}

WorldTest(sort_key, a_path_leads_into_structs_and_arrays, ONCE) {
    const Scale scales[] = {
        SCALE(at.x, float, -2, 0, 1, 3),     SCALE(at.z, float, -2, 0, 1, 3),
        SCALE(v[0], int16_t, -300, 0, 2, 9), SCALE(v[2], int16_t, -300, 0, 2, 9),
        SCALE(v[3], int16_t, -300, 0, 2, 9), SCALE(path[2].y, float, -2, 0, 1, 3),
    };
    expect_sorted_along_each(scales, COUNT_OF(scales));
}

WorldTest(sort_key, a_members_own_name_may_look_like_a_path, ONCE) {
    const Scale scales[] = {
        SCALE(at.z, float, -2, 0, 1),
        SCALE(v[2], int16_t, -300, 0, 2),
        SCALE(path[1].y, float, -2, 0, 1),
    };
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        restart_world();
        Point_id =
            TYPE(.name = "Point", .size = sizeof(Point), KITH_MEMBERS(KITH_FIELDS(Point, y)));
        Record_id = TYPE(.name = "Record", .size = sizeof(Record),
                         KITH_MEMBERS(KITH_FIELDS(Record, at.x, at.z, v[2]),
                                      KITH_STRUCT_MEMBER(Record, path[1], Point)));
        const kith_entity middle = spawn_record(scales[i], 1);
        const kith_entity last = spawn_record(scales[i], 2);
        const kith_entity first = spawn_record(scales[i], 0);
        expect_sequence(sorted_by(scales[i].path, false), first, middle, last);
    }
}

WorldTest(sort_key, the_two_zeros_tie_and_every_nan_comes_last_in_either_direction, ONCE) {
    const Scale scales[] = {
        SCALE(f32, float, NAN, 0.0f, -NAN, INFINITY, -0.0f, -INFINITY, 0.0f, NAN),
        SCALE(f64, double, (double)NAN, 0.0, -(double)NAN, HUGE_VAL, -0.0, -HUGE_VAL, 0.0,
              (double)NAN),
    };
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        restart_world();
        register_records();
        kith_entity e[8];
        for (size_t n = 0; n < COUNT_OF(e); n++) e[n] = spawn_record(scales[i], n);
        expect_sequence(sorted_by(scales[i].path, false), e[5], e[1], e[4], e[6], e[3], e[0], e[2],
                        e[7]);
        expect_sequence(sorted_by(scales[i].path, true), e[3], e[1], e[4], e[6], e[5], e[0], e[2],
                        e[7]);
    }
}

static void expect_bad_paths(const char *const *paths, const char *flaw) {
    for (; *paths; paths++) {
        note("\"%s\"", *paths);
        const kith_query_desc desc = {{KITH_IN(Record)}, .sort.member = *paths};
        expect_refusal(kith_query_new(world, &desc), KITH_ERR_ARGUMENT,
                       "kith_query_new: cannot sort by Record: \"", *paths, flaw);
    }
}

WorldTest(sort_key, a_path_that_leads_to_no_number_is_refused_with_its_flaw, ONCE) {
    register_records();
    expect_bad_paths(LIST_OF(const char *, "", "i", "i32x", "I32", ".i32", "i32.", "i32.x", "at.",
                             "at.w", "at..x", "v[1]x", "v[1][1]", "[0]"),
                     "\" is not among its described members");
    expect_bad_paths(LIST_OF(const char *, "v", "v[", "v[]", "v[1", "v[4]", "v[-1]", "v[ 1]",
                             "v[x]", "v[4294967296]", "v[18446744073709551616]", "path.x",
                             "path[3].x"),
                     "\" has an array that needs an index within its length, as in v[0]");
    expect_bad_paths(LIST_OF(const char *, "at", "path[1]", "text", "text[0]", "owner"),
                     "\" is not a number; give a compare function");
    expect_refusal(
        kith_query_new(world, &(kith_query_desc){{KITH_IN(Position)}, .sort.member = "x"}),
        KITH_ERR_ARGUMENT, "Position", "described members");
    expect_eq(stats().queries, 0);
}

static int tie(const void *a, const void *b, void *ctx) {
    (void)a, (void)b, (void)ctx;
    return 0;
}

WorldTest(sort_key, a_sort_needs_either_a_member_or_a_function, ONCE) {
    register_records();
    const kith_sort sorts[] = {
        {.term = 1}, {.descending = true}, {.ctx = world}, {.member = "i32", .compare = tie}};
    for (size_t i = 0; i < COUNT_OF(sorts); i++) {
        const kith_query_desc desc = {{KITH_IN(Record), KITH_IN(Point)}, .sort = sorts[i]};
        expect_refusal(kith_query_new(world, &desc), KITH_ERR_ARGUMENT,
                       "a sort needs either a member or a compare function");
    }
}

RelationTest(sort_key, its_term_is_there_is_required_gives_values_and_is_no_wildcard, ONCE) {
    kith_query_desc desc = {{MAYBE(Position),
                             KITH_NOT(Velocity),
                             KITH_HAS(Health),
                             KITH_IN(Frozen),
                             EITHER(Owned),
                             EITHER(Wide),
                             {.id = PAIR(Owes, KITH_ANY)}},
                            .sort.compare = tie};
    for (; desc.terms[desc.sort.term].id; desc.sort.term++) {
        expect_refusal(kith_query_new(world, &desc), KITH_ERR_ARGUMENT,
                       "the sort's term must be required, give values, and be no wildcard");
    }
    const size_t absent[] = {desc.sort.term, KITH_MAX_TERMS, 32, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        desc.sort.term = absent[i];
        expect_refusal(kith_query_new(world, &desc), KITH_ERR_ARGUMENT,
                       "the sort names a term that the query does not have");
    }
}
