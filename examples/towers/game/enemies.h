/* Enemies are clones of prefabs. Those are state like any entity, so they are found by name: a
 * handle that was kept outside the world would be stale after a restart or a load. */
#ifndef TOWERS_ENEMIES_H
#define TOWERS_ENEMIES_H

#include "game/balance.h"

void make_enemy_prefabs(kith_world *world);

/* Puts an enemy in a cell, as strong as it is in that wave. */
kith_entity spawn_enemy(kith_world *world, EnemyKind kind, int cell, int32_t wave);

/* The caller frees it, or leaves it to the world. Its one term reads the Transform. */
kith_query *new_enemy_query(kith_world *world);

/* One of the cells on the edge of the board. */
uint16_t roll_gate(uint64_t *dice);

#endif
