#include "run/break_even.h"

#include "support/fail.h"

#include <math.h>

/* Tables take 10 at shares of 0, 10, 20 and 40; sparse storage takes what is given. */
static double against_ten(double at_0, double at_10, double at_20, double at_40) {
    const sweep_point points[] = {{0, 10, at_0}, {10, 10, at_10}, {20, 10, at_20}, {40, 10, at_40}};
    return break_even(points, 4);
}

int main(void) {
    if (against_ten(20, 15, 13, 9) != 35) fail("it interpolates between the last loss and the win");
    if (against_ten(20, 10, 5, 5) != 10) fail("a tie is the break-even point");
    if (against_ten(20, 9, 11, 9) != 30) fail("a win that does not last is passed over");
    if (against_ten(9, 9, 9, 9) != 0) fail("winning everywhere gives the first share");
    if (!isnan(against_ten(9, 9, 9, 11))) fail("losing at the last share gives no answer");
    return 0;
}
