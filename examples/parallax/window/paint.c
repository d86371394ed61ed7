/* Paints the layers, from back to front. */
#include "components.h"
#include "window/shapes.h"
#include "window/systems.h"

static void paint_layer(SDL_Renderer *renderer, float left, float width, const Look *look) {
    const int shapes = 2 * look->count;
    const float spacing = width / (float)shapes;
    SDL_SetRenderDrawColor(renderer, (Uint8)(look->rgb >> 16), (Uint8)(look->rgb >> 8),
                           (Uint8)look->rgb, SDL_ALPHA_OPAQUE);
    /* One more at each end, because a shape may overlap its neighbours. */
    for (int i = -1; i <= shapes; i++) {
        const int number = (i + look->count) % look->count; /* the same in both halves */
        draw_shape(renderer, look, number, left + spacing * (float)i, spacing);
    }
}

static void paint(kith_iter *it) {
    const Position *position = KITH_COLUMN(it, Position, 0);
    const Width *width = KITH_COLUMN(it, Width, 1);
    const Look *look = KITH_COLUMN(it, Look, 2);
    for (size_t i = 0; i < it->count; i++)
        paint_layer(it->ctx, position[i].x, width[i].pixels, &look[i]);
}

void add_paint_system(kith_world *world, SDL_Renderer *renderer) {
    const kith_system_desc system = {
        .name = "paint",
        .query.terms = {KITH_IN(Position), KITH_IN(Width), KITH_IN(Look)},
        .query.order_by_depth = InFrontOf_id,
        .fn = paint,
        .ctx = renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(world, &system);
}
