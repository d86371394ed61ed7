#include "support/gauge.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double now_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double thread_ns(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* smaps_rollup counts pages exactly, where statm lags. stdio would allocate while it measured. */
double resident_bytes(void) {
    static const char label[] = "Anonymous:";
    char text[2048] = {0};
    const int file = open("/proc/self/smaps_rollup", O_RDONLY | O_CLOEXEC);
    if (file < 0) return (double)NAN;
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    const char *line = length > 0 ? strstr(text, label) : NULL;
    return line ? 1024 * strtod(line + strlen(label), NULL) : (double)NAN;
}
