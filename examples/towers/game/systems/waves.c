/* Sends the enemies of a wave one by one, and after a break, those of the next. */
#include "game/enemies.h"
#include "game/systems/systems.h"

static bool has_waves(const kith_world *world, void *ctx) {
    (void)ctx;
    return !KITH_GET(world, KITH_GLOBAL, Match)->swarm;
}

static void send_waves(kith_iter *it) {
    Match *match = KITH_GET_MUT(it->world, KITH_GLOBAL, Match);
    Wave *wave = KITH_GET_MUT(it->world, KITH_GLOBAL, Wave);
    if (--wave->wait > 0) return;

    if (wave->left == 0) wave->left = size_of_wave(++wave->number);
    wave->left--;
    const int gate = wave->gates[wave->left % gates_of_wave(wave->number)];
    spawn_enemy(it->world, kind_in_wave(wave->number, wave->left), gate, wave->number);
    wave->wait = WAVE_SPAN / size_of_wave(wave->number);
    if (wave->left > 0) return;

    /* The next gates are known throughout the break, so that the player can prepare. */
    wave->wait = BREAK;
    for (int i = 0; i < MOST_GATES; i++) wave->gates[i] = roll_gate(&match->dice);
}

void add_waves_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "waves",
        .fn = send_waves,
        .when = has_waves,
    };
    kith_system_new(world, &system);
}
