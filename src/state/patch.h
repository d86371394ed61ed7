/* Gives a sparse set or a pair pool the structure of a part. Only the rows that differ are indexed
 * again, so a rollback of a few frames costs little more than a comparison. */
#ifndef KITHI_STATE_PATCH_H
#define KITHI_STATE_PATCH_H

#include "state/image.h"

/* False if memory runs out. */
bool kithi_reserve_patch(kithi_store *store, kithi_part *part);

/* It drops the users' values, and leaves raw memory for the part's. The records of all the
 * entities, old and new, are within the index's capacity, with their chains as they were. */
void kithi_commit_patch(kithi_store *store, const kithi_part *part);

#endif
