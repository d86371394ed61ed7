#include "run/targets.h"
#include "support/fail.h"

#include <math.h>

int main(void) {
    const double none = (double)NAN;
    const target half = {.subject.workload = "ours", .limit = 0.5, .yardstick.workload = "theirs"};
    if (judge(&half, 5, 10) != MET) fail("a ratio at its limit is met");
    if (judge(&half, 5.01, 10) != MISSED) fail("a ratio above its limit is missed");
    if (judge(&half, none, 10) != NOT_RUN) fail("a ratio needs its subject");
    if (judge(&half, 0, none) != NOT_RUN) fail("a ratio needs its yardstick");

    const target zero = {.subject.workload = "ours", .limit = 0};
    if (judge(&zero, 0, none) != MET) fail("a plain limit needs no yardstick");
    if (judge(&zero, 0.01, none) != MISSED) fail("a figure above a plain limit is missed");
    if (judge(&zero, none, none) != NOT_RUN) fail("a plain limit needs its subject");
    return 0;
}
