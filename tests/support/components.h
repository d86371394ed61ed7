/* The types that every test's world has, and entities made of them.
 *
 * Each value begins with an int32_t, its number, so one line of a test serves any type. */
#ifndef KITH_TESTS_COMPONENTS_H
#define KITH_TESTS_COMPONENTS_H

#include "support/expect.h"
#include "support/ledger.h"

#include <kith/kith.h>

enum { WIDE_ALIGN = 256, STANDARD_TYPES = 7, ABSENT = -1 };

typedef struct Position {
    int32_t x, y;
} Position;

typedef struct Velocity {
    int32_t x, y, z;
} Velocity;

typedef struct Health {
    int32_t points;
} Health;

typedef struct Wide {
    _Alignas(WIDE_ALIGN) Owned owned;
} Wide;

/* Frozen is a tag. Owned, Wide and Unique have the ledger's hooks; Unique is a move-only Owned. */
extern kith_id Position_id, Velocity_id, Health_id, Frozen_id, Unique_id, Owned_id, Wide_id;

/* An id that no test registers. */
#define UNREGISTERED KITH_TYPE_ID(0xFE00)

/* A value to pass for any of the types: it is as large and as aligned as the largest. */
#define NUMBER(n) (&(const Wide){.owned.number = (int32_t)(n)})

/* Registers a type in the variant's storage: `TYPE(.name = "Mass", .size = 4)`. */
#define TYPE(...) register_type((kith_type_desc){__VA_ARGS__})

/* Spawns an entity with these ids, all with one number: `SPAWN(7, Position_id, Frozen_id)`. */
#define SPAWN(number, ...) spawn_with((int32_t)(number), LIST_OF(kith_id, __VA_ARGS__))

/* Spawns entities one by one, numbered from 0. The handles are good until the world ends. */
#define SPAWN_CROWD(count, ...) spawn_crowd_with(count, LIST_OF(kith_id, __VA_ARGS__))

/* Each entity's value of `id` has the number that SPAWN_CROWD() gave it. */
#define expect_numbered(crowd, count, id) expect_numbered_at(HERE, crowd, count, id)

void register_standard_types(void);
kith_id register_type(kith_type_desc desc);

/* Registers tags named "Tag0", "Tag1" and so on. The ids are good until the world ends. */
const kith_id *register_tags(size_t count);

/* Describes the member of Health, for a sort by "points". */
void describe_health(void);

bool is_tag(kith_id id);

/* A value's number, once it is seen to be aligned and intact. */
int32_t number_in(const void *value, kith_id id);

/* The number of an entity's value: 0 for a tag, ABSENT if it lacks the id. */
int32_t number_of(kith_entity entity, kith_id id);

kith_entity spawn_with(int32_t number, const kith_id *ids);
kith_entity *spawn_crowd_with(size_t count, const kith_id *ids);
kith_entity dead_entity(void);

void expect_numbered_at(const char *place, const kith_entity *crowd, size_t count, kith_id id);

#endif
