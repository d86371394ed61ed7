/* The calls that register types and look them up. */
#include "storage/register.h"
#include "world/errors/check_args.h"

kith_id kith_register(kith_world *world, const kith_type_desc *desc) {
    if (!kithi_admits(world, __func__)) return KITH_NULL;
    const kithi_type *type =
        kithi_check_not_worker(world) && kithi_check_given(world, desc, "the descriptor")
            ? kithi_register_type(kithi_store_of(world), desc, world->core->modules.loading,
                                  &world->fault)
            : NULL;
    return kithi_passes(world, __func__, type != NULL) ? type->desc.id : KITH_NULL;
}

kith_id kith_find_type(const kith_world *world, const char *name) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_given(world, name, "the name")))
        return KITH_NULL;
    const kithi_type *type = kithi_type_named(&kithi_store_of(world)->types, name);
    return type ? type->desc.id : KITH_NULL;
}

const char *kith_type_name(const kith_world *world, kith_id id) {
    const kithi_type *type = kithi_type_asked_for(world, id, __func__);
    return type ? type->desc.name : NULL;
}

const kith_type_desc *kith_type_info(const kith_world *world, kith_id id) {
    const kithi_type *type = kithi_type_asked_for(world, id, __func__);
    return type ? &type->desc : NULL;
}

size_t kith_types(const kith_world *world, kith_id *out, size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity)) return 0;
    KITHI_EACH_USER_TYPE (type, &kithi_store_of(world)->types)
        kithi_list_item(&listing, type->desc.id);
    return listing.count;
}
