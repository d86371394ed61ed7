#include "threads/rig/crew.h"

#include "support/expect.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

typedef struct Job {
    void (*run)(void *arg);
    void *arg;
} Job;

static size_t ration = SIZE_MAX;
static atomic_size_t starts, joins;

/* The linker's --wrap sends calls to the __wrap_ function; __real_ is the system's. */
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(pthread_join) __real_pthread_join, __wrap_pthread_join;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *arg) {
    if (count_up(&starts) > ration) return EAGAIN;
    return __real_pthread_create(thread, attributes, start, arg);
}

int __wrap_pthread_join(pthread_t thread, void **result) {
    count_up(&joins);
    return __real_pthread_join(thread, result);
}

void ration_threads(size_t count) {
    ration = count;
    starts = 0;
    joins = 0;
}

size_t threads_asked_for(void) {
    return starts;
}

size_t threads_joined(void) {
    return joins;
}

void dispatch_in_turn(void (*job)(void *arg), void *arg, uint32_t count, void *ctx) {
    count_up(ctx);
    for (uint32_t i = 0; i < count; i++) job(arg);
}

static void *do_job(void *arg) {
    const Job *job = arg;
    job->run(job->arg);
    return NULL;
}

void dispatch_on_new_threads(void (*job)(void *arg), void *arg, uint32_t count, void *ctx) {
    count_up(ctx);
    expect(count <= KITH_MAX_THREADS);
    pthread_t threads[KITH_MAX_THREADS];
    Job shared = {job, arg};
    for (uint32_t i = 0; i < count; i++) {
        expect_eq(__real_pthread_create(&threads[i], NULL, do_job, &shared), 0);
    }
    for (uint32_t i = 0; i < count; i++) expect_eq(__real_pthread_join(threads[i], NULL), 0);
}

bool meet(atomic_size_t *arrivals, size_t wanted, int milliseconds) {
    enum { NAPS_IN_A_MILLISECOND = 10 };
    const struct timespec nap = {.tv_nsec = 1000000 / NAPS_IN_A_MILLISECOND};
    count_up(arrivals);
    for (int naps = 0; atomic_load_explicit(arrivals, memory_order_relaxed) < wanted; naps++) {
        if (naps == milliseconds * NAPS_IN_A_MILLISECOND) return false;
        nanosleep(&nap, NULL);
    }
    return true;
}
