/* The types of these tests. Every value is one uint64_t, so that any world can be digested, and
 * every id is pinned, so that all worlds agree. */
#ifndef KITH_TESTS_VALUES_H
#define KITH_TESTS_VALUES_H

#include <kith/kith.h>

#define NUMBER KITH_TYPE_ID(1)
#define HEAT KITH_TYPE_ID(2)
#define FRIEND KITH_TYPE_ID(3) /* holds a handle */
#define TOKEN KITH_TYPE_ID(4)  /* has hooks, which count its values */
#define CHARGE KITH_TYPE_ID(5) /* sparse */
#define OWES KITH_TYPE_ID(6)   /* a relation in tables */
#define LIKES KITH_TYPE_ID(7)  /* a sparse relation */
#define INSIDE KITH_TYPE_ID(8) /* an exclusive, acyclic relation in tables */
#define PAINT KITH_TYPE_ID(9)  /* shared */

#define VALUE(number) (&(uint64_t){number})

/* Enough entities for many more work items than threads. */
enum { CROWD = 500 };

void register_types(kith_world *world);

/* How many values of TOKEN have been made and not dropped, in all worlds. */
size_t live_tokens(void);

/* Spawns entities whose NUMBER counts up from 0, and whose HEAT is twice that. */
void spawn_numbered(kith_world *world, size_t count, kith_entity *out);

/* A value that must be there. */
uint64_t value_of(const kith_world *world, kith_entity entity, kith_id id);

/* Folds a word into a digest, which also serves as the next throw of a die. */
uint64_t mix(uint64_t digest, uint64_t word);

/* Every handle, id and value, and the order of children and of iteration. */
uint64_t digest_of(kith_world *world);

#endif
