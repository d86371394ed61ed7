/* Rollback netcode: two peers play over a slow line, and must end exactly where a referee does who
 * sees every button at once. Each seed is one match. */
#include "common/options.h"
#include "peer.h"

#include <inttypes.h>
#include <stdio.h>

static int roll(uint64_t *dice, int sides) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (int)(*dice >> 33) % sides;
}

/* Players hold their buttons for a while, which is why guessing works. */
static Inputs next_inputs(uint64_t *dice, Inputs inputs) {
    for (int player = 0; player < PLAYERS; player++) {
        if (roll(dice, 8) == 0) inputs.buttons[player] = (uint8_t)roll(dice, ALL_BUTTONS + 1);
    }
    return inputs;
}

/* The line: it brings a peer what the other player pressed, in order, for all but `delay` frames.
 */
static void deliver(Peer *peer, const Inputs *pressed, int delay) {
    while (peer->heard < peer->frame - delay) {
        peer_hear(peer, pressed[peer->heard].buttons[1 - peer->player]);
    }
}

/* The hash finds a desync, and the diff explains it. */
static bool agree(const kith_world *peer, const kith_world *referee, long seed) {
    /* kith has printed any failure of a call, and remembers it. */
    if (kith_last_error(peer) != KITH_OK || kith_last_error(referee) != KITH_OK) return false;
    if (kith_world_hash(peer) == kith_world_hash(referee)) return true;

    enum { SHOWN = 5 };
    kith_difference differences[SHOWN];
    size_t count = 0;
    kith_world_diff(peer, referee, differences, SHOWN, &count);
    printf("seed %ld: differences between the %s and the referee: %zu\n", seed,
           kith_world_name(peer), count);
    for (size_t i = 0; i < count && i < SHOWN; i++) printf("  %s\n", differences[i].text);
    return false;
}

typedef struct Totals {
    long desyncs, rollbacks;
    uint64_t hash;
} Totals;

static void play_match(long seed, Totals *totals) {
    uint64_t dice = (uint64_t)seed;
    kith_world *referee = game_new("referee");
    Peer peers[PLAYERS];
    for (int player = 0; player < PLAYERS; player++) peer_start(&peers[player], player);

    Inputs pressed[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        pressed[frame] = next_inputs(&dice, frame > 0 ? pressed[frame - 1] : (Inputs){0});
        game_advance(referee, pressed[frame]);
        for (Peer *peer = peers; peer < peers + PLAYERS; peer++) {
            peer_play(peer, pressed[frame].buttons[peer->player]);
            deliver(peer, pressed, 1 + roll(&dice, MAX_DELAY - 1));
        }
    }

    for (Peer *peer = peers; peer < peers + PLAYERS; peer++) {
        deliver(peer, pressed, 0);
        totals->desyncs += !agree(peer->world, referee, seed);
        totals->rollbacks += peer->rollbacks;
        kith_world_free(peer->world);
    }
    totals->hash ^= kith_world_hash(referee);
    kith_world_free(referee);
}

static long seeds_asked_for(int argc, char **argv) {
    uint64_t seeds = 1;
    const Option options[] = {{"--seeds", .number = &seeds, .least = 1, .most = 1000000}, {0}};
    const char *usage = "Usage: rollback [--seeds N]  play N matches\n";
    parse_options(&(Command){"rollback", usage, options}, argc, argv);
    return (long)seeds;
}

int main(int argc, char **argv) {
    const long seeds = seeds_asked_for(argc, argv);
    Totals totals = {0};
    for (long seed = 1; seed <= seeds; seed++) play_match(seed, &totals);
    printf("matches:   %ld\nrollbacks: %ld\ndesyncs:   %ld\nhash:      %016" PRIx64 "\n", seeds,
           totals.rollbacks, totals.desyncs, totals.hash);
    return totals.desyncs == 0 ? 0 : 1;
}
