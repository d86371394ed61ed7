/* One player's machine. It never waits for the other player's buttons: it guesses that they are
 * still the same, and when it learns otherwise it goes back and plays those frames again. */
#ifndef ROLLBACK_PEER_H
#define ROLLBACK_PEER_H

#include "game.h"

enum {
    FRAMES = 120,  /* the length of a match */
    MAX_DELAY = 8, /* the most frames that a peer runs ahead of what it has heard */
};

typedef struct Peer {
    int player;
    kith_world *world;
    kith_snapshot *before[MAX_DELAY]; /* a ring: the world before each of the latest frames */
    Inputs inputs[FRAMES];            /* known or guessed */
    int frame;                        /* how many it has played */
    int heard;                        /* for how many it knows the other player's buttons */
    int rollbacks;
} Peer;

void peer_start(Peer *peer, int player);

/* Plays the next frame, with its own player holding these buttons. */
void peer_play(Peer *peer, uint8_t buttons);

/* Takes the other player's buttons for the oldest frame that it has played on a guess. */
void peer_hear(Peer *peer, uint8_t buttons);

#endif
