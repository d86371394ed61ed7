/* Files as editors save them. */
#include "scene/stage.h"

#include <string.h>

#define NAME "Ωμέγα 船 🚀"
#define SCENE "{\"entities\":\r\n\t[{\"name\": \"" NAME "\"}]}\r\n"

static kith_status read_utf16(const uint_least16_t *units, size_t size, bool is_big_endian) {
    unsigned char *bytes = scratch(size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(units[i / 2] >> (i % 2 == is_big_endian ? 0 : 8));
    return kith_scene_read(world, KITH_NULL, bytes, size);
}

SceneTest(encoding, utf8_may_have_a_byte_order_mark_and_crlf, ONCE) {
    expect_ok(read_scene("\xEF\xBB\xBF" SCENE));
    expect(strstr(written(at(NAME)), NAME) != NULL);
}

SceneTest(encoding, utf16_is_read_in_either_byte_order, ONCE) {
    static const uint_least16_t units[] = u"\uFEFF" SCENE;
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        expect_ok(read_utf16(units, sizeof units - sizeof *units, is_big_endian));
        expect_ok(kith_destroy(world, at(NAME)));
    }
}

SceneTest(encoding, broken_text_is_refused, ONCE) {
    static const uint_least16_t lone_surrogate[] = {0xFEFF, '{', '\n', '"', 0xD83D};
    expect_error(read_utf16(lone_surrogate, sizeof lone_surrogate, false), KITH_ERR_FORMAT,
                 "line 2");
    expect_error(read_utf16(lone_surrogate, 5, false), KITH_ERR_FORMAT, "half a character");
    expect_refused(ENTITIES("{'name': 'caf\xE9'}"), KITH_ERR_FORMAT, "line 1", "as UTF-8");
}

SceneTest(encoding, a_nul_is_not_taken_for_the_end_of_the_text, ONCE) {
    static const uint_least16_t unmarked[] = u"{}";
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++)
        expect_error(read_utf16(unmarked, 4, is_big_endian), KITH_ERR_FORMAT, "NUL", "as UTF-8");
    expect_error(kith_scene_read(world, KITH_NULL, "{}", sizeof "{}"), KITH_ERR_FORMAT, "NUL");
}
