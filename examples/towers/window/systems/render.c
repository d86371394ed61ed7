/* Draws the base, the towers, the enemies and the projectiles, from the top of the board down: so
 * of two that overlap, the lower is always in front. */
#include "window/sprites.h"
#include "window/systems/systems.h"

static void render(kith_iter *it) {
    const void *const *transforms = KITH_GATHERED(it, Transform, 0);
    const void *const *looks = KITH_GATHERED(it, Render, 1);
    const void *const *towers = KITH_GATHERED(it, Tower, 2);
    const void *const *sloweds = KITH_GATHERED(it, Slowed, 3);
    for (size_t i = 0; i < it->count; i++) {
        const Transform *transform = transforms[i];
        const Render *look = looks[i];
        const Tower *tower = towers[i];
        const Spot at = spot_of(transform->at);
        draw_sprite(it->ctx, look, at, transform->facing, tower ? tower->level : 0);
        if (!sloweds[i]) continue;
        const Polygon ice = {at, pixels_of(look->radius) + 3, .sides = 6};
        draw_polygon(it->ctx, ice, tint(ICE, 0.3f));
        draw_outline(it->ctx, ice, 1, solid(ICE));
    }
}

void add_render_system(Session *session) {
    const kith_system_desc system = {
        .name = "render",
        .query.terms = {KITH_IN(Transform), KITH_IN(Render), KITH_MAYBE(Tower), KITH_MAYBE(Slowed),
                        KITH_NOT(Effect)},
        .query.gather = true,
        .query.sort = {.term = 0, .member = "at.y"},
        .fn = render,
        .ctx = session->renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
