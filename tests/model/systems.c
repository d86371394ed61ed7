/* Random systems. Each is a loop between two sentries, which are systems of the same phase without
 * terms: they show when it runs, and let the model catch up before the next. */
#include "model/dice.h"
#include "model/narrate.h"
#include "model/player.h"
#include "model/referee.h"
#include "model/steps.h"
#include "support/support.h"

#include <string.h>

enum { MAX_ROUTINES = 3, MAX_RUNS = MAX_ROUTINES * KITH_MAX_FIXED_STEPS };

typedef struct Routine {
    kith_system *systems[3];
    int phase;
    bool enabled, has_run;
    Loop loop;
} Routine;

static const int phases[] = {KITH_PHASE_START, KITH_PHASE_FIXED, KITH_PHASE_UPDATE, 7};

/* In the order of their making. */
static Routine *routines[MAX_ROUTINES];
static size_t routine_count;

/* The step that is under way. */
static struct {
    const Routine *due[MAX_RUNS];
    size_t count, done;
    float dt;
    kith_status first_failure;
} agenda;

static float seconds(uint32_t ticks) {
    return (float)ticks / TICKS_IN_SECOND;
}

static void open_routine(kith_iter *it) {
    const Routine *routine = it->ctx;
    expect(agenda.done < agenda.count && agenda.due[agenda.done++] == routine);
    expect(it->dt ==
           (routine->phase == KITH_PHASE_FIXED ? seconds(TICKS_IN_FIXED_STEP) : agenda.dt));
    NARRATE("system over %s", SPELL_QUERY(&routine->loop.query));
    begin_loop(&routine->loop);
}

static void close_routine(kith_iter *it) {
    (void)it;
    const kith_status status = end_loop(true);
    if (agenda.first_failure == KITH_OK) agenda.first_failure = status;
}

void systems_start(void) {
    routine_count = 0;
}

static void free_routine(size_t index) {
    for (size_t i = 0; i < COUNT_OF(routines[index]->systems); i++) {
        kith_system_free(routines[index]->systems[i]);
    }
    routine_count--;
    memmove(&routines[index], &routines[index + 1], (routine_count - index) * sizeof *routines);
}

void free_systems(void) {
    while (routine_count > 0) free_routine(0);
}

void change_systems(void) {
    if (routine_count > 0 && one_in(4)) {
        Routine *routine = routines[below(routine_count)];
        routine->enabled = !routine->enabled;
        for (size_t i = 0; i < COUNT_OF(routine->systems); i++) {
            kith_system_enable(routine->systems[i], routine->enabled);
        }
        return;
    }
    if (routine_count == MAX_ROUTINES) free_routine(below(routine_count));
    const kith_query_desc query = random_query();
    if (!query.terms[0].id) return;

    Routine *routine = routines[routine_count++] = scratch(1, sizeof *routine);
    const int phase = ONE_OF(phases);
    *routine = (Routine){.phase = phase, .enabled = true, .loop = random_loop(&query)};
    NARRATE("system_new in phase %d over %s", phase, SPELL_QUERY(&query));
    routine->systems[0] = SYSTEM(.fn = open_routine, .ctx = routine, .phase = phase);
    routine->systems[1] = SYSTEM(.query = real_query(query), .fn = loop_over_batch, .phase = phase);
    routine->systems[2] = SYSTEM(.fn = close_routine, .phase = phase, .immediate = true);
}

static void plan_phase(int phase) {
    for (size_t i = 0; i < routine_count; i++) {
        Routine *routine = routines[i];
        if (routine->phase != phase || !routine->enabled) continue;
        if (phase != KITH_PHASE_START || !routine->has_run) agenda.due[agenda.count++] = routine;
        routine->has_run = true;
    }
}

void run_systems(void) {
    const uint32_t ticks = below(3 * (size_t)TICKS_IN_FIXED_STEP);
    NARRATE("step %u ticks", (unsigned)ticks);
    if (queue_is_held()) {
        expect_answer(kith_step(world, seconds(ticks)), KITH_ERR_BUSY);
        return;
    }
    memset(&agenda, 0, sizeof agenda);
    agenda.dt = seconds(ticks);
    model.ticks_owed += ticks;
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        const bool is_fixed = phases[i] == KITH_PHASE_FIXED;
        for (uint32_t n = is_fixed ? model.ticks_owed / TICKS_IN_FIXED_STEP : 1; n > 0; n--) {
            plan_phase(phases[i]);
        }
    }
    model.ticks_owed %= TICKS_IN_FIXED_STEP;
    const kith_status status = kith_step(world, agenda.dt);
    expect_eq(status, agenda.first_failure);
    expect_eq(agenda.done, agenda.count);
}
