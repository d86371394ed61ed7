#include "game/game.h"

#include "game/enemies.h"
#include "game/routes.h"
#include "game/systems/systems.h"

void game_install(kith_world *world) {
    register_components(world);

    /* They share a phase, so they run in this order; the first two side by side. */
    add_fading_system(world);
    add_slowing_system(world);
    add_pathing_system(world);
    add_raids_system(world);
    add_scouting_system(world);
    add_targeting_system(world);
    add_firing_system(world);
    add_projectiles_system(world);
    add_blasts_system(world);
    add_deaths_system(world);
    add_waves_system(world);
    add_swarm_system(world);
    add_health_bars_system(world);
}

static void spawn_base(kith_world *world) {
    const kith_entity base = kith_create(world);
    kith_set_name(world, base, "base");
    KITH_ADD(world, base, Transform, {.at = BOARD_CENTRE});
    KITH_ADD(world, base, Health, {BASE_HEALTH, BASE_HEALTH});
    KITH_ADD(world, base, Render, {BASE, TILE, 0x5AA9FF});
}

void game_start(kith_world *world, uint64_t seed, int32_t swarm) {
    /* Against a swarm, the player can afford a whole fortress at once. */
    Match match = {.dice = seed, .gold = swarm ? 100 * FIRST_GOLD : FIRST_GOLD, .swarm = swarm};
    const Wave wave = {.wait = FIRST_BREAK, .gates = {roll_gate(&match.dice)}};

    kith_world_clear(world);
    kith_add(world, KITH_GLOBAL, Match_id, &match);
    kith_add(world, KITH_GLOBAL, Wave_id, &wave);
    find_routes(KITH_ENSURE(world, KITH_GLOBAL, Board));
    spawn_base(world);
    make_enemy_prefabs(world);
}

bool holds_a_game(const kith_world *world) {
    return kith_has(world, KITH_GLOBAL, Match_id) && kith_has(world, KITH_GLOBAL, Wave_id) &&
           kith_has(world, KITH_GLOBAL, Board_id) && kith_has(world, base_of(world), Health_id);
}

kith_status game_load(kith_world *world, const char *path) {
    kith_snapshot *before = kith_snapshot_new(world);
    kith_status status = kith_snapshot_take(before);
    if (status == KITH_OK) status = kith_load_file(world, path);
    if (status == KITH_OK && !holds_a_game(world)) {
        kith_snapshot_restore(before);
        status = kith_report(world, KITH_ERR_TYPE, __func__, "the save is not a game of towers");
    }
    kith_snapshot_free(before);
    return status;
}

kith_status game_tick(kith_world *world) {
    if (game_is_lost(world)) return KITH_OK;
    KITH_GET_MUT(world, KITH_GLOBAL, Match)->tick++;
    /* Not kith_step(), which would run the window's systems too, and count time in floats. */
    const kith_status status = kith_run_phases(world, KITH_PHASE_UPDATE, KITH_PHASE_UPDATE, 0);
    kith_gc_step(world, 0);
    return status;
}

kith_entity base_of(const kith_world *world) {
    return kith_find(world, "base");
}

bool game_is_lost(const kith_world *world) {
    return !holds_a_game(world) || KITH_GET(world, base_of(world), Health)->now <= 0;
}

size_t count_enemies(kith_world *world) {
    kith_query *enemies = new_enemy_query(world);
    const size_t count = kith_query_count(world, enemies);
    kith_query_free(enemies);
    return count;
}
