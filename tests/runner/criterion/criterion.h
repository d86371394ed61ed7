/* What kith-tests uses of Criterion, on the runner, for platforms that have no Criterion. */
#ifndef KITH_TESTS_CRITERION_H
#define KITH_TESTS_CRITERION_H

#include "runner/runner.h"

#define Test(suite, test, ...) CASE(case_##suite##_##test, .name = #suite "/" #test, __VA_ARGS__)

#endif
