/* Which load of which module made something that points at a user's code: see schedule/module.c.
 * The layers below that only keep it. */
#ifndef KITHI_STORAGE_ORIGIN_H
#define KITHI_STORAGE_ORIGIN_H

#include <stdint.h>

/* All zero outside any load. */
typedef struct kithi_origin {
    uint64_t module; /* the hash of its name */
    uint64_t load;   /* counts the loads of all modules, from 1 */
} kithi_origin;

#endif
