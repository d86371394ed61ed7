/* The least of a game that can be inspected. */
#include <kith/inspect.h>
#include <kith/kith.h>
#include <stdio.h>

int main(void) {
    kith_world *world = kith_world_new(NULL);

    kith_inspector *inspector = kith_inspector_new(world, &(kith_inspector_desc){.history = 300});
    printf("Open %s\n", kith_inspector_url(inspector));

    for (int frame = 0; frame < 60; frame++) {
        if (kith_inspector_poll(inspector)) kith_step(world, 1.0f / 60);
        /* Draw, and wait for the next frame, whether or not it has stepped. */
    }
    kith_inspector_free(inspector);

    const kith_status status = kith_last_error(world);
    kith_world_free(world);
    return status != KITH_OK;
}
