/* The cliffs command: each cliff at a tenth of its size and at its full size, side by side. */
#include "cli/commands.h"
#include "support/memory.h"

static const sheet_column columns[] = {
    {"workload", "workload", -15, 0},
    {"layout", "layout", -9, 0},
    {"usual_size", "usual", 8, 0},
    {"usual_ns", "ns each", 9, 2},
    {"large_size", "large", 8, 0},
    {"large_ns", "ns each", 9, 2},
    {"ratio", "ratio", 6, 2},
    {"usual_pause_us", "usual pause us", 14, 0},
    {"large_pause_us", "large pause us", 14, 0},
};

/* In the contest, each cliff is two workloads in a row. */
enum { USUAL, LARGE, SIZES };

static void print_row(sheet *out, const contest *results, size_t first_job, size_t contestant) {
    const workload *const *jobs = results->entries->workloads + first_job;
    const score *usual = contest_score(results, first_job + USUAL, contestant);
    const score *large = contest_score(results, first_job + LARGE, contestant);
    if (large->status == NOT_APPLICABLE) return;
    const cell cells[COUNT_OF(columns)] = {
        {.text = jobs[LARGE]->name},
        {.text = results->entries->layouts[contestant]->name},
        {.number = (double)jobs[USUAL]->entities},
        {.number = usual->best.figure},
        {.number = (double)jobs[LARGE]->entities},
        {.number = large->best.figure},
        {.number = large->best.figure / usual->best.figure},
        {.number = usual->best.pause_ns / 1000},
        {.number = large->best.pause_ns / 1000},
    };
    sheet_row(out, cells);
}

bool climb_cliffs(const options *given) {
    workload jobs[MAX_WORKLOADS];
    lineup entries = given->entries;
    entries.workload_count *= SIZES;
    for (size_t job = 0; job < entries.workload_count; job++) {
        jobs[job] = *given->entries.workloads[job / SIZES];
        const size_t large = entities_of(&jobs[job], &given->chosen);
        jobs[job].entities = job % SIZES == LARGE ? large : (large + 9) / 10;
        entries.workloads[job] = &jobs[job];
    }
    settings chosen = given->chosen;
    chosen.entities = 0; /* it is in the jobs now */
    contest results = contest_run(&entries, chosen);

    sheet out = {.format = given->format, .columns = columns, .column_count = COUNT_OF(columns)};
    sheet_begin(&out);
    for (size_t job = 0; job < entries.workload_count; job += SIZES)
        for (size_t i = 0; i < entries.layout_count; i++) print_row(&out, &results, job, i);
    sheet_end_rows(&out, &chosen);
    sheet_close(&out);
    contest_free(&results);
    return results.sound;
}
