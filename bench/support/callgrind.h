/* Counting instructions with valgrind's callgrind, which gives the same figure however busy the
 * machine is, and needs no hardware counters. */
#ifndef BENCH_CALLGRIND_H
#define BENCH_CALLGRIND_H

#include <stdbool.h>

/* Whether this build had valgrind's header, and valgrind runs. */
bool callgrind_is_installed(void);

/* Replaces this process by the same program under callgrind. The arguments end with NULL. */
__attribute__((noreturn)) void callgrind_exec(const char *const *arguments);

/* Callgrind watches only what lies between these two. Without it they do nothing. */
void callgrind_start(void);
/* The instructions since the start, in a process from callgrind_exec(); NAN in any other. */
double callgrind_stop(void);

#endif
