#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* for uselocale() */
#endif

#include "scene/read/parse.h"

#include "scene/format.h"
#include "scene/read/syntax.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

/* What jansson has yet to read of a fragment. */
typedef struct feed {
    const char *text;
    kithi_fragment left;
} feed;

static size_t read_around_gap(void *out, size_t room, void *ctx) {
    feed *in = ctx;
    kithi_fragment *left = &in->left;
    if (left->start == left->gap_start) {
        left->start = left->gap_end;
        left->gap_start = left->gap_end = left->end;
    }
    size_t size = left->gap_start - left->start;
    if (size > room) size = room;
    memcpy(out, in->text + left->start, size);
    left->start += (uint32_t)size;
    return size;
}

/* jansson copes with a decimal comma, but aborts on a decimal point of several bytes, such as
 * Pashto's. So where a thread can have its own locale (not on NetBSD), this one parses in "C". */
static json_t *load(kithi_scene_text text, kithi_fragment fragment, json_error_t *error) {
#if defined(LC_ALL_MASK) && !defined(__NetBSD__)
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t hosts = uselocale(plain);
#endif
    errno = 0;
    json_t *json = json_load_callback(read_around_gap, &(feed){text.bytes, fragment},
                                      JSON_REJECT_DUPLICATES, error);
    /* It takes a string that it has no memory for to be a mistake in the syntax. */
    if (!json && errno == ENOMEM) error->text[0] = '\0';
#if defined(LC_ALL_MASK) && !defined(__NetBSD__)
    uselocale(hosts);
    if (plain) freelocale(plain);
#endif
    return json;
}

json_t *kithi_parse_fragment(kithi_mistake *mistake, const kithi_fragments *all,
                             const kithi_fragment *fragment) {
    json_t *json = load(all->text, *fragment, &(json_error_t){0});
    return kithi_got_memory(mistake, json != NULL) ? json : NULL;
}

/* Whether jansson finds fault with a fragment. Most of its allocations fail without a word. */
static bool is_refused(kithi_scene_text text, kithi_fragment fragment, json_error_t *error) {
    json_t *json = load(text, fragment, error);
    const bool is_parsed = json != NULL;
    json_decref(json);
    return !is_parsed && error->text[0] != '\0';
}

void kithi_check_syntax(kithi_mistake *mistake, const kithi_fragments *all) {
    json_error_t error = {0};
    size_t sound = 0;
    while (sound < all->count && !is_refused(all->text, all->items[sound], &error)) sound++;
    /* Only the whole text tells which mistake is the first, and its line and column. */
    if (sound == all->count || !is_refused(all->text, kithi_whole_fragment(all->text), &error))
        return;
    *mistake = (kithi_mistake){0};
    kithi_note_syntax(mistake, all->text, &error);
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
