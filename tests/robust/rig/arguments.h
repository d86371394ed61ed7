/* The roles that arguments play, and what can be wrong with one in each.
 *
 * A call passes each argument through one of the functions here, which give it back, unless it is
 * the one that is to be spoiled. */
#ifndef KITH_TESTS_ROBUST_ARGUMENTS_H
#define KITH_TESTS_ROBUST_ARGUMENTS_H

#include <kith/kith.h>

/* As bits, so that a flaw can name all the roles in which it is one. */
typedef enum Role {
    THE_WORLD = 1 << 0,
    OWNER = 1 << 1,    /* a pointer that is the only way to the world, so NULL goes unreported */
    REQUIRED = 1 << 2, /* any other pointer */
    A_QUERY = 1 << 3,
    A_NAME = 1 << 4,
    A_FILE = 1 << 5,

    LIVING = 1 << 6, /* an entity that must be alive */
    PARENT = 1 << 7, /* the same, or KITH_NULL */
    ASKED = 1 << 8,  /* an entity that a look-up is asked about */
    PROBED = 1 << 9, /* a number that is never reported */

    NEW_ID = 1 << 10,   /* an id to add */
    EXACT_ID = 1 << 11, /* one to read */
    PATTERN = 1 << 12,  /* that, or a wildcard */
    RELATION = 1 << 13, /* a plain id, or KITH_ANY_TYPE */
    SHARED = 1 << 14,   /* the plain id of a shared type */
    TYPE_OF = 1 << 15,  /* an id of which only the type counts */

    TERM = 1 << 16,
    TERM_TYPE = 1 << 17,
    ENTITY_COUNT = 1 << 18,
    SECONDS = 1 << 19,
    AN_ERROR = 1 << 20,
    ROW = 1 << 21,       /* the index of an entity in a batch */
    EXPLAINED = 1 << 22, /* an entity, of which there is something to say even if it is dead */
    VARIABLE = 1 << 23,
} Role;

/* A bad argument, and how it is answered. Without a `cause` nothing is reported. */
typedef struct Flaw {
    unsigned roles;
    kith_status status;
    const char *cause;
    uint64_t number;
    void *pointer;
    float seconds;
} Flaw;

uint64_t number_as(Role role, uint64_t number);
void *pointer_as(Role role, const void *pointer);
float seconds_as(Role role, float seconds);

/* The roles of the arguments that were passed since this was last asked, in their order. */
typedef struct Roles {
    Role of[8];
    size_t count;
} Roles;

Roles take_roles(void);

/* Finds the flaw of a role that has this number, from 0. */
bool find_flaw(Role role, size_t index, Flaw *found);

/* Until take_roles(), the argument with this number is replaced. */
void spoil(size_t argument, const Flaw *flaw);

#endif
