/* Entities spread over many tables: combination number n has the tags that are n's bits. */
#ifndef BENCH_TAGS_H
#define BENCH_TAGS_H

#include "workloads/shared/scene.h"

/* Enough tags to make the combinations below `limit`. */
type_list tags_for(size_t limit);

/* Spawns the scene's entity number `index`, with a combination of tags. */
void spawn_tagged(scene *stage, size_t index, size_t combination);

#endif
