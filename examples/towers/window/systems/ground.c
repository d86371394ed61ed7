/* Covers the last frame with the empty board, the gates and the trails from them. */
#include "window/systems/systems.h"
#include "window/trails.h"

static void draw_cells(SDL_Renderer *renderer) {
    for (int cell = 0; cell < CELLS; cell++) {
        const Spot centre = spot_of(centre_of(cell));
        const float half = CELL_PIXELS / 2.0f;
        const uint32_t field = (cell + cell / GRID) % 2 ? 0x171E2F : 0x192134;
        draw_box(renderer,
                 (SDL_FRect){centre.x - half, centre.y - half, 2 * half - 1, 2 * half - 1},
                 solid(ring_of(cell) == EDGE_RING ? 0x1E1724 : field));
    }
}

static void draw_gates(const Session *session) {
    const float pulse =
        (float)(KITH_GET(session->world, KITH_GLOBAL, Match)->tick % SECOND) / SECOND;
    int gates[MOST_GATES];
    const int count = coming_gates(session->world, gates);
    for (int i = 0; i < count; i++) {
        const Spot at = spot_of(centre_of(gates[i]));
        draw_glow(session->renderer, at, 40, tint(RED, 0.5f));
        draw_polygon(session->renderer, (Polygon){at, .radius = 10}, solid(NIGHT));
        draw_outline(session->renderer, (Polygon){at, .radius = 11}, 2, solid(RED));
        draw_outline(session->renderer, (Polygon){at, .radius = 11 + 18 * pulse}, 2,
                     tint(RED, 1 - pulse));
    }
}

static void draw_ground(kith_iter *it) {
    const Session *session = it->ctx;
    const SDL_Color night = solid(NIGHT);
    SDL_SetRenderDrawColor(session->renderer, night.r, night.g, night.b, night.a);
    SDL_RenderClear(session->renderer);
    draw_cells(session->renderer);
    draw_trails(session, KITH_GET(it->world, KITH_GLOBAL, Board), tint(RED, 0.55f));
    draw_gates(session);
}

void add_ground_system(Session *session) {
    const kith_system_desc system = {
        .name = "ground",
        .fn = draw_ground,
        .ctx = session,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
