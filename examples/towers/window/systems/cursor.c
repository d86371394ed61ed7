/* Shows what a click on the hovered cell would do. */
#include "game/game.h"
#include "window/sprites.h"
#include "window/systems/systems.h"
#include "window/text.h"
#include "window/trails.h"

#include <stdio.h>

static Polygon square_at(Spot at) {
    return (Polygon){at, CELL_PIXELS * 0.78f, 4, TURN / 8};
}

static void draw_reach(SDL_Renderer *renderer, Spot at, const Weapon *weapon, uint32_t rgb) {
    draw_outline(renderer, square_at(at), 2, solid(rgb));
    if (!weapon->range) return;
    const Polygon range = {at, .radius = pixels_of(weapon->range)};
    draw_polygon(renderer, range, tint(rgb, 0.07f));
    draw_outline(renderer, range, 1, tint(rgb, 0.7f));
}

static void preview_site(const Session *session, Spot at) {
    const TowerPlan *plan = &tower_plans[session->chosen];
    Board after;
    const bool is_allowed =
        judge_site(session->world, session->chosen, session->hovered, &after) == ALLOWED;
    if (is_allowed) {
        draw_trails(session, &after, tint(WHITE, 0.4f));
        draw_sprite(session->renderer, &plan->look, at, (Point){0, -1}, 1);
        draw_polygon(session->renderer, square_at(at), tint(NIGHT, 0.5f)); /* it is not built yet */
    }
    draw_reach(session->renderer, at, &plan->weapon, is_allowed ? WHITE : RED);
}

static void preview_tower(const Session *session, Spot at, const Tower *tower,
                          const Weapon *weapon) {
    draw_reach(session->renderer, at, weapon, GOLD);
    char offer[LINE_SIZE];
    if (tower->level < TOP_LEVEL) {
        snprintf(offer, sizeof offer, "upgrade -%d  sell +%d", (int)upgrade_cost(tower),
                 (int)refund_for(tower));
    } else {
        snprintf(offer, sizeof offer, "top level  sell +%d", (int)refund_for(tower));
    }
    draw_label(session->renderer, (Spot){at.x, at.y + 32}, 2, GOLD, offer);
}

static void draw_cursor(kith_iter *it) {
    const Session *session = it->ctx;
    if (session->hovered == NO_CELL || session->rewinding || game_is_lost(it->world)) return;
    const Spot at = spot_of(centre_of(session->hovered));
    const kith_entity occupant = KITH_GET(it->world, KITH_GLOBAL, Board)->tower[session->hovered];
    const Tower *tower = KITH_GET(it->world, occupant, Tower);
    const Weapon *weapon = KITH_GET(it->world, occupant, Weapon);
    if (tower && weapon) {
        preview_tower(session, at, tower, weapon);
    } else {
        preview_site(session, at);
    }
}

void add_cursor_system(Session *session) {
    const kith_system_desc system = {
        .name = "cursor",
        .fn = draw_cursor,
        .ctx = session,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(session->world, &system);
}
