/* The part of compiling that is for terms with variables, and for those that search. */
#ifndef KITHI_QUERY_COMPILE_VARIABLES_H
#define KITHI_QUERY_COMPILE_VARIABLES_H

#include "query/compile/plan.h"

/* Gives a plan, whose terms are in their sets, its remote terms, its variables and its moves.
 * False, with the fault, if no required term binds one of the variables. */
bool kithi_compile_variables(kithi_plan *plan, kithi_fault *fault);

#endif
