#include "world/change/execute.h"

#include "storage/access.h"
#include "storage/relations/names.h"
#include "world/change/apply.h"
#include "world/change/destroy.h"
#include "world/errors/check_args.h"
#include "world/events/old_value.h"

static bool is_alive(const kith_world *world, kith_entity entity) {
    return kithi_is_alive(kithi_store_of(world), entity);
}

static bool has_lost_its_target(const kith_world *world, const kithi_value *value) {
    return kithi_is_pair(value->id) && !is_alive(world, kith_id_target(value->id));
}

static bool dies_with_its_target(const kithi_value *value) {
    return value->type && value->type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY;
}

static bool put_on_entity(kith_world *world, const kithi_command *command, kithi_value *value) {
    if (!has_lost_its_target(world, value))
        return kithi_put_on_entity(world, command->call, command->entity, value);
    return !dies_with_its_target(value) ||
           (kithi_check_ordinary(world, command->entity, "have a pair") &&
            kithi_destroy_entities(world, &command->entity, 1));
}

static bool reference_object(kith_world *world, const kithi_command *command) {
    if (!is_alive(world, command->object)) return true;
    kithi_type *type = kithi_object_type(kithi_store_of(world), command->object);
    if (!type)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_NOT_AN_OBJECT, .entity = command->object);
    kithi_value reference = {.id = KITH_PAIR(type->desc.id, command->object),
                             .type = type,
                             .is_share = command->call == KITHI_SHARE};
    return kithi_check_source(world, command->entity, &reference) &&
           kithi_put_on_entity(world, command->call, command->entity, &reference);
}

static bool release_object(kith_world *world, kith_entity object) {
    kithi_store *store = kithi_store_of(world);
    if (!kithi_object_type(store, object))
        return KITHI_FAIL(&world->fault, KITHI_FAULT_NOT_AN_OBJECT, .entity = object);
    return kithi_commit_release(store, object) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_RELEASED, .entity = object);
}

static bool tag_tree(kith_world *world, const kithi_command *command, kithi_value *tag) {
    kithi_run *runs = NULL;
    if (!kithi_check_ordinary(world, command->entity, "be enabled, disabled or a prefab") ||
        !kithi_select_tree(world, command->entity, &runs))
        return false;
    return command->call == KITHI_ENABLE ? kithi_remove_from_runs(world, runs, tag->id)
                                         : kithi_put_on_runs(world, runs, tag, false);
}

/* Wildcards tell an object from an entity by the type of the pair, so the two must agree. */
bool kithi_check_event(kith_world *world, kith_entity entity, const kithi_value *value) {
    const kith_entity target = kith_id_target(value->id);
    if (!kithi_check_ordinary(world, entity, "have events")) return false;
    if (!is_alive(world, target)) return true;
    if (!value->type->desc.shared)
        return kithi_check_ordinary(world, target, "be a relation's target");
    return kithi_is_object(kithi_store_of(world), target) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_NOT_AN_OBJECT, .entity = target);
}

static bool emit(kith_world *world, kith_entity entity, const kithi_value *value) {
    if (!kithi_check_event(world, entity, value)) return false;
    if (!has_lost_its_target(world, value)) kithi_raise_emit(world, entity, value->id, value->data);
    return true;
}

static bool change_entity(kith_world *world, const kithi_command *command, kithi_value *value) {
    const kith_entity entity = command->entity;
    switch (command->call) {
    case KITHI_REMOVE:
    case KITHI_DETACH: return kithi_remove_from_entity(world, command->call, entity, command->id);
    case KITHI_DESTROY: return kithi_destroy_entities(world, &entity, 1);
    case KITHI_ANNOUNCE_SET:
        if (kithi_find(kithi_store_of(world), entity, command->id).column)
            kithi_raise_set(world, entity, command->id, value->data);
        return true;
    case KITHI_EMIT:
    case KITHI_EMIT_MOVE: return emit(world, entity, value);
    case KITHI_SHARE:
    case KITHI_LINK: return reference_object(world, command);
    case KITHI_RELEASE: return release_object(world, entity);
    case KITHI_SET_NAME:
        return kithi_check_ordinary(world, entity, "have a name") &&
               kithi_rename(kithi_store_of(world), entity, command->name, &world->fault);
    case KITHI_ENABLE:
    case KITHI_DISABLE:
    case KITHI_MAKE_PREFAB: return tag_tree(world, command, value);
    default: return put_on_entity(world, command, value);
    }
}

static bool change_matches(kith_world *world, const kithi_command *command, kithi_value *value) {
    kithi_run *runs = NULL;
    if (!kithi_select_matches(world, command->query, &runs)) return false;
    if (command->call == KITHI_REMOVE_ALL) return kithi_remove_from_runs(world, runs, command->id);
    if (command->call == KITHI_DESTROY_ALL) return kithi_destroy_runs(world, runs);
    if (has_lost_its_target(world, value))
        return !dies_with_its_target(value) || kithi_destroy_runs(world, runs);
    return kithi_put_on_runs(world, runs, value, command->call == KITHI_SET_ALL);
}

static bool clone_as_promised(kith_world *world, kithi_clone_order *clone) {
    const bool is_possible =
        is_alive(world, clone->original) && (!clone->parent || is_alive(world, clone->parent));
    if (is_possible && clone->apply(world, clone)) return true;
    kithi_retire_handle(&kithi_store_of(world)->entities, clone->copy);
    return !is_possible;
}

static bool destroy_those_alive(kith_world *world, kith_entity *victims, size_t count) {
    size_t alive = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_alive(world, victims[i])) victims[alive++] = victims[i];
    }
    return kithi_destroy_entities(world, victims, alive);
}

bool kithi_execute(kith_world *world, const kithi_command *command, kithi_value *value) {
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    bool succeeded = true;
    if (kithi_call_is_bulk(command->call)) {
        succeeded = change_matches(world, command, value);
    } else if (kithi_call_clones(command->call)) {
        succeeded = clone_as_promised(world, command->clone);
    } else if (command->call == KITHI_DESTROY_MANY) {
        succeeded = destroy_those_alive(world, command->victims, command->victim_count);
    } else if (command->call == KITHI_DEFER_CALL) {
        kithi_run_deferred(world, command->deferred);
    } else if (is_alive(world, command->entity)) {
        succeeded = change_entity(world, command, value);
    }
    kithi_arena_rewind(&world->scratch, mark);
    return succeeded;
}

/* Leaves out the pairs whose targets have died. False if the entities were to die with one. */
static bool skip_lost_pairs(const kith_world *world, kithi_spawn *spawn) {
    bool survives = true;
    size_t kept = 0;
    for (size_t i = 0; i < spawn->value_count; i++) {
        kithi_value *value = &spawn->values[i];
        if (has_lost_its_target(world, value)) {
            survives &= !dies_with_its_target(value);
            kithi_discard_values(value, spawn->count);
        } else {
            spawn->values[kept++] = *value;
        }
    }
    spawn->value_count = kept;
    return survives;
}

bool kithi_execute_spawn(kith_world *world, kithi_spawn *spawn) {
    const bool survives = skip_lost_pairs(world, spawn);
    if (survives && kithi_apply_spawn(world, spawn, NULL)) return true;
    for (uint32_t i = 0; i < spawn->count; i++)
        kithi_retire_handle(&kithi_store_of(world)->entities, spawn->claimed[i]);
    kithi_discard_spawn(spawn);
    return !survives;
}
