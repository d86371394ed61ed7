/* A process cannot ask callgrind for its count. So it has the count dumped to a file, and reads
 * that back. */
#include "support/callgrind.h"

#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#define HAS_REQUESTS true
#else
#define HAS_REQUESTS false
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#define CALLGRIND_DUMP_STATS
#endif

/* Holds the path of the dumps, in a process that counts. */
#define DUMPS_VARIABLE "KITH_BENCH_DUMPS"

bool callgrind_is_installed(void) {
    if (!HAS_REQUESTS) return false;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout)) execlp("valgrind", "valgrind", "--version", NULL);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void callgrind_exec(const char *const *arguments) {
    char self[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        fail("cannot find this program: %s", strerror(errno));
    FILE *dumps = tmpfile(); /* it has no name, so nothing is left behind */
    if (!dumps) fail("cannot make a temporary file: %s", strerror(errno));
    char dumps_option[64];
    snprintf(dumps_option, sizeof dumps_option, "--callgrind-out-file=/dev/fd/%d", fileno(dumps));
    setenv(DUMPS_VARIABLE, strchr(dumps_option, '=') + 1, true);

    const char *const valgrind[] = {
        "valgrind",   "--quiet", "--tool=callgrind", "--instr-atstart=no", "--combine-dumps=yes",
        dumps_option, self};
    size_t count = 0;
    while (arguments[count]) count++;
    char **command = allocate_zeroed(COUNT_OF(valgrind) + count + 1, sizeof *command);
    memcpy(command, valgrind, sizeof valgrind);
    memcpy(command + COUNT_OF(valgrind), arguments, count * sizeof *command);
    execvp(command[0], command);
    fail("cannot run valgrind: %s", strerror(errno));
}

/* Each dump ends with the total since the one before. */
static double latest_total(const char *path) {
    static const char label[] = "totals:";
    FILE *dumps = fopen(path, "r");
    if (!dumps) fail("cannot read callgrind's count: %s", strerror(errno));
    double total = 0;
    for (char line[256]; fgets(line, sizeof line, dumps);)
        if (strncmp(line, label, strlen(label)) == 0) total = strtod(line + strlen(label), NULL);
    fclose(dumps);
    if (total <= 0) fail("callgrind counted nothing");
    return total;
}

void callgrind_start(void) {
    CALLGRIND_START_INSTRUMENTATION;
}

double callgrind_stop(void) {
    CALLGRIND_STOP_INSTRUMENTATION;
    const char *path = getenv(DUMPS_VARIABLE);
    if (!path) return (double)NAN;
    CALLGRIND_DUMP_STATS;
    return latest_total(path);
}
