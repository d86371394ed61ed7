/* Usage: zoo-game [read-only | million]
 * Runs the zoo under an inspector until it is killed, as `towers --inspect` does. */
#include "inspect/rig/zoo.h"

#include <kith/inspect.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    const bool is_large = strcmp(mode, "million") == 0;
    kith_world *world = kith_world_new(&(kith_world_desc){.name = MARKUP});
    make_zoo(world);
    if (is_large) make_herd(world, 1000000);
    const kith_inspector_desc desc = {.read_only = strcmp(mode, "read-only") == 0,
                                      .history = is_large ? 0 : 120};
    kith_inspector *inspector = kith_inspector_new(world, &desc);
    printf("Open %s\n", kith_inspector_url(inspector));
    fflush(stdout);
    while (kith_last_error(world) == KITH_OK) {
        if (kith_inspector_poll(inspector)) kith_step(world, 1.0f / 60);
        nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }
    kith_inspector_free(inspector);
    kith_world_free(world);
    return 1;
}
