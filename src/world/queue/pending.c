#include "world/queue/pending.h"

#include "base/hash.h"
#include "storage/access.h"
#include "storage/relations/sources.h"
#include "world/events/observer.h"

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

/* ---- The entities that the queue concerns ---- */

/* How much is noted along with an entity. Each includes the one before. */
typedef enum reach {
    ITSELF,
    ITS_TREE, /* all that would die with it, which includes its descendants */
    ITS_WAKE  /* all that would lose a pair or an object by that */
} reach;

/* A stack in the scratch arena. The store's marks will not do: an observer may be running. */
typedef struct unvisited {
    struct unvisited *next;
    kith_entity entity;
} unvisited;

/* The entity's entry in the index, whose number is its reach. NULL if memory runs out. */
static kithi_map_entry *note_entity(kith_world *world, kith_entity entity) {
    kithi_map *concerned = &world->queue.concerned.map;
    kithi_map_entry *noted = kithi_map_find(concerned, entity);
    if (noted || !kithi_map_reserve(world->heap, concerned, 1)) return noted;
    noted = kithi_map_insert(concerned, entity);
    noted->number = ITSELF;
    return noted;
}

static bool push(kith_world *world, unvisited **stack, kith_entity entity, reach wanted) {
    kithi_map_entry *noted = note_entity(world, entity);
    if (!noted || noted->number >= wanted) return noted != NULL;
    noted->number = wanted;
    unvisited *top = kithi_take(world, &world->scratch, sizeof *top, KITHI_ALIGN);
    if (!top) return false;
    *top = (unvisited){*stack, entity};
    *stack = top;
    return true;
}

static bool push_sources(kith_world *world, unvisited **stack, kith_entity target, reach wanted) {
    const kithi_store *store = kithi_store_of(world);
    for (const kithi_slot_map *map = NULL; (map = kithi_next_targets_map(store, map, target));) {
        const bool cascades = map->type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY;
        if (!cascades && wanted != ITS_WAKE) continue;
        for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
            const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
            for (uint32_t i = 0; i < span.count; i++) {
                if (!push(world, stack, kithi_span_entities(span)[i], cascades ? wanted : ITSELF))
                    return false;
            }
        }
    }
    return true;
}

static bool note_trees(kith_world *world, const kith_entity *roots, size_t count, reach wanted) {
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    unvisited *stack = NULL;
    bool has_memory = true;
    for (size_t i = 0; i < count && has_memory; i++) {
        if (kithi_is_alive(kithi_store_of(world), roots[i]))
            has_memory = push(world, &stack, roots[i], wanted);
    }
    while (stack && has_memory) {
        const kith_entity target = stack->entity;
        stack = stack->next;
        has_memory = push_sources(world, &stack, target, wanted);
    }
    kithi_arena_rewind(&world->scratch, mark);
    return has_memory;
}

static bool note_put(kith_world *world, const kithi_command *command, const kithi_type *type) {
    const kithi_store *store = kithi_store_of(world);
    /* The entity may be joining a tree that a later call clones or destroys. */
    if (kithi_is_pair(command->id) && type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY)
        return note_trees(world, &command->entity, 1,
                          kithi_wants(world, KITH_ON_REMOVE) ? ITS_WAKE : ITS_TREE);
    const bool matters = kithi_events_of(&store->types, type) ||
                         kithi_command_retargets(&store->types, command) ||
                         (kithi_call_sets(command->call) &&
                          kithi_find_if_alive(store, command->entity, command->id).column);
    return !matters || note_entity(world, command->entity);
}

/* False if the command's entities cannot be noted. */
static bool note_concern(kith_world *world, const kithi_command *command) {
    const kithi_types *types = &kithi_store_of(world)->types;
    const kithi_type *type = kithi_type_of(types, command->id);
    if (kithi_call_brings_a_value(command->call)) return note_put(world, command, type);
    switch (command->call) {
    case KITHI_ENSURE_PRESENT:
    case KITHI_REMOVE:
    case KITHI_DETACH:
    case KITHI_ANNOUNCE_SET: return note_entity(world, command->entity);
    case KITHI_DESTROY:
        return !kithi_wants(world, KITH_ON_REMOVE) ||
               note_trees(world, &command->entity, 1, ITS_WAKE);
    case KITHI_DESTROY_MANY:
        return !kithi_wants(world, KITH_ON_REMOVE) ||
               note_trees(world, command->victims, command->victim_count, ITS_WAKE);
    case KITHI_SHARE:
    case KITHI_LINK: return !kithi_wants(world, KITH_ON_ADD) || note_entity(world, command->entity);
    case KITHI_ENABLE:
    case KITHI_DISABLE:
    case KITHI_MAKE_PREFAB:
        return !kithi_events_of(types, type) || note_trees(world, &command->entity, 1, ITS_TREE);
    case KITHI_CLONE: return note_trees(world, &command->clone->original, 1, ITS_TREE);
    default: return !kithi_call_is_bulk(command->call);
    }
}

