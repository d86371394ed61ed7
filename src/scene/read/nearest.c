#include "scene/read/nearest.h"

#include "base/distance.h"

#include <string.h>

enum { MOST_BYTES_SHOWN = 8 };

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

void kithi_offer_name(kithi_nearest *nearest, const char *known) {
    if (!known) return;
    const size_t distance = kithi_edit_distance(nearest->unknown, known);
    if (nearest->best && distance >= nearest->distance) return;
    nearest->best = known;
    nearest->distance = distance;
}

/* Two names without the whole characters that they begin and end with in common. */
typedef struct difference {
    size_t start, unknown_end, best_end;
} difference;

static difference difference_of(const char *unknown, const char *best) {
    difference part = {0, strlen(unknown), strlen(best)};
    while (unknown[part.start] && unknown[part.start] == best[part.start]) part.start++;
    while (part.start > 0 && kithi_is_inside_character(&unknown[part.start])) part.start--;
    while (lesser(part.unknown_end, part.best_end) > part.start &&
           unknown[part.unknown_end - 1] == best[part.best_end - 1]) {
        part.unknown_end--;
        part.best_end--;
    }
    while (kithi_is_inside_character(&unknown[part.unknown_end])) {
        part.unknown_end++;
        part.best_end++;
    }
    return part;
}

static bool is_visible_ascii(char byte) {
    return byte > ' ' && byte <= '~';
}

/* Whether the visible ASCII characters of `part` all stand in `whole`, in the same order. */
static bool is_spelled_in(const char *part, const char *whole) {
    for (; *part; part++) {
        if (!is_visible_ascii(*part)) continue;
        whole = strchr(whole, *part);
        if (!whole) return false;
        whole++;
    }
    return true;
}

static bool are_both_in(char a, char b, const char *set) {
    return a && b && strchr(set, a) && strchr(set, b);
}

/* Whether the eye may miss how the rests of two names differ, given from where they part. Telling
 * which characters outside ASCII look alike would take Unicode's tables, so any of them may. */
static bool may_look_alike(const char *a, const char *b) {
    if ((*a && !is_visible_ascii(*a)) || (*b && !is_visible_ascii(*b)))
        return is_spelled_in(a, b) || is_spelled_in(b, a);
    return are_both_in(*a, *b, "Il1") || are_both_in(*a, *b, "O0");
}

typedef struct hex {
    char text[MOST_BYTES_SHOWN * sizeof "ff" + sizeof " ..."];
} hex;

/* Each byte comes after a space. */
static hex hex_of(const char *name, size_t start, size_t end) {
    hex out = {" nothing"};
    size_t length = 0;
    for (size_t i = start; i < lesser(end, start + MOST_BYTES_SHOWN); i++) {
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, " %02x",
                                   (unsigned char)name[i]);
    }
    if (end - start > MOST_BYTES_SHOWN)
        snprintf(out.text + length, sizeof out.text - length, " ...");
    return out;
}

void kithi_note_unknown(kithi_mistake *mistake, kith_status status, const kithi_where *where,
                        const char *thing, const kithi_nearest *nearest) {
    const char *unknown = nearest->unknown;
    const char *best = nearest->best;
    if (!best) {
        kithi_note_mistake(mistake, status, where, "there is no %s \"%s\", nor any other", thing,
                           KITHI_BRIEF(unknown));
        return;
    }
    const difference part = difference_of(unknown, best);
    char bytes[2 * sizeof(hex) + 64] = "";
    if (may_look_alike(unknown + part.start, best + part.start) ||
        strcmp(KITHI_BRIEF(unknown), KITHI_BRIEF(best)) == 0) {
        snprintf(bytes, sizeof bytes, "; at byte %zu it has%s, where the nearest has%s",
                 part.start + 1, hex_of(unknown, part.start, part.unknown_end).text,
                 hex_of(best, part.start, part.best_end).text);
    }
    kithi_note_mistake(mistake, status, where, "there is no %s \"%s\"; the nearest is \"%s\"%s",
                       thing, KITHI_BRIEF(unknown), KITHI_BRIEF(best), bytes);
}
