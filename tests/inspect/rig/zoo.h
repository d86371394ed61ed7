/* A small world with one of everything that the inspector can show, and some awkward names. */
#ifndef KITH_TESTS_INSPECT_ZOO_H
#define KITH_TESTS_INSPECT_ZOO_H

#include <kith/kith.h>

#define MARKUP "<img src=x onerror=\"document.title='pwned'\">"

typedef enum Mood { CALM, CROSS, SLEEPY = 7 } Mood;

typedef struct Spot {
    float x, y;
} Spot;

/* It has no described members. */
typedef struct Secret {
    uint8_t bytes[40];
} Secret;

typedef struct Animal {
    bool tame;
    int8_t luck;
    uint8_t mood;
    int64_t debt;
    uint64_t serial;
    double weight;
    char motto[48];
    kith_entity rival;
    Spot den;
    Spot route[2];
    uint16_t meals[100];
    Secret secret;
} Animal;

typedef struct Armour {
    int32_t points;
} Armour, Owes, Coat, Age;

/* Registers those types, of which Armour is inheritable and Coat shared, and the relations Likes
 * (in tables), Owes (sparse) and Inside (transitive).
 *
 * Makes the entities "pen", "pen/rex", "pen/tom", "beast" (the base of rex), MARKUP and "caf\xE9";
 * and the systems "ageing" and "drifting", which run together, and "idling", which has no terms. */
void make_zoo(kith_world *world);

/* Adds so many children of "herd", with a Spot each; the last is called "straggler". */
void make_herd(kith_world *world, size_t count);

#endif
