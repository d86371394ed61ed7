#include "landscape.h"

#include "components.h"

typedef struct {
    const char *name;
    float speed, width;
    Look look;
} Layer;

/* From back to front. The nearer a layer, the faster it passes; the clouds have the wind behind
 * them. Widths differ so that the whole picture seldom repeats. */
static const Layer layers[] = {
    {"clouds", 6, 2600, {CLOUDS, .count = 5, .base = 420, .height = 60, .rgb = 0xFBE3D0}},
    {"peaks", -15, 2800, {PEAKS, .count = 5, .base = 170, .height = 230, .rgb = 0x8C7BA6}},
    {"hills", -45, 2400, {HILLS, .count = 4, .base = 130, .height = 90, .rgb = 0x55608A}},
    {"firs", -110, 2000, {FIRS, .count = 19, .base = 70, .height = 130, .rgb = 0x2A3F5A}},
    {"fence", -260, 1920, {FENCE, .count = 12, .base = 24, .height = 66, .rgb = 0x111B2B}},
};

static kith_entity spawn_layer(kith_world *world, const Layer *plan) {
    const kith_entity layer = kith_create(world);
    kith_set_name(world, layer, plan->name);
    KITH_ADD(world, layer, Position, {0});
    KITH_ADD(world, layer, Velocity, {plan->speed});
    KITH_ADD(world, layer, Width, {plan->width});
    kith_add(world, layer, Look_id, &plan->look);
    return layer;
}

void spawn_landscape(kith_world *world) {
    kith_entity behind = KITH_NULL;
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        const kith_entity layer = spawn_layer(world, &layers[i]);
        if (behind) kith_add(world, layer, kith_pair(InFrontOf_id, behind), NULL);
        behind = layer;
    }
}
