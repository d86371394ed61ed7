/* Shapes with smooth edges. Lengths are in pixels, and angles in radians, clockwise from east. */
#ifndef TOWERS_DRAW_H
#define TOWERS_DRAW_H

#include "common/window.h"
#include "game/grid.h"

enum {
    CELL_PIXELS = 24,
    BOARD_PIXELS = GRID * CELL_PIXELS,
    PANEL_PIXELS = 330,
    VIEW_WIDTH = BOARD_PIXELS + PANEL_PIXELS,
    VIEW_HEIGHT = BOARD_PIXELS,
};

enum {
    NIGHT = 0x0D111C,
    SLATE = 0x232B40,
    GREY = 0x8C97B3,
    WHITE = 0xF2F5FF,
    RED = 0xFF5C6C,
    GREEN = 0x6EE7A0,
    GOLD = 0xFFD75E,
    ICE = 0x9FE4FF,
};

#define TURN 6.2831853f

typedef SDL_FPoint Spot;

/* A regular polygon, with a corner at `angle`; with no `sides`, a circle. */
typedef struct {
    Spot centre;
    float radius;
    int sides;
    float angle;
} Polygon;

float pixels_of(int32_t length);
Spot spot_of(Point point);
Spot spot_from(Spot start, float angle, float distance);

/* An opacity is from 0 to 1. */
SDL_Color tint(uint32_t rgb, float opacity);
SDL_Color solid(uint32_t rgb);

void draw_box(SDL_Renderer *renderer, SDL_FRect box, SDL_Color colour);
void draw_polygon(SDL_Renderer *renderer, Polygon polygon, SDL_Color colour);
void draw_outline(SDL_Renderer *renderer, Polygon polygon, float width, SDL_Color colour);
void draw_line(SDL_Renderer *renderer, Spot from, Spot to, float width, SDL_Color colour);
/* A circle that fades from its centre. */
void draw_glow(SDL_Renderer *renderer, Spot centre, float radius, SDL_Color colour);
/* Fills a share of the box, from its left. */
void draw_gauge(SDL_Renderer *renderer, SDL_FRect box, int32_t part, int32_t whole,
                SDL_Color colour);

#endif
