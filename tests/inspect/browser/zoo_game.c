/* Usage: zoo-game [read-only | million]
 * Runs the zoo under an inspector until it is killed, as `towers --inspect` does. SIGUSR1
 * adds a constant to Mood, as a hot reload might. */
#include "inspect/rig/zoo.h"

#include <kith/inspect.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static volatile sig_atomic_t owes_reload;

static void ask_for_reload(int number) {
    (void)number;
    owes_reload = true;
}

static void reload(kith_world *world) {
    enum { GLAD = 9 };
    owes_reload = false;
    KITH_TAG_WITH(world, Mood, KITH_CONSTANTS(KITH_ENUMERATORS(CALM, CROSS, SLEEPY, GLAD)));
}

static void idle(kith_iter *it) {
    (void)it;
}

/* More systems than fit on a page. The last has a name that is not UTF-8. */
static void add_many_systems(kith_world *world) {
    for (int i = 0; i < 200; i++) kith_system_new(world, &(kith_system_desc){.fn = idle});
    kith_system_new(world, &(kith_system_desc){"caf\xE9", .fn = idle, .phase = KITH_PHASE_RENDER});
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    const bool is_large = strcmp(mode, "million") == 0;
    kith_world *world = kith_world_new(&(kith_world_desc){.name = MARKUP});
    make_zoo(world);
    if (is_large) {
        make_herd(world, 1000000);
        add_many_systems(world);
    }
    signal(SIGUSR1, ask_for_reload);
    const kith_inspector_desc desc = {.read_only = strcmp(mode, "read-only") == 0,
                                      .history = is_large ? 0 : 120};
    kith_inspector *inspector = kith_inspector_new(world, &desc);
    printf("Open %s\n", kith_inspector_url(inspector));
    fflush(stdout);
    while (kith_last_error(world) == KITH_OK) {
        if (owes_reload) reload(world);
        if (kith_inspector_poll(inspector)) kith_step(world, 1.0f / 60);
        nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }
    kith_inspector_free(inspector);
    kith_world_free(world);
    return 1;
}
