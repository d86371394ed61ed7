#include "storage/register.h"

#include "base/arithmetic.h"
#include "storage/sparse/pair_pool.h"
#include "storage/sparse/sparse_set.h"
#include "storage/types/enums.h"
#include "storage/types/hooks.h"
#include "storage/types/members.h"

enum { LARGEST_DEFAULT_ALIGN = 16, MOST_MAPS_OF_A_TYPE = 5 };

/* What makes a descriptor malformed; NULL if nothing does. */
static const char *flaw_of(const kith_type_desc *desc) {
    if (desc->align & (desc->align - 1)) return "its alignment is not a power of two";
    if (desc->align && desc->align <= KITH_MAX_ALIGN && desc->size % desc->align)
        return "its size is not a multiple of its alignment";
    if ((unsigned)desc->storage > KITH_STORAGE_SPARSE) return "its storage is not a kith_storage";
    if ((unsigned)desc->on_target_destroyed > KITH_CLEANUP_DESTROY)
        return "on_target_destroyed is not a kith_cleanup";
    if (kithi_is_pair(desc->id) || kithi_type_number(desc->id) >= KITHI_FIRST_BUILT_IN)
        return "its id is not a KITH_TYPE_ID from 1 to 0xFEFF";
    if (desc->member_count && !desc->members) return "it has a member_count, but members is NULL";
    if (desc->hooks.no_initial_value && !desc->hooks.drop)
        return "no_initial_value needs a drop hook";
    if (desc->inheritable && desc->shared)
        return "a shared type cannot be inheritable; an instance shares its base's object anyway";
    if (desc->transient && (desc->shared || desc->on_target_destroyed == KITH_CLEANUP_DESTROY))
        return "a transient type cannot be shared, or have KITH_CLEANUP_DESTROY";
    if (desc->transitive && (desc->size || !desc->acyclic))
        return "a transitive type must be a tag, and acyclic";
    if (desc->symmetric && (desc->size || desc->acyclic || desc->shared))
        return "a symmetric type must be a tag, and cannot be acyclic or shared";
    return desc->constant_count ? kithi_flaw_of_enum(desc) : NULL;
}

static bool fail_limit(kithi_fault *fault, const kith_type_desc *desc, const char *what,
                       uint64_t limit) {
    return KITHI_FAIL(fault, KITHI_FAULT_TYPE_LIMIT, .name = desc->name, .text = what,
                      .number = limit);
}

static bool check_desc(const kithi_types *types, const kith_type_desc *desc, kithi_fault *fault) {
    if (!desc->name || !desc->name[0])
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT, .text = "a type needs a name");
    const char *flaw = flaw_of(desc);
    if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TYPE, .name = desc->name, .text = flaw);
    if (desc->align > KITH_MAX_ALIGN) return fail_limit(fault, desc, "alignment", KITH_MAX_ALIGN);
    if (desc->size > KITH_MAX_SIZE) return fail_limit(fault, desc, "size", KITH_MAX_SIZE);
    if (desc->constant_count) return true; /* its member is not the caller's */
    if (!kithi_check_members(types, desc, fault)) return false;
    return kithi_nesting_of(types, desc) <= KITH_MAX_NESTING ||
           fail_limit(fault, desc, "nested structs", KITH_MAX_NESTING);
}

static kith_storage storage_of(const kith_type_desc *desc) {
    return desc->transient || desc->shared ? KITH_STORAGE_SPARSE : desc->storage;
}

static size_t align_of(const kith_type_desc *desc) {
    if (desc->size == 0) return 1;
    const size_t lowest_bit = desc->size & (0 - desc->size);
    return desc->align ? desc->align : kithi_min(lowest_bit, LARGEST_DEFAULT_ALIGN);
}

