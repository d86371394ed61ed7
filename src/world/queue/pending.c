#include "world/queue/pending.h"

#include "base/hash.h"
#include "storage/access.h"
#include "storage/relations/sources.h"
#include "world/events/observer.h"

/* Stands for an entity's KITH_IS_A pair, whatever its target. Its pending value is that `base`. */
#define BASE KITH_PAIR(KITH_IS_A, KITHI_NOBODY)

static kithi_pending_value with_base(kith_entity base) {
    return (kithi_pending_value){.is_present = base != KITH_NULL, .base = base};
}

static bool names_a_base(kith_id id) {
    return kith_id_type(id) == KITH_IS_A && kithi_is_pair(id) && !kithi_is_wildcard(id);
}

/* Notes each command that a part of the index has not seen. False if memory runs out. */
KITHI_HOT bool catch_up(kith_world *world, const kithi_command **last_seen,
                        bool (*note)(kith_world *, const kithi_command *)) {
    world->queue.index.is_in_use = true;
    const kithi_command *command = *last_seen ? (*last_seen)->next : world->queue.first;
    for (; command; command = command->next) {
        if (!note(world, command)) return false;
        *last_seen = command;
    }
    return true;
}

/* ---- The entities that the queue concerns ---- */

/* The queue has marks of its own, since an observer may be running while the store's are in use. */
static bool note_entity(kith_world *world, kith_entity entity) {
    return kithi_mark(world->heap, &world->queue.index.concerned.entities, &entity, 1);
}

/* Marks as trees the sources that would die with a target. Where removals are observed, it notes
 * those that would lose a pair or an object too. */
static bool note_sources(kith_world *world, kith_entity target) {
    const kithi_store *store = kithi_store_of(world);
    kithi_queue_index *index = &world->queue.index;
    for (const kithi_slot_map *map = NULL; (map = kithi_next_targets_map(store, map, target));) {
        const bool cascades = map->type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY;
        if (!cascades && !kithi_wants(world, KITH_ON_REMOVE)) continue;
        kithi_marks *marks = cascades ? &index->concerned.trees : &index->concerned.entities;
        for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
            const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
            if (!kithi_mark(world->heap, marks, kithi_span_entities(span), span.count))
                return false;
        }
    }
    return true;
}

/* Notes entities with all that would die with them, which includes their descendants. */
static bool note_trees(kith_world *world, const kith_entity *roots, size_t count) {
    kithi_marks *trees = &world->queue.index.concerned.trees;
    size_t next = trees->list.count;
    if (!kithi_mark(world->heap, trees, roots, count)) return false;
    for (; next < trees->list.count; next++) {
        const kith_entity target = trees->list.items[next];
        if (kithi_is_alive(kithi_store_of(world), target) && !note_sources(world, target))
            return false;
    }
    return true;
}

static bool note_put(kith_world *world, const kithi_command *command, const kithi_type *type) {
    const kithi_store *store = kithi_store_of(world);
    /* The entity may be joining a tree that a later call clones or destroys. */
    if (kithi_is_pair(command->id) && type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY)
        return note_trees(world, &command->entity, 1);
    const bool matters = kithi_events_of(&store->types, type) ||
                         kithi_command_retargets(&store->types, command) ||
                         (kithi_call_sets(command->call) &&
                          kithi_find_if_alive(store, command->entity, command->id).column);
    return !matters || note_entity(world, command->entity);
}

/* Whether the entities that get or lose a command's mirrors may be observed, or join a tree. Which
 * they are is known only at its turn. */
static bool mirrors_matter(const kith_world *world, const kithi_command *command,
                           const kithi_type *type) {
    const kithi_types *types = &kithi_store_of(world)->types;
    if (!kithi_command_may_mirror(types, command)) return false;
    return type ? kithi_events_of(types, type) ||
                      type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY
                : world->core->observers.events != 0;
}

