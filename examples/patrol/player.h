/* A client. It shows its own unit where that will be once the server has had its moves. */
#ifndef PATROL_PLAYER_H
#define PATROL_PLAYER_H

#include "game.h"
#include "net.h"

typedef struct {
    Link link;
    uint32_t number;
    kith_world *world;
    kith_client *client;
    kith_id Predicted_id; /* a Spot that only this world has */
    kith_entity unit;     /* null until it has arrived */

    uint8_t moves[MOST_MOVES]; /* by number, as a ring */
    uint32_t moves_made;
    uint32_t corrections;
} Player;

void player_open(Player *player, uint32_t number);
void player_close(Player *player);

/* Moves the predicted unit at once. False if it has not arrived, or the server is too far behind.
 */
bool player_move(Player *player, Move move);

void player_send(Player *player);

#endif
