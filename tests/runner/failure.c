/* support/expect.h for the runner: a failure ends the test's process. */
#include "runner/runner.h"
#include "support/expect.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static char setup_name[128];
static char noted[128];

void note_setup(const char *name) {
    snprintf(setup_name, sizeof setup_name, "%s", name);
    noted[0] = '\0';
}

void note_variant(const char *storage, const char *timing, const char *allocator) {
    char name[sizeof setup_name];
    snprintf(name, sizeof name, "%s, %s, %s", storage, timing, allocator);
    note_setup(name);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyser misses the line above */
    vsnprintf(noted, sizeof noted, format, arguments);
    va_end(arguments);
}

void fail_at(const char *place, const char *format, ...) {
    /* Never cleared: the first thread to fail has the last word. */
    static atomic_flag is_failing = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_failing)) continue;
    printf("%s: [%s%s%s] ", place, setup_name, noted[0] ? "; " : "", noted);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyser misses the line above */
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}
