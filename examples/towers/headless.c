#include "game/autoplayer.h"
#include "game/game.h"
#include "inspection.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    kith_world *world;
    const Settings *settings;
    uint64_t played;
} Show;

static void play_a_tick(kith_iter *it) {
    Show *show = it->ctx;
    if (show->played == show->settings->frames) {
        kith_quit(it->world);
    } else if (inspection_allows_tick(show->settings)) {
        show->played++;
        if (autoplay(show->world, 1) != KITH_OK) kith_quit(it->world);
    }
}

/* A second world is the clock: kith_play() keeps its one system to sixty runs a second. */
static kith_status play_in_real_time(kith_world *world, const Settings *settings) {
    kith_world *clock = kith_world_new(NULL);
    Show show = {world, settings, 0};
    kith_status status = KITH_ERR_MEMORY;
    if (kith_system_new(clock, &(kith_system_desc){.fn = play_a_tick, .ctx = &show}))
        status = kith_play(clock, SECOND);
    kith_world_free(clock);
    return status;
}

int run_headless(kith_world *world, const Settings *settings) {
    const kith_status status =
        settings->inspect ? play_in_real_time(world, settings) : autoplay(world, settings->frames);
    if (status != KITH_OK || !holds_a_game(world)) return EXIT_FAILURE;
    if (settings->save && kith_save_file(world, settings->save) != KITH_OK) return EXIT_FAILURE;

    const Match *match = KITH_GET(world, KITH_GLOBAL, Match);
    printf("%s frame %" PRId64 ", in wave %" PRId32 "\n", game_is_lost(world) ? "lost at" : "at",
           match->tick, KITH_GET(world, KITH_GLOBAL, Wave)->number);
    printf("base %" PRId32 ", gold %" PRId64 ", kills %" PRId64 ", enemies %" PRIu64 "\n",
           KITH_GET(world, base_of(world), Health)->now, match->gold, match->kills,
           (uint64_t)count_enemies(world));
    printf("%016" PRIx64 "\n", kith_world_hash(world));
    return kith_last_error(world) == KITH_OK && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
