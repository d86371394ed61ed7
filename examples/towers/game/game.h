/* The simulation as a whole. Nothing in this folder knows of a window or a clock. */
#ifndef TOWERS_GAME_H
#define TOWERS_GAME_H

#include "game/components.h"

enum { MOST_SWARM = 10000000 };

/* Gives a new world the game's types and systems. */
void game_install(kith_world *world);

/* Replaces any game that the world holds by a new one. For `swarm`, see Match. */
void game_start(kith_world *world, uint64_t seed, int32_t swarm);

/* Replaces the game by one from kith_save_file(). On failure the game stays as it was; a save that
 * is not of this game is KITH_ERR_TYPE. */
kith_status game_load(kith_world *world, const char *path);

/* Plays a sixtieth of a second, unless the game is lost. */
kith_status game_tick(kith_world *world);

/* Whether the world has what the systems take for granted. A save or an edit may leave it sound
 * without that, and then the game counts as lost. */
bool holds_a_game(const kith_world *world);

kith_entity base_of(const kith_world *world);
bool game_is_lost(const kith_world *world);
size_t count_enemies(kith_world *world);

#endif
