/* Rings and bursts that show what happened, and soon fade. */
#ifndef TOWERS_EFFECTS_H
#define TOWERS_EFFECTS_H

#include "game/components.h"

kith_entity spawn_effect(kith_world *world, Point at, Render look);

#endif
