/* The crossover command: the same frame at rising churn, with the changing component in tables and
 * in sparse storage. All other components are in tables both times. */
#include "cli/commands.h"
#include "cli/lineup.h"
#include "run/break_even.h"
#include "support/memory.h"
#include "workloads/churn.h"

#include <math.h>
#include <stdio.h>

static const size_t thousandths[] = {0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
enum { POINTS = COUNT_OF(thousandths) };

static const sheet_column columns[] = {
    {"share_percent", "changed %", 9, 1},
    {"archetype_us", "archetype us", 12, 1},
    {"archetype_spread_percent", "spread %", 8, 0},
    {"sparse_us", "sparse us", 12, 1},
    {"sparse_spread_percent", "spread %", 8, 0},
    {"ratio", "x archetype", 11, 2},
    {"winner", "winner", 9, 0},
};

static sweep_point print_point(sheet *out, const contest *results, size_t index) {
    const score *archetype = contest_score(results, index, 0);
    const score *sparse = contest_score(results, index, 1);
    const sweep_point point = {.share = (double)thousandths[index] / 10,
                               .archetype = archetype->best.figure / 1000,
                               .sparse = sparse->best.figure / 1000};
    const cell cells[COUNT_OF(columns)] = {
        {.number = point.share},
        {.number = point.archetype},
        {.number = spread_percent(archetype)},
        {.number = point.sparse},
        {.number = spread_percent(sparse)},
        {.number = point.sparse / point.archetype},
        {.text = point.sparse < point.archetype ? "sparse" : "archetype"},
    };
    sheet_row(out, cells);
    return point;
}

static void print_verdict(double share) {
    if (isnan(share)) {
        puts("\nTable storage wins even when every entity changes each frame.");
    } else if (share > 0) {
        printf("\nSparse storage wins when more than %.3g%% of the entities gain or lose the "
               "component each frame.\n",
               share);
    } else {
        puts("\nSparse storage wins at every share, even when nothing changes.");
    }
}

static void print_sweep(const contest *results, sheet_format format) {
    const settings *chosen = &results->chosen;
    const size_t entities = entities_of(results->entries->workloads[0], chosen);
    sheet out = {.format = format, .columns = columns, .column_count = COUNT_OF(columns)};
    sweep_point points[POINTS];
    if (format == FORMAT_TABLE)
        puts("One frame: a share of the entities gain or lose a component, and a system reads it.");
    sheet_begin(&out);
    for (size_t i = 0; i < POINTS; i++) points[i] = print_point(&out, results, i);
    sheet_end_rows(&out, chosen);
    sheet_fact(&out, "entities", (cell){.number = (double)entities});
    sheet_fact(&out, "components", (cell){.number = (double)chosen->payloads});
    sheet_fact(&out, "size", (cell){.number = (double)chosen->payload_size});

    const double share = break_even(points, POINTS);
    if (format == FORMAT_TABLE) {
        print_verdict(share);
    } else {
        sheet_fact(&out, "sparse_wins_above_percent", (cell){.number = share});
    }
    sheet_close(&out);
}

bool sweep_crossover(const options *given) {
    workload frames[POINTS];
    lineup entries = {.workload_count = POINTS};
    enter_layouts(&entries, "archetype,sparse");
    for (size_t i = 0; i < POINTS; i++) {
        frames[i] = (workload){.name = "crossover", .run = churn_frame, .variant = thousandths[i]};
        entries.workloads[i] = &frames[i];
    }
    contest results = contest_run(&entries, given->chosen);
    if (results.sound) print_sweep(&results, given->format); /* a gap would mislead the verdict */
    contest_free(&results);
    return results.sound;
}
