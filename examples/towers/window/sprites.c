#include "window/sprites.h"

#include <math.h>

static void draw_plinth(SDL_Renderer *renderer, Spot at, float radius, SDL_Color rim,
                        uint32_t top) {
    const float side = 2 * radius;
    draw_box(renderer, (SDL_FRect){at.x - radius + 1, at.y - radius + 1, side - 2, side - 2}, rim);
    draw_box(renderer, (SDL_FRect){at.x - radius + 2, at.y - radius + 2, side - 4, side - 4},
             solid(top));
}

static void draw_tower(SDL_Renderer *renderer, const Render *look, Polygon body, int level) {
    const SDL_Color colour = solid(look->rgb);
    const Spot at = body.centre;
    const float radius = body.radius;
    draw_plinth(renderer, at, radius, tint(look->rgb, 0.55f), SLATE);
    if (look->shape == FROST) {
        for (int i = 0; i < 6; i++)
            draw_line(renderer, at, spot_from(at, body.angle + TURN * (float)i / 6, radius * 0.75f),
                      2, colour);
    } else {
        const float bore = look->shape == CANNON ? 0.5f : 0.25f;
        draw_line(renderer, at, spot_from(at, body.angle, radius), radius * bore, solid(WHITE));
    }
    body.radius *= look->shape == CANNON ? 0.6f : 0.45f;
    body.sides = look->shape == GUN ? 0 : 6;
    draw_polygon(renderer, body, colour);
    for (int i = 1; i < level && i < 3; i++) {
        const Spot corner = {at.x + (i == 1 ? 4 - radius : radius - 4), at.y + radius - 4};
        draw_polygon(renderer, (Polygon){corner, 4, .sides = 4}, solid(GOLD));
    }
}

static void draw_enemy(SDL_Renderer *renderer, Polygon body, int sides, uint32_t rgb) {
    body.sides = sides;
    draw_glow(renderer, body.centre, 2 * body.radius, tint(rgb, 0.3f));
    draw_polygon(renderer, body, solid(rgb));
    const Spot eye = spot_from(body.centre, body.angle, sides == 3 ? 0 : body.radius / 3);
    draw_polygon(renderer, (Polygon){eye, .radius = body.radius / 3.5f}, solid(NIGHT));
}

static void draw_base(SDL_Renderer *renderer, Spot at, float radius, uint32_t rgb) {
    draw_glow(renderer, at, 3 * radius, tint(rgb, 0.35f));
    draw_polygon(renderer, (Polygon){at, radius, 8, TURN / 16}, solid(SLATE));
    draw_outline(renderer, (Polygon){at, radius, 8, TURN / 16}, 3, solid(rgb));
    draw_polygon(renderer, (Polygon){at, radius * 0.6f, .sides = 4}, solid(rgb));
    draw_polygon(renderer, (Polygon){at, radius * 0.3f, .sides = 4}, solid(WHITE));
}

void draw_sprite(SDL_Renderer *renderer, const Render *look, Spot at, Point facing, int level) {
    const float radius = pixels_of(look->radius);
    const Polygon body = {at, radius, .angle = atan2f((float)facing.y, (float)facing.x)};
    switch (look->shape) {
    case ORB: draw_enemy(renderer, body, 0, look->rgb); break;
    case DART: draw_enemy(renderer, body, 3, look->rgb); break;
    case BLOCK: draw_enemy(renderer, body, 5, look->rgb); break;
    case STAR:
        draw_polygon(renderer, (Polygon){at, radius, 4, body.angle + TURN / 8}, solid(look->rgb));
        draw_enemy(renderer, body, 4, look->rgb);
        break;
    case WALL: draw_plinth(renderer, at, radius, solid(look->rgb), 0x4A5573); break;
    case GUN:
    case FROST:
    case CANNON: draw_tower(renderer, look, body, level); break;
    case SHOT:
        draw_line(renderer, spot_from(at, body.angle, -12), at, radius, tint(look->rgb, 0.5f));
        draw_glow(renderer, at, 3 * radius, solid(look->rgb));
        draw_polygon(renderer, body, solid(WHITE));
        break;
    case BASE: draw_base(renderer, at, radius, look->rgb); break;
    default: break; /* an effect, which has a system of its own */
    }
}
