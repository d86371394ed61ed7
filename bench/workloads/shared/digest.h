/* A hash of what a query finds, which no order of visits can change. */
#ifndef BENCH_DIGEST_H
#define BENCH_DIGEST_H

#include "model/relations.h"

/* Hashes the bytes of each match's values together, and sums the hashes as integers. */
uint64_t digest(const layout *ops, store *world, type_list terms, size_t payload_size);

/* The same of each pair's value, with the POSITION of its source and of its target. */
uint64_t digest_pairs(const layout *ops, store *world, relation type);

#endif
