/* A second world, with the first one's types. The test frees it. */
#ifndef KITH_TESTS_STATE_TWIN_H
#define KITH_TESTS_STATE_TWIN_H

#include <kith/kith.h>

typedef enum Likeness {
    IDENTICAL,
    MIRRORED, /* the types have their ids in reverse, and the other storage; none may be nested */
} Likeness;

/* It is empty, and has the default allocator. */
kith_world *new_twin(Likeness likeness);

/* The same, with a save of the world loaded. */
kith_world *loaded_twin(Likeness likeness);

/* Makes `*other` the fixture's world, and the reverse. */
void swap_worlds(kith_world **other);

#endif
