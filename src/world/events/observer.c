#include "world/events/observer.h"

#include "storage/access.h"
#include "storage/relations/sources.h"
#include "world/errors/report.h"
#include "world/loops.h"

static KITHI_COLD bool fail_unwound(kith_world *world, bool is_early) {
    KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY,
               .text =
                   "an observer has called kith_unwind, which cuts short the call that set it off");
    if (!is_early) kithi_report(world, "kith_unwind");
    kithi_force_defer(world);
    return false;
}

KITHI_HOT bool call_observer(kith_world *world, kith_observer *observer, kith_event event,
                             kith_entity entity, kith_id id, bool is_early) {
    const uint64_t unwinds = world->unwinds;
    const kithi_defer_mark mark = kithi_mark_defers(world);
    kithi_force_defer(world);
    world->core->running_observer.callback = &observer->callback;
    observer->desc.fn(world, event, entity, id, observer->desc.ctx);
    kithi_rewind_defers(world, mark);
    kithi_end_running(&world->core->running_observer);
    return !KITHI_UNLIKELY(world->unwinds != unwinds) || fail_unwound(world, is_early);
}

/* Whether an observer in one of the id's chains asks for this event. */
KITHI_HOT bool hears(const kith_observer *observer, kith_event event, kith_entity entity,
                     kith_id id, const kithi_type *type) {
    return (observer->desc.events & event) &&
           (observer->desc.id == id || kithi_matches(observer->desc.id, id, type)) &&
           (!KITHI_UNLIKELY(observer->filter.is_given) ||
            observer->callback.core->observers.matcher->matches(observer, entity));
}

static KITHI_NOINLINE bool raise_in_turn(kith_world *world, kith_event event, kith_entity entity,
                                         kith_id id, const kithi_type *type) {
    kithi_observers *observers = &world->core->observers;
    const uint64_t newest = world->core->callback_clock;
    const uint64_t number = ++observers->raised;
    kithi_listeners left;
    for (kithi_find_listeners(&left, observers, type, id); left.count;) {
        kith_observer *observer = kithi_next_listener(&left);
        if (observer->last_heard == number || observer->callback.serial > newest ||
            !hears(observer, event, entity, id, type))
            continue;
        observer->last_heard = number;
        const uint64_t edits = observers->edits;
        if (!call_observer(world, observer, event, entity, id, event == KITH_ON_REMOVE))
            return false;
        /* It may have made, replaced or freed observers, itself too. */
        if (observers->edits != edits) kithi_find_listeners(&left, observers, type, id);
    }
    return true;
}

bool kithi_raise(kith_world *world, kith_event event, kith_entity entity, kith_id id) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_observers *observers = &world->core->observers;
    const kithi_type *type = kithi_known_type(&store->types, id);
    /* Observers of emitted events are not counted, so that they leave the type quiet. */
    if (!((kithi_events_of(&store->types, type) | KITH_ON_EMIT) & event) ||
        kithi_is_object(store, entity) || observers->are_muted)
        return true;
    kith_observer *first = type->audience.first;
    if ((first && first->next) || observers->of_any_type.first ||
        (observers->of_pairs.count && kithi_is_pair(id)))
        return raise_in_turn(world, event, entity, id, type);
    /* Most types have one observer at most, so there are no turns to keep. */
    return !first || !hears(first, event, entity, id, type) ||
           call_observer(world, first, event, entity, id, event == KITH_ON_REMOVE);
}

KITHI_NOINLINE bool kithi_call_watcher(kith_world *world, kith_observer *observer, kith_event event,
                                       kith_entity entity, bool is_early) {
    return call_observer(world, observer, event, entity, KITH_NULL, is_early);
}

bool kithi_raise_for_watchers(kith_world *world, kith_entity entity,
                              unsigned (*event_for)(const kith_observer *, const void *ctx),
                              const void *ctx, bool is_early) {
    kithi_observers *observers = &world->core->observers;
    const uint64_t newest = world->core->callback_clock;
    const uint64_t number = ++observers->raised;
    for (kith_observer *observer = observers->are_muted ? NULL : observers->first_watcher;
         observer;) {
        const uint64_t edits = observers->edits;
        const unsigned event = observer->last_heard == number || observer->callback.serial > newest
                                   ? 0
                                   : event_for(observer, ctx);
        observer->last_heard = number;
        if (event && !kithi_call_watcher(world, observer, (kith_event)event, entity, is_early))
            return false;
        observer = observers->edits == edits ? observer->next_watcher : observers->first_watcher;
    }
    return true;
}

KITHI_COLD void kithi_run_deferred(kith_world *world, const kithi_deferred_call *call) {
    const uint64_t unwinds = world->unwinds;
    const kithi_defer_mark mark = kithi_mark_defers(world);
    kithi_force_defer(world);
    call->fn(world, call->data);
    kithi_rewind_defers(world, mark);
    if (world->unwinds != unwinds) fail_unwound(world, false);
}

/* Events come in the order of ids. A table has its values' columns in that order, and then its
 * tags'. */
