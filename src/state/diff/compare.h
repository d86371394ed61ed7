/* Compares what two states say about the same thing, down to the members of its value, and lists
 * and words the differences for a diff. */
#ifndef KITHI_STATE_DIFF_COMPARE_H
#define KITHI_STATE_DIFF_COMPARE_H

#include "state/image.h"

#include <kith/snapshot.h>

/* One thing that a state says of an entity. */
typedef struct kithi_fact {
    kith_entity entity;
    const kithi_type *type;
    kithi_content content;
    kith_entity target; /* of a pair */
    kith_entity other;  /* the object that it shares, or its next sibling */
    const void *value;
} kithi_fact;

typedef struct kithi_differences {
    const kithi_store *stores[2];
    kith_difference *out;
    size_t capacity, count;
    const kithi_fact *unreadable; /* one whose `save` hook has failed */
} kithi_differences;

/* Each kithi_differ_* function counts one difference, and words it if `out` has room. */

/* The entities that live in one slot differ. */
void kithi_differ_in_life(kithi_differences *found, kith_entity first, kith_entity second);

/* A fact that only one state has. `side` is 0 for the first. */
void kithi_differ_by_fact(kithi_differences *found, const kithi_fact *fact, size_t side);

/* A difference that concerns no one entity. */
void kithi_differ_as_a_whole(kithi_differences *found, const char *words);

/* The timers of a system differ. Its name is NULL if it has none, or is not known. */
void kithi_differ_in_timer(kithi_differences *found, const char *system);

/* Compares two facts. It finds nothing if their hashes agree, and else at least one difference. */
void kithi_compare_facts(kithi_differences *found, const kithi_fact *first,
                         const kithi_fact *second);

#endif
