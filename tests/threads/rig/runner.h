/* A runner for these tests alone, because Criterion does not run under ThreadSanitizer. It too
 * gives each test a process of its own, so the assertions of support/expect.h work on any thread.
 *
 *     kith-thread-tests [PART_OF_A_NAME]
 */
#ifndef KITH_TESTS_RUNNER_H
#define KITH_TESTS_RUNNER_H

#include <stdbool.h>

typedef struct Test {
    const char *name;
    void (*run)(void);
    bool skipped;
    struct Test *next;
} Test;

/* Call it before main() starts. */
void enlist(Test *test);

/* Says which setup is running, should the test fail. */
void note_setup(const char *name);

#endif
