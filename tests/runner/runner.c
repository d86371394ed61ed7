#include "runner/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where there is no fork(), the program starts itself again with this and a test's name. */
#define ALONE "--alone"

static Case *tests;
static Case **end_of_tests = &tests;

void enlist(Case *test) {
    *end_of_tests = test;
    end_of_tests = &test->next;
}

static _Noreturn void run_and_exit(const Case *test) {
    if (test->init) test->init();
    test->run();
    exit(EXIT_SUCCESS); /* where a sanitizer that found something changes the status */
}

#if defined(_WIN32)

#include <process.h>

static bool passes(const char *program, const Case *test) {
    const intptr_t status = _spawnl(_P_WAIT, program, "test", ALONE, test->name, NULL);
    if (status == -1) {
        perror(program);
    } else if (status != EXIT_SUCCESS && status != EXIT_FAILURE) {
        printf("Ended with status 0x%x\n", (unsigned)status);
    }
    return status == EXIT_SUCCESS;
}

#elif defined(__EMSCRIPTEN__)

static bool passes(const char *program, const Case *test) {
    char command[4096];
    snprintf(command, sizeof command, "node '%s' " ALONE " %s", program, test->name);
    return system(command) == EXIT_SUCCESS;
}

#else

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool passes(const char *program, const Case *test) {
    enum { SECONDS_TO_DEADLOCK = 120 };
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_DEADLOCK);
        run_and_exit(test);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        perror(program);
        return false;
    }
    if (WIFSIGNALED(status)) {
        puts(WTERMSIG(status) == SIGALRM ? "Never ended" : strsignal(WTERMSIG(status)));
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

#endif

static int run_alone(const char *name) {
    for (const Case *test = tests; test; test = test->next) {
        if (strcmp(test->name, name) == 0) run_and_exit(test);
    }
    printf("No test is named %s\n", name);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], ALONE) == 0) return run_alone(argv[2]);
    const char *wanted = argc > 1 ? argv[1] : "";
    int passed = 0;
    int failed = 0;
    for (const Case *test = tests; test; test = test->next) {
        if (!strstr(test->name, wanted)) continue;
        fflush(stdout);
        if (test->skipped) {
            printf("SKIP %s\n", test->name);
        } else if (passes(argv[0], test)) {
            passed++;
        } else {
            printf("FAIL %s\n", test->name);
            failed++;
        }
    }
    printf("%d passed, %d failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
