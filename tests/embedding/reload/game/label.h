/* A component that owns memory, in every edition of the game. */
#ifndef LABEL_H
#define LABEL_H

#include "../module.h"

/* Its `copy` and `drop` note the edition, which they find through a ctx inside the module. */
kith_id register_label(kith_world *world, Journal *journal, int edition);

#endif
