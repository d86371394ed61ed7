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

/* The linker\x27s --wrap sends the library\x27s calls to a __wrap_ name; __real_ is the
 * system\x27s. */
#ifdef _WIN32

#include <windows.h>

/* A call into a DLL goes through a pointer, and that is what is wrapped. */
extern __typeof__(CreateThread) *__real___imp_CreateThread;
extern __typeof__(WaitForSingleObject) *__real___imp_WaitForSingleObject;

static HANDLE WINAPI start_rationed(SECURITY_ATTRIBUTES *attributes, SIZE_T stack,
                                    LPTHREAD_START_ROUTINE start, void *arg, DWORD flags,
                                    DWORD *id) {
    if (count_up(&starts) > ration) return NULL;
    return __real___imp_CreateThread(attributes, stack, start, arg, flags, id);
}

static DWORD WINAPI join_counted(HANDLE object, DWORD milliseconds) {
    if (GetThreadId(object)) count_up(&joins); /* and not the timer of kith_play() */
    return __real___imp_WaitForSingleObject(object, milliseconds);
}

__typeof__(CreateThread) *__wrap___imp_CreateThread = start_rationed;
__typeof__(WaitForSingleObject) *__wrap___imp_WaitForSingleObject = join_counted;

#define __real_pthread_create pthread_create
#define __real_pthread_join pthread_join

#else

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

#endif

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
#ifdef _WIN32
    enum { NAPS_IN_A_MILLISECOND = 1 }; /* a shorter one is no nap at all */
#else
    enum { NAPS_IN_A_MILLISECOND = 10 };
#endif
    const struct timespec nap = {.tv_nsec = 1000000 / NAPS_IN_A_MILLISECOND};
    count_up(arrivals);
    for (int naps = 0; atomic_load_explicit(arrivals, memory_order_relaxed) < wanted; naps++) {
        if (naps == milliseconds * NAPS_IN_A_MILLISECOND) return false;
        nanosleep(&nap, NULL);
    }
    return true;
}
