/* Text in a built-in font of capitals, five dots by seven. `size` is that of a dot, in pixels. */
#ifndef TOWERS_TEXT_H
#define TOWERS_TEXT_H

#include "window/draw.h"

enum { LINE_SIZE = 64 }; /* room for any line of the game's */

float width_of_text(const char *text, float size);

/* `corner` is the top left one. A character that the font lacks is blank. */
void draw_text(SDL_Renderer *renderer, Spot corner, float size, SDL_Color colour, const char *text);

/* Centred on a dark plate, and moved as far as it must be to stay on the board. */
void draw_label(SDL_Renderer *renderer, Spot centre, float size, uint32_t rgb, const char *text);

#endif
