/* The described members of a type. */
#ifndef KITHI_STORAGE_TYPES_MEMBERS_H
#define KITHI_STORAGE_TYPES_MEMBERS_H

#include "storage/fault.h"
#include "storage/types/type.h"

static inline size_t kithi_length_of(const kith_member *member) {
    return member->count ? member->count : 1;
}

/* The size of one element; 0 if the kind is unknown, or its struct has no values. */
size_t kithi_element_size(const kithi_types *types, const kith_member *member);

/* The member whose name is these `length` bytes, which hold no NUL; NULL if there is none. */
const kith_member *kithi_member_named(const kithi_type *type, const char *name, size_t length);

/* Whether each member is named once, is of a known kind, and lies inside the type. */
bool kithi_check_members(const kithi_types *types, const kith_type_desc *desc, kithi_fault *fault);

/* Whether two members have one name, kind and place, whatever types they name. */
bool kithi_same_field(const kith_member *a, const kith_member *b);

/* `a` is registered. */
bool kithi_same_members(const kithi_types *types, const kith_type_desc *a, const kith_type_desc *b);

/* Gives `owner`, which has none, copies of the members of `desc`. False if memory runs out. */
bool kithi_copy_members(kithi_heap *heap, const kithi_types *types, kith_type_desc *owner,
                        const kith_type_desc *desc);

void kithi_free_members(kithi_heap *heap, kith_type_desc *owner);

/* How many levels of structs lie in a type with these members, which are valid. */
size_t kithi_nesting_of(const kithi_types *types, const kith_type_desc *desc);

/* For a type that has just got its members: those of the structs in it can no longer change. */
void kithi_settle_members(const kithi_types *types, kithi_type *type);

static inline bool kithi_may_hold_handles(const kithi_type *type) {
    return type->has_entity_members || type->desc.hooks.remap;
}

/* Maps each handle of a value: its KITH_ENTITY members, in its structs too, and those of its hook.
 */
void kithi_remap_value(const kithi_types *types, const kithi_type *type, void *value,
                       kith_remap_fn *map, void *map_ctx);

#endif