/* False if the command's entities cannot be noted. */
static bool note_concern(kith_world *world, const kithi_command *command) {
    const kithi_types *types = &kithi_store_of(world)->types;
    const kithi_type *type = kithi_type_of(types, command->id);
    if (KITHI_UNLIKELY(types->has_symmetric) && mirrors_matter(world, command, type)) return false;
    if (kithi_call_brings_a_value(command->call)) return note_put(world, command, type);
    switch (command->call) {
    case KITHI_ENSURE_PRESENT:
    case KITHI_REMOVE:
    case KITHI_DETACH:
    case KITHI_ANNOUNCE_SET:
    case KITHI_EMIT:
    case KITHI_EMIT_MOVE: return note_entity(world, command->entity);
    case KITHI_DEFER_CALL: return false;
    case KITHI_DESTROY:
        return !kithi_wants(world, KITH_ON_REMOVE) || note_trees(world, &command->entity, 1);
    case KITHI_DESTROY_MANY:
        return !kithi_wants(world, KITH_ON_REMOVE) ||
               note_trees(world, command->victims, command->victim_count);
    case KITHI_SHARE:
    case KITHI_LINK: return !kithi_wants(world, KITH_ON_ADD) || note_entity(world, command->entity);
    case KITHI_ENABLE:
    case KITHI_DISABLE:
    case KITHI_MAKE_PREFAB:
        return !kithi_events_of(types, type) || note_trees(world, &command->entity, 1);
    case KITHI_CLONE:
    case KITHI_INSTANTIATE: return note_trees(world, &command->clone->original, 1);
    default: return !kithi_call_is_bulk(command->call);
    }
}

bool kithi_queue_concerns_everything(kith_world *world) {
    kithi_queue *queue = &world->queue;
    if (!queue->concerns_everything)
        queue->concerns_everything =
            !catch_up(world, &queue->index.concerned.last_seen, note_concern);
    return queue->concerns_everything;
}

bool kithi_queue_concerns(kith_world *world, kith_entity entity, kith_id id) {
    const kithi_queue *queue = &world->queue;
    /* The trees that are being enabled are noted only for observers, and an object never: its value
     * is that of its holders, whose observers read it. A symmetric pair may go with its mirror. */
    const kithi_types *types = &kithi_store_of(world)->types;
    const kithi_type *type = kithi_known_type(types, id);
    const bool may_be_unnoted = id == KITH_DISABLED || type->desc.symmetric ||
                                (type->desc.shared && kithi_events_of(types, type));
    return kithi_queue_concerns_everything(world) || (may_be_unnoted && queue->first) ||
           kithi_is_marked(&queue->index.concerned.entities, entity) ||
           kithi_is_marked(&queue->index.concerned.trees, entity);
}

/* ---- The entities that the queue changes, and those that it spawns ---- */

/* A claimed record has no use for its row, which here numbers it among the queue's spawned. */
static bool note_birth(kith_world *world, const kithi_spawn *spawn) {
    const kithi_entity_index *entities = &kithi_store_of(world)->entities;
    kithi_queue_index *index = &world->queue.index;
    if (!KITHI_ARRAY_RESERVE(world->heap, &index->changed.births, index->changed.births.count + 1))
        return false;
    index->changed.births.items[index->changed.births.count++] =
        (kithi_birth){spawn, index->changed.born};
    for (uint32_t i = 0; i < spawn->count; i++)
        kithi_record_of(entities, spawn->claimed[i])->row = (uint32_t)index->changed.born++;
    return true;
}

static bool changes_a_value(kithi_call call) {
    return kithi_call_brings_a_value(call) || call == KITHI_REMOVE || call == KITHI_DETACH;
}

static bool note_change(kith_world *world, const kithi_command *command) {
    kithi_marks *changed = &world->queue.index.changed.entities;
    if (changes_a_value(command->call))
        return kithi_mark(world->heap, changed, &command->entity, 1);
    if (kithi_call_clones(command->call))
        return kithi_mark(world->heap, changed, &command->clone->copy, 1);
    return !kithi_call_spawns(command->call) || note_birth(world, command->spawn);
}

/* What a claimed entity is spawned with; nothing if its spawn is not among the births. */
static kithi_pending_value as_it_is_born(const kithi_queue_index *index, kith_entity entity,
                                         uint32_t number, kith_id id) {
    const kithi_birth *birth = index->changed.births.items;
    size_t left = index->changed.births.count;
    for (; left > 1; left -= left / 2) {
        if (birth[left / 2].first <= number) birth += left / 2;
    }
    const size_t place = left ? number - birth->first : 0;
    if (!left || place >= birth->spawn->count || birth->spawn->claimed[place] != entity)
        return (kithi_pending_value){0};
    for (size_t i = 0; i < birth->spawn->value_count; i++) {
        const kithi_value *value = &birth->spawn->values[i];
        char *data = kithi_unconst(value->data);
        if (id == BASE && names_a_base(value->id)) return with_base(kith_id_target(value->id));
        if (value->id == id)
            return (kithi_pending_value){.is_present = true,
                                         .value = data ? data + place * value->stride : NULL};
    }
    return (kithi_pending_value){0};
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
    if (!latest || !kithi_map_reserve(world->heap, &queue->index.values.latest, 1)) return NULL;
    kithi_map_entry *filed = find_entry(&queue->index.values.latest, entity, pattern);
    *latest = (entry){entity, pattern, pending, .turn = ++queue->index.values.entries};
    if (filed) {
        latest->earlier = filed->pointer;
    } else {
        filed = kithi_map_insert(&queue->index.values.latest, key_of(entity, pattern));
    }
    return filed->pointer = latest;
}

