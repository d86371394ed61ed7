#include "game/autoplayer.h"
#include "game/game.h"
#include "run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int run_headless(kith_world *world, const Settings *settings) {
    if (autoplay(world, settings->frames) != KITH_OK) return EXIT_FAILURE;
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
