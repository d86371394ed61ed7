/* The frame that `kith-bench crossover` sweeps, on entities of the user's shape. */
#ifndef BENCH_CHURN_H
#define BENCH_CHURN_H

#include "model/workload.h"

/* Half the entities have the changing component. In each frame trial::variant thousandths of all
 * entities gain or lose it, and one system visits those that have it. The figure is for a frame. */
outcome churn_frame(const trial *task);

#endif