/* What the entity has now, or is spawned with. */
static kithi_pending_value as_it_is(const kith_world *world, kith_entity entity, kith_id id) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_current_record(&store->entities, entity);
    if (record && kithi_record_table(record) == KITHI_CLAIMED_SLOT)
        return as_it_is_born(&world->queue.index, entity, record->row, id);
    const kithi_table *table = record && id == BASE ? kithi_table_of(store, record) : NULL;
    if (table) return with_base(kithi_table_base(table));
    const kithi_place place = kithi_find_if_alive(store, entity, id);
    return (kithi_pending_value){.is_present = place.column != NULL,
                                 .value = kithi_value_of(place)};
}

/* What the entity will have just before `*turn`, which becomes that of the entry that says so. For
 * a clone it may be only the way to its original. */
static kithi_pending_value own_pending_value(const kith_world *world, kith_entity entity,
                                             kith_id id, size_t *turn) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_map *entries = &world->queue.index.values.latest;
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
    kithi_pending_value pending = latest ? latest->pending : as_it_is(world, entity, id);
    if (overwritten && (!latest || latest->overwritten)) pending.value = overwritten;
    if (latest) *turn = latest->turn;
    return pending;
}

static kithi_pending_value latest_pending_value(const kith_world *world, kith_entity entity,
                                                kith_id id) {
    size_t turn = SIZE_MAX;
    kithi_pending_value pending = own_pending_value(world, entity, id, &turn);
    kithi_clone_order *const through = pending.through;
    while (pending.through) {
        const kithi_clone_order *clone = pending.through;
        if (clone->is_instance && id == BASE) return with_base(clone->original);
        if (clone->is_instance &&
            kithi_is_inheritable(kithi_known_type(&kithi_store_of(world)->types, id), id))
            return (kithi_pending_value){0};
        pending = own_pending_value(world, clone->original, id, &turn);
    }
    if (through && id == KITH_PREFAB) pending.is_present = false;
    pending.through = through;
    return pending;
}

static bool note_value(kith_world *world, const kithi_command *command) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_call call = command->call;
    const kithi_pending_value absent = {0};
    if (kithi_call_clones(call))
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
        put->pending = as_it_is(world, command->entity, command->id);
    }
    return put != NULL;
}

static bool note_value_and_base(kith_world *world, const kithi_command *command) {
    if (!note_value(world, command)) return false;
    if (!changes_a_value(command->call) || !names_a_base(command->id)) return true;
    const kith_entity named = kith_id_target(command->id);
    const kithi_pending_value old = latest_pending_value(world, command->entity, BASE);
    const bool removes = command->call == KITHI_REMOVE;
    /* A set has swept the old base away. Any other call leaves one that it does not name. */
    const bool has_effect = removes ? old.is_present && old.base == named : !old.is_present;
    return !has_effect ||
           record(world, command->entity, BASE, with_base(removes ? KITH_NULL : named));
}

bool kithi_pending_value_of(kith_world *world, kith_entity entity, kith_id id,
                            kithi_pending_value *pending) {
    kithi_queue_index *index = &world->queue.index;
    if (!kithi_allocated(&world->fault, catch_up(world, &index->changed.last_seen, note_change)))
        return false;
    *pending = as_it_is(world, entity, id);
    const bool is_settled = pending->is_present && kithi_is_alive(kithi_store_of(world), entity) &&
                            !kithi_queue_concerns(world, entity, id);
    if (is_settled || !kithi_is_marked(&index->changed.entities, entity)) return true;
    if (!kithi_allocated(&world->fault,
                         catch_up(world, &index->values.last_seen, note_value_and_base)))
        return false;
    *pending = latest_pending_value(world, entity, id);
    return true;
}

bool kithi_pending_inherited_value(kith_world *world, kith_entity entity, kith_id id,
                                   kithi_pending_value *pending) {
    /* A queued pair that is going to be refused may close a cycle, so the steps are counted. */
    for (size_t left = kithi_store_of(world)->entities.records.count; left; left--) {
        if (!kithi_pending_value_of(world, entity, BASE, pending)) return false;
        if (!pending->is_present) break;
        entity = pending->base;
        if (!kithi_pending_value_of(world, entity, id, pending)) return false;
        if (pending->is_present) break;
    }
    return true;
}
