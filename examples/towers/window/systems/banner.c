/* Writes over the board: how the game stands, and any notice. */
#include "game/game.h"
#include "window/systems/systems.h"
#include "window/text.h"

#include <inttypes.h>
#include <stdio.h>

static const SDL_FRect whole_board = {0, 0, BOARD_PIXELS, BOARD_PIXELS};

static void proclaim(const Session *session, float y, float size, uint32_t rgb, const char *text) {
    draw_label(session->renderer, (Spot){BOARD_PIXELS / 2.0f, y}, size, rgb, text);
}

static void draw_defeat(const Session *session, const Wave *wave) {
    char score[LINE_SIZE];
    snprintf(score, sizeof score, "you reached wave %" PRId32 ", with %" PRId64 " kills",
             wave->number, KITH_GET(session->world, KITH_GLOBAL, Match)->kills);
    draw_box(session->renderer, whole_board, tint(0x20060C, 0.6f));
    proclaim(session, 150, 5, RED, "the base has fallen");
    proclaim(session, 212, 3, WHITE, score);
    proclaim(session, 258, 2, GOLD, "N: new game    hold R: rewind and try again");
}

static void draw_rewind(const Session *session) {
    draw_box(session->renderer, whole_board, tint(ICE, 0.1f));
    proclaim(session, 60, 3, ICE, session->history.count ? "<< rewinding" : "no further back");
}

static void draw_news(const Session *session, const Wave *wave) {
    if (wave->number == 0) {
        proclaim(session, 54, 2, WHITE, "enemies will follow the red trail to your base");
        proclaim(session, 80, 2, WHITE, "click to build beside it, or across it");
    } else if (wave->left > size_of_wave(wave->number) * 3 / 4) {
        char title[LINE_SIZE];
        const bool has_boss = kind_in_wave(wave->number, 0) == BOSS;
        snprintf(title, sizeof title, "wave %" PRId32 "%s", wave->number,
                 has_boss ? ": boss!" : "");
        proclaim(session, 60, 3, GOLD, title);
    }
}

static void draw_notice(const Session *session, const Notice *notice) {
    if (notice->cell == NO_CELL) {
        proclaim(session, BOARD_PIXELS - 60, 2, notice->rgb, notice->text);
    } else {
        const Spot at = spot_of(centre_of(notice->cell));
        draw_glow(session->renderer, at, CELL_PIXELS,
                  tint(notice->rgb, (float)notice->ticks_left / SECOND));
        draw_label(session->renderer, (Spot){at.x, at.y - 32}, 2, notice->rgb, notice->text);
    }
}

static void draw_banners(kith_iter *it) {
    const Session *session = it->ctx;
    const Wave *wave = KITH_GET(it->world, KITH_GLOBAL, Wave);
    if (session->rewinding) {
        draw_rewind(session);
    } else if (game_is_lost(it->world)) {
        draw_defeat(session, wave);
    } else if (session->paused) {
        proclaim(session, 60, 3, WHITE, "paused");
    } else {
        draw_news(session, wave);
    }
    if (session->notice.ticks_left > 0) draw_notice(session, &session->notice);
}

void add_banner_system(Session *session) {
    const kith_system_desc system = {
        .name = "banner",
        .fn = draw_banners,
        .ctx = session,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
