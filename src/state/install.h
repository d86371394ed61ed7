/* Makes a world the same as an image, all or nothing: the last step of a restore and of a load. */
#ifndef KITHI_STATE_INSTALL_H
#define KITHI_STATE_INSTALL_H

#include "state/image.h"

/* Gives a sparse set or a pair pool the structure of a part. Only the rows that differ are indexed
 * again, so a rollback of a few frames costs little more than a comparison. */

/* False if memory runs out. */
bool kithi_reserve_patch(kithi_store *store, kithi_part *part);

/* It drops the users' values, and leaves raw memory for the part's. The records of all the
 * entities, old and new, are within the index's capacity, with their chains as they were. */
void kithi_commit_patch(kithi_store *store, const kithi_part *part);

typedef enum kithi_install_kind {
    KITHI_RESTORE, /* values are copied from the image; entities that it has keep transient ones */
    KITHI_LOAD     /* values are moved out of the image; every transient one is dropped */
} kithi_install_kind;

/* The image is consistent, and not live. A table's part may lack the columns of its values, which
 * are then left raw. False, with the fault, on failure. */
bool kithi_install(kith_world *world, const kithi_image *image, kithi_install_kind kind);

#endif
