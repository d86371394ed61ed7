/* What each Shape looks like. */
#ifndef TOWERS_SPRITES_H
#define TOWERS_SPRITES_H

#include "game/components.h"
#include "window/draw.h"

/* A tower shows its `level`. */
void draw_sprite(SDL_Renderer *renderer, const Render *look, Spot at, Point facing, int level);

#endif
