/* The shapes that pictures are made of. */
#ifndef PARALLAX_SHAPES_H
#define PARALLAX_SHAPES_H

#include "components.h"

#include <SDL_render.h>

/* Draws one of a picture's shapes around `x`, in the renderer's colour. Its `number` decides its
 * size. It reaches at most `spacing` to either side, which is where its neighbours stand. */
void draw_shape(SDL_Renderer *renderer, const Look *look, int number, float x, float spacing);

#endif
