/* Where one measured curve falls below another for good. */
#ifndef BENCH_BREAK_EVEN_H
#define BENCH_BREAK_EVEN_H

#include <stddef.h>

typedef struct sweep_point {
    double share; /* ascending */
    double archetype, sparse;
} sweep_point;

/* The share above which sparse storage is quicker at every point, interpolated between the two
 * around it. That is the first share if it always wins, and NAN if it loses at the last. */
double break_even(const sweep_point *points, size_t count);

#endif
