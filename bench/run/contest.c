#include "run/contest.h"

#include "layouts/kith.h"
#include "run/catalog.h"
#include "run/isolate.h"
#include "support/fail.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

score *contest_score(const contest *results, size_t job, size_t contestant) {
    return &results->scores[job * results->entries->layout_count + contestant];
}

double reference_figure(const contest *results, size_t job) {
    for (size_t i = 0; i < results->entries->layout_count; i++)
        if (strcmp(results->entries->layouts[i]->name, REFERENCE_LAYOUT) == 0)
            return contest_score(results, job, i)->best.figure;
    return (double)NAN;
}

size_t entities_of(const workload *job, const settings *chosen) {
    if (job->entities == NO_ENTITIES) return 0;
    const size_t own = job->entities ? job->entities : USUAL_ENTITIES;
    return (chosen->entities ? chosen->entities : own) * (job->tenfold ? 10 : 1);
}

trial trial_of(const workload *job, const layout *contestant, settings chosen) {
    chosen.entities = entities_of(job, &chosen);
    return (trial){.contestant = contestant, .chosen = chosen, .variant = job->variant};
}

double spread_percent(const score *result) {
    if (result->rounds < 2 || result->best.figure <= 0) return (double)NAN;
    return 100 * (result->worst_figure / result->best.figure - 1);
}

static score blank_score(standing status) {
    return (score){
        .status = status,
        .best = {.figure = (double)NAN, .resident = (double)NAN, .pause_ns = (double)NAN}};
}

/* The cursor stays at the start of the line, so that any message overwrites it. */
static void show_progress(const char *text) {
    if (isatty(STDERR_FILENO)) fprintf(stderr, "\033[K%s\r", text);
}

/* The first layout that ran workload `model` sets the checksum. */
static bool agrees_with(const contest *results, size_t model, size_t job, size_t contestant,
                        uint64_t checksum) {
    const lineup *entries = results->entries;
    for (size_t other = 0; other < entries->layout_count; other++) {
        const score *first = contest_score(results, model, other);
        if (!first->rounds) continue;
        if (first->best.checksum == checksum) return true;
        complain("checksums of %s%s%s disagree: %s has %016" PRIx64 ", but %s has %016" PRIx64,
                 model == job ? "" : entries->workloads[model]->name, model == job ? "" : " and ",
                 entries->workloads[job]->name, entries->layouts[other]->name, first->best.checksum,
                 entries->layouts[contestant]->name, checksum);
        return false;
    }
    return true;
}

static bool follows(const workload *job, const workload *model) {
    return job->same_result_as && strcmp(job->same_result_as, model->name) == 0;
}

/* With every layout and round so far, of this workload and of those with the same result. */
static bool agrees(const contest *results, size_t job, size_t contestant, uint64_t checksum) {
    const lineup *entries = results->entries;
    const workload *work = entries->workloads[job];
    for (size_t model = 0; model < entries->workload_count; model++) {
        const workload *other = entries->workloads[model];
        if (model != job && !follows(work, other) && !follows(other, work)) continue;
        if (!agrees_with(results, model, job, contestant, checksum)) return false;
    }
    return true;
}

static void record(score *result, outcome latest) {
    const double shortest_pause = fmin(result->best.pause_ns, latest.pause_ns);
    if (!result->rounds || latest.figure < result->best.figure) result->best = latest;
    result->best.pause_ns = shortest_pause;
    if (latest.figure > result->worst_figure) result->worst_figure = latest.figure;
    result->status = MEASURED;
    result->rounds++;
}

/* The slowest baselines take most of a run, yet no further round could change the verdict. */
static bool is_far_behind(const contest *results, size_t job, size_t contestant) {
    enum { ROUNDS_TO_TELL = 2, FACTOR = 3 };
    const score *result = contest_score(results, job, contestant);
    return !is_kith(results->entries->layouts[contestant]) && result->rounds >= ROUNDS_TO_TELL &&
           result->best.figure > FACTOR * reference_figure(results, job);
}

static void take_turn(contest *results, size_t round, size_t job, size_t contestant) {
    const workload *work = results->entries->workloads[job];
    score *result = contest_score(results, job, contestant);
    const trial task = trial_of(work, results->entries->layouts[contestant], results->chosen);
    if (results->entries->excused[job][contestant]) return;
    if (!applies_to(work, task.contestant)) return;
    /* Only times vary from round to round. */
    if (round > 0 && (result->status != MEASURED || work->measured_in != NANOSECONDS)) return;
    if (!results->chosen.full_rounds && is_far_behind(results, job, contestant)) return;

    char progress[80];
    snprintf(progress, sizeof progress, "round %zu of %zu: %s on %s", round + 1,
             results->chosen.rounds, work->name, task.contestant->name);
    show_progress(progress);

    outcome latest;
    if (!measure_in_child(work, &task, &latest)) {
        *result = blank_score(FAILED);
    } else if (!agrees(results, job, contestant, latest.checksum)) {
        *result = blank_score(DISAGREES);
    } else {
        record(result, latest);
    }
    if (result->status != MEASURED) results->sound = false;
}

contest contest_run(const lineup *entries, settings chosen) {
    const size_t score_count = entries->workload_count * entries->layout_count;
    contest results = {.entries = entries,
                       .chosen = chosen,
                       .scores = allocate_zeroed(score_count, sizeof(score)),
                       .sound = true};
    for (size_t i = 0; i < score_count; i++) results.scores[i] = blank_score(NOT_APPLICABLE);

    /* Rounds are outermost, so that a busy second on the machine spoils one round of each. */
    for (size_t round = 0; round < chosen.rounds; round++)
        for (size_t job = 0; job < entries->workload_count; job++)
            for (size_t contestant = 0; contestant < entries->layout_count; contestant++)
                take_turn(&results, round, job, contestant);
    show_progress("");
    return results;
}

void contest_free(contest *results) {
    free(results->scores);
}