static bool raise_for_columns(kith_world *world, kith_event event, kith_entity entity,
                              const kithi_table *table) {
    const kithi_types *types = &kithi_store_of(world)->types;
    const kithi_column *const first_tag = table->columns + table->rows.column_count;
    const kithi_column *const end = table->columns + table->width;
    for (const kithi_column *value = table->columns + 1, *tag = first_tag;
         value != first_tag || tag != end;) {
        const kithi_column *column =
            tag == end || (value != first_tag && value->id < tag->id) ? value++ : tag++;
        if ((kithi_events_of(types, column->type) & event) &&
            !kithi_raise(world, event, entity, column->id))
            return false;
    }
    return true;
}

bool kithi_raise_for_matches(kith_world *world, kith_event event, kith_entity entity,
                             kith_id pattern) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_record_of(&store->entities, entity);
    if (pattern == KITHI_EVERY_ID && !kithi_record_chain(record))
        return raise_for_columns(world, event, entity, kithi_table_of(store, record));
    KITHI_EACH_PLACE (place, store, entity, pattern) {
        if (!kithi_raise(world, event, entity, kithi_id_at_inline(place))) return false;
    }
    return true;
}

bool kithi_raise_for_spawn(kith_world *world, const kithi_spawn *spawn,
                           const kith_entity *entities) {
    unsigned events = 0;
    for (size_t i = 0; i < spawn->value_count; i++)
        events |= kithi_events_of(&kithi_store_of(world)->types, spawn->values[i].type);
    for (uint32_t at = 0; at < spawn->count && (events & KITH_ON_ADD); at++) {
        for (size_t i = 0; i < spawn->value_count; i++) {
            if (!kithi_raise(world, KITH_ON_ADD, entities[at], kithi_stored_id(&spawn->values[i])))
                return false;
        }
        if (!kithi_raise_for_life(world, KITH_ON_ENTER, entities[at])) return false;
    }
    return true;
}

static bool is_missed(const kithi_store *store, const kithi_type *type) {
    return kithi_events_of(&store->types, type) & KITH_ON_REMOVE;
}

bool kithi_would_be_missed(const kith_world *world, kith_entity entity) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_record_of(&store->entities, entity);
    const kithi_table *table = kithi_table_of(store, record);
    for (uint32_t i = 1; i < table->width; i++) {
        if (is_missed(store, table->columns[i].type)) return true;
    }
    const kithi_slot_map *map = kithi_chain_first(&store->slot_maps, record, entity);
    while (map && !is_missed(store, map->type))
        map = kithi_chain_next(&store->slot_maps, map, entity);
    return map != NULL;
}

static bool raise_for_survivors_in(kith_world *world, const kithi_slot_map *map, kith_entity target,
                                   kith_id id) {
    const kithi_store *store = kithi_store_of(world);
    for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
        const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
        for (uint32_t i = 0; i < span.count; i++) {
            const kith_entity source = kithi_span_entities(span)[i];
            if (!kithi_is_marked(&store->marks, source) &&
                !kithi_raise(world, KITH_ON_REMOVE, source, id))
                return false;
        }
    }
    return true;
}

static bool raise_for_survivors(kith_world *world, kith_entity target) {
    const kithi_store *store = kithi_store_of(world);
    for (const kithi_type *type = kithi_next_relation_to(store, target, KITH_NULL); type;
         type = kithi_next_relation_to(store, target, type->desc.id)) {
        if (!is_missed(store, type)) continue;
        if ((type->desc.shared &&
             !raise_for_survivors_in(world, kithi_sharers_map(type), target, type->desc.id)) ||
            !raise_for_survivors_in(world, kithi_targets_map(type), target,
                                    KITH_PAIR(type->desc.id, target)))
            return false;
    }
    return true;
}

/* Children come before their parents. */
static bool raise_for_tree(kith_world *world, kith_entity top) {
    const kithi_store *store = kithi_store_of(world);
    for (kith_entity entity = kithi_first_leaf(store, top);;) {
        if (!kithi_raise_for_life(world, KITH_ON_EXIT, entity) ||
            !raise_for_survivors(world, entity) ||
            !kithi_raise_for_matches(world, KITH_ON_REMOVE, entity, KITHI_EVERY_ID))
            return false;
        if (entity == top) return true;
        entity = kithi_next_in_post_order(store, entity);
    }
}

bool kithi_raise_for_the_doomed(kith_world *world, const kith_entity *order, size_t count) {
    const kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < count; i++) {
        if (!kithi_is_marked(&store->marks, kithi_parent_of(store, order[i])) &&
            !raise_for_tree(world, order[i]))
            return false;
    }
    return true;
}

bool kithi_raise_for_everything(kith_world *world) {
    const kithi_store *store = kithi_store_of(world);
    for (kith_entity entity = KITH_NULL; (entity = kithi_next_in_forest(store, entity));) {
        if (!kithi_raise_for_death(world, entity)) return false;
    }
    return true;
}
