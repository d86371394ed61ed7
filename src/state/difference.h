/* Lists and words the differences that a diff finds. */
#ifndef KITHI_STATE_DIFFERENCE_H
#define KITHI_STATE_DIFFERENCE_H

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

/* Who lives in a slot, in each state. */
void kithi_differ_in_life(kithi_differences *found, kith_entity first, kith_entity second);

/* `side` is 0 for the first state. */
void kithi_differ_by_fact(kithi_differences *found, const kithi_fact *fact, size_t side);

/* For facts about the same thing; it finds nothing if they agree. */
void kithi_compare_facts(kithi_differences *found, const kithi_fact *first,
                         const kithi_fact *second);

void kithi_differ_in(kithi_differences *found, const char *words);

#endif
