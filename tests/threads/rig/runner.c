#include "threads/rig/runner.h"

#include "support/expect.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_TO_DEADLOCK = 120 };

static Test *tests;
static Test **end_of_tests = &tests;
static const char *setup_name = "";
static char noted[128];

void enlist(Test *test) {
    *end_of_tests = test;
    end_of_tests = &test->next;
}

void note_setup(const char *name) {
    setup_name = name;
    noted[0] = '\0';
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(noted, sizeof noted, format, arguments);
    va_end(arguments);
}

void fail_at(const char *place, const char *format, ...) {
    flockfile(stderr); /* never unlocked: the first thread to fail has the last word */
    fprintf(stderr, "%s: [%s%s%s] ", place, setup_name, noted[0] ? "; " : "", noted);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_FAILURE);
}

void expect_eq_at(const char *place, const char *source, int64_t actual, int64_t expected) {
    if (actual == expected) return;
    fail_at(place, "%s is %" PRId64 ", not %" PRId64, source, actual, expected);
}

static bool passes(const Test *test) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_DEADLOCK);
        test->run();
        exit(EXIT_SUCCESS); /* where a sanitizer that found something changes the status */
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        perror("cannot run a test");
        return false;
    }
    if (WIFSIGNALED(status)) {
        puts(WTERMSIG(status) == SIGALRM ? "Never ended" : strsignal(WTERMSIG(status)));
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    const char *wanted = argc > 1 ? argv[1] : "";
    int passed = 0;
    int failed = 0;
    for (const Test *test = tests; test; test = test->next) {
        if (!strstr(test->name, wanted)) continue;
        if (test->skipped) {
            printf("SKIP %s\n", test->name);
        } else if (passes(test)) {
            passed++;
        } else {
            printf("FAIL %s\n", test->name);
            failed++;
        }
    }
    printf("%d passed, %d failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
