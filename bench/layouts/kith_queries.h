/* The demanding queries of the two layouts in kith.c. */
#ifndef BENCH_KITH_QUERIES_H
#define BENCH_KITH_QUERIES_H

#include "layouts/kith.h"
#include "model/queries.h"

extern const query_ops kith_queries;

/* query_ops::run_once, for terms that only kith can express. */
uint64_t sum_once(kith_world *kith, const kith_query_desc *desc);

#endif
