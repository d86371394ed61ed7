/* A world with some of everything, for the tests that do not care what it holds. */
#ifndef KITH_TESTS_STATE_TOWN_H
#define KITH_TESTS_STATE_TOWN_H

#include <kith/kith.h>

/* Both need the relations to be registered. Neither uses a transient type. */
void build_town(void);

/* Changes some of everything in a town, once: tables appear, grow, shrink and empty. */
void shake_town(void);

/* Registers a transient type with the ledger's hooks but no `copy`, `save` or `load`. */
kith_id transient_type(const char *name);

/* Reuses a free slot until it has one generation left, and returns that last entity, alive. */
kith_entity last_of_its_slot(void);

#endif
