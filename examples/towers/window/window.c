/* The loop is the game's own, since it pauses, hurries and rewinds the simulation alone. */
#include "game/game.h"
#include "inspection.h"
#include "window/systems/systems.h"

#include <stdlib.h>

static void add_systems(Session *session) {
    add_input_system(session);

    /* They share a phase, so each paints over those before it. */
    add_ground_system(session);
    add_render_system(session);
    add_sparks_system(session);
    add_bars_system(session);
    add_cursor_system(session);
    add_banner_system(session);
    add_panel_system(session);
}

static uint64_t ticks_on_the_clock(void) {
    return SDL_GetTicks64() * SECOND / 1000;
}

static kith_status play_frame(Session *session, const Settings *settings, uint64_t ticks) {
    kith_status status = kith_run_phases(session->world, KITH_PHASE_INPUT, KITH_PHASE_INPUT, 0);
    for (uint64_t i = 0; i < ticks && status == KITH_OK; i++) {
        if (inspection_allows_tick(settings)) status = session_advance(session);
    }
    if (holds_a_game(session->world))
        kith_run_phases(session->world, KITH_PHASE_RENDER, KITH_PHASE_RENDER, 0);
    SDL_RenderPresent(session->renderer);
    return status;
}

static kith_status play(Session *session, const Settings *settings) {
    enum { MOST_OWED = SECOND / 4 }; /* after a longer stall, the game just goes on */
    kith_status status = KITH_OK;
    for (uint64_t played = ticks_on_the_clock(); !session->quitting && status == KITH_OK;) {
        const uint64_t owed = ticks_on_the_clock() - played;
        played += owed;
        if (owed == 0) {
            SDL_Delay(1);
        } else {
            status = play_frame(session, settings, owed < MOST_OWED ? owed : MOST_OWED);
        }
    }
    return status;
}

static const char *save_path_for(const Settings *settings) {
    if (settings->save) return settings->save;
    return settings->load ? settings->load : "towers.kith";
}

int run_in_window(kith_world *world, const Settings *settings) {
    Session session = {
        .world = world,
        .renderer = open_window("towers", VIEW_WIDTH, VIEW_HEIGHT),
        .save_path = save_path_for(settings),
        .seed = settings->seed,
        .hovered = NO_CELL,
    };
    if (!session.renderer) return EXIT_FAILURE;

    add_systems(&session);
    const kith_status status = play(&session, settings);
    close_window(session.renderer);
    return status == KITH_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
