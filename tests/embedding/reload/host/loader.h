/* Loading a module into a world, and taking its code away again. */
#ifndef LOADER_H
#define LOADER_H

#include "../module.h"

typedef struct {
    const char *name, *path;
    void *library; /* NULL while it is not loaded */
} Module;

/* Opens the library unless it is open. Returns the first failure of the module's calls. */
kith_status load(kith_world *world, Module *module, Journal *journal);

/* Closes the library and proves that it is unmapped. Its addresses are then barred for good, so
 * that a pointer that was left behind crashes, and never lands in the next build by luck. */
void unload(Module *module);

#endif
