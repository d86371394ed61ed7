/* Compares what two states say about the same thing, down to the members of its value. */
#ifndef KITHI_STATE_DIFF_COMPARE_H
#define KITHI_STATE_DIFF_COMPARE_H

#include "state/image.h"

#include <kith/snapshot.h>

/* Lists and words the differences that a diff finds. */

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

/* Something of one kind, in each state. A whole text is one element. */
typedef struct kithi_elements {
    kith_kind kind;
    const char *of[2];
    size_t sizes[2];
} kithi_elements;

/* Each of these counts one difference, and words it if `out` has room. A `member` is a path that
 * fits kith_difference::member, or "". */

/* Who lives in a slot, in each state. */
void kithi_differ_in_life(kithi_differences *found, kith_entity first, kith_entity second);

/* A fact that only one state has. `side` is 0 for the first. */
void kithi_differ_by_fact(kithi_differences *found, const kithi_fact *fact, size_t side);

/* Spells out both elements, after a `verb` such as " is ". */
void kithi_differ_in_element(kithi_differences *found, const kithi_fact *fact, const char *member,
                             const char *verb, kithi_elements both);

/* For what has no elements to show. */
void kithi_differ_somehow(kithi_differences *found, const kithi_fact *fact, const char *member);

/* For what concerns no one entity. */
void kithi_differ_as_a_whole(kithi_differences *found, const char *words);

/* It finds nothing if their hashes agree, and else at least one difference. */
void kithi_compare_facts(kithi_differences *found, const kithi_fact *first,
                         const kithi_fact *second);

#endif
