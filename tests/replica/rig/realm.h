/* A world with a type of every kind that can be replicated, and random changes to it. The tests and
 * the fuzzers share it. */
#ifndef KITH_TESTS_REPLICA_REALM_H
#define KITH_TESTS_REPLICA_REALM_H

#include "support/expect.h"

#include <kith/kith.h>
#include <kith/replica.h>

typedef struct Place {
    int32_t x, y;
} Place;

typedef struct Sheet {
    bool is_ready;
    char label[11];
    int32_t note; /* not described, so each side has its own */
    kith_entity aim;
    uint16_t cells[40];
} Sheet;

/* Owns `size` bytes from malloc, and has every hook. */
typedef struct Bag {
    uint8_t *bytes;
    uint16_t size;
    kith_entity owner;
} Bag;

typedef struct Paint {
    int32_t colour;
    kith_entity maker;
} Paint;

/* Those from RAW to ARMOR are four bytes without members. SECRET alone is not listed. */
typedef enum Kind {
    PLACE,
    SHEET,
    BAG,
    PAINT, /* shared */
    RAW,
    OWES,  /* a relation */
    ARMOR, /* inheritable */
    NEAR,  /* a tag, for interest */
    FOLLOWS,
    NEEDS, /* acyclic, and dies with its target */
    WED,   /* symmetric and exclusive */
    CHILD_OF,
    IS_A,
    DISABLED,
    SECRET,
    KINDS
} Kind;

enum { REALM_SLOTS = 64 }; /* stir() keeps below this */

typedef struct Realm {
    kith_world *world;
    kith_id ids[KINDS];
} Realm;

/* `variant` decides the types' ids and storage. */
Realm realm_new(const kith_world_desc *desc, uint64_t variant);

kith_replica_desc replica_desc(const Realm *realm, size_t packet_size);

/* A number under `bound`. */
uint32_t roll(uint64_t *dice, size_t bound);

/* Makes one random call, which may fail. */
void stir_realm(const Realm *realm, uint64_t *dice);

#endif
