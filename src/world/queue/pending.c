#include "world/queue/pending.h"

#include "base/hash.h"
#include "storage/access.h"

/* Notes each command that the index has not seen. False if memory runs out. */
static bool catch_up(kith_world *world, kithi_queue_index *index,
                     bool (*note)(kith_world *, const kithi_command *)) {
    kithi_command *command = index->last_seen ? index->last_seen->next : world->queue.first;
    for (; command; command = command->next) {
        if (!note(world, command)) return false;
        index->last_seen = command;
    }
    return true;
}

static bool note_removals(kith_world *world, const kith_entity *entities, size_t count) {
    kithi_map *removals = &world->queue.removals.map;
    if (!kithi_map_reserve(world->heap, removals, count)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!kithi_map_find(removals, entities[i])) kithi_map_insert(removals, entities[i]);
    }
    return true;
}

static bool note_removal(kith_world *world, const kithi_command *command) {
    if (command->call == KITHI_DESTROY_MANY)
        return note_removals(world, command->victims, command->victim_count);
    return !kithi_command_removes(&kithi_store_of(world)->types, command) ||
           note_removals(world, &command->entity, 1);
}

bool kithi_queue_may_remove_from(kith_world *world, kith_entity entity) {
    kithi_queue *queue = &world->queue;
    if (queue->may_remove_anything) return true;
    if (!queue->has_removals) return false;
    if (catch_up(world, &queue->removals, note_removal))
        return kithi_map_find(&queue->removals.map, entity) != NULL;
    return queue->may_remove_anything = true;
}

/* What one queued call says of an id of an entity, or of all that a wildcard matches. Each is
 * filed under its entity and its id, the wildcards all under KITH_NULL. */
typedef struct entry {
    kith_entity entity;
    kith_id pattern;
    kithi_pending_value pending;
    size_t turn; /* a later entry has a higher one */
} entry;

static uint64_t key_of(kith_entity entity, kith_id pattern) {
    return kithi_hash_both(entity, kithi_is_wildcard(pattern) ? KITH_NULL : pattern);
}

/* The entry that is filed for exactly this pattern, or NULL. */
static entry *find_entry(const kithi_map *entries, kith_entity entity, kith_id pattern) {
    for (const kithi_map_entry *hit = kithi_map_find(entries, key_of(entity, pattern)); hit;
         hit = kithi_map_find_next(entries, hit)) {
        entry *filed = hit->pointer;
        if (filed->entity == entity && filed->pattern == pattern) return filed;
    }
    return NULL;
}

static bool record(kith_world *world, kith_entity entity, kith_id pattern,
                   kithi_pending_value pending) {
    kithi_queue *queue = &world->queue;
    entry *filed = find_entry(&queue->values.map, entity, pattern);
    if (!filed) {
        if (!kithi_map_reserve(world->heap, &queue->values.map, 1)) return false;
        filed = kithi_take(world, &queue->arena, sizeof *filed, KITHI_ALIGN);
        if (!filed) return false;
        kithi_map_insert(&queue->values.map, key_of(entity, pattern))->pointer = filed;
    }
    *filed = (entry){entity, pattern, pending, ++queue->entries};
    return true;
}

/* What the entity has now. */
static kithi_pending_value as_it_is(const kithi_store *store, kith_entity entity, kith_id id) {
    const kithi_place place = kithi_find_if_alive(store, entity, id);
    return (kithi_pending_value){.is_present = place.column != NULL,
                                 .value = kithi_value_of(place)};
}

/* What the entity will have, by the entries that are filed so far. For a clone it may be only the
 * way to its original. */
static kithi_pending_value own_pending_value(const kith_world *world, kith_entity entity,
                                             kith_id id) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_map *entries = &world->queue.values.map;
    const entry *latest = find_entry(entries, entity, id);
    for (const kithi_map_entry *hit = kithi_map_find(entries, key_of(entity, KITH_ANY_TYPE)); hit;
         hit = kithi_map_find_next(entries, hit)) {
        const entry *sweep = hit->pointer;
        if (sweep->entity == entity && (!latest || sweep->turn > latest->turn) &&
            kithi_matches(sweep->pattern, id, kithi_type_of(&store->types, id)))
            latest = sweep;
    }
    return latest ? latest->pending : as_it_is(store, entity, id);
}

static kithi_pending_value latest_pending_value(const kith_world *world, kith_entity entity,
                                                kith_id id) {
    kithi_pending_value pending = own_pending_value(world, entity, id);
    kithi_clone_order *const through = pending.through;
    while (pending.through) pending = own_pending_value(world, pending.through->original, id);
    if (through && id == KITH_PREFAB) pending.is_present = false;
    pending.through = through;
    return pending;
}

static bool note_spawn(kith_world *world, const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        char *data = kithi_unconst(value->data);
        for (uint32_t at = 0; at < spawn->count; at++) {
            if (!record(world, spawn->claimed[at], value->id,
                        (kithi_pending_value){.is_present = true,
                                              .value = data ? data + at * value->stride : NULL}))
                return false;
        }
    }
    return true;
}

static bool note_value(kith_world *world, const kithi_command *command) {
    const kithi_types *types = &kithi_store_of(world)->types;
    const kithi_call call = command->call;
    const kithi_pending_value absent = {0};
    if (kithi_call_spawns(call)) return note_spawn(world, command->spawn);
    if (call == KITHI_CLONE)
        return record(world, command->clone->copy, KITHI_EVERY_ID,
                      (kithi_pending_value){.through = command->clone});
    if (call == KITHI_REMOVE || call == KITHI_DETACH)
        return record(world, command->entity, command->id, absent);
    if (!kithi_call_brings_a_value(call)) return true;
    if (kithi_call_adds(call) &&
        latest_pending_value(world, command->entity, command->id).is_present)
        return true;
    if (kithi_command_removes(types, command) &&
        !record(world, command->entity, KITH_PAIR(kith_id_type(command->id), KITH_ANY_TARGET),
                absent))
        return false;
    return record(world, command->entity, command->id,
                  (kithi_pending_value){.is_present = true, .value = command->value});
}

bool kithi_pending_value_of(kith_world *world, kith_entity entity, kith_id id,
                            kithi_pending_value *pending) {
    *pending = as_it_is(kithi_store_of(world), entity, id);
    if (pending->is_present && !kithi_queue_may_remove_from(world, entity)) return true;
    if (!kithi_allocated(&world->fault, catch_up(world, &world->queue.values, note_value)))
        return false;
    *pending = latest_pending_value(world, entity, id);
    return true;
}
