/* The clock and sleep. A slow machine only makes these sums larger, so no test is timed. */
#include "platforms/rig.h"

#include <time.h>

enum { FRAMES = 6, FRAMES_A_SECOND = 50 };

typedef struct Play {
    int frames;
    double seconds;
} Play;

static void add_up_time(kith_iter *it) {
    Play *play = it->ctx;
    expect(it->dt >= 0);
    play->seconds += (double)it->dt;
    if (++play->frames == FRAMES) kith_quit(it->world);
}

PlatformTest(play_waits_for_its_frames_by_a_clock_that_counts_seconds) {
    Play play = {0};
    kith_system_new(world, &(kith_system_desc){.fn = add_up_time, .ctx = &play});
    const time_t start = time(NULL);
    expect_ok(kith_play(world, FRAMES_A_SECOND));
    expect_eq(play.frames, FRAMES);
    expect(play.seconds > (double)(FRAMES - 1) / (double)FRAMES_A_SECOND);
    expect(play.seconds < difftime(time(NULL), start) + 2);
}
