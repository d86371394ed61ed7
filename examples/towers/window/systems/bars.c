/* Draws the health bars of those that are hurt. A bar takes its place from its parent. */
#include "window/systems/systems.h"

static void draw_bars(kith_iter *it) {
    const void *const *bars = KITH_GATHERED(it, HealthBar, 0);
    const void *const *healths = KITH_GATHERED(it, Health, 1);
    const void *const *transforms = KITH_GATHERED(it, Transform, 2);
    for (size_t i = 0; i < it->count; i++) {
        const HealthBar *bar = bars[i];
        const Health *health = healths[i];
        const Transform *transform = transforms[i];
        if (health->now >= health->most) continue;
        const Spot parent = spot_of(transform->at);
        const float lift = pixels_of(bar->lift);
        const SDL_FRect box = {parent.x - lift * 0.8f, parent.y - lift - 2, lift * 1.6f, 3};
        draw_box(it->ctx, (SDL_FRect){box.x - 1, box.y - 1, box.w + 2, box.h + 2}, solid(NIGHT));
        draw_gauge(it->ctx, box, bar->shown, health->most, solid(WHITE));
        draw_gauge(it->ctx, box, health->now, health->most,
                   solid(health->now > health->most / 3 ? GREEN : RED));
    }
}

void add_bars_system(Session *session) {
    const kith_system_desc system = {
        .name = "bars",
        .query.terms = {KITH_IN(HealthBar), KITH_VIA(Health, KITH_CHILD_OF),
                        KITH_VIA(Transform, KITH_CHILD_OF)},
        .query.gather = true,
        .fn = draw_bars,
        .ctx = session->renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
