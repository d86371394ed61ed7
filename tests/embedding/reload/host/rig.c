#define _GNU_SOURCE /* environ */

#include "rig.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

void expect_notes(Journal *journal, const char *expected) {
    if (strcmp(journal->notes, expected) != 0) {
        fprintf(stderr, "expected: %s\nnoted:    %s\n", expected, journal->notes);
        fail("the modules did something else");
    }
    journal->notes[0] = '\0';
}

void rebuild(const char *edition) {
    char program[] = "./rebuild";
    char argument[16];
    snprintf(argument, sizeof argument, "%s", edition);
    pid_t child = 0;
    int status = 0;
    CHECK(posix_spawn(&child, program, NULL, NULL, (char *[]){program, argument, NULL}, environ) ==
          0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
