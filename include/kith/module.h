/** @file
 * Modules, for hot reload: what a game's code has put into a world, under one name.
 *
 * A new build of the code makes its types, systems and observers again, which replaces them by
 * name. Done between these two calls, it also removes whatever the old build had and the new one
 * lacks, so that nothing in the world still points at code that has been unloaded. */
#ifndef KITH_MODULE_H
#define KITH_MODULE_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** Begins a load of the module `name`. The systems, observers, queries and hooks that are made
 * until kith_module_end() are the module's. Making a system or an observer with the name of one
 * that is not is KITH_ERR_EXISTS. Loads do not nest: KITH_ERR_BUSY. Only a module's first load
 * needs memory to begin.
 *
 * Systems and observers run as after a cold start: the module's stand where its first load came
 * among the others, in the order in which its latest load made them. */
KITH_API kith_status kith_module_begin(kith_world *world, const char *name);

/** Ends the load, and removes what only earlier loads of the module made: it frees their systems,
 * observers and queries, and takes their hooks off their types. Such a type goes back to the hooks
 * that the host or another module gave it last, or else its values stay as plain bytes. So a load
 * that makes nothing removes the module. It runs no hook, and needs no memory.
 *
 * It does all that even if a call failed during the load, and then returns the first such failure.
 * One is that a class of kith_bind_type() is left with values and no `drop` hook: KITH_ERR_TYPE.
 * With no load open it is KITH_ERR_ARGUMENT. */
KITH_API kith_status kith_module_end(kith_world *world);

/** Calls the `free_ctx` of the module's systems and observers now. A host does so before it unloads
 * the module's code, and then leaves the world alone until the next load has ended. It needs no
 * memory. KITH_ERR_BUSY while changes are queued. */
KITH_API kith_status kith_module_release(kith_world *world, const char *name);

KITH_END_DECLS

#endif
