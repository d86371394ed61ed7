#include "world/change/apply.h"

#include "query/changes/by_table.h"
#include "storage/change/commit.h"
#include "storage/change/put.h"
#include "storage/change/rules.h"
#include "storage/relations/sources.h"
#include "world/change/symmetric.h"
#include "world/errors/check_args.h"
#include "world/events/observer.h"
#include "world/events/old_value.h"
#include "world/table_events.h"

typedef struct selection {
    kithi_run **end;
    kithi_run *last;
} selection;

/* A run, with room behind it for `entity_count` entities. */
static kithi_run *add_run(kith_world *world, selection *selected, kithi_table *table,
                          size_t entity_count) {
    kithi_run *run = kithi_take(world, &world->scratch,
                                sizeof *run + entity_count * sizeof(kith_entity), KITHI_ALIGN);
    if (!run) return NULL;
    *run = (kithi_run){.table = table};
    *selected->end = selected->last = run;
    selected->end = &run->next;
    return run;
}

static bool select_entity(kith_world *world, selection *selected, kithi_table *table,
                          kith_entity entity) {
    kithi_run *run = selected->last;
    /* The last run ends the arena, so it can grow for as long as its chunk lasts. */
    if (run && run->entities && run->table == table && world->scratch.at.room >= sizeof entity) {
        kithi_take(world, &world->scratch, sizeof entity, KITHI_ALIGN);
    } else {
        run = add_run(world, selected, table, 1);
        if (!run) return false;
    }
    kith_entity *entities = (kith_entity *)(run + 1);
    entities[run->count++] = entity;
    run->entities = entities;
    return true;
}

static bool select_entities(kith_world *world, selection *selected, const kith_entity *entities,
                            size_t count) {
    const kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < count; i++) {
        kithi_table *table = kithi_table_of(store, kithi_record_of(&store->entities, entities[i]));
        if (entities == kithi_row_entities(&table->rows) && count == table->rows.count) {
            kithi_run *run = add_run(world, selected, table, 0);
            if (run) run->count = table->rows.count;
            return run != NULL;
        }
        if (!select_entity(world, selected, table, entities[i])) return false;
    }
    return true;
}

bool kithi_select_matches(kith_world *world, kith_query *query, kithi_run **runs) {
    selection selected = {.end = runs};
    *runs = NULL;
    kithi_cursor *cursor =
        kithi_start_run(world, &(kithi_request){.query = query, .purpose = KITHI_TO_LIST});
    if (!cursor) return false;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(cursor));) {
        if (!select_entities(world, &selected, batch->entities, batch->count)) return false;
    }
    return kithi_check_run(world, cursor);
}

bool kithi_select_tree(kith_world *world, kith_entity root, kithi_run **runs) {
    kithi_store *store = kithi_store_of(world);
    selection selected = {.end = runs};
    *runs = NULL;
    const bool succeeded =
        kithi_allocated(&world->fault, kithi_mark_tree(store, root)) &&
        select_entities(world, &selected, store->marks.list.items, store->marks.list.count);
    kithi_clear_marks(&store->marks);
    return succeeded;
}

/* What a put is going to do to each entity, noted beforehand, to be raised as events afterwards. */
typedef struct put_events {
    struct put_event {
        kith_entity entity;
        kith_event event;
    } * items;
    size_t count;
    kithi_transition *transitions;
    bool keeps_old_values;
} put_events;

/* The pattern of the pairs that a put replaces; KITH_NULL if its relation is not exclusive. */
static kith_id rivals_of(const kithi_value *value) {
    return value->type->desc.exclusive && kithi_is_pair(kithi_stored_id(value))
               ? KITH_PAIR(kith_id_type(value->id), KITH_ANY_TARGET)
               : KITH_NULL;
}

