/* One measurement in a process of its own, so that it inherits no other's heap, and its crash
 * takes nothing else down. */
#ifndef BENCH_ISOLATE_H
#define BENCH_ISOLATE_H

#include "model/workload.h"

/* Returns false, having said why on stderr, if the process did not end well. */
bool measure_in_child(const workload *job, const trial *task, outcome *result);

/* Measures in this process, and prints the members of the outcome on one line. */
void measure_here(const workload *job, const trial *task);

#endif
