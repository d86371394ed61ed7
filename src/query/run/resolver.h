/* The resolver: it carries out a plan's steps on a block, one step at a time for all its positions.
 * Each step is a tight loop whose loads do not wait for one another. */
#ifndef KITHI_QUERY_RUN_RESOLVER_H
#define KITHI_QUERY_RUN_RESOLVER_H

#include "query/run/block.h"

/* Fills the block as kithi_fill_block() does, drops what does not match, cuts it into columns
 * unless it is gathered, and answers every term. No position need survive. False at the driver's
 * end, and once the walker has failed. */
bool kithi_resolve(kithi_block *block, uint32_t most);

/* Turns the wildcards of a position like an odometer. False when all are back at their first. */
bool kithi_next_combination(kithi_block *block, uint32_t at, kith_entity entity);

#endif
