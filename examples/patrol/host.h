/* The server. It has the only true world, moves the guards, and decides what each player sees. */
#ifndef PATROL_HOST_H
#define PATROL_HOST_H

#include "game.h"
#include "net.h"

enum { GUARDS = 200 };

typedef struct {
    Link link;
    kith_world *world;
    kith_entity unit;
    kith_query *in_sight;
    kith_peer *peer;
} Seat;

typedef struct {
    kith_world *world;
    kith_id SeenBy_id;
    kith_query *guards, *everyone;
    kith_server *server;
    Seat seats[PLAYERS];
    uint32_t seat_count;
} Host;

void host_open(Host *host);
void host_close(Host *host);

/* Gives the next player a unit and a peer. */
Seat *host_admit(Host *host, Spot start);

void host_move_guards(Host *host, uint32_t tick);

/* Tells each player what has changed around its unit. */
void host_send(Host *host);

#endif
