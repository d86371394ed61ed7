/* The pool's threads as part of a POSIX process: their signals, and fork(). */
#include "threads/rig/fixture.h"

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_blocked(int signal) {
    sigset_t blocked;
    expect_eq(pthread_sigmask(SIG_BLOCK, NULL, &blocked), 0);
    return sigismember(&blocked, signal) == 1;
}

static void expect_mask(kith_iter *it) {
    const bool is_the_pools = !pthread_equal(pthread_self(), *(const pthread_t *)it->ctx);
    const int sent[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGCHLD, SIGUSR1, SIGPIPE};
    const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF};
    for (size_t i = 0; i < COUNT_OF(sent); i++) expect_eq(is_blocked(sent[i]), is_the_pools);
    for (size_t i = 0; i < COUNT_OF(own); i++) expect(!is_blocked(own[i]));
}

ThreadTest(the_pool_blocks_signals_but_not_faults_and_leaves_the_callers_mask,
           EIGHT_THREADS | NONE_CAN_START | TWO_CAN_START) {
    sigset_t none;
    sigemptyset(&none);
    expect_eq(pthread_sigmask(SIG_SETMASK, &none, NULL), 0);
    spawn_crowd();
    pthread_t caller = pthread_self();
    expect_ok(run_with_everyone(expect_mask, &caller));
}

/* Forks once the pool's threads have worked. The child runs `body`, and frees the world. */
static void in_a_child(void (*body)(void)) {
    enum { SECONDS_TO_DEADLOCK = 60 };
    spawn_crowd();
    expect_ok(kith_add(world, crowd[0], TOKEN, NULL));
    expect_ok(run_with_everyone(warm_up, NULL));
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_TO_DEADLOCK);
        ration_threads(SIZE_MAX);
        if (body) body();
        kith_world_free(world);
        expect_eq(live_tokens(), 0);
        expect_eq(threads_joined(), threads_asked_for());
        _exit(0);
    }
    int status = -1;
    expect_eq(waitpid(child, &status, 0), child);
    expect_eq(status, 0);
    expect_ok(run_with_everyone(warm_up, NULL));
}

ThreadTest(a_forked_child_frees_the_world_and_the_parent_keeps_its_pool, EVERY_SETUP) {
    in_a_child(NULL);
}

#if CAN_START_AFTER_FORK

static void run_again(void) {
    expect_ok(run_with_everyone(warm_up, NULL));
    expect_eq(threads_asked_for(), setup->threads - 1);
    for (size_t i = 0; i < CROWD; i++) expect_eq(value_of(world, crowd[i], HEAT), 2 * i + 2);
}

ThreadTest(a_forked_child_starts_a_pool_of_its_own, TWO_THREADS | EIGHT_THREADS | IF_THREADED) {
    in_a_child(run_again);
}

#endif

#endif
