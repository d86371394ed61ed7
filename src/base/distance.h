/* How far apart two names are, for finding the one that a misspelling was meant to be. It is all in
 * this header, so that kith-scene shares it without linking to the core's insides. */
#ifndef KITHI_BASE_DISTANCE_H
#define KITHI_BASE_DISTANCE_H

#include <stddef.h>

/* Not tolower(), which follows the locale. */
static inline int kithi_folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Levenshtein's distance between the first 64 bytes of each, without regard to case. */
static inline size_t kithi_edit_distance(const char *a, const char *b) {
    enum { LONGEST_COMPARED = 64 };
    size_t row[LONGEST_COMPARED + 1] = {0};
    size_t width = 0;
    for (; b[width] && width < LONGEST_COMPARED; width++) row[width + 1] = width + 1;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            const size_t by_replacing = diagonal + (kithi_folded(a[i]) != kithi_folded(b[j]));
            const size_t by_adding = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = by_replacing < by_adding ? by_replacing : by_adding;
        }
    }
    return row[width];
}

#endif
