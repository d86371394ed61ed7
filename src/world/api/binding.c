/* The calls that a binding to another language needs. */
#include "storage/access.h"
#include "storage/register.h"
#include "storage/types/hooks.h"
#include "world/errors/check_args.h"
#include "world/events/callback.h"

#include <kith/binding.h>

kith_id kith_find_key(const kith_world *world, uint64_t key) {
    const kithi_map_entry *entry = kithi_admits(world, __func__) && key
                                       ? kithi_map_find(&kithi_store_of(world)->types.by_key, key)
                                       : NULL;
    return entry ? entry->number : KITH_NULL;
}

static bool check_class(const kith_world *world, const kithi_type *type, const char *class_name,
                        size_t size) {
    const char *name = class_name ? class_name : "an empty class";
    if (kithi_is_another_class(type, name))
        return KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_WRONG_CLASS, .id = type->desc.id,
                          .name = name);
    return size == type->desc.size ||
           KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_WRONG_SIZE, .id = type->desc.id,
                      .name = name, .number = type->desc.size);
}

kith_status kith_check_class(const kith_world *world, kith_id id, const char *class_name,
                             size_t size) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const kithi_type *type =
        kithi_is_hidden(id) ? NULL : kithi_type_of(&kithi_store_of(world)->types, id);
    return kithi_conclude(world, __func__,
                          !type || (kithi_is_tag(type) && !class_name) ||
                              check_class(world, type, class_name, size));
}

static bool has_traits(const kith_type_desc *desc) {
    return desc->storage || desc->shared || desc->exclusive || desc->acyclic || desc->transient ||
           desc->on_target_destroyed || desc->transitive || desc->symmetric || desc->inheritable;
}

/* What to register of `given` for a type that exists. Hooks stay unless they may be about to be
 * unloaded, since whoever registered the type may have added to them. */
static kith_type_desc adopt(const kithi_type *type, const kith_type_desc *given,
                            kithi_origin load) {
    kith_type_desc desc = has_traits(given) ? *given : type->desc;
    desc.size = given->size;
    desc.align = given->align;
    desc.class_name = given->class_name;
    desc.members = given->members;
    desc.member_count = given->member_count;
    desc.constants = given->constants;
    desc.constant_count = given->constant_count;
    const kithi_origin giver = type->origin_of_hooks;
    const bool replaces = !kithi_has_any_hook(&type->desc.hooks) ||
                          (load.load && giver.load && giver.load != load.load);
    desc.hooks = replaces ? given->hooks : (kith_hooks){0};
    return desc;
}

static KITHI_COLD const kithi_type *bind_key(kith_world *world, uint64_t key,
                                             const kith_type_desc *given) {
    kithi_store *store = kithi_store_of(world);
    if (!kithi_check_given(world, given, "the descriptor") ||
        !kithi_check_given(world, given->name, "the name") ||
        (!key && !KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = "the key is zero")))
        return NULL;
    kithi_type *type = kithi_type_named(&store->types, given->name);
    if (world->role == KITHI_WORKER_VIEW) {
        if (!type) KITHI_FAIL(&world->fault, KITHI_FAULT_FIRST_USE, .name = given->name);
        return type && check_class(world, type, given->class_name, given->size) ? type : NULL;
    }

    kithi_map *keys = &store->types.by_key;
    if (!kithi_allocated(&world->fault, kithi_map_reserve(&store->heap, keys, 1))) return NULL;
    const kithi_origin load = world->core->modules.loading;
    const kith_type_desc desc = type ? adopt(type, given, load) : *given;
    type = kithi_register_type(store, &desc, load.load ? load : kithi_running_origin(world->core),
                               &world->fault);
    if (!type) return NULL;
    kithi_map_entry *entry = kithi_map_find(keys, key);
    (entry ? entry : kithi_map_insert(keys, key))->number = type->desc.id;
    type->is_bound = true;
    type->bound = (struct kith_bound){key, kithi_lookup_of(store, type->desc.id)};
    store->types.bound.places[kith_bound_place(key)] = &type->bound;
    return type;
}

kith_id kith_bind_type(kith_world *world, uint64_t key, const kith_type_desc *desc) {
    if (!kithi_admits(world, __func__)) return KITH_NULL;
    const kithi_type *type = bind_key(world, key, desc);
    return kithi_passes(world, __func__, type != NULL) ? type->desc.id : KITH_NULL;
}

void **kith_binding_slot(kith_world *world) {
    return kithi_admits(world, __func__) ? &world->binding_slot : NULL;
}
