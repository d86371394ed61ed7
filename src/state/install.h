/* Makes a world the same as an image, all or nothing: the last step of a restore and of a load. */
#ifndef KITHI_STATE_INSTALL_H
#define KITHI_STATE_INSTALL_H

#include "state/image.h"

typedef enum kithi_install_kind {
    KITHI_RESTORE, /* values are copied from the image; entities that it has keep transient ones */
    KITHI_LOAD     /* values are moved out of the image; every transient one is dropped */
} kithi_install_kind;

/* The image is consistent, and not live. A table's part may lack the columns of its values, which
 * are then left raw. False, with the fault, on failure. */
bool kithi_install(kith_world *world, const kithi_image *image, kithi_install_kind kind);

#endif
