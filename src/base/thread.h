/* Threads and locks: pthreads, Win32, or nothing at all under KITHI_NO_THREADS, where no thread
 * can be started and so no lock is ever waited for. */
#ifndef KITHI_BASE_THREAD_H
#define KITHI_BASE_THREAD_H

#include <stdbool.h>
#include <stddef.h>

#if defined(KITHI_NO_THREADS) || defined(_WIN32)
/* Win32's three are each one pointer, which keeps <windows.h> out of this header. */
typedef void *kithi_native_mutex, *kithi_native_condition, *kithi_native_thread;
#else
#include <pthread.h>
typedef pthread_mutex_t kithi_native_mutex;
typedef pthread_cond_t kithi_native_condition;
typedef pthread_t kithi_native_thread;
#endif

#ifdef KITHI_NO_THREADS
enum { KITHI_HAS_THREADS = false };
#else
enum { KITHI_HAS_THREADS = true };
#endif

/* A lock, with a condition to wait for under it. */
typedef struct kithi_monitor {
    kithi_native_mutex mutex;
    kithi_native_condition condition;
} kithi_monitor;

/* False if the system has no room for the monitor. */
bool kithi_monitor_init(kithi_monitor *monitor);
void kithi_monitor_free(kithi_monitor *monitor);
void kithi_lock(kithi_monitor *monitor);
void kithi_unlock(kithi_monitor *monitor);

/* Sleeps, without the lock, until it is woken; which may be for no reason. */
void kithi_wait(kithi_monitor *monitor);
void kithi_wake_all(kithi_monitor *monitor);

typedef struct kithi_thread {
    void (*run)(void *arg);
    void *arg;
    kithi_native_thread native;
} kithi_thread;

/* Systems refuse a stack that is not whole pages, or is under their minimum. This suits them all.
 */
enum { KITHI_STACK_UNIT = 128 * 1024 };

/* Calls `run(arg)` on a new thread, which blocks asynchronous signals; false if none can be had.
 * `stack` is a multiple of KITHI_STACK_UNIT, or 0 for the system's default. `thread` must not move
 * until it is joined. */
bool kithi_thread_start(kithi_thread *thread, size_t stack);
void kithi_thread_join(kithi_thread *thread);

long kithi_process_id(void);

#endif
