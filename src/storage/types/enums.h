/* Enums: types with named constants, which integer members can name.
 *
 * An enum that has a size is given one member, which names the enum itself. So whatever walks
 * members needs no case for a component that is an enum. */
#ifndef KITHI_STORAGE_TYPES_ENUMS_H
#define KITHI_STORAGE_TYPES_ENUMS_H

#include "storage/types/type.h"

static inline bool kithi_is_integer(kith_kind kind) {
    return kind >= KITH_I8 && kind <= KITH_U64;
}

/* The enum that a valid member names; NULL if it names none. */
static inline const kithi_type *kithi_enum_of(const kithi_types *types, const kith_member *member) {
    return member->type && member->kind != KITH_STRUCT ? kithi_known_type(types, member->type)
                                                       : NULL;
}

/* What is wrong with a descriptor that has a `constant_count`; NULL if nothing is. */
const char *kithi_flaw_of_enum(const kith_type_desc *desc);

/* The one member of an enum that has a size, and is to have this id. */
kith_member kithi_member_of_enum(const kith_type_desc *desc, kith_id id);

/* Whether the constants of `desc` begin with all those of `old`. */
bool kithi_extends_constants(const kith_type_desc *old, const kith_type_desc *desc);

/* Points a descriptor at copies of its constants, which last as long as the world. False if memory
 * runs out. */
bool kithi_keep_constants(kithi_heap *heap, kithi_types *types, kith_type_desc *desc);

/* Likewise, a copy of a string; NULL if memory runs out. */
const char *kithi_keep_label(kithi_heap *heap, kithi_types *types, const char *label);

/* The first constant with this name or this value; NULL if there is none. */
const kith_constant *kithi_constant_named(const kith_type_desc *desc, const char *name);
const kith_constant *kithi_constant_of(const kith_type_desc *desc, uint64_t value);

#endif
