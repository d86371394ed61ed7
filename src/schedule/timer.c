#include "schedule/timer.h"

#include "base/hash.h"

#include <float.h>

bool kithi_reserve_timers(kithi_core *core, size_t count) {
    kithi_schedule *schedule = &core->schedule;
    return KITHI_ARRAY_RESERVE(&core->store.heap, &schedule->timers,
                               count + schedule->timed_systems);
}

/* The timer of a key, which is put in as zero if it is absent. */
static kithi_timer *open_timer(kithi_schedule *schedule, uint64_t key) {
    kithi_timer *timers = schedule->timers.items;
    size_t at = 0;
    for (size_t end = schedule->timers.count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (timers[middle].key == key) return &timers[middle];
        if (timers[middle].key < key) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    memmove(&timers[at + 1], &timers[at], (schedule->timers.count++ - at) * sizeof *timers);
    timers[at] = (kithi_timer){.key = key};
    return &timers[at];
}

static void remove_timer(kithi_schedule *schedule, kithi_timer *timer) {
    const size_t after = --schedule->timers.count - (size_t)(timer - schedule->timers.items);
    memmove(timer, timer + 1, after * sizeof *timer);
}

const kith_system *kithi_system_with_timer(const kithi_core *core, uint64_t key) {
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &core->schedule.systems) {
        if (kithi_system_at(link)->timer_key == key) return kithi_system_at(link);
    }
    return NULL;
}

/* Systems without a name are numbered within their module, so those of a new build, or of the next
 * session, take over the timers of the old ones. */
static uint64_t key_for(const kith_system *system) {
    if (system->callback.name) return kithi_name_key(system->callback.name);
    const uint64_t module = system->callback.origin.module;
    uint64_t number = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, system->callback.list) {
        const kith_system *other = kithi_system_at(link);
        if (other->timer_key && !other->callback.name && other->callback.origin.module == module &&
            kithi_is_current(other) && other->timer_key - module > number)
            number = other->timer_key - module;
    }
    return module + number + 1;
}

void kithi_set_interval(kith_system *system, float interval) {
    kithi_core *core = system->callback.core;
    kithi_schedule *schedule = &core->schedule;
    const uint64_t key = system->timer_key;
    system->stats.interval = interval;
    if (interval > 0 && !key) {
        system->timer_key = key_for(system);
        schedule->timed_systems++;
    } else if (interval == 0 && key) {
        system->timer_key = 0;
        schedule->timed_systems--;
        if (!kithi_system_with_timer(core, key)) remove_timer(schedule, open_timer(schedule, key));
    }
}

bool kithi_advance_timer(const kith_system *system, float *dt) {
    kithi_schedule *schedule = &system->callback.core->schedule;
    const double interval = (double)system->stats.interval;
    /* In floats, the steps that make up an interval come to a little more or less than it. */
    const double rounding = interval * 1e-6;
    kithi_timer *timer = open_timer(schedule, system->timer_key);
    timer->since_beat += (double)*dt;
    timer->since_run += (double)*dt;
    const double late = timer->since_beat - interval;
    const bool is_due = late >= -rounding;
    if (is_due) {
        *dt = timer->since_run < (double)FLT_MAX ? (float)timer->since_run : FLT_MAX;
        timer->since_run = 0;
        /* It keeps to its beat, but does not make up for runs that it has lost. */
        timer->since_beat = late > rounding && late < interval - rounding ? late : 0;
    }
    if (timer->since_beat == 0 && timer->since_run == 0) remove_timer(schedule, timer);
    return is_due;
}
