/* A tower defence. game/ is the simulation, and window/ shows it; ../README.md has a guide. */
#include "common/options.h"
#include "game/game.h"
#include "inspection.h"

#include <stdlib.h>
#include <time.h>

static const char usage[] =
    "Usage: towers [OPTION...]                        play in a window\n"
    "       towers --headless --frames N [OPTION...]  play a scripted game, and print its hash\n"
    "  --seed S     decides where enemies come from; default: the time, or 1 if headless\n"
    "  --threads T  default: 1; the game is the same on any number\n"
    "  --enemies N  headless: keep N enemies on the board, in place of waves\n"
    "  --load FILE  start from this saved game\n"
    "  --save FILE  headless: save here at the end; else the file of the keys S and L\n"
    "  --inspect    print a URL that shows the game's world; headless, it then plays in real time\n"
    "  --port P     of that URL; default: any free one\n"
    "  --token T    of that URL, 16 to 64 letters or digits; default: a random one\n";

static Settings read_settings(int argc, char **argv) {
    Settings chosen = {.frames = UINT64_MAX, .seed = 1, .threads = 1};
    bool has_frames = false;
    bool has_seed = false;
    const Option options[] = {
        {"--headless", .given = &chosen.headless},
        {"--frames", &has_frames, .number = &chosen.frames, .most = INT32_MAX},
        {"--seed", &has_seed, .number = &chosen.seed, .most = UINT64_MAX},
        {"--threads", .number = &chosen.threads, .least = 1, .most = KITH_MAX_THREADS},
        {"--enemies", .number = &chosen.enemies, .least = 1, .most = MOST_SWARM},
        {"--load", .text = &chosen.load},
        {"--save", .text = &chosen.save},
        {"--inspect", .given = &chosen.inspect},
        {"--port", .number = &chosen.port, .least = 1, .most = UINT16_MAX},
        {"--token", .text = &chosen.token},
        {0},
    };
    const Command command = {"towers", usage, options};
    parse_options(&command, argc, argv);
    if ((chosen.port || chosen.token) && !chosen.inspect)
        refuse_usage(&command, "--port and --token need --inspect");
    if (chosen.headless && !has_frames && !chosen.inspect)
        refuse_usage(&command, "--headless needs --frames N");
    if (has_frames && !chosen.headless) refuse_usage(&command, "--frames needs --headless");
    if (chosen.enemies && !chosen.headless) refuse_usage(&command, "--enemies needs --headless");
    if (chosen.load && (has_seed || chosen.enemies))
        refuse_usage(&command, "--load takes the seed and the enemies from the saved game");
    if (!has_seed && !chosen.headless) chosen.seed = (uint64_t)time(NULL);
    return chosen;
}

static int run(kith_world *world, Settings *settings) {
    game_install(world);
    game_start(world, settings->seed, (int32_t)settings->enemies);
    if (settings->load) game_load(world, settings->load);
    /* kith has printed any failure of a call, and remembers it. */
    if (kith_last_error(world) != KITH_OK) return EXIT_FAILURE;
    if (settings->inspect && !inspection_begin(world, settings)) return EXIT_FAILURE;
    return settings->headless ? run_headless(world, settings) : run_in_window(world, settings);
}

int main(int argc, char **argv) {
    Settings settings = read_settings(argc, argv);
    kith_world *world =
        kith_world_new(&(kith_world_desc){.name = "towers", .threads = (uint32_t)settings.threads});
    const int status = world ? run(world, &settings) : EXIT_FAILURE;
    inspection_end(&settings);
    kith_world_free(world);
    return status;
}
