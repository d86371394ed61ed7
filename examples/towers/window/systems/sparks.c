/* Draws the effects, which spread quickly and fade as they age. */
#include "window/systems/systems.h"

static void draw_burst(SDL_Renderer *renderer, Polygon reach, SDL_Color colour) {
    enum { SPARKS = 9 };
    for (int i = 0; i < SPARKS; i++) {
        const float angle = reach.angle + TURN * (float)i / SPARKS;
        const float distance = reach.radius * (i % 2 ? 1 : 0.7f);
        draw_line(renderer, spot_from(reach.centre, angle, distance * 0.65f),
                  spot_from(reach.centre, angle, distance), 2, colour);
    }
}

static void draw_effects(kith_iter *it) {
    const Transform *transform = KITH_COLUMN(it, Transform, 0);
    const Render *look = KITH_COLUMN(it, Render, 1);
    const Effect *effect = KITH_COLUMN(it, Effect, 2);
    for (size_t i = 0; i < it->count; i++) {
        if (effect[i].age == 0) continue; /* it would linger as a dot while the game is paused */
        const float left = 1 - (float)(effect[i].age + 1) / (float)(effect[i].span + 1);
        const Polygon reach = {
            .centre = spot_of(transform[i].at),
            .radius = pixels_of(look[i].radius) * (1 - left * left * left),
            .angle = (float)kith_entity_slot(it->entities[i]), /* any, so long as it stays */
        };
        draw_glow(it->ctx, reach.centre, reach.radius, tint(look[i].rgb, 0.7f * left));
        if (look[i].shape == RING) {
            draw_outline(it->ctx, reach, 2, tint(look[i].rgb, left));
        } else {
            draw_burst(it->ctx, reach, tint(look[i].rgb, 1.5f * left));
        }
    }
}

void add_sparks_system(Session *session) {
    const kith_system_desc system = {
        .name = "sparks",
        .query.terms = {KITH_IN(Transform), KITH_IN(Render), KITH_IN(Effect)},
        .fn = draw_effects,
        .ctx = session->renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
