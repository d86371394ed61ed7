/* What belongs to the player rather than the game, and so is neither rewound nor saved. */
#ifndef TOWERS_SESSION_H
#define TOWERS_SESSION_H

#include "game/history.h"
#include "game/orders.h"
#include "window/draw.h"

enum { NO_CELL = -1 };

/* A line for the player, for a few seconds. */
typedef struct {
    const char *text;
    uint32_t rgb;
    int cell; /* the one that it is about, or NO_CELL */
    int ticks_left;
} Notice;

typedef struct {
    kith_world *world;
    SDL_Renderer *renderer;
    const char *save_path;
    uint64_t seed;
    History history;

    TowerKind chosen;
    int hovered; /* a cell, or NO_CELL */
    bool paused, fast, rewinding, quitting;
    Notice notice;
} Session;

/* Plays a sixtieth of a second of the player's time: forwards, backwards or not at all. */
kith_status session_advance(Session *session);

/* Shows why an order was refused, if it was. */
void session_answer(Session *session, Verdict verdict, int cell);

void session_restart(Session *session);
void session_save(Session *session);
void session_load(Session *session);

#endif
