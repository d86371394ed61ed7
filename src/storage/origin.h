/* Which load of which module made something that points at a user's code: see schedule/module.c. */
#ifndef KITHI_STORAGE_ORIGIN_H
#define KITHI_STORAGE_ORIGIN_H

#include <stdbool.h>
#include <stdint.h>

/* All zero outside any load. */
typedef struct kithi_origin {
    uint64_t module; /* the hash of its name */
    uint64_t load;   /* counts the loads of all modules, from 1 */
} kithi_origin;

/* Whether it is an earlier load of the same module. */
static inline bool kithi_is_outdated(kithi_origin origin, kithi_origin load) {
    return origin.module == load.module && origin.load != load.load;
}

#endif
