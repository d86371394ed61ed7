/* What the host needs to be a test. */
#ifndef RIG_H
#define RIG_H

#include "../module.h"

#define CHECK(condition) ((condition) ? (void)0 : fail("not true: " #condition))

_Noreturn void fail(const char *why);

/* These must be all the notes since the last call. */
void expect_notes(Journal *journal, const char *expected);

/* Runs `./rebuild EDITION`, which changes the game's source and compiles it. */
void rebuild(const char *edition);

#endif
