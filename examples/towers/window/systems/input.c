/* Turns clicks and keys into orders. */
#include "game/game.h"
#include "window/systems/systems.h"

static int cell_under(int x, int y) {
    const bool is_inside = x >= 0 && y >= 0 && x < BOARD_PIXELS && y < BOARD_PIXELS;
    return is_inside ? cell_of(x / CELL_PIXELS, y / CELL_PIXELS) : NO_CELL;
}

static Verdict order_at(const Session *session, int cell, Uint8 button) {
    kith_world *world = session->world;
    if (button == SDL_BUTTON_RIGHT) return sell_tower(world, cell);
    if (button != SDL_BUTTON_LEFT) return ALLOWED;
    if (game_is_lost(world)) return GAME_IS_LOST;
    const kith_entity occupant = KITH_GET(world, KITH_GLOBAL, Board)->tower[cell];
    if (kith_has(world, occupant, Weapon_id)) return upgrade_tower(world, cell);
    return build_tower(world, session->chosen, cell);
}

static void click(Session *session, const SDL_MouseButtonEvent *event) {
    const TowerKind kind = kind_in_panel_at((SDL_Point){event->x, event->y});
    if (kind != TOWER_KINDS) session->chosen = kind;
    const int cell = session->hovered = cell_under(event->x, event->y);
    if (cell != NO_CELL) session_answer(session, order_at(session, cell, event->button), cell);
}

static int sign_of(int number) {
    return (number > 0) - (number < 0);
}

/* A quick drag passes several cells between two events. */
static void lay_walls(Session *session, int cell, int last) {
    while (cell != last) {
        cell += cell_of(sign_of(last % GRID - cell % GRID), sign_of(last / GRID - cell / GRID));
        const Verdict verdict = build_tower(session->world, WALL_TOWER, cell);
        if (verdict != CELL_IS_TAKEN) session_answer(session, verdict, cell);
    }
}

static void move(Session *session, const SDL_MouseMotionEvent *event) {
    const int from = session->hovered;
    const int to = session->hovered = cell_under(event->x, event->y);
    const bool drags = (event->state & SDL_BUTTON_LMASK) && from != NO_CELL && to != NO_CELL;
    if (drags && session->chosen == WALL_TOWER) lay_walls(session, from, to);
}

static void press(Session *session, SDL_Keysym key) {
    /* By place, since some keyboards need Shift for their digits. */
    const int digit = (int)key.scancode - SDL_SCANCODE_1;
    if (digit >= 0 && digit < TOWER_KINDS) session->chosen = (TowerKind)digit;

    switch (key.sym) {
    case SDLK_SPACE: session->paused = !session->paused; break;
    case SDLK_f: session->fast = !session->fast; break;
    case SDLK_w: session_answer(session, call_wave(session->world), NO_CELL); break;
    case SDLK_r: session->rewinding = true; break;
    case SDLK_s: session_save(session); break;
    case SDLK_l: session_load(session); break;
    case SDLK_n: session_restart(session); break;
    case SDLK_ESCAPE: session->quitting = true; break;
    default: break;
    }
}

static void read_input(kith_iter *it) {
    Session *session = it->ctx;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        switch (event.type) {
        case SDL_MOUSEBUTTONDOWN: click(session, &event.button); break;
        case SDL_MOUSEMOTION: move(session, &event.motion); break;
        case SDL_KEYDOWN:
            if (!event.key.repeat) press(session, event.key.keysym);
            break;
        case SDL_KEYUP:
            if (event.key.keysym.sym == SDLK_r) session->rewinding = false;
            break;
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_LEAVE) session->hovered = NO_CELL;
            break;
        case SDL_QUIT: session->quitting = true; break;
        default: break;
        }
    }
}

void add_input_system(Session *session) {
    const kith_system_desc system = {
        .name = "input",
        .fn = read_input,
        .ctx = session,
        .phase = KITH_PHASE_INPUT,
        .immediate = true, /* an order must see the one before it, and a load cannot be queued */
    };
    kith_system_new(session->world, &system);
}
