/* The calls that give former names and look them up. */
#include "storage/types/aliases.h"
#include "world/errors/check_args.h"

/* A former name that is there already is no change, so a work item may give it too. */
static bool add_alias(kith_world *world, kith_id id, const char *member, const char *former) {
    kithi_store *store = kithi_store_of(world);
    if (!kithi_check_id(store, id, KITHI_PLAIN_IDS, &world->fault) ||
        !kithi_check_given(world, former, "the former name"))
        return false;
    if (!former[0] || kithi_type_number(id) >= KITHI_FIRST_BUILT_IN)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "the former name is empty, or the type is built in");
    const kithi_type *type = kithi_known_type(&store->types, id);
    const kithi_type *owner = member ? type : NULL;
    const char *name = member ? member : type->desc.name;
    const char *known = kithi_find_alias(&store->types, owner, former);
    return (known && strcmp(known, name) == 0) ||
           (kithi_check_not_worker(world) &&
            kithi_add_alias(&store->heap, &store->types, owner, name, former, &world->fault));
}

kith_status kith_alias(kith_world *world, kith_id type, const char *member,
                       const char *former_name) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__, add_alias(world, type, member, former_name));
}

const char *kith_find_alias(const kith_world *world, kith_id owner, const char *former_name) {
    if (!kithi_admits(world, __func__)) return NULL;
    const kithi_store *store = kithi_store_of(world);
    if (!kithi_passes(
            world, __func__,
            kithi_check_given(world, former_name, "the former name") &&
                (!owner || kithi_check_id(store, owner, KITHI_PLAIN_IDS, kithi_fault_of(world)))))
        return NULL;
    return kithi_find_alias(&store->types, owner ? kithi_known_type(&store->types, owner) : NULL,
                            former_name);
}
