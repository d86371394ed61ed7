/* Reads a query's text, in one pass and without memory, into terms and the names of variables. */
#ifndef KITHI_QUERY_TEXT_PARSE_H
#define KITHI_QUERY_TEXT_PARSE_H

#include "query/query.h"

/* kithi_compile(), for a descriptor with text. A fault that is a term's says where that stands. */
bool kithi_compile_text(const kithi_store *store, const kith_query_desc *desc, kithi_plan *plan,
                        kithi_var_names *var_names, kithi_fault *fault);

#endif
