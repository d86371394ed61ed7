#include "storage/types/enums.h"

#include "base/arithmetic.h"

static const char member_name[] = "value";

const char *kithi_flaw_of_enum(const kith_type_desc *desc) {
    if (!desc->constants) return "it has a constant_count, but constants is NULL";
    /* A descriptor from kith_type_info() has the member that its enum was given. */
    const char *member = desc->member_count == 1 ? desc->members[0].name : NULL;
    if (desc->size > sizeof(uint64_t) || desc->size & (desc->size - 1) ||
        (desc->member_count && (!member || strcmp(member, member_name) != 0)))
        return "an enum has no members, and its size is 0, 1, 2, 4 or 8";
    for (size_t i = 0; i < desc->constant_count; i++) {
        const char *name = desc->constants[i].name;
        if (!name || !name[0] || kithi_constant_named(desc, name) != &desc->constants[i])
            return "a constant has no name, or that of another";
    }
    return NULL;
}

kith_member kithi_member_of_enum(const kith_type_desc *desc, kith_id id) {
    unsigned kind = KITH_U8;
    for (size_t i = 0; i < desc->constant_count; i++) {
        if (desc->constants[i].value < 0) kind = KITH_I8;
    }
    for (size_t size = desc->size; size > 1; size /= 2) kind++;
    return (kith_member){.name = member_name, .kind = (kith_kind)kind, .type = id};
}

bool kithi_extends_constants(const kith_type_desc *old, const kith_type_desc *desc) {
    for (size_t i = 0; i < old->constant_count; i++) {
        if (i == desc->constant_count || desc->constants[i].value != old->constants[i].value ||
            strcmp(desc->constants[i].name, old->constants[i].name) != 0)
            return false;
    }
    return true;
}

const char *kithi_keep_label(kithi_heap *heap, kithi_types *types, const char *label) {
    const size_t size = strlen(label) + 1;
    char *copy = kithi_arena_take(heap, &types->labels, size, 1);
    return copy ? memcpy(copy, label, size) : NULL;
}

bool kithi_keep_constants(kithi_heap *heap, kithi_types *types, kith_type_desc *desc) {
    kith_constant *copies = kithi_arena_take(
        heap, &types->labels, kithi_bytes_for(desc->constant_count, sizeof *copies), KITHI_ALIGN);
    if (!copies) return false;
    for (size_t i = 0; i < desc->constant_count; i++) {
        copies[i].value = desc->constants[i].value;
        copies[i].name = kithi_keep_label(heap, types, desc->constants[i].name);
        if (!copies[i].name) return false;
    }
    desc->constants = copies;
    return true;
}

const kith_constant *kithi_constant_named(const kith_type_desc *desc, const char *name) {
    for (size_t i = 0; i < desc->constant_count; i++) {
        if (strcmp(desc->constants[i].name, name) == 0) return &desc->constants[i];
    }
    return NULL;
}

const kith_constant *kithi_constant_of(const kith_type_desc *desc, uint64_t value) {
    for (size_t i = 0; i < desc->constant_count; i++) {
        if ((uint64_t)desc->constants[i].value == value) return &desc->constants[i];
    }
    return NULL;
}
