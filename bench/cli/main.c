/* kith-bench: compares ways to store entities. docs/benchmarks.md is its manual. */
#include "cli/commands.h"
#include "run/isolate.h"
#include "support/fail.h"

#include <stdio.h>
#include <stdlib.h>

static void print_list(const lineup *entries) {
    puts("Layouts:");
    for (size_t i = 0; i < entries->layout_count; i++)
        printf("  %-18s %s\n", entries->layouts[i]->name, entries->layouts[i]->summary);
    puts("\nWorkloads:");
    for (size_t i = 0; i < entries->workload_count; i++)
        printf("  %-18s %s\n", entries->workloads[i]->name, entries->workloads[i]->summary);
}

static void run_trial(const options *given) {
    const lineup *entries = &given->entries;
    if (entries->workload_count != 1 || entries->layout_count != 1)
        refuse("trial needs one --workload and one --layout");
    const workload *job = entries->workloads[0];
    const trial task = trial_of(job, entries->layouts[0], given->chosen);
    if (!applies_to(job, task.contestant))
        refuse("%s does not run on %s", job->name, task.contestant->name);
    measure_here(job, &task);
}

int main(int argc, char **argv) {
    const options given = parse_options(argc, argv);
    bool went_well = true;
    switch (given.action) {
    case COMPARE: went_well = compare_layouts(&given); break;
    case CHECK: went_well = check_targets(&given); break;
    case CLIFFS: went_well = climb_cliffs(&given); break;
    case TRIAL: run_trial(&given); break;
    case CROSSOVER: went_well = sweep_crossover(&given); break;
    case LIST: print_list(&given.entries); break;
    case HELP: print_help(); break;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write the report");
    return went_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
