/* The timers of the systems that have an interval. They are state, and systems are not, so a timer
 * goes by a key and may wait for its system: a world can be loaded before that is made.
 *
 * The schedule has them in the order of their keys, and leaves out those that are all zero. So
 * equal states have equal arrays. The array has room for one more for each system with an interval,
 * and a step needs no memory. */
#ifndef KITHI_SCHEDULE_TIMER_H
#define KITHI_SCHEDULE_TIMER_H

#include "schedule/system.h"

/* Makes room for `count` timers, and those that the systems may add. False if memory runs out. */
bool kithi_reserve_timers(kithi_core *core, size_t count);

/* Gives a system another interval, or none. A timer goes on from where it was, until its system has
 * no interval any more. There is room for one more timer. */
void kithi_set_interval(kith_system *system, float interval);

/* Lets `*dt` seconds pass for a system with an interval. If that makes it due, this is true, and
 * `*dt` is the time since its last run. */
bool kithi_advance_timer(const kith_system *system, float *dt);

/* A system whose timer has this key; NULL if there is none. */
const kith_system *kithi_system_with_timer(const kithi_core *core, uint64_t key);

#endif
