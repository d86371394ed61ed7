/* What kith-bench can do. Each prints its report, and returns whether all went well. */
#ifndef BENCH_COMMANDS_H
#define BENCH_COMMANDS_H

#include "cli/options.h"

bool compare_layouts(const options *given);
bool check_targets(const options *given);
bool climb_cliffs(const options *given);
bool sweep_crossover(const options *given);

#endif
