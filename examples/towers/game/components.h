/* All that the game remembers. None of it is kept outside the world, so a snapshot or a save holds
 * the whole game. Lengths are as in grid.h, times are in ticks, and speeds are lengths a tick. */
#ifndef TOWERS_COMPONENTS_H
#define TOWERS_COMPONENTS_H

#include "game/grid.h"

#include <kith/kith.h>

enum { SECOND = 60 }; /* ticks */

typedef struct {
    Point at;
    Point facing; /* of any length */
} Transform;

typedef struct {
    int32_t now, most;
} Health;

typedef enum { ORB, DART, BLOCK, STAR, WALL, GUN, FROST, CANNON, SHOT, BASE, RING, BURST } Shape;

typedef struct {
    uint8_t shape; /* a Shape, whose own size would depend on the compiler */
    int32_t radius;
    uint32_t rgb;
} Render;

typedef struct {
    int32_t speed;  /* at its best */
    int32_t pace;   /* at present */
    int32_t bounty; /* the gold for killing it */
    int32_t bite;   /* what it costs the base to let it in */
    Point lane;     /* how far from the centres of cells it walks */
} Enemy;

/* Sparse, since it comes and goes all the time. */
typedef struct {
    int32_t ticks;
} Slowed;

/* On a child of an enemy, and so cloned and destroyed with it. */
typedef struct {
    int32_t lift;  /* how far above its parent it floats */
    int32_t shown; /* it trails the parent's health, to show the latest damage */
} HealthBar;

/* What a hit does. With a radius, it does so to every enemy in there. */
typedef struct {
    int32_t damage, radius;
    int32_t chill; /* for how long it slows them */
} Blast;

typedef struct {
    int32_t speed;
    Blast blast;
} Projectile;

/* Anything that the player has built. All but walls have a Weapon too. */
typedef struct {
    int32_t level;
    int32_t worth; /* all the gold that went into it */
} Tower;

typedef struct {
    int32_t range, reload;
    int32_t wait; /* until it can fire again */
    Projectile shot;
} Weapon;

/* Something to see for a moment. */
typedef struct {
    int32_t age, span;
} Effect;

/* The rest are singletons, on KITH_GLOBAL. */

typedef struct {
    uint64_t dice;
    int64_t tick, gold, kills;
    int32_t swarm; /* if not 0, there are no waves, but always so many harmless enemies */
} Match;

enum { MOST_GATES = 4 };

typedef struct {
    int32_t number;             /* of the latest that has begun */
    int32_t left;               /* its enemies that are yet to come */
    int32_t wait;               /* until the next of them, or else until the next wave */
    uint16_t gates[MOST_GATES]; /* the cells at which they will enter; early waves use fewer */
} Wave;

enum { NO_ROUTE = UINT16_MAX };

typedef struct {
    kith_entity tower[CELLS];
    /* The routes to the base, which routes.h works out from the towers. */
    uint16_t distance[CELLS]; /* or NO_ROUTE */
    uint16_t next[CELLS];
} Board;

/* One enemy of each cell, for towers to choose from. It is transient: each tick fills it before
 * reading it, so no snapshot or save need carry it. */
typedef struct {
    kith_entity enemy[CELLS];
    Point at[CELLS];
} Sightings;

extern kith_id Transform_id, Health_id, Render_id, Enemy_id, Slowed_id, HealthBar_id, Blast_id,
    Projectile_id, Tower_id, Weapon_id, Effect_id, Match_id, Wave_id, Board_id, Sightings_id;
extern kith_id Targets_id; /* relates a tower to an enemy, until that dies */
extern kith_id Chases_id;  /* relates a projectile to an enemy, and it dies with that */

/* Every world gets the same ids, since it registers the same types in the same order. */
void register_components(kith_world *world);

#endif
