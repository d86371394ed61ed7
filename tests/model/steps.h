/* A run over the whole interface. Each step is a number, from which all its choices follow, so any
 * list of numbers is a run, and so is what remains when some are left out. */
#ifndef KITH_TESTS_STEPS_H
#define KITH_TESTS_STEPS_H

#include "model/model.h"

enum { RUN_LENGTH = 240, TICKS_IN_FIXED_STEP = 4, TICKS_IN_SECOND = 256 };

/* What must make no difference to a run. */
typedef struct Conduct {
    uint32_t threads; /* more than one needs the default allocator */
    bool never_collects;
    bool takes_detours; /* now and then it takes a snapshot, wrecks the world, and restores it */
} Conduct;

typedef struct Run {
    uint64_t seed; /* chooses the first queries, and which features are in play */
    size_t length;
    uint64_t steps[RUN_LENGTH];
} Run;

extern Conduct conduct;

/* steps.c */

Run run_of(uint64_t seed);

/* Plays it in a fresh world of the fixture's variant. Returns a digest of the handles, the hashes,
 * and the order of listings, visits and events. */
uint64_t play_run(const Run *run, Conduct chosen);

/* loops.c */

/* What a loop does to the entities that it visits. */
typedef struct Loop {
    kith_query_desc query;
    Call chores[2];
    size_t chore_count;
    uint32_t stride; /* it acts on one entity in this many */
    int32_t number;  /* for the columns that it may write; 0 leaves them */
} Loop;

Loop random_loop(const kith_query_desc *query);

/* The model's side of a loop is around its batches. The end gives the status that is due. */
void begin_loop(const Loop *loop);
kith_batch_fn loop_over_batch;
kith_status end_loop(bool is_whole);

void run_loop(void);
void run_parallel_loop(void);

/* systems.c */

void systems_start(void);
void change_systems(void);
void free_systems(void);
void run_systems(void);

/* history.c */

void history_start(void);
void take_or_save(void);
void restore_or_load(void);
void take_detour(void);
void reload_hooks(void);

/* Expects that the late hooks have made and dropped as many values as the model has. */
void compare_late_values(void);

/* news.c */

/* Makes the queries with `changed` anew, or expects that they find everything to be news. */
void news_start(void);
void forget_news(void);

/* Runs some of them, and expects that they miss no write and no arrival. */
void compare_news(void);

#endif
