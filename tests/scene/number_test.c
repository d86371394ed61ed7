/* Numbers are exact in both directions, or refused. */
#include "scene/stage.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *scene_with(const char *member) {
    enum { SIZE = 200 };
    char *json = scratch(SIZE, 1);
    snprintf(json, SIZE, ENTITIES("{'name': 'a', 'Numbers': {%s}}"), member);
    return json;
}

static void expect_rewritten(const char *given, const char *expected) {
    note("%s", given);
    expect_ok(read_scene(scene_with(given)));
    const char *found = strstr(written(at("a")), quoted(expected));
    expect(found != NULL);
    expect(strchr(",}", found[strlen(expected)]) != NULL);
    expect_ok(kith_destroy(world, at("a")));
}

SceneTest(number, the_ends_of_each_range_are_written_as_they_were_read, ONCE) {
    static const char *const members[] = {"'i8': -128",
                                          "'i8': 127",
                                          "'u8': 255",
                                          "'i16': -32768",
                                          "'u16': 65535",
                                          "'i32': -2147483648",
                                          "'u32': 4294967295",
                                          "'i64': 9007199254740991",
                                          "'i64': '-9223372036854775808'",
                                          "'u64': '18446744073709551615'",
                                          "'f32': 0.1",
                                          "'f32': -0.0",
                                          "'f32': 100.0",
                                          "'f32': 3.4028235e+38",
                                          "'f32': 'NaN'",
                                          "'f32': 'Infinity'",
                                          "'f64': '-Infinity'",
                                          "'f64': 0.30000000000000004",
                                          "'f64': 1e-300"};
    for (size_t i = 0; i < COUNT_OF(members); i++) expect_rewritten(members[i], members[i]);
}

SceneTest(number, either_spelling_serves_either_kind, ONCE) {
    expect_rewritten("'i8': -1.0", "'i8': -1");
    expect_rewritten("'u32': 1e3", "'u32': 1000");
    expect_rewritten("'f32': 1", "'f32': 1.0");
    expect_rewritten("'i64': 9223372036854775807", "'i64': '9223372036854775807'");
}

SceneTest(number, one_that_does_not_fit_is_refused, ONCE) {
    static const char *const cases[][2] = {
        {"'i8': 128", "Numbers.i8: the number is out of range: -128 to 127"},
        {"'i8': -129", "out of range"},
        {"'u8': 256.0", "out of range: 0 to 255"},
        {"'u64': -1", "out of range"},
        {"'i32': 1e300", "out of range"},
        {"'i64': '9223372036854775808'", "out of range"},
        {"'u64': '18446744073709551616'", "out of range"},
        {"'u64': 18446744073709551615", "in quotes"},
        {"'i64': 9007199254740993.0", "exact only"},
        {"'i32': 1.5", "fraction"},
        {"'i32': '12 apples'", "expected a whole number, not a string"},
        {"'f32': 3.5e38", "out of range"},
        {"'f32': 1e-50", "out of range"},
        {"'f64': 1e999", "overflow"},
        {"'f64': '1,5'", "expected a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(scene_with(cases[i][0]), KITH_ERR_FORMAT, cases[i][1]);
}

SceneTest(number, any_bits_read_back_equal, ONCE) {
    uint64_t bits = 0;
    for (int i = 0; i < 1000; i++) {
        Numbers numbers;
        for (size_t byte = 0; byte < sizeof numbers; byte++) {
            bits = bits * 6364136223846793005U + 1442695040888963407U;
            ((unsigned char *)&numbers)[byte] = (unsigned char)(bits >> 56);
        }
        if (isnan(numbers.f32) || isnan(numbers.f64)) continue;
        expect_ok(kith_add(world, kith_create(world), Numbers_id, &numbers));
    }
    const uint64_t hash = kith_world_hash(world);
    expect_round_trip();
    expect_eq(kith_world_hash(world), hash);
}

SceneTest(number, the_hosts_locale_plays_no_part, ONCE) {
    static const char *const locales[] = {"de_DE", "ps_AF"};
    const char *folder = getenv("KITH_TEST_LOCALES");
    if (folder) setenv("LOCPATH", folder, 1);
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        if (!setlocale(LC_NUMERIC, locales[i])) cr_skip_test("no locale %s", locales[i]);
        expect_rewritten("'f32': 1.25", "'f32': 1.25");
        expect_rewritten("'f64': -1.5e-30", "'f64': -1.5e-30");
        expect(strcmp(localeconv()->decimal_point, ".") != 0);
    }
}

SceneTest(number, not_a_number_has_the_same_bits_on_every_platform, ONCE) {
    expect_ok(read_scene(ENTITIES("{'name': 'n', 'Numbers': {'f32': 'NaN', 'f64': 'NaN'}}")));
    const Numbers *numbers = KITH_GET(world, at("n"), Numbers);
    uint32_t narrow = 0;
    uint64_t wide = 0;
    memcpy(&narrow, &numbers->f32, sizeof narrow);
    memcpy(&wide, &numbers->f64, sizeof wide);
    expect_eq(narrow, 0x7FC00000);
    expect_eq(wide, 0x7FF8000000000000);
}
