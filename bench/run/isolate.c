#include "run/isolate.h"

#include "support/callgrind.h"
#include "support/fail.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void measure_here(const workload *job, const trial *task) {
    const outcome result = job->run(task);
    printf("%.17g %.17g %.17g %016" PRIx64 "\n", result.figure, result.resident, result.pause_ns,
           result.checksum);
}

/* The line is short enough to cross a pipe in one piece. */
static bool read_outcome(int in, outcome *result) {
    char line[128] = {0};
    if (read(in, line, sizeof line - 1) <= 0) return false;
    char *rest = line;
    result->figure = strtod(rest, &rest);
    result->resident = strtod(rest, &rest);
    result->pause_ns = strtod(rest, &rest);
    result->checksum = strtoull(rest, &rest, 16);
    return *rest == '\n';
}

__attribute__((noreturn)) static void count_instructions(const workload *job, const trial *task) {
    char entities[24];
    char seed[24];
    snprintf(entities, sizeof entities, "%zu", task->chosen.entities);
    snprintf(seed, sizeof seed, "%" PRIu64, task->chosen.seed);
    callgrind_exec((const char *[]){"trial", "--workload", job->name, "--layout",
                                    task->contestant->name, "--entities", entities, "--seed", seed,
                                    NULL});
}

/* It leaves through exit(), so that a sanitizer's leak check runs. */
__attribute__((noreturn)) static void be_child(const workload *job, const trial *task, int out) {
    if (dup2(out, STDOUT_FILENO) < 0) fail("cannot reach a pipe: %s", strerror(errno));
    if (job->measured_in == INSTRUCTIONS) count_instructions(job, task);
    measure_here(job, task);
    exit(EXIT_SUCCESS);
}

static void explain(const workload *job, const trial *task, int status) {
    const char *name = task->contestant->name;
    if (WIFSIGNALED(status)) {
        const int number = WTERMSIG(status);
        complain("%s on %s died of signal %d (%s)", job->name, name, number,
                 number == SIGKILL ? "killed; out of memory?" : strsignal(number));
    } else {
        complain("%s on %s failed, with exit status %d", job->name, name, WEXITSTATUS(status));
    }
}

bool measure_in_child(const workload *job, const trial *task, outcome *result) {
    int ends[2];
    if (pipe(ends) != 0) fail("cannot make a pipe: %s", strerror(errno));
    fflush(NULL); /* or the child would write the buffers again */
    const pid_t child = fork();
    if (child < 0) fail("cannot start a process: %s", strerror(errno));
    if (child == 0) be_child(job, task, ends[1]);

    close(ends[1]);
    const bool reported = read_outcome(ends[0], result);
    close(ends[0]);
    int status = 0;
    if (waitpid(child, &status, 0) < 0) fail("cannot wait for a process: %s", strerror(errno));
    if (reported && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return true;
    explain(job, task, status);
    return false;
}
