/* Values that own something, and the hooks that keep account of them.
 *
 * Each value has a line in the ledger and points at itself, so the hooks catch one that is dropped
 * twice, used after its drop, moved as bytes, or misaligned. */
#ifndef KITH_TESTS_LEDGER_H
#define KITH_TESTS_LEDGER_H

#include <kith/type.h>

enum { INITIAL_NUMBER = 42 };

typedef struct Owned {
    int32_t number;
    uint32_t line; /* 0 in a test's own literal, which owns nothing and can only be copied */
    const struct Owned *self;
} Owned;

typedef struct Ledger {
    size_t inits, copies, moves, drops, loads;
    size_t live;
} Ledger;

extern Ledger ledger;

/* Hooks for a type whose values begin with an Owned, and are `*size` bytes long. Any but a
 * bare Owned is aligned to its size. A value is saved as its number: four bytes, the lowest first.
 */
kith_hooks ledger_hooks(size_t *size);

/* Makes and ends a value that the test owns, for kith_set_move(). */
void owned_make(Owned *value, int32_t number);
void owned_drop(Owned *value);

void expect_intact(const Owned *value);

/* Expects that every value has been dropped, and starts a new account. */
void ledger_close(void);

#endif