static bool list_events(kith_world *world, const kithi_put *put, put_events *events) {
    const kithi_store *store = kithi_store_of(world);
    const unsigned wants = kithi_events_of(&store->types, put->value->type);
    if (!wants || !put->runs) return true;
    size_t entity_count = 0;
    for (const kithi_run *run = put->runs; run; run = run->next) entity_count += run->count;
    events->items = kithi_take(world, &world->scratch,
                               kithi_bytes_for(entity_count, sizeof *events->items), KITHI_ALIGN);
    if (!events->items) return false;
    const bool sets = put->overwrites && !kithi_is_tag(put->value->type);
    for (const kithi_run *run = put->runs; run; run = run->next) {
        for (uint32_t i = 0; i < run->count; i++) {
            const kith_entity entity = kithi_run_entities(run)[i];
            const bool is_present =
                kithi_find(store, entity, kithi_stored_id(put->value)).column != NULL;
            if (sets || !is_present)
                events->items[events->count++] =
                    (struct put_event){entity, is_present ? KITH_ON_SET : KITH_ON_ADD};
        }
    }
    events->keeps_old_values = sets && (wants & KITHI_WANTS_OLD_VALUES);
    return (!events->keeps_old_values ||
            kithi_reserve_old_values(world, put->value->type, events->count)) &&
           kithi_foresee(world, wants,
                         (kithi_change){put->runs, kithi_stored_id(put->value),
                                        .lost = rivals_of(put->value)},
                         &events->transitions);
}

/* The old values are kept last, since the observers may still write to them. */
static bool raise_before_put(kith_world *world, const kithi_value *value,
                             const put_events *events) {
    const struct put_event *const end = events->items + events->count;
    const kith_id rivals = rivals_of(value);
    if (!kithi_raise_foreseen(world, KITH_ON_EXIT, events->transitions)) return false;
    for (const struct put_event *item = events->items; rivals && item != end; item++) {
        if (item->event == KITH_ON_ADD &&
            !kithi_raise_for_matches(world, KITH_ON_REMOVE, item->entity, rivals))
            return false;
    }
    for (const struct put_event *item = events->items; events->keeps_old_values && item != end;
         item++) {
        if (item->event == KITH_ON_SET)
            kithi_keep_old_value(
                &world->queue,
                kithi_value_at(kithi_find(kithi_store_of(world), item->entity, value->id)));
    }
    return true;
}

static void raise_after_put(kith_world *world, const kithi_value *value, const put_events *events) {
    const kith_id id = kithi_stored_id(value);
    const size_t size = value->type->desc.size;
    const char *old = events->keeps_old_values ? world->queue.old_values.data : NULL;
    bool goes_on = true;
    for (size_t i = 0; i < events->count && goes_on; i++) {
        const struct put_event item = events->items[i];
        goes_on = item.event == KITH_ON_SET ? kithi_raise_set(world, item.entity, id, old)
                                            : kithi_raise(world, KITH_ON_ADD, item.entity, id);
        if (old && item.event == KITH_ON_SET) old += size;
    }
    kithi_drop_old_values(&world->queue);
    if (goes_on) kithi_raise_foreseen(world, KITH_ON_ENTER, events->transitions);
}

/* A tracker must also hear of a value that is added, which may take the place of one that it saw.
 */
static void note_writes(const kithi_store *store, const kithi_put *put) {
    const kithi_value *value = put->value;
    for (const kithi_run *run = put->runs; run; run = run->next) {
        if (put->overwrites && !run->to)
            kithi_note_write_in(run->table, value->type, value->id, NULL);
        for (uint32_t i = 0; value->type->watchers && i < run->count; i++) {
            const kith_entity *entity = &kithi_run_entities(run)[i];
            if (put->overwrites || !kithi_find(store, *entity, kithi_stored_id(value)).column)
                kithi_tell_watchers(store, &(kithi_writes){value->type, value->id, entity, 1,
                                                           .column = KITHI_NONE});
        }
    }
}

