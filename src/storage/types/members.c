#include "storage/types/members.h"

#include "base/arithmetic.h"
#include "storage/types/enums.h"

#include <kith/member.h>

#include <string.h>

size_t kithi_element_size(const kithi_types *types, const kith_member *member) {
    if ((size_t)member->kind < KITH_STRUCT) return KITH_KIND_SIZE(member->kind);
    if (member->kind != KITH_STRUCT || kithi_is_pair(member->type)) return 0;
    const kithi_type *type = kithi_type_of(types, member->type);
    return type ? type->desc.size : 0;
}

const kith_member *kithi_member_named(const kithi_type *type, const char *name, size_t length) {
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        if (strncmp(member->name, name, length) == 0 && !member->name[length]) return member;
    }
    return NULL;
}

/* What is wrong with member `index`, whose elements have this size; NULL if nothing is. */
static const char *flaw_of(const kith_type_desc *desc, size_t index, size_t size) {
    const kith_member *member = &desc->members[index];
    if (!member->name || !member->name[0]) return "it has no name";
    if (size == 0) return "its kind is not a kith_kind";
    if (member->offset > desc->size ||
        kithi_bytes_for(kithi_length_of(member), size) > desc->size - member->offset) {
        return "it does not lie inside the type";
    }
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (strcmp(desc->members[earlier].name, member->name) == 0) return "its name is used twice";
    }
    return NULL;
}

/* A member's `type`, unless that says nothing: a program may fill it in for any kind. An enum's own
 * member names it before it is registered. */
static kith_id type_named_by(const kithi_types *types, const kith_type_desc *desc,
                             const kith_member *member) {
    const kithi_type *type = kithi_type_of(types, member->type);
    const bool is_enum = type && type->desc.id == member->type && type->desc.constant_count;
    return member->kind == KITH_STRUCT || is_enum || desc->constant_count ? member->type
                                                                          : KITH_NULL;
}

bool kithi_check_members(const kithi_types *types, const kith_type_desc *desc, kithi_fault *fault) {
    for (size_t i = 0; i < desc->member_count; i++) {
        const kith_member *member = &desc->members[i];
        const size_t size = kithi_element_size(types, member);
        if (member->kind == KITH_STRUCT && size == 0) {
            return KITHI_FAIL(fault, KITHI_FAULT_MEMBER_TYPE, .name = desc->name, .number = i,
                              .id = member->type);
        }
        const char *flaw = flaw_of(desc, i, size);
        if (member->kind == KITH_STRUCT &&
            kithi_type_named(types, desc->name) == kithi_type_of(types, member->type)) {
            flaw = "a type cannot hold itself";
        }
        if (!flaw && member->kind != KITH_STRUCT && !kithi_is_integer(member->kind) &&
            type_named_by(types, desc, member))
            flaw = "only an integer can name an enum";
        if (flaw)
            return KITHI_FAIL(fault, KITHI_FAULT_BAD_MEMBER, .name = desc->name, .number = i,
                              .text = flaw);
    }
    return true;
}

bool kithi_same_field(const kith_member *a, const kith_member *b) {
    return strcmp(a->name, b->name) == 0 && a->kind == b->kind && a->offset == b->offset &&
           kithi_length_of(a) == kithi_length_of(b);
}

bool kithi_same_members(const kithi_types *types, const kith_type_desc *a,
                        const kith_type_desc *b) {
    if (a->member_count != b->member_count) return false;
    for (size_t i = 0; i < a->member_count; i++) {
        if (!kithi_same_field(&a->members[i], &b->members[i]) ||
            a->members[i].type != type_named_by(types, b, &b->members[i]))
            return false;
    }
    return true;
}

bool kithi_copy_members(kithi_heap *heap, const kithi_types *types, kith_type_desc *owner,
                        const kith_type_desc *desc) {
    if (desc->member_count == 0) return true;
    kith_member *copies =
        kithi_alloc_zeroed(heap, kithi_bytes_for(desc->member_count, sizeof *copies));
    if (!copies) return false;
    owner->members = copies;
    owner->member_count = desc->member_count;
    for (size_t i = 0; i < desc->member_count; i++) {
        copies[i] = desc->members[i];
        copies[i].type = type_named_by(types, desc, &desc->members[i]);
        copies[i].name = kithi_string_copy(heap, desc->members[i].name);
        if (copies[i].name) continue;
        kithi_free_members(heap, owner);
        return false;
    }
    return true;
}

void kithi_free_members(kithi_heap *heap, kith_type_desc *owner) {
    for (size_t i = 0; i < owner->member_count; i++)
        kithi_string_free(heap, owner->members[i].name);
    kithi_free(heap, owner->members, owner->member_count * sizeof(kith_member), KITHI_ALIGN);
    owner->members = NULL;
    owner->member_count = 0;
}

size_t kithi_nesting_of(const kithi_types *types, const kith_type_desc *desc) {
    size_t nesting = 0;
    for (size_t i = 0; i < desc->member_count; i++) {
        const kith_member *member = &desc->members[i];
        if (member->kind == KITH_STRUCT)
            nesting = kithi_max(nesting, kithi_known_type(types, member->type)->nesting + 1U);
    }
    return nesting;
}

void kithi_settle_members(const kithi_types *types, kithi_type *type) {
    type->nesting = (uint8_t)kithi_nesting_of(types, &type->desc);
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        if (member->kind == KITH_STRUCT) kithi_known_type(types, member->type)->is_member = true;
        type->has_entity_members |= member->kind == KITH_STRUCT
                                        ? kithi_known_type(types, member->type)->has_entity_members
                                        : member->kind == KITH_ENTITY;
    }
}

static void remap_entity(char *field, kith_remap_fn *map, void *map_ctx) {
    kith_entity entity = KITH_NULL;
    memcpy(&entity, field, sizeof entity);
    entity = map(entity, map_ctx);
    memcpy(field, &entity, sizeof entity);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static void remap_members(const kithi_types *types, const kithi_type *type, char *value,
                          kith_remap_fn *map, void *map_ctx) {
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        if (member->kind != KITH_ENTITY && member->kind != KITH_STRUCT) continue;
        for (size_t at = 0; at < kithi_length_of(member); at++) {
            char *field = value + member->offset + at * kithi_element_size(types, member);
            if (member->kind == KITH_ENTITY) {
                remap_entity(field, map, map_ctx);
            } else {
                remap_members(types, kithi_type_of(types, member->type), field, map, map_ctx);
            }
        }
    }
}

void kithi_remap_value(const kithi_types *types, const kithi_type *type, void *value,
                       kith_remap_fn *map, void *map_ctx) {
    const kith_hooks *hooks = &type->desc.hooks;
    remap_members(types, type, value, map, map_ctx);
    if (hooks->remap) hooks->remap(value, 1, map, map_ctx, hooks->ctx);
}
