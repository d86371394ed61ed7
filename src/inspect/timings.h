/* What each system has cost in recent frames. They are measured only while somebody is looking,
 * since kith then times every run. */
#ifndef KITHI_INSPECT_TIMINGS_H
#define KITHI_INSPECT_TIMINGS_H

#include <kith/system.h>

#include <time.h>

enum { KITHI_TIMED_FRAMES = 120 };

typedef struct kithi_track {
    const kith_system *system;         /* only to compare: it may have been freed */
    double total_seconds;              /* at the latest sample */
    float seconds[KITHI_TIMED_FRAMES]; /* by sample, modulo their number */
} kithi_track;

typedef struct kithi_timings {
    kith_system **systems; /* these two are in the order of running, as of the latest listing */
    kithi_track *tracks;
    size_t count, capacity;
    uint64_t samples; /* since measuring last began */
    time_t end;       /* when it stops; 0 once it has */
} kithi_timings;

/* Brings `systems` and `tracks` up to date, and has the next minute measured. False if memory runs
 * out. */
bool kithi_timings_watch(kithi_timings *timings, const kith_world *world);

/* After a frame: notes what it has cost. */
void kithi_timings_sample(kithi_timings *timings, const kith_world *world);

void kithi_timings_free(kithi_timings *timings);

#endif
