#include "storage/types/aliases.h"

#include "storage/types/enums.h"
#include "storage/types/members.h"

typedef struct kithi_alias {
    struct kithi_alias *next;
    const kithi_type *owner;
    const char *former, *name;
} alias;

/* The world's own copy of a name that something has today; NULL if nothing has it. */
static const char *find_name(const kithi_types *types, const kithi_type *owner, const char *name) {
    if (!owner) {
        const kithi_type *type = kithi_type_named(types, name);
        return type ? type->desc.name : NULL;
    }
    const kith_constant *constant = kithi_constant_named(&owner->desc, name);
    const kith_member *member = kithi_member_named(owner, name, strlen(name));
    if (constant) return constant->name;
    return member ? member->name : NULL;
}

const char *kithi_find_alias(const kithi_types *types, const kithi_type *owner,
                             const char *former) {
    for (const alias *each = types->aliases; each; each = each->next) {
        if (each->owner == owner && strcmp(each->former, former) == 0) return each->name;
    }
    return NULL;
}

const char *kithi_current_name(const kithi_types *types, const kithi_type *owner,
                               const char *name) {
    const char *current = types->aliases && !find_name(types, owner, name)
                              ? kithi_find_alias(types, owner, name)
                              : NULL;
    return current ? current : name;
}

bool kithi_add_alias(kithi_heap *heap, kithi_types *types, const kithi_type *owner,
                     const char *name, const char *former, kithi_fault *fault) {
    const char *kept_name = find_name(types, owner, name);
    if (!kept_name)
        return KITHI_FAIL(fault, KITHI_FAULT_NO_SUCH_MEMBER, .name = name,
                          .id = owner ? owner->desc.id : KITH_NULL);
    if (find_name(types, owner, former) || kithi_find_alias(types, owner, former))
        return KITHI_FAIL(fault, KITHI_FAULT_ALIAS_TAKEN, .name = former);

    const char *kept_former = kithi_keep_label(heap, types, former);
    alias *added =
        kept_former ? kithi_arena_take(heap, &types->labels, sizeof *added, KITHI_ALIGN) : NULL;
    if (!kithi_allocated(fault, added != NULL)) return false;
    *added = (alias){types->aliases, owner, kept_former, kept_name};
    types->aliases = added;
    return true;
}