/* The first field in which a second registration contradicts the first; NULL if none does. */
static const char *difference(const kithi_types *types, const kith_type_desc *old,
                              const kith_type_desc *desc) {
    if (desc->size != old->size) return "size";
    if (desc->align && align_of(desc) != old->align) return "alignment";
    if (desc->id && desc->id != old->id) return "id";
    if (desc->shared != old->shared) return "value of shared";
    if (desc->exclusive != old->exclusive) return "value of exclusive";
    if (desc->acyclic != old->acyclic) return "value of acyclic";
    if (desc->transitive != old->transitive) return "value of transitive";
    if (desc->symmetric != old->symmetric) return "value of symmetric";
    if (desc->inheritable != old->inheritable) return "value of inheritable";
    if (desc->transient != old->transient) return "value of transient";
    if (storage_of(desc) != old->storage) return "storage"; /* after the flags that decide it */
    if (desc->on_target_destroyed != old->on_target_destroyed)
        return "value of on_target_destroyed";
    if (desc->constant_count && !kithi_extends_constants(old, desc)) return "list of constants";
    if (desc->constant_count && old->constant_count) return NULL; /* its member may gain a sign */
    if (desc->member_count && old->member_count && !kithi_same_members(types, old, desc))
        return "list of members";
    return NULL;
}

static bool renew(kithi_store *store, kithi_type *type, kith_type_desc *desc, kithi_origin origin,
                  kithi_fault *fault) {
    kithi_heap *heap = &store->heap;
    kith_type_desc *old = &type->desc;
    if (kithi_is_another_class(type, desc->class_name))
        return KITHI_FAIL(fault, KITHI_FAULT_CLASS_DIFFERS, .id = old->id,
                          .name = desc->class_name);
    const bool brings_members = desc->member_count && !old->member_count;
    const char *field = brings_members && type->is_member ? "list of members"
                                                          : difference(&store->types, old, desc);
    if (field)
        return KITHI_FAIL(fault, KITHI_FAULT_TYPE_DIFFERS, .name = desc->name, .text = field);

    const bool brings_constants = desc->constant_count > old->constant_count;
    if (brings_constants && !kithi_keep_constants(heap, &store->types, desc))
        return kithi_allocated(fault, false);
    const bool brings_class = desc->class_name && !old->class_name;
    const char *class_name = brings_class ? kithi_string_copy(heap, desc->class_name) : NULL;
    if ((brings_class && !class_name) ||
        (brings_members && !kithi_copy_members(heap, &store->types, old, desc)) ||
        !kithi_give_hooks(heap, type, &desc->hooks, origin)) {
        kithi_string_free(heap, class_name);
        if (brings_members) kithi_free_members(heap, old);
        return kithi_allocated(fault, false);
    }
    if (brings_class) old->class_name = class_name;
    if (brings_constants) {
        old->constants = desc->constants;
        old->constant_count = desc->constant_count;
        if (old->member_count)
            ((kith_member *)kithi_unconst(old->members))->kind = desc->members->kind;
    }
    if (brings_members) kithi_settle_members(&store->types, type);
    return true;
}

static bool check_room(const kithi_store *store, const kith_type_desc *desc, kithi_fault *fault) {
    const kithi_types *types = &store->types;
    /* Only tens of thousands of shared types can use the numbers up. */
    if (store->slot_maps.all.count + MOST_MAPS_OF_A_TYPE > KITHI_LAST_SLOT_MAP)
        return fail_limit(fault, desc, "types, with so many shared ones,", types->user_count);
    if (kithi_type_of(types, desc->id))
        return KITHI_FAIL(fault, KITHI_FAULT_ID_TAKEN, .name = desc->name, .id = desc->id);
    return types->user_count < KITH_MAX_TYPES || fail_limit(fault, desc, "types", KITH_MAX_TYPES);
}

kithi_type *kithi_register_type(kithi_store *store, const kith_type_desc *desc, kithi_origin origin,
                                kithi_fault *fault) {
    if (!check_desc(&store->types, desc, fault)) return NULL;
    kithi_type *type = kithi_type_named(&store->types, desc->name);
    if (!type && !check_room(store, desc, fault)) return NULL;

    kith_type_desc resolved = *desc;
    if (!desc->id) resolved.id = type ? type->desc.id : kithi_free_type_id(&store->types);
    const kith_member number = kithi_member_of_enum(desc, resolved.id);
    if (desc->constant_count) {
        resolved.members = &number;
        resolved.member_count = desc->size != 0;
    }
    if (type) return renew(store, type, &resolved, origin, fault) ? type : NULL;
    if (desc->constant_count &&
        !kithi_allocated(fault, kithi_keep_constants(&store->heap, &store->types, &resolved)))
        return NULL;
    resolved.align = align_of(desc);
    resolved.storage = storage_of(desc);
    return kithi_define_type(store, &resolved, origin, fault);
}

