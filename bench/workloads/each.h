/* The C++ half of each.c. */
#ifndef BENCH_WORKLOADS_EACH_H
#define BENCH_WORKLOADS_EACH_H

#include <kith/kith.h>

KITH_BEGIN_DECLS

/* A kept kith::query over the world's POSITION and VELOCITY. */
typedef struct typed_query typed_query;

typed_query *open_typed_query(kith_world *world);
void run_typed_query(const typed_query *movers);
void close_typed_query(typed_query *movers);

KITH_END_DECLS

#endif