bool kithi_put_on_runs(kith_world *world, kithi_run *runs, kithi_value *value, bool overwrites) {
    kithi_store *store = kithi_store_of(world);
    kithi_put put = {.runs = runs, .value = value, .overwrites = overwrites};
    if (kithi_is_pair(value->id)) {
        if (!kithi_rules_allow_put(store, &put, &world->fault)) return false;
        if (value->type->desc.symmetric) return kithi_put_with_mirrors(world, &put);
    }
    void *room = NULL;
    if (value->data && !value->is_owned) {
        room = kithi_take_inline(world, &world->scratch, value->type->desc.size,
                                 value->type->desc.align);
        if (!room) return false;
    }
    put_events events = {0};
    if (!list_events(world, &put, &events) ||
        !kithi_finish_reserving(world, kithi_reserve_put(store, &put, &world->fault)))
        return false;
    if (!put.has_takers) return true;

    /* The value is copied before an observer can touch its source, and retained in case of a
     * longjmp. */
    if (room) {
        kithi_stage_value(value, room);
        world->queue.in_hand = *value;
    }
    if (events.count && !raise_before_put(world, value, &events)) return false;
    if (room) world->queue.in_hand.is_owned = false;
    if (kithi_has_trackers(value->type) && !kithi_is_tag(value->type)) note_writes(store, &put);
    kithi_commit_put(store, &put);
    if (events.count) raise_after_put(world, value, &events);
    return true;
}

bool kithi_remove_from_runs(kith_world *world, kithi_run *runs, kith_id pattern) {
    kithi_store *store = kithi_store_of(world);
    if (kithi_may_have_mirrors(&store->types, pattern) &&
        kithi_removal_has_mirrors(store, runs, pattern))
        return kithi_remove_with_mirrors(world, runs, pattern);
    if (!kithi_rules_allow_removal(store, runs, pattern, &world->fault) ||
        !kithi_finish_reserving(world,
                                kithi_reserve_removal(store, runs, pattern, &world->fault))) {
        return false;
    }
    const kithi_type *type = kithi_type_of(&store->types, pattern);
    const unsigned events =
        type ? kithi_events_of(&store->types, type) : world->core->observers.events;
    kithi_transition *transitions = NULL;
    if (!kithi_foresee(world, events, (kithi_change){runs, .lost = pattern}, &transitions) ||
        !kithi_raise_foreseen(world, KITH_ON_EXIT, transitions))
        return false;
    for (const kithi_run *run = runs; run && (events & KITH_ON_REMOVE); run = run->next) {
        for (uint32_t i = 0; i < run->count; i++) {
            if (!kithi_raise_for_matches(world, KITH_ON_REMOVE, kithi_run_entities(run)[i],
                                         pattern))
                return false;
        }
    }
    kithi_commit_removal(store, runs, pattern);
    kithi_raise_foreseen(world, KITH_ON_ENTER, transitions);
    return true;
}

bool kithi_fail_reserving(kith_world *world, kith_entity entity, kith_id id) {
    return world->fault.code == KITHI_FAULT_MEMORY &&
           KITHI_FAIL(&world->fault, KITHI_FAULT_MEMORY_FOR_ID, .entity = entity, .id = id);
}

bool kithi_apply_overwrite(kith_world *world, kith_entity entity, kithi_value *value,
                           void *present) {
    if (!present || present == value->data) return true;
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    /* The caller's value may borrow from the old one, so it is copied before that is dropped. */
    if (value->type->desc.hooks.drop && value->data && !value->is_owned) {
        void *room =
            kithi_take(world, &world->scratch, value->type->desc.size, value->type->desc.align);
        if (!room) return kithi_fail_reserving(world, entity, value->id);
        kithi_stage_value(value, room);
    }
    kithi_commit_overwrite(value, present, 1);
    kithi_arena_rewind(&world->scratch, mark);
    return true;
}

/* Whether the entity can have the id by this call at all. An object has only its own value, and
 * others reach a shared type only by a reference to an object. */
static bool check_kind(kith_world *world, kithi_call call, kith_entity entity,
                       const kithi_value *value, kithi_place present) {
    const bool is_reference = call == KITHI_SHARE || call == KITHI_LINK;
    const bool is_own_value = present.column && !kithi_object_at(present);
    if ((is_reference || !is_own_value) &&
        !kithi_check_ordinary(world, entity, "have anything but its value"))
        return false;
    return !value->type->desc.shared || is_reference || is_own_value ||
           (present.column && kithi_call_ensures(call)) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_SHARED, .entity = entity, .id = value->id);
}

