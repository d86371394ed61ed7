#include "window/trails.h"

int coming_gates(const kith_world *world, int gates[MOST_GATES]) {
    const Wave *wave = KITH_GET(world, KITH_GLOBAL, Wave);
    const int count = gates_of_wave(wave->number + (wave->left == 0));
    for (int i = 0; i < count; i++) gates[i] = wave->gates[i] % CELLS;
    return count;
}

static void draw_trail(SDL_Renderer *renderer, const Board *board, int cell, float progress,
                       SDL_Color colour) {
    for (int next = board->next[cell];
         next < CELLS && board->distance[next] < board->distance[cell];
         cell = next, next = board->next[cell]) {
        const Spot from = spot_of(centre_of(cell));
        const Spot to = spot_of(centre_of(next));
        const Spot dot = {from.x + (to.x - from.x) * progress, from.y + (to.y - from.y) * progress};
        draw_line(renderer, from, to, 1, (SDL_Color){colour.r, colour.g, colour.b, colour.a / 3});
        draw_polygon(renderer, (Polygon){dot, .radius = 2}, colour);
    }
}

void draw_trails(const Session *session, const Board *board, SDL_Color colour) {
    const float progress = (float)(KITH_GET(session->world, KITH_GLOBAL, Match)->tick % 40) / 40;
    int gates[MOST_GATES];
    const int count = coming_gates(session->world, gates);
    for (int i = 0; i < count; i++)
        draw_trail(session->renderer, board, gates[i], progress, colour);
}
