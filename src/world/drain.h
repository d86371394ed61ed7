/* Applies the queue. */
#ifndef KITHI_WORLD_DRAIN_H
#define KITHI_WORLD_DRAIN_H

#include "world/view.h"

/* Applies every command in order, reports each failure, and returns the first. What the error
 * callback asks for meanwhile joins the end of the queue. A command is off the queue before its
 * failure is reported, so after a longjmp from there another drain takes up the rest. */
kith_status kithi_drain(kith_world *world);

#endif
