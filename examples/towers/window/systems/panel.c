/* Draws the panel beside the board: the figures, the towers for sale, and the keys. */
#include "game/game.h"
#include "window/sprites.h"
#include "window/systems/systems.h"
#include "window/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LEFT = BOARD_PIXELS + 18,
    WIDTH = PANEL_PIXELS - 36,
    SHOP_TOP = 206,
    ENTRY_HEIGHT = 56,
    KEYS_TOP = 448
};

static void draw_right(SDL_Renderer *renderer, Spot corner, float size, uint32_t rgb,
                       const char *text) {
    draw_text(renderer, (Spot){corner.x - width_of_text(text, size), corner.y}, size, solid(rgb),
              text);
}

static void draw_figure(SDL_Renderer *renderer, float y, const char *name, int64_t number,
                        uint32_t rgb) {
    char digits[LINE_SIZE];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    draw_text(renderer, (Spot){LEFT, y}, 3, solid(GREY), name);
    draw_right(renderer, (Spot){LEFT + WIDTH, y}, 3, rgb, digits);
}

static void draw_meter(SDL_Renderer *renderer, float y, int32_t part, int32_t whole, uint32_t rgb) {
    const SDL_FRect box = {LEFT, y, WIDTH, 6};
    draw_box(renderer, box, solid(SLATE));
    draw_gauge(renderer, box, part, whole, solid(rgb));
}

static void draw_figures(SDL_Renderer *renderer, const kith_world *world) {
    const Health *base = KITH_GET(world, base_of(world), Health);
    const uint32_t state = base->now > base->most / 3 ? GREEN : RED;
    draw_figure(renderer, 20, "base", base->now, state);
    draw_meter(renderer, 50, base->now, base->most, state);
    draw_figure(renderer, 76, "gold", KITH_GET(world, KITH_GLOBAL, Match)->gold, GOLD);

    const Wave *wave = KITH_GET(world, KITH_GLOBAL, Wave);
    char outlook[LINE_SIZE];
    draw_figure(renderer, 118, "wave", wave->number, WHITE);
    if (wave->left > 0) {
        snprintf(outlook, sizeof outlook, "%" PRId32 " more to come", wave->left);
        draw_meter(renderer, 148, wave->left, size_of_wave(wave->number), RED);
    } else {
        snprintf(outlook, sizeof outlook, "next in %" PRId32 " s", wave->wait / SECOND + 1);
        draw_meter(renderer, 148, wave->wait, wave->number ? BREAK : FIRST_BREAK, GREY);
    }
    draw_text(renderer, (Spot){LEFT, 164}, 2, solid(GREY), outlook);
}

static SDL_Rect entry_of(int kind) {
    return (SDL_Rect){LEFT, SHOP_TOP + kind * ENTRY_HEIGHT, WIDTH, ENTRY_HEIGHT - 4};
}

TowerKind kind_in_panel_at(SDL_Point spot) {
    for (int kind = 0; kind < TOWER_KINDS; kind++) {
        const SDL_Rect entry = entry_of(kind);
        if (SDL_PointInRect(&spot, &entry)) return (TowerKind)kind;
    }
    return TOWER_KINDS;
}

static void draw_entry(const Session *session, TowerKind kind) {
    SDL_Renderer *renderer = session->renderer;
    const TowerPlan *plan = &tower_plans[kind];
    const SDL_Rect entry = entry_of((int)kind);
    const float y = (float)entry.y;
    const bool is_chosen = kind == session->chosen;
    draw_box(renderer, (SDL_FRect){LEFT, y, WIDTH, (float)entry.h},
             tint(is_chosen ? plan->look.rgb : SLATE, is_chosen ? 0.2f : 0.5f));
    if (is_chosen)
        draw_box(renderer, (SDL_FRect){LEFT, y, 3, (float)entry.h}, solid(plan->look.rgb));
    draw_sprite(renderer, &plan->look, (Spot){LEFT + 26, y + 26}, (Point){1, -1}, 1);

    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%d %s", (int)kind + 1, plan->name);
    draw_text(renderer, (Spot){LEFT + 52, y + 8}, 2, solid(WHITE), line);
    draw_text(renderer, (Spot){LEFT + 52, y + 30}, 2, solid(GREY), plan->summary);
    snprintf(line, sizeof line, "%" PRId32, plan->cost);
    const bool is_affordable = KITH_GET(session->world, KITH_GLOBAL, Match)->gold >= plan->cost;
    draw_right(renderer, (Spot){LEFT + WIDTH - 10, y + 8}, 2, is_affordable ? GOLD : RED, line);
}

static void draw_keys(const Session *session) {
    const struct {
        const char *key, *action;
        bool is_on;
    } keys[] = {
        {"click", "build, upgrade", false},
        {"right", "sell", false},
        {"W", "next wave now", false},
        {"F", "fast", session->fast},
        {"space", "pause", session->paused},
        {"S", "save", false},
        {"L", "load", false},
        {"N", "new game", false},
        {"esc", "quit", false},
        {"hold R", "rewind", session->rewinding},
    };
    float y = KEYS_TOP;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        draw_text(session->renderer, (Spot){LEFT, y}, 2, solid(WHITE), keys[i].key);
        draw_text(session->renderer, (Spot){LEFT + 96, y}, 2, solid(keys[i].is_on ? GOLD : GREY),
                  keys[i].action);
        y += 24;
    }
    draw_meter(session->renderer, y, session->history.count, HISTORY_LENGTH, ICE);
}

static void draw_panel(kith_iter *it) {
    const Session *session = it->ctx;
    draw_box(session->renderer, (SDL_FRect){BOARD_PIXELS, 0, PANEL_PIXELS, VIEW_HEIGHT},
             solid(NIGHT));
    draw_figures(session->renderer, it->world);
    for (int kind = 0; kind < TOWER_KINDS; kind++) draw_entry(session, (TowerKind)kind);
    draw_keys(session);
}

void add_panel_system(Session *session) {
    const kith_system_desc system = {
        .name = "panel",
        .fn = draw_panel,
        .ctx = session,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
