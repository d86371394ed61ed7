/* What the tests of platform code share. They use only the public interface, so they can test a
 * DLL. */
#ifndef KITH_TESTS_PLATFORMS_RIG_H
#define KITH_TESTS_PLATFORMS_RIG_H

#include "runner/runner.h"
#include "support/expect.h"

#include <kith/kith.h>

#include <stdio.h>

#define expect_ok(call) expect_eq(call, KITH_OK)

/* A test with a world on the default allocator, which reports nothing and must end valid. */
#define PlatformTest(title) PlatformTestIf(true, title)
#define PlatformTestIf(can_run, title) \
    static void title(void); \
    CASE(run_##title, .name = #title, .skipped = !(can_run)) { \
        run_in_a_world(title); \
    } \
    static void title(void)

extern kith_world *world;

void run_in_a_world(void (*body)(void));
kith_error_fn ignore_report;

/* It is made in the current one. */
void enter_new_folder(void);

/* Removes the folder, which must hold these files and no other. */
#define leave_folder_with(...) leave_folder(LIST_OF(const char *, __VA_ARGS__))
void leave_folder(const char *const *names);

/* These go round kith, to the system. Names are UTF-8. */
void make_folder(const char *name);
void set_read_only(const char *name, bool is_read_only);
FILE *open_to_read(const char *name);

#endif
