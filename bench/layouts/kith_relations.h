/* The relations of the two layouts in kith.c. */
#ifndef BENCH_KITH_RELATIONS_H
#define BENCH_KITH_RELATIONS_H

#include "model/relations.h"

extern const relation_ops table_relations, sparse_relations;

#endif
