/* A main loop, for a program that has none of its own. */
#include "base/clock.h"
#include "schedule/step.h"
#include "world/errors/report.h"

#include <kith/system.h>

static bool should_quit(const kith_world *world) {
    return kithi_atomic_load(&world->core->schedule.should_quit);
}

/* Sleeps in short naps, so that a kith_quit() from another thread is soon seen. */
static void sleep_until(const kith_world *world, double time) {
    const double longest_nap = 0.1;
    for (double left; !should_quit(world) && (left = time - kithi_now()) > 0;)
        kithi_sleep(left < longest_nap ? left : longest_nap);
}

kith_status kith_play(kith_world *world, float target_fps) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_stepping(world, target_fps, "target_fps is negative or not finite"))
        return kithi_report(world, __func__);
    const double period = target_fps > 0 ? 1 / (double)target_fps : 0;
    kith_status first_failure = KITH_OK;
    double due = kithi_now();
    double last = due - (period > 0 ? period : (double)world->core->desc.fixed_dt);
    kithi_atomic_swap(&world->core->schedule.should_quit, false);
    while (!should_quit(world)) {
        const double now = kithi_now();
        const kith_status status = kith_step(world, (float)(now - last));
        if (first_failure == KITH_OK) first_failure = status;
        last = now;
        /* The loop keeps to its beat, but does not hurry to make up for frames that it has lost. */
        due = (now - due < period ? due : now) + period;
        sleep_until(world, due);
    }
    return first_failure;
}

void kith_quit(kith_world *world) {
    if (world) kithi_atomic_swap(&world->core->schedule.should_quit, true);
}
