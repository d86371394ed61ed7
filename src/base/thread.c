#if !defined(_WIN32) && !defined(_XOPEN_SOURCE)
#define _XOPEN_SOURCE 700
#endif

#include "base/thread.h"

#ifdef _WIN32
#include <process.h>
#define getpid _getpid
#else
#include <unistd.h>
#endif

long kithi_process_id(void) {
    return getpid();
}

#if defined(KITHI_NO_THREADS)

bool kithi_monitor_init(kithi_monitor *monitor) {
    (void)monitor;
    return true;
}
void kithi_monitor_free(kithi_monitor *monitor) {
    (void)monitor;
}
void kithi_lock(kithi_monitor *monitor) {
    (void)monitor;
}
void kithi_unlock(kithi_monitor *monitor) {
    (void)monitor;
}
void kithi_wait(kithi_monitor *monitor) {
    (void)monitor;
}
void kithi_wake_all(kithi_monitor *monitor) {
    (void)monitor;
}
bool kithi_thread_start(kithi_thread *thread, size_t stack) {
    (void)thread, (void)stack;
    return false;
}
void kithi_thread_join(kithi_thread *thread) {
    (void)thread;
}

#elif defined(_WIN32)

#include <windows.h>

bool kithi_monitor_init(kithi_monitor *monitor) {
    InitializeSRWLock((SRWLOCK *)&monitor->mutex);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
    return true;
}

void kithi_monitor_free(kithi_monitor *monitor) {
    (void)monitor;
}
void kithi_lock(kithi_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}
void kithi_unlock(kithi_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}
void kithi_wait(kithi_monitor *monitor) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->condition, (SRWLOCK *)&monitor->mutex,
                              INFINITE, 0);
}
void kithi_wake_all(kithi_monitor *monitor) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}

static DWORD WINAPI enter(void *arg) {
    const kithi_thread *thread = arg;
    thread->run(thread->arg);
    return 0;
}

bool kithi_thread_start(kithi_thread *thread, size_t stack) {
    thread->native =
        CreateThread(NULL, stack, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native != NULL;
}

void kithi_thread_join(kithi_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

#else

#include <signal.h>

bool kithi_monitor_init(kithi_monitor *monitor) {
    if (pthread_mutex_init(&monitor->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&monitor->condition, NULL) == 0) return true;
    pthread_mutex_destroy(&monitor->mutex);
    return false;
}

void kithi_monitor_free(kithi_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void kithi_lock(kithi_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}
void kithi_unlock(kithi_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}
void kithi_wait(kithi_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}
void kithi_wake_all(kithi_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

static void *enter(void *arg) {
    const kithi_thread *thread = arg;
    thread->run(thread->arg);
    return NULL;
}

/* A thread inherits its maker's mask, so it is never open to a signal, even as it starts. Faults
 * must still reach a crash handler, and SIGPROF a profiler, on the thread that they are about. */
static bool create_without_signals(kithi_thread *thread, const pthread_attr_t *attributes) {
    const int spared[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF};
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof spared / sizeof *spared; i++) sigdelset(&blocked, spared[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &callers);
    const bool has_started = pthread_create(&thread->native, attributes, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return has_started;
}

bool kithi_thread_start(kithi_thread *thread, size_t stack) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    const bool has_started = (stack == 0 || pthread_attr_setstacksize(&attributes, stack) == 0) &&
                             create_without_signals(thread, &attributes);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void kithi_thread_join(kithi_thread *thread) {
    pthread_join(thread->native, NULL);
}

#endif
