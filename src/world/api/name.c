/* The calls that name entities, and find them by name. */
#include "storage/relations/names.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"

#include <kith/name.h>

static bool check_name(kith_world *world, const char *name) {
    return !name || kithi_is_a_name(name, strlen(name)) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_NAME, .name = name);
}

kith_status kith_set_name(kith_world *world, kith_entity entity, const char *name) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!check_name(world, name) || !kithi_check_entity(world, entity))
        return kithi_report(world, __func__);
    return kithi_submit(
        world, &(kithi_command){.call = KITHI_SET_NAME, .entity = entity, .name = name}, NULL);
}

const char *kith_name(const kith_world *world, kith_entity entity) {
    const kithi_name *name = kithi_can_read(world, entity, __func__)
                                 ? kithi_name_of(kithi_store_of(world), entity)
                                 : NULL;
    return name ? name->text : NULL;
}

size_t kith_named_entities(const kith_world *world, kith_entity *out, size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity)) return 0;
    size_t count;
    const kithi_name *names = kithi_all_names(kithi_store_of(world), &count);
    for (size_t i = 0; i < count; i++) kithi_list_item(&listing, names[i].owner);
    return listing.count;
}

static bool has_path(const kith_world *world, const char *path, const char *call) {
    return kithi_admits(world, call) &&
           kithi_passes(world, call, kithi_check_given(world, path, "the path"));
}

static kith_entity follow(const kithi_store *store, kith_entity parent, const char *path) {
    for (;;) {
        const size_t length = strcspn(path, "/");
        parent = kithi_child_named(store, parent, path, length);
        if (!parent || !path[length]) return parent;
        path += length + 1;
    }
}

kith_entity kith_find(const kith_world *world, const char *path) {
    return has_path(world, path, __func__) ? follow(kithi_store_of(world), KITH_NULL, path)
                                           : KITH_NULL;
}

kith_entity kith_find_in(const kith_world *world, kith_entity parent, const char *path) {
    return has_path(world, path, __func__) && kithi_can_read(world, parent, __func__)
               ? follow(kithi_store_of(world), parent, path)
               : KITH_NULL;
}
