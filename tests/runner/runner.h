/* A test runner for where Criterion does not run: under ThreadSanitizer, and on other platforms.
 * It too gives each test a process of its own, so the assertions of support/expect.h work on any
 * thread.
 *
 *     PROGRAM [PART_OF_A_NAME]
 */
#ifndef KITH_TESTS_RUNNER_H
#define KITH_TESTS_RUNNER_H

#include <stdbool.h>

typedef struct Case {
    const char *name;
    void (*run)(void);
    void (*init)(void); /* optional; it runs first */
    bool skipped;
    struct Case *next;
} Case;

/* Begins the function `function`, and makes it a test with these fields of a Case. */
#define CASE(function, ...) \
    static void function(void); \
    __attribute__((constructor)) static void enlist_##function(void) { \
        static Case test; \
        test = (Case){.run = (function), __VA_ARGS__}; \
        enlist(&test); \
    } \
    static void function(void)

#define PlainTest(function) CASE(function, .name = #function)

/* Call it before main() starts. */
void enlist(Case *test);

/* Says which setup is running, should the test fail. */
void note_setup(const char *name);

#endif
