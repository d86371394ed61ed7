/* --check: a row for each target, which says whether this run met it. */
#include "cli/commands.h"
#include "run/agenda.h"
#include "support/callgrind.h"
#include "support/fail.h"
#include "support/memory.h"

#include <math.h>

static const sheet_column columns[] = {
    {"verdict", "verdict", -7, 0},
    {"workload", "workload", -28, 0},
    {"layout", "layout", -9, 0},
    {"figure", "figure", 10, 2},
    {"unit", "", -12, 0},
    {"against", "against", -26, 0},
    {"against_figure", "its figure", 10, 2},
    {"ratio", "ratio", 6, 3},
    {"limit", "limit", 9, 2},
};

static const char *const verdict_names[] = {
    [MET] = "met", [MISSED] = "missed", [NOT_RUN] = "not run"};

static bool was_chosen(const target *goal, const lineup *chosen) {
    for (size_t i = 0; i < chosen->workload_count; i++)
        if (strcmp(chosen->workloads[i]->name, goal->subject.workload) == 0) return true;
    return false;
}

/* A subject runs even if its peer is not installed, for its own figure. */
static void plan_run(agenda *plan, const lineup *chosen) {
    const bool can_count = callgrind_is_installed();
    bool any_chosen = false;
    agenda_open(plan, chosen);
    for (const target *goal = targets; goal < targets + target_count; goal++) {
        if (!was_chosen(goal, chosen)) continue;
        any_chosen = true;
        if (!agenda_can_take(plan, goal->subject)) continue;
        if (goal->subject.kind != AS_REPORTED && !can_count) continue;
        if (is_ratio(goal) && agenda_can_take(plan, goal->yardstick))
            agenda_add(plan, goal->yardstick);
        agenda_add(plan, goal->subject);
    }
    if (!any_chosen) refuse("--check: no target is about the workloads that were chosen");
}

/* What sets the yardstick apart from the subject. */
static const char *yardstick_name(const target *goal) {
    if (!is_ratio(goal)) return NULL;
    if (goal->yardstick.kind != goal->subject.kind) return "1/10 the size";
    const bool same_layout = strcmp(goal->yardstick.layout, goal->subject.layout) == 0;
    return same_layout ? goal->yardstick.workload : goal->yardstick.layout;
}

static verdict print_row(sheet *out, const agenda *plan, const contest *results,
                         const target *goal) {
    const double subject = agenda_figure(plan, results, goal->subject);
    const double yardstick =
        is_ratio(goal) ? agenda_figure(plan, results, goal->yardstick) : (double)NAN;
    const verdict found = judge(goal, subject, yardstick);
    const cell cells[COUNT_OF(columns)] = {
        {.text = verdict_names[found]},
        {.text = goal->subject.workload},
        {.text = goal->subject.layout},
        {.number = subject},
        {.text = unit_name(workload_for(goal->subject).measured_in)},
        {yardstick_name(goal), (double)NAN},
        {.number = yardstick},
        {.number = subject / yardstick},
        {.number = goal->limit},
    };
    sheet_row(out, cells);
    return found;
}

bool check_targets(const options *given) {
    agenda plan;
    plan_run(&plan, &given->entries);
    contest results = contest_run(&plan.entries, given->chosen);

    size_t tally[VERDICTS] = {0};
    sheet out = {.format = given->format, .columns = columns, .column_count = COUNT_OF(columns)};
    sheet_begin(&out);
    for (const target *goal = targets; goal < targets + target_count; goal++)
        if (was_chosen(goal, &given->entries)) tally[print_row(&out, &plan, &results, goal)]++;
    sheet_end_rows(&out, &given->chosen);
    for (size_t i = 0; i < VERDICTS; i++)
        sheet_fact(&out, verdict_names[i], (cell){.number = (double)tally[i]});
    sheet_close(&out);
    contest_free(&results);
    return tally[MET] == out.rows_written;
}
