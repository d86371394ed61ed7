#include "scene/read/nearest.h"

enum { LONGEST_COMPARED = 64 };

/* Not tolower(), which follows the locale. */
static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, in bytes and without regard to case, one row at a time. */
static size_t distance_between(const char *a, const char *b) {
    size_t row[LONGEST_COMPARED + 1] = {0};
    size_t width = 0;
    for (; b[width] && width < LONGEST_COMPARED; width++) row[width + 1] = width + 1;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            const size_t by_replacing = diagonal + (folded(a[i]) != folded(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = lesser(by_replacing, lesser(row[j], row[j + 1]) + 1);
        }
    }
    return row[width];
}

void kithi_offer_name(kithi_nearest *nearest, const char *known) {
    if (!known) return;
    const size_t distance = distance_between(nearest->unknown, known);
    if (nearest->best && distance >= nearest->distance) return;
    nearest->best = known;
    nearest->distance = distance;
}

void kithi_note_unknown(kithi_mistake *mistake, kith_status status, const kithi_where *where,
                        const char *thing, const kithi_nearest *nearest) {
    if (nearest->best) {
        kithi_note_mistake(mistake, status, where, "there is no %s \"%s\"; the nearest is \"%s\"",
                           thing, KITHI_BRIEF(nearest->unknown), KITHI_BRIEF(nearest->best));
    } else {
        kithi_note_mistake(mistake, status, where, "there is no %s \"%s\", nor any other", thing,
                           KITHI_BRIEF(nearest->unknown));
    }
}
