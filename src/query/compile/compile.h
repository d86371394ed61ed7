/* Checks a query's descriptor, and makes a plan of it. */
#ifndef KITHI_QUERY_COMPILE_COMPILE_H
#define KITHI_QUERY_COMPILE_COMPILE_H

#include "query/compile/plan.h"

uint32_t kithi_count_terms(const kith_query_desc *desc);

/* False, with the fault, if the descriptor is bad. The terms in `apart` join no group of the term
 * before them, which only text can say: `A || B, C || D`. */
bool kithi_compile(const kithi_store *store, const kith_query_desc *desc, uint32_t apart,
                   kithi_plan *plan, kithi_fault *fault);

#endif
