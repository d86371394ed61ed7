#include "run/isolate.h"

#include "support/fail.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* It leaves through exit(), so that a sanitizer's leak check runs. */
__attribute__((noreturn)) static void be_child(const workload *job, const trial *task, int out) {
    const outcome result = job->run(task);
    exit(write(out, &result, sizeof result) == sizeof result ? EXIT_SUCCESS : EXIT_FAILURE);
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
    const bool reported = read(ends[0], result, sizeof *result) == sizeof *result;
    close(ends[0]);
    int status = 0;
    if (waitpid(child, &status, 0) < 0) fail("cannot wait for a process: %s", strerror(errno));
    if (reported && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return true;
    explain(job, task, status);
    return false;
}
