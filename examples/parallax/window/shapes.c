#include "window/shapes.h"

#include <math.h>

/* A profile is a height from 0 to 1, at a distance from the middle from 0 to 1. */
typedef float Profile(float distance);

static float box(float distance) {
    (void)distance;
    return 1;
}

static float spike(float distance) {
    return 1 - distance;
}

static float dome(float distance) {
    return sqrtf(1 - distance * distance);
}

static float bell(float distance) {
    return 1 - distance * distance * (3 - 2 * distance);
}

/* Fills a profile that stands on (x, y), a column of pixels at a time. Here y counts upwards. */
static void fill(SDL_Renderer *renderer, Profile *profile, float x, float y, float reach,
                 float height) {
    const int middle = (int)floorf(x);
    const int columns = (int)ceilf(reach);
    for (int offset = -columns; offset <= columns; offset++) {
        const int column = middle + offset;
        if (column < 0 || column >= VIEW_WIDTH) continue;
        const int rise = (int)(height * profile(fabsf((float)offset) / (float)columns));
        const SDL_Rect strip = {column, VIEW_HEIGHT - (int)y - rise, 1, rise};
        if (rise > 0) SDL_RenderFillRect(renderer, &strip);
    }
}

/* From a half to 1. Steps of the golden ratio give neighbours unlike sizes, with no pattern. */
static float scale_of(int number) {
    return 1 - fmodf((float)number * 0.618f, 1) / 2;
}

void draw_shape(SDL_Renderer *renderer, const Look *look, int number, float x, float spacing) {
    const float y = look->base;
    const float height = look->height * scale_of(number);
    if (look->shape != CLOUDS) fill(renderer, box, x, 0, spacing / 2, y); /* the ground */

    switch (look->shape) {
    case CLOUDS:
        fill(renderer, dome, x, y + height, height * 1.5f, height * 0.35f);
        fill(renderer, dome, x - height * 0.3f, y + height, height * 0.6f, height * 0.65f);
        break;
    case PEAKS: fill(renderer, spike, x, y, spacing, height); break;
    case HILLS: fill(renderer, bell, x, y, spacing, height); break;
    case FIRS:
        fill(renderer, box, x, y, 3, height * 0.2f);
        fill(renderer, spike, x, y + height * 0.1f, height * 0.28f, height * 0.6f);
        fill(renderer, spike, x, y + height * 0.45f, height * 0.2f, height * 0.55f);
        break;
    case FENCE:
        fill(renderer, box, x, y, 5, look->height);
        fill(renderer, box, x, y + look->height * 0.3f, spacing / 2, 6);
        fill(renderer, box, x, y + look->height * 0.7f, spacing / 2, 6);
        break;
    }
}
