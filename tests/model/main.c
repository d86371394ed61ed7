/* Plays random runs against the model, each in a process of its own, and shrinks one that fails.
 *
 *     kith-model                  a fixed set of seeds
 *     kith-model SECONDS [SEED]   from SEED on, for that long; 0 seconds plays that seed alone
 */
#include "model/narrate.h"
#include "model/referee.h"
#include "model/steps.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { QUICK_SEEDS = 96, VARIANTS = 12, SECONDS_TO_HANG = 120 };

typedef enum Voice { SILENT, TERSE, NARRATED } Voice;

static const Run *current;
static uint64_t variants_passed;

static void play_in_its_variant(void) {
    if (variants_passed++ != current->seed % VARIANTS) return;
    play_run(current, (Conduct){.threads = world_desc().allocator.alloc ? 1 : 8});
}

static _Noreturn void play_and_exit(const Run *run, Voice voice, int channel) {
    if (voice == SILENT) expect(freopen("/dev/null", "w", stderr) != NULL);
    narrating = voice == NARRATED;
    alarm(SECONDS_TO_HANG);
    current = run;
    run_variants(play_in_its_variant, EACH_STORAGE | EACH_ALLOCATOR);
    expect_eq(write(channel, &tally, sizeof tally), sizeof tally);
    exit(EXIT_SUCCESS);
}

/* Leaves the run's counts in `tally`. */
static bool passes(const Run *run, Voice voice) {
    int channel[2];
    expect_eq(pipe(channel), 0);
    const pid_t child = fork();
    expect(child >= 0);
    if (child == 0) play_and_exit(run, voice, channel[1]);
    close(channel[1]);
    const bool finished = read(channel[0], &tally, sizeof tally) == sizeof tally;
    close(channel[0]);
    int status = 0;
    expect_eq(waitpid(child, &status, 0), child);
    return finished && status == 0;
}

/* Leaves out each stretch of `width` steps that the run fails without. */
static void thin_out(Run *run, size_t width) {
    for (size_t end = run->length; end > 0;) {
        const size_t start = end > width ? end - width : 0;
        Run shorter = *run;
        memmove(&shorter.steps[start], &run->steps[end], (run->length - end) * sizeof *run->steps);
        shorter.length -= end - start;
        if (!passes(&shorter, SILENT)) *run = shorter;
        end = start;
    }
}

static void explain(Run run) {
    fprintf(stderr, "seed %" PRIu64 " fails; `scripts/model 0 %" PRIu64 "` plays it again\n",
            run.seed, run.seed);
    for (size_t before = SIZE_MAX; run.length < before;) {
        before = run.length;
        for (size_t width = (run.length + 1) / 2; width > 0; width /= 2) thin_out(&run, width);
    }
    fprintf(stderr, "shrunk to %zu steps:\n", run.length);
    passes(&run, NARRATED);
}

static bool parse(const char *text, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == '\0';
}

int main(int argc, char **argv) {
    const time_t start = time(NULL);
    uint64_t seconds = 0;
    uint64_t first = argc > 1 ? (uint64_t)start * 1000 : 1;
    if (argc > 3 || (argc > 1 && !parse(argv[1], &seconds)) ||
        (argc > 2 && !parse(argv[2], &first))) {
        fprintf(stderr, "usage: kith-model [SECONDS [SEED]]\n");
        return 2;
    }
    Tally total = {0};
    uint64_t seeds = 0;
    do {
        const Run run = run_of(first + seeds++);
        if (!passes(&run, TERSE)) {
            explain(run);
            return EXIT_FAILURE;
        }
        total.calls += tally.calls;
        total.refusals += tally.refusals;
        total.events += tally.events;
    } while (argc > 1 ? (uint64_t)(time(NULL) - start) < seconds : seeds < QUICK_SEEDS);
    printf("%" PRIu64 " seeds from %" PRIu64 " agree with the model: %" PRIu64 " calls, %" PRIu64
           " refusals, %" PRIu64 " events\n",
           seeds, first, total.calls, total.refusals, total.events);
    return EXIT_SUCCESS;
}
