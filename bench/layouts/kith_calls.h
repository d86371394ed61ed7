/* The everyday calls of the two layouts in kith.c. */
#ifndef BENCH_KITH_CALLS_H
#define BENCH_KITH_CALLS_H

#include "model/calls.h"

extern const call_ops kith_calls;

#endif
