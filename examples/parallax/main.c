/* An endless landscape, whose layers scroll at their own speeds. Each system has a file: those
 * that move the layers are in systems/, and those that need SDL2 in window/. */
#include "components.h"
#include "landscape.h"
#include "options.h"
#include "run.h"
#include "systems/systems.h"

int main(int argc, char **argv) {
    const Options options = parse_options(argc, argv);

    kith_world *world = kith_world_new(&(kith_world_desc){.name = "parallax"});
    register_components(world);
    spawn_landscape(world);
    add_scroll_system(world);
    add_wrap_system(world);

    const int status =
        options.headless ? run_headless(world, options.frames) : run_in_window(world);
    kith_world_free(world);
    return status;
}
