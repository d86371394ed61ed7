/* Choosing from the catalog by name. */
#ifndef BENCH_LINEUP_H
#define BENCH_LINEUP_H

#include "run/contest.h"

/* Each adds those in a list such as "archetype,sparse" that the lineup lacks, or all if `names` is
 * NULL. An unknown name is refused. */
void enter_layouts(lineup *entries, const char *names);
void enter_workloads(lineup *entries, const char *names);

#endif
