#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include "base/clock.h"

#ifdef _WIN32

#include <windows.h>

double kithi_now(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

/* Sleep() wakes only on the system's tick, by default every 15.6 ms, which is most of a frame. It
 * is left for Windows before version 1803 of 10, which has no finer timer. */
void kithi_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 }; /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION; headers may lack it */
    const LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(seconds * 1e7) - 1}; /* 100 ns, from now */
    const HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    if (!timer) {
        Sleep((DWORD)(seconds * 1e3) + 1);
        return;
    }
    if (SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE)) WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

#else

#include <time.h>

double kithi_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void kithi_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(
        &(struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)},
        NULL);
}

#endif