/* Has the value that kith_ensure() adds start as the one that the entity inherits, if any. */
static bool choose_start(kith_world *world, kith_entity entity, kithi_value *value) {
    if (kithi_is_inheritable(value->type, value->id))
        value->data =
            kithi_value_at(kithi_find_inherited(kithi_store_of(world), entity, value->id));
    return kithi_check_making(value->type, value->data, false, &world->fault);
}

/* A value that is moved onto itself leaves no old one. */
static KITHI_COLD bool set_keeping_old(kith_world *world, kith_entity entity, kithi_value *value,
                                       void *present) {
    const bool has_old = !value->is_owned || value->data != present;
    if (has_old && !kithi_overwrite_keeping(world, value, present))
        return kithi_fail_reserving(world, entity, value->id);
    kithi_note_write(kithi_store_of(world), entity, value->id);
    kithi_raise_set(world, entity, value->id, has_old ? world->queue.old_values.data : NULL);
    kithi_drop_old_values(&world->queue);
    return true;
}

bool kithi_put_on_entity(kith_world *world, kithi_call call, kith_entity entity,
                         kithi_value *value) {
    const kith_id id = kithi_stored_id(value);
    const kithi_place present = kithi_find(kithi_store_of(world), entity, id);
    if (!check_kind(world, call, entity, value, present)) return false;
    if (!present.column) {
        if (call == KITHI_ENSURE_PRESENT && !choose_start(world, entity, value)) return false;
        kithi_run run = kithi_select_one(world, &entity);
        return kithi_put_on_runs(world, &run, value, kithi_call_sets(call)) ||
               kithi_fail_reserving(world, entity, id);
    }
    if (!kithi_call_sets(call) && !kithi_call_ensures(call)) {
        return KITHI_FAIL(&world->fault,
                          kithi_call_adds(call) ? KITHI_FAULT_EXISTS : KITHI_FAULT_HELD,
                          .entity = entity, .id = id);
    }
    if (call == KITHI_ENSURE_PRESENT || kithi_is_tag(value->type)) return true;
    if (kithi_keeps_old_values(world, value->type) && kithi_call_sets(call))
        return set_keeping_old(world, entity, value, kithi_value_at(present));
    if (!kithi_apply_overwrite(world, entity, value, kithi_value_at(present))) return false;
    kithi_note_write(kithi_store_of(world), entity, id);
    if (kithi_call_sets(call)) kithi_raise(world, KITH_ON_SET, entity, id);
    return true;
}

bool kithi_remove_from_entity(kith_world *world, kithi_call call, kith_entity entity,
                              kith_id pattern) {
    const kithi_store *store = kithi_store_of(world);
    if (!kithi_find(store, entity, pattern).column) {
        const kithi_type *type = kithi_type_of(&store->types, pattern);
        return call == KITHI_DETACH ||
               KITHI_FAIL(&world->fault, KITHI_FAULT_MISSING, .entity = entity, .id = pattern,
                          .text = type && kithi_is_inheritable(type, pattern) ? " of its own" : "");
    }
    kithi_run run = kithi_select_one(world, &entity);
    return kithi_check_ordinary(world, entity, "lose its value") &&
           (kithi_remove_from_runs(world, &run, pattern) ||
            kithi_fail_reserving(world, entity, pattern));
}

bool kithi_apply_spawn(kith_world *world, kithi_spawn *spawn, kith_entity *out) {
    kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < spawn->value_count; i++) {
        if (kithi_is_pair(spawn->values[i].id) &&
            !kithi_rules_allow_target(store, &spawn->values[i], &world->fault))
            return false;
    }
    if (KITHI_UNLIKELY(store->types.has_symmetric) && kithi_spawn_has_mirrors(spawn))
        return kithi_spawn_with_mirrors(world, spawn, out);
    if (!kithi_finish_reserving(world, kithi_reserve_spawn(store, spawn, &world->fault)))
        return false;
    const kith_entity *entities = kithi_commit_spawn(store, spawn);
    kithi_remember_spawn(store, spawn);
    if (out) kithi_copy_bytes(out, entities, spawn->count * sizeof *out);
    if (kithi_wants(world, KITH_ON_ADD)) kithi_raise_for_spawn(world, spawn, entities);
    return true;
}