static bool fill_type(kithi_store *store, kithi_type *type, const kith_type_desc *desc,
                      kithi_origin origin) {
    kithi_heap *heap = &store->heap;
    type->desc = *desc;
    kithi_set_hooks(type, &desc->hooks, origin);
    type->desc.members = NULL;
    type->desc.member_count = 0;
    type->desc.name = kithi_string_copy(heap, desc->name);
    type->desc.class_name = desc->class_name ? kithi_string_copy(heap, desc->class_name) : NULL;
    if (!type->desc.name || (desc->class_name && !type->desc.class_name) ||
        !kithi_copy_members(heap, &store->types, &type->desc, desc))
        return false;
    type->simple_id = desc->shared || kithi_is_hidden(desc->id) ? KITH_BAD_PAIR : desc->id;
    type->uninherited_id = desc->inheritable ? KITH_BAD_PAIR : type->simple_id;
    if (desc->storage == KITH_STORAGE_TABLE) {
        type->tables_by_target = kithi_alloc(heap, sizeof(kithi_slot_map), KITHI_ALIGN);
        if (type->tables_by_target)
            *type->tables_by_target = (kithi_slot_map){.type = type, .role = KITHI_MAP_TABLES};
        return type->tables_by_target != NULL;
    }
    type->set = kithi_sparse_set_new(heap, type);
    type->pairs = type->set ? kithi_pool_new(heap, type) : NULL;
    type->shares = type->pairs && desc->shared ? kithi_pool_new(heap, type) : NULL;
    return desc->shared ? type->shares != NULL : type->pairs != NULL;
}

static void number_map(kithi_slot_maps *maps, kithi_slot_map *map) {
    map->number = (uint32_t)maps->all.count;
    maps->all.items[maps->all.count++] = map;
}

static void number_maps_of_pool(kithi_slot_maps *maps, kithi_pair_pool *pool) {
    if (!pool) return;
    number_map(maps, &pool->firsts[KITHI_SOURCE]);
    number_map(maps, &pool->firsts[KITHI_TARGET]);
}

kithi_type *kithi_define_type(kithi_store *store, const kith_type_desc *desc, kithi_origin origin,
                              kithi_fault *fault) {
    kithi_heap *heap = &store->heap;
    kithi_slot_maps *maps = &store->slot_maps;
    kithi_type *type = kithi_alloc_zeroed(heap, sizeof *type);
    if (!type || !fill_type(store, type, desc, origin) ||
        !kithi_types_reserve(heap, &store->types, desc->id) ||
        !KITHI_ARRAY_RESERVE(heap, &maps->all, maps->all.count + MOST_MAPS_OF_A_TYPE)) {
        kithi_type_free(heap, type);
        KITHI_FAIL(fault, KITHI_FAULT_MEMORY);
        return NULL;
    }
    number_map(maps, type->set ? &type->set->index : type->tables_by_target);
    number_maps_of_pool(maps, type->shares);
    number_maps_of_pool(maps, type->pairs);
    kithi_settle_members(&store->types, type);
    kithi_types_insert(&store->types, type);
    return type;
}

void kithi_type_free(kithi_heap *heap, kithi_type *type) {
    if (!type) return;
    kithi_sparse_set_free(heap, type->set);
    kithi_pool_free(heap, type->pairs);
    kithi_pool_free(heap, type->shares);
    if (type->tables_by_target) kithi_slot_map_free(heap, type->tables_by_target);
    kithi_free(heap, type->tables_by_target, sizeof(kithi_slot_map), KITHI_ALIGN);
    kithi_free_waiting_hooks(heap, type);
    kithi_free_members(heap, &type->desc);
    kithi_string_free(heap, type->desc.name);
    kithi_string_free(heap, type->desc.class_name);
    kithi_free(heap, type, sizeof *type, KITHI_ALIGN);
}
