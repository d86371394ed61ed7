#include "run/agenda.h"

#include "run/catalog.h"
#include "support/fail.h"

#include <math.h>
#include <string.h>

workload workload_for(reading wanted) {
    for (size_t i = 0; workload_at(i); i++) {
        workload job = *workload_at(i);
        if (strcmp(job.name, wanted.workload) != 0) continue;
        if (wanted.kind == AS_REPORTED) return job;
        job.measured_in = INSTRUCTIONS;
        job.entities = USUAL_ENTITIES;
        job.tenfold = wanted.kind == COUNTED_TENFOLD;
        return job;
    }
    fail("a target names the workload '%s', which does not exist", wanted.workload);
}

/* These two give the count for one that is absent. */

static size_t place_of_layout(const lineup *entries, reading wanted) {
    size_t place = 0;
    while (place < entries->layout_count &&
           strcmp(entries->layouts[place]->name, wanted.layout) != 0)
        place++;
    return place;
}

static size_t place_of_job(const lineup *entries, reading wanted) {
    const workload job = workload_for(wanted);
    for (size_t place = 0; place < entries->workload_count; place++) {
        const workload *entered = entries->workloads[place];
        if (strcmp(entered->name, job.name) == 0 && entered->measured_in == job.measured_in &&
            entered->tenfold == job.tenfold)
            return place;
    }
    return entries->workload_count;
}

void agenda_open(agenda *plan, const lineup *available) {
    plan->entries = *available;
    plan->entries.workload_count = 0;
    memset(plan->entries.excused, true, sizeof plan->entries.excused);
}

bool agenda_can_take(const agenda *plan, reading wanted) {
    return place_of_layout(&plan->entries, wanted) < plan->entries.layout_count;
}

void agenda_add(agenda *plan, reading wanted) {
    lineup *entries = &plan->entries;
    const size_t job = place_of_job(entries, wanted);
    if (job == entries->workload_count) {
        if (job == MAX_WORKLOADS) fail("the targets need more workloads than MAX_WORKLOADS");
        plan->jobs[job] = workload_for(wanted);
        entries->workloads[entries->workload_count++] = &plan->jobs[job];
    }
    entries->excused[job][place_of_layout(entries, wanted)] = false;
}

double agenda_figure(const agenda *plan, const contest *results, reading wanted) {
    const size_t job = place_of_job(&plan->entries, wanted);
    if (job == plan->entries.workload_count || !agenda_can_take(plan, wanted)) return (double)NAN;
    return contest_score(results, job, place_of_layout(&plan->entries, wanted))->best.figure;
}
