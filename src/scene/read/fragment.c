#include "scene/read/fragment.h"

#include <kith/scene.h>

#include <jansson.h>

#include <string.h>

typedef struct cutter {
    kithi_scene_pool *pool;
    kithi_fragments *all;
    uint32_t at;
} cutter;

/* NUL at the end of the text. */
static char peek(const cutter *in) {
    return (char)(in->at < in->all->text.size ? in->all->text.bytes[in->at] : '\0');
}

/* Passes over white space, and over `mark` if that follows. */
static bool skip(cutter *in, char mark) {
    while (peek(in) == ' ' || peek(in) == '\n' || peek(in) == '\r' || peek(in) == '\t') in->at++;
    const bool is_there = peek(in) == mark;
    in->at += is_there;
    return is_there;
}

/* Passes over a string whose opening quote has been read, and tells whether it is `word`. */
static bool skip_string(cutter *in, const char *word) {
    const uint32_t start = in->at;
    while (peek(in) && peek(in) != '"') in->at += peek(in) == '\\' ? 2 : 1;
    const size_t length = in->at - start;
    return skip(in, '"') && length == strlen(word) &&
           memcmp(in->all->text.bytes + start, word, length) == 0;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than KITH_SCENE_MAX_DEPTH */

static bool cut_object(cutter *in, size_t depth);

/* Cuts the items of an array whose bracket has been read, up to and with its closing one. */
static bool cut_entities(cutter *in, size_t depth) {
    if (skip(in, ']')) return true;
    do {
        if (depth > KITH_SCENE_MAX_DEPTH || !cut_object(in, depth)) return false;
    } while (skip(in, ','));
    return skip(in, ']');
}

/* Cuts the scene, whose depth is 0, or an entity. A key that is spelled with escapes is not
 * recognised, so its entities stay in the fragment. */
static bool cut_object(cutter *in, size_t depth) {
    kithi_fragments *all = in->all;
    if (!skip(in, '{')) return false;
    kithi_fragment *items =
        kithi_scene_grow(in->pool, all->items, &all->capacity, all->count + 1, sizeof *items);
    if (!items) return false;
    all->items = items;
    const size_t number = all->count++;

    const char *list_key = depth ? kithi_spelling_of(KITHI_KEY_CHILDREN) : "entities";
    kithi_fragment own = {.start = in->at - 1};
    for (size_t nesting = 1; nesting > 0;) {
        const char byte = peek(in);
        /* jansson has to see the whole text to find that it is nested too deep. */
        if (!byte || 2 * depth + nesting >= JSON_PARSER_MAX_DEPTH) return false;
        in->at++;
        nesting += byte == '{' || byte == '[';
        nesting -= byte == '}' || byte == ']';
        if (byte == '"' && skip_string(in, list_key) && nesting == 1 && !own.gap_start &&
            skip(in, ':') && skip(in, '[')) {
            own.gap_start = in->at;
            if (!cut_entities(in, depth + 1)) return false;
            own.gap_end = in->at - 1;
        }
    }
    /* Whatever follows the scene is for jansson to refuse. */
    own.end = depth ? in->at : (uint32_t)all->text.size;
    if (!own.gap_start) own.gap_start = own.gap_end = own.end;
    all->items[number] = own;
    return true;
}

/* NOLINTEND(misc-no-recursion) */

bool kithi_cut_text(kithi_scene_pool *pool, kithi_fragments *all) {
    all->items = kithi_scene_grow(pool, NULL, &all->capacity, 1, sizeof *all->items);
    if (!all->items) return false;
    if (!cut_object(&(cutter){pool, all, 0}, 0)) {
        all->items[0] = kithi_whole_fragment(all->text);
        all->count = 1;
    }
    return pool->mistake->status == KITH_OK;
}
