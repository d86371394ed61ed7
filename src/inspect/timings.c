#include "inspect/timings.h"

#include <stdlib.h>

enum { WATCHED_SECONDS = 60 };

static bool reserve(kithi_timings *timings, size_t count) {
    if (count <= timings->capacity) return true;
    kith_system **systems = realloc(timings->systems, count * sizeof *systems);
    if (systems) timings->systems = systems;
    kithi_track *tracks = systems ? realloc(timings->tracks, count * sizeof *tracks) : NULL;
    if (!tracks) return false;
    timings->tracks = tracks;
    timings->capacity = count;
    return true;
}

/* Where a system's track is, from `place` on; `count` if it has none. It searches from both ends,
 * since a track is near `place` after a system has gone, and near the end after one has come. */
static size_t find_track(const kithi_timings *timings, size_t place, const kith_system *system) {
    for (size_t low = place, high = timings->count; low < high; low++, high--) {
        if (timings->tracks[low].system == system) return low;
        if (timings->tracks[high - 1].system == system) return high - 1;
    }
    return timings->count;
}

/* Puts a system's track at `place`, from among those after it, or else starts one there. The track
 * that was there goes to the end, which has room. */
static void place_track(kithi_timings *timings, size_t place, const kith_system *system) {
    kithi_track *tracks = timings->tracks;
    const size_t found = find_track(timings, place, system);
    if (found == timings->count)
        tracks[timings->count++] =
            (kithi_track){system, .total_seconds = kith_system_info(system).total_seconds};
    if (found == place) return;
    const kithi_track displaced = tracks[place];
    tracks[place] = tracks[found];
    tracks[found] = displaced;
}

static bool list_systems(kithi_timings *timings, const kith_world *world) {
    const size_t count = kith_systems(world, NULL, 0);
    if (!reserve(timings, timings->count + count)) return false;
    kith_systems(world, timings->systems, count);
    for (size_t i = 0; i < count; i++) place_track(timings, i, timings->systems[i]);
    timings->count = count;
    return true;
}

bool kithi_timings_watch(kithi_timings *timings, const kith_world *world) {
    if (!timings->end) timings->samples = timings->count = 0;
    timings->end = time(NULL) + WATCHED_SECONDS;
    return list_systems(timings, world);
}

void kithi_timings_sample(kithi_timings *timings, const kith_world *world) {
    if (timings->end && time(NULL) > timings->end) timings->end = 0;
    if (!timings->end || !list_systems(timings, world)) return;
    for (size_t i = 0; i < timings->count; i++) {
        kithi_track *track = &timings->tracks[i];
        const double total = kith_system_info(track->system).total_seconds;
        /* A total falls if a new system has taken a freed one's address. */
        track->seconds[timings->samples % KITHI_TIMED_FRAMES] =
            (float)(total < track->total_seconds ? total : total - track->total_seconds);
        track->total_seconds = total;
    }
    timings->samples++;
}

void kithi_timings_free(kithi_timings *timings) {
    free(timings->systems);
    free(timings->tracks);
}
