/* The main command: a row for each layout at each workload. */
#include "cli/commands.h"
#include "run/catalog.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const sheet_column columns[] = {
    {.key = "workload"},
    {.key = "entities"},
    {"layout", "layout", -16, 0},
    {.key = "status"},
    {"best", "best", 12, 2},
    {"unit", "", -11, 0},
    {"spread_percent", "spread %", 8, 0},
    {"resident_kib", "memory KiB", 10, 0},
    {"ratio", "x " REFERENCE_LAYOUT, 11, 2},
    {.key = "checksum"},
    {"rounds", "rounds", 6, 0},
};

static const char *const status_names[] = {
    [NOT_APPLICABLE] = "n/a", [MEASURED] = "ok", [DISAGREES] = "disagrees", [FAILED] = "failed"};

typedef struct amount {
    double number;
    const char *unit;
} amount;

/* Only the table scales a time: CSV and JSON keep one unit, for the programs that read them. */
static amount amount_of(double figure, unit measured_in, sheet_format format) {
    if (format == FORMAT_TABLE && measured_in == NANOSECONDS) {
        if (figure >= 1e7) return (amount){figure / 1e6, "ms"};
        if (figure >= 1e4) return (amount){figure / 1e3, "us"};
    }
    return (amount){figure, unit_name(measured_in)};
}

static void print_row(sheet *out, const contest *results, size_t job, size_t contestant) {
    const workload *work = results->entries->workloads[job];
    const score *result = contest_score(results, job, contestant);
    const bool measured = result->status == MEASURED;
    const char *status = status_names[result->status];
    /* The table has no column for the status, and shows it in place of the figure. */
    const bool status_for_figure = !measured && out->format == FORMAT_TABLE;
    const double reference = reference_figure(results, job);
    const amount best = amount_of(result->best.figure, work->measured_in, out->format);
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, result->best.checksum);

    const cell cells[COUNT_OF(columns)] = {
        {.text = work->name},
        {.number = (double)entities_of(work, &results->chosen)},
        {.text = results->entries->layouts[contestant]->name},
        {.text = status},
        {status_for_figure ? status : NULL, best.number},
        {.text = status_for_figure ? "" : best.unit},
        {.number = spread_percent(result)},
        {.number = result->best.resident / 1024},
        {.number = reference > 0 ? result->best.figure / reference : (double)NAN},
        {measured ? checksum : NULL, (double)NAN},
        {.number = measured ? (double)result->rounds : (double)NAN},
    };
    sheet_row(out, cells);
}

static void print_title(const workload *work, const settings *chosen) {
    const size_t entities = entities_of(work, chosen);
    printf("%s: %s", work->name, work->summary);
    if (entities) printf(" (%zu%s)", entities, work->cliff ? "" : " entities");
    putchar('\n');
}

/* A title, a row for each layout that took part, and one line for all the others. */
static void print_section(sheet *out, const contest *results, size_t job) {
    const lineup *entries = results->entries;
    print_title(entries->workloads[job], &results->chosen);
    for (size_t i = 0; i < entries->layout_count; i++)
        if (contest_score(results, job, i)->status != NOT_APPLICABLE)
            print_row(out, results, job, i);

    size_t absent = 0;
    for (size_t i = 0; i < entries->layout_count; i++)
        if (contest_score(results, job, i)->status == NOT_APPLICABLE)
            printf("%s%s", absent++ ? ", " : "  n/a: ", entries->layouts[i]->name);
    if (absent) putchar('\n');
}

bool compare_layouts(const options *given) {
    const lineup *entries = &given->entries;
    contest results = contest_run(entries, given->chosen);
    sheet out = {.format = given->format, .columns = columns, .column_count = COUNT_OF(columns)};
    sheet_begin(&out);
    for (size_t job = 0; job < entries->workload_count; job++) {
        if (out.format == FORMAT_TABLE) {
            print_section(&out, &results, job);
        } else {
            for (size_t i = 0; i < entries->layout_count; i++) print_row(&out, &results, job, i);
        }
    }
    sheet_end_rows(&out, &given->chosen);
    sheet_close(&out);
    contest_free(&results);
    return results.sound;
}
