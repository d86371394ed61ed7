/* The systems of a tick. Each has a file, which says what it does. */
#ifndef TOWERS_GAME_SYSTEMS_H
#define TOWERS_GAME_SYSTEMS_H

#include "game/components.h"

void add_blasts_system(kith_world *world);
void add_deaths_system(kith_world *world);
void add_fading_system(kith_world *world);
void add_firing_system(kith_world *world);
void add_health_bars_system(kith_world *world);
void add_pathing_system(kith_world *world);
void add_projectiles_system(kith_world *world);
void add_raids_system(kith_world *world);
void add_scouting_system(kith_world *world);
void add_slowing_system(kith_world *world);
void add_swarm_system(kith_world *world);
void add_targeting_system(kith_world *world);
void add_waves_system(kith_world *world);

#endif
