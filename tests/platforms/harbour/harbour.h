/* A simulation of whole numbers that uses most of kith, and must end the same on every platform.
 *
 * Ships are cloned from a prefab, with a mast and a flag below them. They sail to a port, pay dues,
 * tow one another, catch fire and sink. Who is made and who is chosen depends on the order of
 * iteration, so the hash pins that too. */
#ifndef KITH_TESTS_HARBOUR_H
#define KITH_TESTS_HARBOUR_H

#include <kith/kith.h>

/* The frames before the save, and after it. */
enum { HARBOUR_FRAMES = 115 };

/* A world with the types, systems and observers, and no entities. Any failure ends the program. */
kith_world *harbour_new(uint32_t threads);

/* Makes the ports and the prefab. */
void harbour_found(kith_world *world);

/* Plays HARBOUR_FRAMES frames. Now and then it takes a snapshot, goes astray, and comes back. */
void harbour_play(kith_world *world);

#endif
