/* Draws the base, the towers, the enemies and the projectiles. */
#include "window/sprites.h"
#include "window/systems/systems.h"

static void render(kith_iter *it) {
    const Transform *transform = KITH_COLUMN(it, Transform, 0);
    const Render *look = KITH_COLUMN(it, Render, 1);
    const Tower *tower = KITH_COLUMN(it, Tower, 2);
    const bool slowed = KITH_COLUMN(it, Slowed, 3) != NULL;
    for (size_t i = 0; i < it->count; i++) {
        const Spot at = spot_of(transform[i].at);
        draw_sprite(it->ctx, &look[i], at, transform[i].facing, tower ? tower[i].level : 0);
        if (!slowed) continue;
        const Polygon ice = {at, pixels_of(look[i].radius) + 3, .sides = 6};
        draw_polygon(it->ctx, ice, tint(ICE, 0.3f));
        draw_outline(it->ctx, ice, 1, solid(ICE));
    }
}

void add_render_system(Session *session) {
    const kith_system_desc system = {
        .name = "render",
        .query.terms = {KITH_IN(Transform), KITH_IN(Render), KITH_MAYBE(Tower), KITH_MAYBE(Slowed),
                        KITH_NOT(Effect)},
        .fn = render,
        .ctx = session->renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
