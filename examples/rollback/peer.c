#include "peer.h"

void peer_start(Peer *peer, int player) {
    *peer = (Peer){.player = player, .world = game_new(player == 0 ? "host" : "guest")};
    for (int i = 0; i < MAX_DELAY; i++) peer->before[i] = kith_snapshot_new(peer->world);
}

static uint8_t *remote_buttons(Peer *peer, int frame) {
    return &peer->inputs[frame].buttons[1 - peer->player];
}

static void simulate(Peer *peer, int frame) {
    if (frame >= peer->heard && frame > 0) {
        *remote_buttons(peer, frame) = *remote_buttons(peer, frame - 1); /* the guess */
    }
    kith_snapshot_take(peer->before[frame % MAX_DELAY]);
    game_advance(peer->world, peer->inputs[frame]);
}

void peer_play(Peer *peer, uint8_t buttons) {
    peer->inputs[peer->frame].buttons[peer->player] = buttons;
    simulate(peer, peer->frame++);
}

void peer_hear(Peer *peer, uint8_t buttons) {
    const int news = peer->heard++;
    if (*remote_buttons(peer, news) == buttons) return;

    *remote_buttons(peer, news) = buttons;
    kith_snapshot_restore(peer->before[news % MAX_DELAY]);
    for (int frame = news; frame < peer->frame; frame++) simulate(peer, frame);
    peer->rollbacks++;
}
