/* What kith asks of Win32, as seen from between the two. The linker's --wrap sends the library's
 * calls to a __wrap_ name, and __real_ is the system's. It does not reach into a DLL. */
#include "platforms/rig.h"

#if defined(_WIN32) && defined(KITH_STATIC)

#include <windows.h>

extern __typeof__(MoveFileExW) *__real___imp_MoveFileExW;
extern __typeof__(CreateWaitableTimerExW) *__real___imp_CreateWaitableTimerExW;
extern __typeof__(Sleep) *__real___imp_Sleep;

static int renames_to_block, refused_renames;
static int fine_timers, coarse_sleeps;
static bool is_old_windows;

/* Stands for a scanner, which has the new file open during the first few renames. */
static BOOL WINAPI rename_scanned(LPCWSTR from, LPCWSTR to, DWORD flags) {
    FILE *scanned = renames_to_block-- > 0 ? _wfopen(from, L"rb") : NULL;
    const BOOL has_moved = __real___imp_MoveFileExW(from, to, flags);
    const DWORD error = GetLastError();
    if (scanned) fclose(scanned);
    refused_renames += !has_moved;
    SetLastError(error);
    return has_moved;
}

static HANDLE WINAPI create_timer(SECURITY_ATTRIBUTES *attributes, LPCWSTR name, DWORD flags,
                                  DWORD access) {
    const bool is_fine = flags & 2; /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION */
    if (is_fine && is_old_windows) return NULL;
    fine_timers += is_fine;
    return __real___imp_CreateWaitableTimerExW(attributes, name, flags, access);
}

static void WINAPI sleep_counted(DWORD milliseconds) {
    coarse_sleeps++;
    __real___imp_Sleep(milliseconds);
}

__typeof__(MoveFileExW) *__wrap___imp_MoveFileExW = rename_scanned;
__typeof__(CreateWaitableTimerExW) *__wrap___imp_CreateWaitableTimerExW = create_timer;
__typeof__(Sleep) *__wrap___imp_Sleep = sleep_counted;

PlatformTest(a_save_outlasts_a_scanner_that_holds_its_file_for_a_moment) {
    enter_new_folder();
    renames_to_block = 3;
    expect_ok(kith_save_file(world, "game"));
    expect_eq(refused_renames, 3);
    expect_ok(kith_load_file(world, "game"));
    leave_folder_with("game");
}

static void quit_after_a_sleep(kith_iter *it) {
    int *frames = it->ctx;
    if (fine_timers + coarse_sleeps > 0 || ++*frames == 100) kith_quit(it->world);
}

static void play_until_a_sleep(void) {
    int frames = 0;
    kith_system_new(world, &(kith_system_desc){.fn = quit_after_a_sleep, .ctx = &frames});
    expect_ok(kith_play(world, 50));
}

PlatformTest(play_sleeps_on_a_high_resolution_timer) {
    play_until_a_sleep();
    expect(fine_timers > 0);
    expect_eq(coarse_sleeps, 0);
}

PlatformTest(play_still_sleeps_where_windows_has_no_such_timer) {
    is_old_windows = true;
    play_until_a_sleep();
    expect(coarse_sleeps > 0);
}

#endif
