#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* for uselocale() */
#endif

#include "scene/read/parse.h"

#include "scene/format.h"
#include "scene/read/syntax.h"

#include <errno.h>
#include <locale.h>

/* jansson copes with a decimal comma, but aborts on a decimal point of several bytes, such as
 * Pashto's. So where a thread can have its own locale (not on NetBSD), this one parses in "C". */
static json_t *load(kithi_scene_text text, json_error_t *error) {
#if defined(LC_ALL_MASK) && !defined(__NetBSD__)
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t hosts = uselocale(plain);
#endif
    errno = 0;
    json_t *json = json_loadb(text.bytes, text.size, JSON_REJECT_DUPLICATES, error);
    /* It takes a string that it has no memory for to be a mistake in the syntax. */
    if (!json && errno == ENOMEM) error->text[0] = '\0';
#if defined(LC_ALL_MASK) && !defined(__NetBSD__)
    uselocale(hosts);
    if (plain) freelocale(plain);
#endif
    return json;
}

json_t *kithi_parse_json(kithi_scene_pool *pool, kithi_scene_text text) {
    if (!kithi_check_text_size(pool->mistake, text.size) || !kithi_make_utf8(pool, &text) ||
        !kithi_check_value_count(pool->mistake, text.bytes, text.size))
        return NULL;
    json_error_t error = {0};
    json_t *json = load(text, &error);
    /* Most of jansson's allocations fail without a word. */
    if (!json && kithi_got_memory(pool->mistake, error.text[0] != '\0'))
        kithi_note_syntax(pool->mistake, text, &error);
    return json;
}

static const char *kind_of(const json_t *json) {
    switch (json_typeof(json)) {
    case JSON_OBJECT: return "an object";
    case JSON_ARRAY: return "an array";
    case JSON_STRING: return "a string";
    case JSON_TRUE: return "true";
    case JSON_FALSE: return "false";
    case JSON_NULL: return "null";
    default: return "a number";
    }
}

void kithi_note_unexpected(kithi_mistake *mistake, const kithi_where *where, const char *what,
                           const json_t *found) {
    kithi_note_mistake(mistake, KITH_ERR_FORMAT, where, "expected %s, not %s", what,
                       kind_of(found));
}
