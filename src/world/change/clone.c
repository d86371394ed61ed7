/* A clone is one spawn for each entity of the tree, parents first. The handles are claimed before
 * anything else, because pairs inside the tree name them; then all the spawns are reserved, and
 * only then committed. */
#include "world/change/clone.h"

#include "base/arithmetic.h"
#include "storage/relations/names.h"
#include "storage/relations/sources.h"
#include "storage/types/members.h"
#include "world/errors/check_args.h"
#include "world/events/observer.h"
#include "world/table_events.h"

typedef struct twin {
    kith_entity original, copy;
    kithi_spawn spawn;
    kithi_name name; /* its text is NULL if it has none */
} twin;

typedef struct cloning {
    kith_world *world;
    kithi_store *store;
    twin *twins;
    size_t count;
    kithi_map *copy_of, *original_of;
} cloning;

static kith_entity mapped(const kithi_map *map, kith_entity entity) {
    const kithi_map_entry *entry = entity ? kithi_map_find(map, entity) : NULL;
    return entry ? entry->number : entity;
}

static kith_entity copy_of(kith_entity original, void *map) {
    return mapped(map, original);
}

static kith_id with_mapped_target(const kithi_map *map, kith_id id) {
    return KITH_PAIR(kith_id_type(id), mapped(map, kith_id_target(id)));
}

static bool list_tree(cloning *clone, kith_entity root) {
    kithi_store *store = clone->store;
    if (kithi_allocated(&clone->world->fault, kithi_mark_tree(store, root))) {
        clone->twins =
            kithi_take(clone->world, &clone->world->scratch,
                       kithi_bytes_for(store->marks.list.count, sizeof(twin)), KITHI_ALIGN);
    }
    for (; clone->twins && clone->count < store->marks.list.count; clone->count++)
        clone->twins[clone->count] = (twin){.original = store->marks.list.items[clone->count]};
    kithi_clear_marks(&store->marks);
    return clone->twins != NULL;
}

static bool claim_handles(cloning *clone, kith_entity root_copy) {
    kithi_store *store = clone->store;
    kithi_fault *fault = &clone->world->fault;
    if (!kithi_allocated(fault,
                         kithi_map_reserve(&store->heap, clone->copy_of, clone->count) &&
                             kithi_map_reserve(&store->heap, clone->original_of, clone->count)) ||
        !kithi_reserve_handles(&store->heap, &store->entities,
                               clone->count - (root_copy != KITH_NULL), fault)) {
        return false;
    }
    for (size_t i = 0; i < clone->count; i++) {
        twin *member = &clone->twins[i];
        member->copy = i == 0 && root_copy
                           ? root_copy
                           : kithi_issue_handle(&store->entities, KITHI_CLAIMED_SLOT, 0);
        kithi_map_insert(clone->copy_of, member->original)->number = member->copy;
        kithi_map_insert(clone->original_of, member->copy)->number = member->original;
    }
    return true;
}

/* What the copy gets for the id at a place. Its data is fetched last, once no rows move. */
static kithi_value value_for(const cloning *clone, kithi_place place) {
    const kith_id id = kithi_id_at(place);
    const kith_entity object = kithi_object_at(place);
    return (kithi_value){.id = object ? KITH_PAIR(id, object)
                                      : with_mapped_target(clone->copy_of, id),
                         .type = kithi_type_of(&clone->store->types, id),
                         .is_share = object && !kithi_is_pair(id)};
}

static void describe_name(const cloning *clone, twin *member) {
    kithi_store *store = clone->store;
    const kithi_name *name = member == clone->twins ? NULL : kithi_name_of(store, member->original);
    if (!name) return;
    member->name = (kithi_name){name->text, name->text_hash, member->copy,
                                mapped(clone->copy_of, name->parent)};
    member->spawn.values[member->spawn.value_count++] = (kithi_value){
        .id = KITHI_NAME, .type = kithi_type_of(&store->types, KITHI_NAME), .data = &member->name};
}

