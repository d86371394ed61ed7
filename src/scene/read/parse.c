#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* for uselocale() */
#endif

#include "scene/read/parse.h"

#include "scene/format.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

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

/* For habits from other languages, where jansson names only the token that it met. */
static const char *advice_on(const char *complaint) {
    static const char habits[][2][48] = {
        {"near '/'", "; JSON has no comments"},
        {"near '#'", "; JSON has no comments"},
        {"near '''", "; JSON takes only double quotes"},
        {"near 'NaN'", "; put it in quotes"},
        {"near 'Infinity'", "; put it in quotes"},
        {"string or '}' expected near '}'", "; remove the comma before it"},
        {"unexpected token near ']'", "; is there a comma before it?"},
    };
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++) {
        if (strstr(complaint, habits[i][0])) return habits[i][1];
    }
    return "";
}

static void note_syntax(kithi_mistake *mistake, const json_error_t *error) {
    kith_status status = KITH_ERR_FORMAT;
    const char *cause = error->text;
    const char *advice = "";
    switch (json_error_code(error)) {
    case json_error_out_of_memory: status = KITH_ERR_MEMORY; break;
    case json_error_stack_overflow: status = KITH_ERR_LIMIT; break;
    case json_error_null_character: cause = "text cannot hold \\u0000"; break;
    case json_error_invalid_utf8: advice = "; save the file as UTF-8"; break;
    case json_error_numeric_overflow: advice = "; put an integer of 2^63 or more in quotes"; break;
    default: advice = advice_on(error->text); break;
    }
    kithi_note_mistake(mistake, status, NULL, "line %d, column %d: %s%s", error->line,
                       error->column, cause, advice);
}

json_t *kithi_parse_json(kithi_scene_pool *pool, kithi_scene_text text) {
    if (!kithi_check_text_size(pool->mistake, text.size) || !kithi_make_utf8(pool, &text) ||
        !kithi_check_value_count(pool->mistake, text.bytes, text.size))
        return NULL;
    json_error_t error = {0};
    json_t *json = load(text, &error);
    /* Most of jansson's allocations fail without a word. */
    if (!json && kithi_got_memory(pool->mistake, error.text[0] != '\0'))
        note_syntax(pool->mistake, &error);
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
