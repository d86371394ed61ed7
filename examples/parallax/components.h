/* What a layer is made of. Lengths are in pixels, and times in seconds. */
#ifndef PARALLAX_COMPONENTS_H
#define PARALLAX_COMPONENTS_H

#include <kith/kith.h>

enum { VIEW_WIDTH = 960, VIEW_HEIGHT = 540 };

/* Of the layer's left edge, from the view's. */
typedef struct {
    float x;
} Position, Velocity;

/* A layer shows the same picture twice, side by side, so a jump by half its width is not seen.
 * Each half must fill the view. */
typedef struct {
    float pixels;
} Width;

typedef enum { CLOUDS, PEAKS, HILLS, FIRS, FENCE } Shape;

/* The picture: a row of shapes of one colour. */
typedef struct {
    Shape shape;
    int count;    /* in each half of the layer */
    float base;   /* how far above the view's bottom they stand */
    float height; /* of the tallest */
    uint32_t rgb;
} Look;

extern kith_id Position_id, Velocity_id, Width_id, Look_id;
extern kith_id InFrontOf_id; /* relates a layer to the one behind it */

void register_components(kith_world *world);

#endif
