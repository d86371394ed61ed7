#include "window/draw.h"

#include <math.h>

float pixels_of(int32_t length) {
    return (float)length * CELL_PIXELS / TILE;
}

Spot spot_of(Point point) {
    return (Spot){pixels_of(point.x), pixels_of(point.y)};
}

Spot spot_from(Spot start, float angle, float distance) {
    return (Spot){start.x + distance * cosf(angle), start.y + distance * sinf(angle)};
}

SDL_Color tint(uint32_t rgb, float opacity) {
    const Uint8 alpha = (Uint8)(255 * fminf(fmaxf(opacity, 0), 1));
    return (SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, alpha};
}

SDL_Color solid(uint32_t rgb) {
    return tint(rgb, 1);
}

static SDL_Color clear(SDL_Color colour) {
    return (SDL_Color){colour.r, colour.g, colour.b, 0};
}

void draw_box(SDL_Renderer *renderer, SDL_FRect box, SDL_Color colour) {
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(renderer, &box);
}

void draw_gauge(SDL_Renderer *renderer, SDL_FRect box, int32_t part, int32_t whole,
                SDL_Color colour) {
    if (part <= 0) return;
    if (part < whole) box.w *= (float)part / (float)whole;
    draw_box(renderer, box, colour);
}

/* The quadrangle between the edges a to b and c to d, with a colour for each. */
static void blend(SDL_Renderer *renderer, Spot a, Spot b, SDL_Color first, Spot c, Spot d,
                  SDL_Color second) {
    const SDL_Vertex corners[] = {
        {a, first, {0, 0}}, {b, first, {0, 0}}, {c, second, {0, 0}}, {d, second, {0, 0}}};
    SDL_RenderGeometry(renderer, NULL, corners, 4, (const int[]){0, 1, 2, 1, 2, 3}, 6);
}

/* The part of a polygon between two radii. A band that fades over one pixel smooths an edge. */
static void band(SDL_Renderer *renderer, Polygon shape, float inner, SDL_Color inside, float outer,
                 SDL_Color outside) {
    const int sides = shape.sides ? shape.sides : 12 + (int)fminf(shape.radius / 2, 60);
    for (int side = 0; side < sides; side++) {
        const float from = shape.angle + TURN * (float)side / (float)sides;
        const float to = shape.angle + TURN * (float)(side + 1) / (float)sides;
        blend(renderer, spot_from(shape.centre, from, inner), spot_from(shape.centre, to, inner),
              inside, spot_from(shape.centre, from, outer), spot_from(shape.centre, to, outer),
              outside);
    }
}

void draw_polygon(SDL_Renderer *renderer, Polygon polygon, SDL_Color colour) {
    const float radius = fmaxf(polygon.radius - 0.6f, 0);
    band(renderer, polygon, 0, colour, radius, colour);
    band(renderer, polygon, radius, colour, radius + 1.3f, clear(colour));
}

void draw_outline(SDL_Renderer *renderer, Polygon polygon, float width, SDL_Color colour) {
    const float outer = polygon.radius - 0.5f;
    const float inner = outer - fmaxf(width - 1, 0);
    band(renderer, polygon, inner - 1.2f, clear(colour), inner, colour);
    band(renderer, polygon, inner, colour, outer, colour);
    band(renderer, polygon, outer, colour, outer + 1.2f, clear(colour));
}

void draw_glow(SDL_Renderer *renderer, Spot centre, float radius, SDL_Color colour) {
    band(renderer, (Polygon){centre, .radius = radius}, 0, colour, radius, clear(colour));
}

void draw_line(SDL_Renderer *renderer, Spot from, Spot to, float width, SDL_Color colour) {
    const float across = atan2f(to.y - from.y, to.x - from.x) + TURN / 4;
    const float half = fmaxf(width - 1, 0) / 2;
    const float offsets[] = {-half - 1, -half, half, half + 1};
    const SDL_Color colours[] = {clear(colour), colour, colour, clear(colour)};
    for (int i = 0; i < 3; i++)
        blend(renderer, spot_from(from, across, offsets[i]), spot_from(to, across, offsets[i]),
              colours[i], spot_from(from, across, offsets[i + 1]),
              spot_from(to, across, offsets[i + 1]), colours[i + 1]);
}
