/* Systems, and a trace of what ran in which order: a letter for each call. A test must claim the
 * trace; what is left over fails it. */
#ifndef KITH_TESTS_TRACE_H
#define KITH_TESTS_TRACE_H

#include "support/expect.h"

#include <kith/kith.h>

/* Makes a system, which the world frees: `SYSTEM(.fn = move, .query.terms = {...})`. */
#define SYSTEM(...) system_from(&(kith_system_desc){__VA_ARGS__})

/* Makes a system that only leaves its letter: `TRACER('a', .phase = KITH_PHASE_LATE)`. */
#define TRACER(mark, ...) SYSTEM(.fn = trace_system, .ctx = letter(mark), __VA_ARGS__)

/* Claims the whole trace. */
#define expect_trace(expected) expect_trace_at(HERE, expected)

/* A step that takes no time succeeds, and leaves this trace. */
#define expect_step(expected) (expect_ok(kith_step(world, 0)), expect_trace(expected))

kith_system *system_from(const kith_system_desc *desc);

void trace(char mark);

/* A context for the two functions below, which trace it. It is good until the world ends. */
void *letter(char mark);

void trace_system(kith_iter *it);
void trace_observer(kith_world *from, kith_event kind, kith_entity entity, kith_id id, void *ctx);

void expect_trace_at(const char *place, const char *expected);

#endif
