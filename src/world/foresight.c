#include "world/foresight.h"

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

static bool note_loser(kith_world *world, const kithi_command *command) {
    kithi_map *losers = &world->queue.losers.map;
    const bool removes = command->call == KITHI_REMOVE || command->call == KITHI_DESTROY;
    if (!removes || kithi_map_find(losers, command->entity)) return true;
    if (!kithi_map_reserve(kithi_heap_of(world), losers, 1)) return false;
    kithi_map_insert(losers, command->entity);
    return true;
}

bool kithi_queue_may_remove_from(kith_world *world, kith_entity entity) {
    kithi_queue *queue = &world->queue;
    if (queue->has_bulk_calls) return true;
    if (!queue->has_removals) return false;
    return !catch_up(world, &queue->losers, note_loser) ||
           kithi_map_find(&queue->losers.map, entity);
}

static uint64_t key_of(kith_entity entity, kith_id id) {
    const uint64_t both[] = {entity, id};
    return kithi_hash_key(both, sizeof both);
}

static kithi_forecast *find_forecast(const kith_world *world, kith_entity entity, kith_id id) {
    const kithi_map *map = &world->queue.values.map;
    for (const kithi_map_entry *entry = kithi_map_find(map, key_of(entity, id)); entry;
         entry = kithi_map_find_next(map, entry)) {
        kithi_forecast *forecast = entry->pointer;
        if (forecast->entity == entity && forecast->id == id) return forecast;
    }
    return NULL;
}

static bool record_forecast(kith_world *world, kithi_forecast latest) {
    kithi_queue *queue = &world->queue;
    kithi_forecast *forecast = find_forecast(world, latest.entity, latest.id);
    if (!forecast) {
        if (!kithi_map_reserve(kithi_heap_of(world), &queue->values.map, 1)) return false;
        forecast = kithi_take(world, &queue->arena, sizeof *forecast, KITHI_ALIGN);
        if (!forecast) return false;
        kithi_map_insert(&queue->values.map, key_of(latest.entity, latest.id))->pointer = forecast;
    }
    *forecast = latest;
    return true;
}

static bool will_be_present(const kith_world *world, kith_entity entity, kith_id id) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_forecast *forecast = find_forecast(world, entity, id);
    if (forecast) return forecast->is_present;
    const kithi_record *record = kithi_living_record(&store->entities, entity);
    return record &&
           kithi_locate(store, record, entity, kithi_type_of(&store->types, id), id).column;
}

static bool note_spawn(kith_world *world, const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        char *data = kithi_unconst(value->data);
        for (uint32_t at = 0; at < spawn->count; at++) {
            const kithi_forecast forecast = {spawn->claimed[at], value->id, true,
                                             data ? data + at * value->stride : NULL};
            if (!record_forecast(world, forecast)) return false;
        }
    }
    return true;
}

static bool note_value(kith_world *world, const kithi_command *command) {
    const kithi_call call = command->call;
    if (kithi_call_spawns(call)) return note_spawn(world, command->spawn);
    if (kithi_call_is_bulk(call) || call == KITHI_DESTROY || call == KITHI_ENSURE_PRESENT)
        return true;
    if (call == KITHI_ADD && will_be_present(world, command->entity, command->id)) return true;
    return record_forecast(world, (kithi_forecast){command->entity, command->id,
                                                   call != KITHI_REMOVE, command->value});
}

bool kithi_forecast_for(kith_world *world, kith_entity entity, kith_id id,
                        const kithi_forecast **forecast) {
    if (!kithi_allocated(&world->fault, catch_up(world, &world->queue.values, note_value)))
        return false;
    *forecast = find_forecast(world, entity, id);
    return true;
}
