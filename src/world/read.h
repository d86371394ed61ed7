/* What the look-ups share. A null or dead entity is no mistake, and gives "no" in silence; a
 * malformed argument or an unregistered type is reported. */
#ifndef KITHI_WORLD_READ_H
#define KITHI_WORLD_READ_H

#include "storage/vet.h"
#include "world/report.h"

/* Whether there is a world, and the entity is alive in it. */
bool kithi_can_read(const kith_world *world, kith_entity entity, const char *call);

/* The same, and the id is good. */
bool kithi_can_read_id(const kith_world *world, kith_entity entity, kith_id id,
                       kithi_id_kinds kinds, const char *call);

#endif
