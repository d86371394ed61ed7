/* The former names of types, members and constants, by which old saves and scenes know them.
 *
 * They are one list, which is searched only for a name that nothing has today. An `owner` is the
 * type of a member or a constant, and NULL where the name is that of a type. */
#ifndef KITHI_STORAGE_TYPES_ALIASES_H
#define KITHI_STORAGE_TYPES_ALIASES_H

#include "storage/fault.h"
#include "storage/types/type.h"

/* Today's name of what had this one; NULL if nothing had. */
const char *kithi_find_alias(const kithi_types *types, const kithi_type *owner, const char *former);

/* What a name in a save is today: itself, unless it is only a former one. */
const char *kithi_current_name(const kithi_types *types, const kithi_type *owner, const char *name);

/* Adds an alias that `name` does not have yet. False, with the fault, on failure. */
bool kithi_add_alias(kithi_heap *heap, kithi_types *types, const kithi_type *owner,
                     const char *name, const char *former, kithi_fault *fault);

#endif
