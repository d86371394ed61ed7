#include "scene/read/encoding.h"

#include <string.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_BITS = 0xFC00 };

static bool skip_mark(kithi_scene_text *text, const char *mark) {
    const size_t size = strlen(mark);
    if (text->size < size || memcmp(text->bytes, mark, size) != 0) return false;
    *text = (kithi_scene_text){text->bytes + size, text->size - size};
    return true;
}

static char *put_utf8(char *out, uint32_t code) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[tail] | code >> 6 * tail);
    while (tail-- > 0) *out++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    return out;
}

static uint32_t unit_at(const kithi_scene_text *text, size_t at, bool is_big_endian) {
    if (at >= text->size) return 0;
    const unsigned char *bytes = (const unsigned char *)text->bytes + at;
    return (uint32_t)bytes[!is_big_endian] << 8 | bytes[is_big_endian];
}

static bool convert_utf16(kithi_scene_pool *pool, kithi_scene_text *text, bool is_big_endian) {
    if (text->size % 2)
        return KITHI_MISTAKE(pool->mistake, FORMAT, NULL,
                             "the UTF-16 text ends in half a character");
    char *const utf8 = kithi_scene_take(pool, text->size / 2 * 3);
    if (!utf8) return false;
    char *end = utf8;
    for (size_t at = 0; at < text->size; at += 2) {
        uint32_t code = unit_at(text, at, is_big_endian);
        const uint32_t next = unit_at(text, at + 2, is_big_endian);
        if ((code & SURROGATE_BITS) == HIGH_SURROGATE && (next & SURROGATE_BITS) == LOW_SURROGATE) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
            at += 2;
        }
        end = put_utf8(end, code);
    }
    *text = (kithi_scene_text){utf8, (size_t)(end - utf8)};
    return true;
}

bool kithi_make_utf8(kithi_scene_pool *pool, kithi_scene_text *text) {
    if (skip_mark(text, "\xFF\xFE")) return convert_utf16(pool, text, false);
    if (skip_mark(text, "\xFE\xFF")) return convert_utf16(pool, text, true);
    skip_mark(text, "\xEF\xBB\xBF");
    return true;
}
