/* The two ways to run a game. Each returns the program's exit status. */
#ifndef TOWERS_RUN_H
#define TOWERS_RUN_H

#include <kith/kith.h>

typedef struct {
    bool headless, inspect;
    uint64_t frames, seed, threads, enemies, port;
    const char *load, *save, *token;  /* or NULL */
    struct kith_inspector *inspector; /* likewise */
} Settings;

/* A person plays in real time, until the window is closed. */
int run_in_window(kith_world *world, const Settings *settings);

/* The scripted player plays without waiting, unless it is inspected. Then it prints how that went,
 * and the hash. */
int run_headless(kith_world *world, const Settings *settings);

#endif
