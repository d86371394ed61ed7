/* An observer's calls come before the rest of the queue, yet they may name an entity whose spawn is
 * in that rest. Such a call waits for the spawn: the entity has not died. */
#ifndef KITHI_WORLD_POSTPONE_H
#define KITHI_WORLD_POSTPONE_H

#include "world/command.h"

/* Moves the first command that is due behind a spawn that it needs. False if it needs none. */
bool kithi_postpone_first(const kithi_store *store, kithi_queue *queue);

#endif
