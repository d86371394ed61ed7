/* Runs the systems. */
#ifndef KITHI_SCHEDULE_STEP_H
#define KITHI_SCHEDULE_STEP_H

#include "world/view.h"

/* Whether the world can run systems now, and `number` is a time or a rate: finite, and not
 * negative. `flaw` says so. */
bool kithi_check_stepping(kith_world *world, float number, const char *flaw);

#endif