static bool describe_spawn(const cloning *clone, twin *member) {
    const kithi_store *store = clone->store;
    const kith_entity original = member->original;
    const kithi_place first = kithi_find(store, original, KITHI_EVERY_ID);
    size_t most_values = 1; /* the name */
    for (kithi_place place = first; place.column; most_values++)
        place = kithi_find_next(store, original, KITHI_EVERY_ID, place);
    kithi_value *values =
        kithi_take(clone->world, &clone->world->scratch, most_values * sizeof *values, KITHI_ALIGN);
    if (!values) return false;

    member->spawn = (kithi_spawn){.values = values, .count = 1, .claimed = &member->copy};
    for (kithi_place place = first; place.column;
         place = kithi_find_next(store, original, KITHI_EVERY_ID, place)) {
        const void *data = kithi_value_at(place);
        if (data && !kithi_check_making(place.column->type, data, false, &clone->world->fault))
            return false;
        if (kithi_id_at(place) != KITH_PREFAB)
            values[member->spawn.value_count++] = value_for(clone, place);
    }
    kithi_sort_values(values, member->spawn.value_count);
    describe_name(clone, member);
    return true;
}

static bool reserve_spawns(const cloning *clone) {
    kithi_store *store = clone->store;
    kithi_fault *fault = &clone->world->fault;
    kithi_promises promises = {.arena = &clone->world->scratch};
    size_t names = 0;
    bool succeeded = true;
    for (size_t i = 0; i < clone->count && succeeded; i++)
        succeeded = describe_spawn(clone, &clone->twins[i]);
    for (size_t i = 0; i < clone->count && succeeded; i++) {
        succeeded = kithi_reserve_spawn(store, &clone->twins[i].spawn, &promises, fault);
        names += clone->twins[i].name.text != NULL;
    }
    kithi_forget_promises(&promises);
    return succeeded &&
           kithi_allocated(fault, kithi_map_reserve(&store->heap, &store->names, names));
}

static void commit_twin(const cloning *clone, const twin *member) {
    kithi_store *store = clone->store;
    kithi_value *const end = member->spawn.values + member->spawn.value_count;
    for (kithi_value *value = member->spawn.values; value != end; value++) {
        if (value->id == KITHI_NAME || value->type->desc.shared) continue;
        value->data = kithi_value_at(
            kithi_find(store, member->original, with_mapped_target(clone->original_of, value->id)));
    }
    kithi_commit_spawn(store, &member->spawn);
    if (member->name.text) {
        kithi_retain_names(&member->name, 1);
        kithi_file_name(store, &member->name);
    }
    for (const kithi_value *value = member->spawn.values; value != end; value++) {
        if (!value->data || !kithi_may_hold_handles(value->type)) continue;
        kithi_remap_value(&store->types, value->type,
                          kithi_value_at(kithi_find(store, member->copy, value->id)), copy_of,
                          clone->copy_of);
    }
}

/* Gives back the handles, and frees the tables whose pairs named them. */
static void abandon(const cloning *clone, kith_entity root_copy, size_t slots_before) {
    kithi_store *store = clone->store;
    for (size_t i = clone->count; i-- > 0;) {
        const twin *member = &clone->twins[i];
        for (const kithi_slot_map *map;
             (map = kithi_next_targets_map(store, NULL, member->copy));) {
            kithi_retire_table(store,
                               kithi_table_numbered(store, kithi_slot_map_get(map, member->copy)));
        }
        if (member->copy != root_copy)
            kithi_take_back_handle(&store->entities, member->copy, slots_before);
    }
}

bool kithi_apply_clone(kith_world *world, kithi_clone_order *order) {
    const kith_entity original = order->original;
    kithi_store *store = kithi_store_of(world);
    const size_t slots_before = store->entities.records.count;
    cloning clone = {.world = world,
                     .store = store,
                     .copy_of = &world->core->copy_of,
                     .original_of = &world->core->original_of};
    bool succeeded = kithi_check_ordinary(world, original, "be cloned") &&
                     list_tree(&clone, original) && claim_handles(&clone, order->copy);
    if (succeeded && kithi_finish_reserving(world, reserve_spawns(&clone))) {
        for (size_t i = 0; i < clone.count; i++) commit_twin(&clone, &clone.twins[i]);
        for (const kithi_clone_override *given = order->overrides; given; given = given->next)
            kithi_remap_value(&store->types, given->type, given->value, copy_of, clone.copy_of);
        order->copy = clone.twins[0].copy;
    } else if (succeeded) {
        abandon(&clone, order->copy, slots_before);
        succeeded = false;
    }
    kithi_map_clear(&store->heap, clone.copy_of);
    kithi_map_clear(&store->heap, clone.original_of);
    for (size_t i = 0; succeeded && kithi_wants(world, KITH_ON_ADD) && i < clone.count; i++) {
        if (!kithi_raise_for_spawn(world, &clone.twins[i].spawn, &clone.twins[i].copy)) break;
    }
    return succeeded;
}
