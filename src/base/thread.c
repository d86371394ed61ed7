#include "base/thread.h"

#include <stddef.h>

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
bool kithi_thread_start(kithi_thread *thread) {
    (void)thread;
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

bool kithi_thread_start(kithi_thread *thread) {
    thread->native = CreateThread(NULL, 0, enter, thread, 0, NULL);
    return thread->native != NULL;
}

void kithi_thread_join(kithi_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

#else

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

bool kithi_thread_start(kithi_thread *thread) {
    return pthread_create(&thread->native, NULL, enter, thread) == 0;
}
void kithi_thread_join(kithi_thread *thread) {
    pthread_join(thread->native, NULL);
}

#endif
