/* The methods that change entities. Each makes the call that a game would, so observers hear. */
#include "inspect/methods/methods.h"
#include "inspect/value.h"

#include <string.h>

/* ---- Values ---- */

/* Sets the value from `copy`, whose bytes are those that it is to have. A value that owns something
 * cannot be made from bytes, so the edit is made again: on a real copy, or else in place. */
static kith_status apply(kithi_rpc *rpc, const kithi_rpc_place *place, json_t *json, char *copy) {
    kith_world *world = rpc->world;
    const kith_type_desc *type = kith_type_info(world, place->id);
    const kith_hooks hooks = type->hooks;
    if (!hooks.copy && !hooks.drop) return kith_set(world, place->entity, place->id, copy);

    if (!hooks.copy) {
        char *own = kith_ensure(world, place->entity, place->id);
        return own && kithi_rpc_store(rpc, place->field, json, own) ? KITH_OK
                                                                    : kith_last_error(world);
    }
    hooks.copy(copy, place->value, 1, hooks.ctx);
    kithi_rpc_store(rpc, place->field, json, copy);
    const kith_status status = kith_set(world, place->entity, place->id, copy);
    if (hooks.drop) hooks.drop(copy, 1, hooks.ctx);
    return status;
}

static json_t *set_value(kithi_rpc *rpc) {
    kithi_rpc_place place;
    json_t *json = json_object_get(rpc->params, "value"); /* null is an entity's */
    if (!kithi_rpc_find_place(rpc, &place) || (!json && !kithi_rpc_require(rpc, "value")))
        return NULL;
    const kith_type_desc *type = kith_type_info(rpc->world, place.id);
    if (type->shared) { /* the value is an object's */
        kith_entity object = kith_id_target(place.id);
        if (!object) object = kith_shared_object(rpc->world, place.entity, place.id);
        if (object) place.entity = object;
        place.id = type->id;
    }

    const kith_allocator allocator = kith_world_allocator(rpc->world);
    char *copy = allocator.alloc(type->size, type->align, allocator.ctx);
    if (!copy) return NULL;
    memcpy(copy, place.value, type->size);
    const bool is_set =
        kithi_rpc_store(rpc, place.field, json, copy) && apply(rpc, &place, json, copy) == KITH_OK;
    allocator.free(copy, type->size, type->align, allocator.ctx);
    return is_set ? json_true() : NULL;
}

/* ---- Components ---- */

/* A shared type's pair is a link, and an exclusive one's replaces the last. */
static json_t *add_component(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    const kith_id id = entity ? kithi_rpc_id(rpc) : KITH_NULL;
    if (!id) return NULL;
    const kith_type_desc *type = kith_type_info(rpc->world, id);
    const kith_entity target = kith_id_target(id);
    if (target && type->shared && kith_owns(rpc->world, target, type->id))
        return kithi_rpc_done(kith_link(rpc->world, entity, target));
    const bool replaces = target && type->exclusive && !kith_owns(rpc->world, entity, id);
    return kithi_rpc_done((replaces ? kith_set : kith_add)(rpc->world, entity, id, NULL));
}

static json_t *remove_component(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    const kith_id id = entity ? kithi_rpc_id(rpc) : KITH_NULL;
    return id ? kithi_rpc_done(kith_remove(rpc->world, entity, id)) : NULL;
}

/* ---- Entities ---- */

static json_t *rename_entity(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    const char *name = NULL;
    return entity && kithi_rpc_string(rpc, "name", &name)
               ? kithi_rpc_done(kith_set_name(rpc->world, entity, name))
               : NULL;
}

static json_t *reparent(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    kith_entity parent = KITH_NULL;
    if (!entity || (kithi_rpc_param(rpc, "parent") && !(parent = kithi_rpc_entity(rpc, "parent"))))
        return NULL;
    return kithi_rpc_done(kith_set_parent(rpc->world, entity, parent));
}

static json_t *create(kithi_rpc *rpc) {
    const kith_entity entity = kith_create(rpc->world);
    return entity ? kithi_rpc_ref(rpc, entity) : NULL;
}

static json_t *clone_entity(kithi_rpc *rpc) {
    const kith_entity original = kithi_rpc_entity(rpc, "entity");
    const kith_entity copy = original ? kith_clone(rpc->world, original) : KITH_NULL;
    return copy ? kithi_rpc_ref(rpc, copy) : NULL;
}

static json_t *destroy(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    return entity ? kithi_rpc_done(kith_destroy(rpc->world, entity)) : NULL;
}

const kithi_method kithi_edit_methods[] = {
    {"set", set_value, {"entity", "type", "target", "path", "value"}, .changes = true},
    {"add", add_component, {"entity", "type", "target"}, .changes = true},
    {"remove", remove_component, {"entity", "type", "target"}, .changes = true},
    {"rename", rename_entity, {"entity", "name"}, .changes = true},
    {"reparent", reparent, {"entity", "parent"}, .changes = true},
    {"create", create, .changes = true},
    {"clone", clone_entity, {"entity"}, .changes = true},
    {"destroy", destroy, {"entity"}, .changes = true},
    {0},
};
