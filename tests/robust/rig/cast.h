/* A world in which every call of calls.h succeeds, and has work to do. */
#ifndef KITH_TESTS_ROBUST_CAST_H
#define KITH_TESTS_ROBUST_CAST_H

#include "robust/rig/listener.h"
#include "state/rig/bytes.h"
#include "support/support.h"

typedef struct Cast {
    kith_id spot;  /* a Position, with members */
    kith_id load;  /* an Owned */
    kith_id tie;   /* an Owned; exclusive and acyclic */
    kith_id look;  /* an Owned; shared */
    kith_id spark; /* a transient tag, which the hash does not see */

    kith_entity home;   /* a root */
    kith_entity hero;   /* its child, with some of everything, and sources that die with it */
    kith_entity shed;   /* a root with a child, which a scene can hold */
    kith_entity extra;  /* has only a name, a spot and Frozen */
    kith_entity object; /* the hero shares it, and links it */
    kith_entity dead, foreign;

    /* Reads a spot, any Likes pair, and the hero's load as a single value. */
    kith_query *readers;
    kith_query *writers; /* writes a spot, and the hero's load */
    kith_query *gathered_readers, *gathered_writers;
    kith_query *ranking;  /* reads a spot, gathered, by the depth of `tie` and then by x */
    kith_query *admirers; /* who likes a variable, with a load above */
    kith_query *loner;    /* matches `extra` alone, and only reads */
    kith_query *spare_query, *foreign_query;
    kith_observer *observer;
    kith_system *system; /* ends kith_play() */

    /* The world before the hero was made. */
    kith_snapshot *snapshot;
    Bytes save;

    kith_snapshot *blank; /* never taken */
    kith_world *level;    /* another world, with a named parent and its child */
} Cast;

extern Cast cast;

/* Restarts the world, which now reports to the listener. Each name in it starts with `prefix`. */
void assemble_cast(const char *prefix);

/* Gives the cast its foreigners, from a larger world that the caller frees. */
kith_world *invite_foreigners(void);

/* A name with the cast's prefix, good until the world ends. */
const char *named(const char *name);

#endif
