/* An endless landscape, whose layers scroll at their own speeds. Each system has a file: those
 * that move the layers are in systems/, and those that need SDL2 in window/. */
#include "common/options.h"
#include "components.h"
#include "landscape.h"
#include "run.h"
#include "systems/systems.h"

static const char usage[] =
    "Usage: parallax                        scroll in a window, until Escape\n"
    "       parallax --headless --frames N  run N frames, and print where the layers are\n";

/* 0 for a window. */
static long frames_asked_for(int argc, char **argv) {
    bool headless = false;
    uint64_t frames = 0;
    const Option options[] = {
        {"--headless", .given = &headless},
        {"--frames", .number = &frames, .least = 1, .most = INT32_MAX},
        {0},
    };
    const Command command = {"parallax", usage, options};
    parse_options(&command, argc, argv);
    if (headless && !frames) refuse_usage(&command, "--headless needs --frames N");
    if (frames && !headless) refuse_usage(&command, "--frames needs --headless");
    return (long)frames;
}

int main(int argc, char **argv) {
    const long frames = frames_asked_for(argc, argv);

    kith_world *world = kith_world_new(&(kith_world_desc){.name = "parallax"});
    register_components(world);
    spawn_landscape(world);
    add_scroll_system(world);
    add_wrap_system(world);

    const int status = frames ? run_headless(world, frames) : run_in_window(world);
    kith_world_free(world);
    return status;
}
