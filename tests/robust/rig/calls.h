/* Every public function, as a call that succeeds in the world of cast.h. */
#ifndef KITH_TESTS_ROBUST_CALLS_H
#define KITH_TESTS_ROBUST_CALLS_H

#include <kith/kith.h>

/* What the headers say of a call, as bits. */
enum {
    ALLOCATES = 1 << 0, /* without this, it needs no memory */
    QUEUES = 1 << 1,    /* it changes entities */
    SPAWNS = 1 << 2,    /* when queued, it issues handles, which a later failure uses up */
    IDLE = 1 << 3,      /* it is KITH_ERR_BUSY while changes are queued */
    STEPS = 1 << 4,     /* and in any system */
    SERIAL = 1 << 5,    /* it is KITH_ERR_BUSY in a work item */
    UNWINDS = 1 << 6,   /* it is not for loops and callbacks, which it takes to have been left */
    UNDOES = 1 << 7,    /* it fails by destroying what it made, which uses up handles */
    ANYWHERE = 1 << 8,  /* a work item may make it on the world itself */
    REPORTS = 1 << 9,   /* its job is to report KITH_ERR_IO */
    WRITES = 1 << 10,   /* it needs a loop that writes, which a work item cannot start */
    TICKS = 1 << 11,    /* the real time goes into the hash */
    RELAYS = 1 << 12,   /* a public call that it makes may report the failure, under its own name */
};

typedef enum Answer { NOTHING, A_STATUS, A_VALUE } Answer;

typedef struct Result {
    Answer answer;
    kith_status status; /* KITH_OK unless the answer is a status */
    bool has_value;     /* that is not null, zero or false */
} Result;

typedef struct Call {
    const char *name;
    unsigned traits;
    Result (*make)(kith_world *view);
} Call;

extern const Call calls[];
extern const size_t call_count;

/* Makes a call, and tidies up what its arguments needed. */
Result make_call(const Call *call, kith_world *view);

/* Whether a failure, in the variant's timing, may leave dead handles and so another hash. */
bool uses_up_handles(const Call *call);

static inline const char *name_in_reports(const Call *call) {
    return call->traits & RELAYS ? "kith_" : call->name;
}

static inline bool has_failed(Result result) {
    return result.answer == A_VALUE ? !result.has_value : result.status != KITH_OK;
}

#endif
