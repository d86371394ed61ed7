/* Criterion's hold on stderr, through a file in the current folder. */
#ifndef KITH_TESTS_REDIRECT_H
#define KITH_TESTS_REDIRECT_H

#include "support/expect.h"

#include <stdio.h>

#define REDIRECTED_STDERR "stderr.txt"

static inline void cr_redirect_stderr(void) {
    expect(freopen(REDIRECTED_STDERR, "w", stderr) != NULL);
}

static inline FILE *cr_get_redirected_stderr(void) {
    return fopen(REDIRECTED_STDERR, "r");
}

#endif
