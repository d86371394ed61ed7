/* The joins, searches and instances of the two layouts in kith.c. */
#ifndef BENCH_KITH_GRAPH_H
#define BENCH_KITH_GRAPH_H

#include "model/graph.h"

extern const graph_ops table_graph, sparse_graph;

#endif
