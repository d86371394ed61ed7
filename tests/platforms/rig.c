#include "platforms/rig.h"

#include <sys/stat.h>
#include <unistd.h>

kith_world *world;

static char folder[32];

void ignore_report(kith_status status, const char *message, void *ctx) {
    (void)status, (void)message, (void)ctx;
}

void run_in_a_world(void (*body)(void)) {
    world = kith_world_new(&(kith_world_desc){.on_error = ignore_report});
    body();
    expect_ok(kith_world_validate(world));
    kith_world_free(world);
}

#ifdef _WIN32

#include <direct.h>
#include <windows.h>

static const wchar_t *wide(const char *name) {
    static wchar_t text[MAX_PATH];
    expect(MultiByteToWideChar(CP_UTF8, 0, name, -1, text, MAX_PATH) > 0);
    return text;
}

#define mkdir(name, permissions) _wmkdir(wide(name))
#define chmod(name, permissions) _wchmod(wide(name), permissions)
#define unlink(name) _wunlink(wide(name))
#define rmdir(name) _wrmdir(wide(name))
#define fopen(name, mode) _wfopen(wide(name), L##mode)

#endif

void make_folder(const char *name) {
    expect_eq(mkdir(name, 0700), 0);
}

void set_read_only(const char *name, bool is_read_only) {
    expect_eq(chmod(name, is_read_only ? S_IRUSR : S_IRUSR | S_IWUSR), 0);
}

FILE *open_to_read(const char *name) {
    return fopen(name, "rb");
}

void enter_new_folder(void) {
    for (int number = 0;; number++) {
        expect(number < 1000);
        snprintf(folder, sizeof folder, "scratch-%d", number);
        if (mkdir(folder, 0700) == 0) break;
    }
    expect_eq(chdir(folder), 0);
}

void leave_folder(const char *const *names) {
    for (; *names; names++) expect(unlink(*names) == 0 || rmdir(*names) == 0);
    expect(chdir("..") == 0 && rmdir(folder) == 0);
}