bool kithi_queue_concerns(kith_world *world, kith_entity entity, kith_id id) {
    kithi_queue *queue = &world->queue;
    if (!queue->concerns_everything)
        queue->concerns_everything = !catch_up(world, &queue->concerned, note_concern);
    /* The trees that are being enabled are noted only for observers, and an object never: its value
     * is that of its holders, whose observers read it. */
    const kithi_types *types = &kithi_store_of(world)->types;
    const kithi_type *type = kithi_known_type(types, id);
    const bool may_be_unnoted =
        id == KITH_DISABLED || (type->desc.shared && kithi_events_of(types, type));
    return queue->concerns_everything || (may_be_unnoted && queue->first) ||
           kithi_map_find(&queue->concerned.map, entity);
}

/* ---- The values that the queue brings ---- */

/* What one queued call says of an id of an entity, or of all that a wildcard matches. Each is
 * filed under its entity and its id, the wildcards all under KITH_NULL. */
typedef struct entry {
    kith_entity entity;
    kith_id pattern;
    kithi_pending_value pending;
    void *overwritten;           /* the old value, if the call is an undoable set */
    size_t turn;                 /* a later entry has a higher one */
    const struct entry *earlier; /* on the same entity and pattern */
} entry;

static uint64_t key_of(kith_entity entity, kith_id pattern) {
    return kithi_hash_both(entity, kithi_is_wildcard(pattern) ? KITH_NULL : pattern);
}

/* Where the latest entry for exactly this pattern is filed, or NULL. */
static kithi_map_entry *find_entry(const kithi_map *entries, kith_entity entity, kith_id pattern) {
    for (kithi_map_entry *hit = kithi_map_find(entries, key_of(entity, pattern)); hit;
         hit = kithi_map_find_next(entries, hit)) {
        const entry *filed = hit->pointer;
        if (filed->entity == entity && filed->pattern == pattern) return hit;
    }
    return NULL;
}

/* NULL if memory runs out. */
static entry *record(kith_world *world, kith_entity entity, kith_id pattern,
                     kithi_pending_value pending) {
    kithi_queue *queue = &world->queue;
    entry *latest = kithi_take(world, &queue->arena, sizeof *latest, KITHI_ALIGN);
    if (!latest || !kithi_map_reserve(world->heap, &queue->values.map, 1)) return NULL;
    kithi_map_entry *filed = find_entry(&queue->values.map, entity, pattern);
    *latest = (entry){entity, pattern, pending, .turn = ++queue->entries};
    if (filed) {
        latest->earlier = filed->pointer;
    } else {
        filed = kithi_map_insert(&queue->values.map, key_of(entity, pattern));
    }
    return filed->pointer = latest;
}

/* What the entity has now. */
static kithi_pending_value as_it_is(const kithi_store *store, kith_entity entity, kith_id id) {
    const kithi_place place = kithi_find_if_alive(store, entity, id);
    return (kithi_pending_value){.is_present = place.column != NULL,
                                 .value = kithi_value_of(place)};
}

/* What the entity will have just before `*turn`, which becomes that of the entry that says so. For
 * a clone it may be only the way to its original. */
static kithi_pending_value own_pending_value(const kith_world *world, kith_entity entity,
                                             kith_id id, size_t *turn) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_map *entries = &world->queue.values.map;
    const kithi_map_entry *hit = find_entry(entries, entity, id);
    const entry *latest = hit ? hit->pointer : NULL;
    void *overwritten = NULL;
    for (; latest && latest->turn >= *turn; latest = latest->earlier) {
        if (latest->overwritten) overwritten = latest->overwritten;
    }
    for (hit = kithi_map_find(entries, key_of(entity, KITH_ANY_TYPE)); hit;
         hit = kithi_map_find_next(entries, hit)) {
        const entry *sweep = hit->pointer;
        while (sweep && sweep->turn >= *turn) sweep = sweep->earlier;
        if (sweep && sweep->entity == entity && (!latest || sweep->turn > latest->turn) &&
            kithi_matches(sweep->pattern, id, kithi_type_of(&store->types, id)))
            latest = sweep;
    }
    kithi_pending_value pending = latest ? latest->pending : as_it_is(store, entity, id);
    if (overwritten && (!latest || latest->overwritten)) pending.value = overwritten;
    if (latest) *turn = latest->turn;
    return pending;
}

static kithi_pending_value latest_pending_value(const kith_world *world, kith_entity entity,
                                                kith_id id) {
    size_t turn = SIZE_MAX;
    kithi_pending_value pending = own_pending_value(world, entity, id, &turn);
    kithi_clone_order *const through = pending.through;
    while (pending.through)
        pending = own_pending_value(world, pending.through->original, id, &turn);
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
    const kithi_store *store = kithi_store_of(world);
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
    if (kithi_command_retargets(&store->types, command) &&
        !record(world, command->entity, KITH_PAIR(kith_id_type(command->id), KITH_ANY_TARGET),
                absent))
        return false;
    entry *put = record(world, command->entity, command->id,
                        (kithi_pending_value){.is_present = true, .value = command->value});
    if (put && command->is_undoable) {
        put->overwritten = command->value;
        put->pending = as_it_is(store, command->entity, command->id);
    }
    return put != NULL;
}

bool kithi_pending_value_of(kith_world *world, kith_entity entity, kith_id id,
                            kithi_pending_value *pending) {
    *pending = as_it_is(kithi_store_of(world), entity, id);
    if (!kithi_queue_concerns(world, entity, id) && pending->is_present) return true;
    if (!kithi_allocated(&world->fault, catch_up(world, &world->queue.values, note_value)))
        return false;
    *pending = latest_pending_value(world, entity, id);
    return true;
}
