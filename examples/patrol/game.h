/* What the server and the players agree on: components, the rule of movement, and messages. */
#ifndef PATROL_GAME_H
#define PATROL_GAME_H

#include <kith/kith.h>
#include <kith/replica.h>

enum { PLAYERS = 2, MOST_MOVES = 64 };

typedef struct {
    int32_t x, y;
} Spot;

/* On a player's unit. An entity is updated whole, so this says exactly which moves its Spot has. */
typedef struct {
    uint32_t player;
    uint32_t moves_done;
} Pilot;

typedef enum { EAST, WEST, NORTH, SOUTH } Move;

/* A player sends all its moves that are not done yet, each tick, so a lost message does no harm. It
 * is a byte for the number of the first, modulo 256, and then a byte for each. */
enum { MOVES_HEADER = 1 };

/* Every world gets these ids, so they can be constants. */
#define Spot_id KITH_TYPE_ID(1)
#define Pilot_id KITH_TYPE_ID(2)

kith_world *open_world(const char *name);

extern const kith_replica_desc replicated;

Spot moved(Spot from, Move move);

#endif
