/* What observers and systems have in common: each is in a list, has a place in the order of making,
 * and may have a name, by which a later one replaces it. */
#ifndef KITHI_WORLD_EVENTS_CALLBACK_H
#define KITHI_WORLD_EVENTS_CALLBACK_H

#include "world/view.h"

/* The first member of an observer and of a system. */
typedef struct kithi_callback {
    kithi_link link;
    kithi_core *core;
    const char *name; /* owned; may be NULL */
    uint64_t serial;  /* from 1 */
    kithi_origin origin;
} kithi_callback;

/* The callback of that name in the list; NULL if there is none, and for no name. */
kithi_callback *kithi_callback_named(const kithi_link *list, const char *name);

/* The callback of that name, or a new one at the end of the list, of `size` bytes that are
 * otherwise zero. A module that is loading gets only its own. NULL, with the fault, on failure. */
void *kithi_obtain_callback(kith_world *world, kithi_link *list, size_t size, const char *name);

void kithi_free_callback(kithi_callback *callback, size_t size);

void kithi_free_callbacks(const kithi_link *list, size_t size);

#endif
