#include "model/player.h"

#include "model/dice.h"
#include "model/journal.h"
#include "model/model.h"
#include "support/support.h"

#include <string.h>

/* Room for the values that a call passes for one id. */
typedef struct Literals {
    _Alignas(WIDE_ALIGN) char bytes[MAX_GROUP * sizeof(Wide)];
} Literals;

static kith_value value_for(const Call *call, kith_id id, Literals *room) {
    const size_t size = traits(id) ? traits(id)->size : 0;
    if (size == 0 || call->number == 0) return (kith_value){.id = id};
    const size_t count = call->counts_up && call->births > 0 ? call->births : 1;
    memset(room->bytes, 0, count * size);
    for (size_t i = 0; i < count; i++) write_value(room->bytes + i * size, id, number_for(call, i));
    return (kith_value){id, room->bytes, count > 1 ? size : 0};
}

static kith_status outcome(kith_world *view, kith_entity *born, kith_entity handle) {
    *born = handle;
    return handle ? KITH_OK : kith_last_error(view);
}

/* Whether to make a call by its twin that moves. That has the same outcome where the values can be
 * copied, and the ledger's are the only ones that a test can own. */
static bool should_move(const Call *call, const kith_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const kith_type_desc *type = traits(values[i].id);
        if (type && type->hooks.drop &&
            (!type->hooks.copy || type->hooks.drop != traits(Owned_id)->hooks.drop))
            return false;
    }
    return call->number % 2 != 0;
}

static bool is_owning(kith_value value) {
    return value.data && traits(value.id)->hooks.drop;
}

static kith_entity spawn_or_object_by_move(kith_world *view, const Call *call,
                                           const kith_value *values, Literals *rooms,
                                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_owning(values[i])) owned_make((Owned *)rooms[i].bytes, call->number);
    }
    const kith_entity made = call->verb == DO_SPAWN
                                 ? kith_spawn_move(view, values, count)
                                 : kith_object_new_move(view, call->id, rooms->bytes);
    for (size_t i = 0; i < count && !made; i++) {
        if (is_owning(values[i])) owned_drop((Owned *)rooms[i].bytes);
    }
    return made;
}

static kith_entity perform_object(kith_world *view, const Call *call, Literals *room) {
    const kith_value value = value_for(call, call->id, room);
    return should_move(call, &value, 1) ? spawn_or_object_by_move(view, call, &value, room, 1)
                                        : kith_object_new(view, call->id, value.data);
}

static kith_status perform_spawn(kith_world *view, const Call *call, kith_entity *born) {
    Literals rooms[MAX_SPAWNED];
    kith_value values[MAX_SPAWNED];
    size_t count = 0;
    for (; call->spawned[count]; count++) {
        values[count] = value_for(call, call->spawned[count], &rooms[count]);
    }
    if (call->verb == DO_SPAWN_MANY)
        return kith_spawn_many(view, values, count, call->births, born);
    if (should_move(call, values, count))
        return outcome(view, born, spawn_or_object_by_move(view, call, values, rooms, count));
    return outcome(view, born, count > 0 ? kith_spawn(view, values, count) : kith_create(view));
}

static kith_status perform_set_move(kith_world *view, const Call *call, void *literal) {
    const bool owns = traits(call->id) && traits(call->id)->hooks.drop;
    if (owns) owned_make(literal, call->number);
    const kith_status status = kith_set_move(view, call->entities[0], call->id, literal);
    if (owns && status != KITH_OK) owned_drop(literal);
    return status;
}

static kith_status perform_write(kith_world *view, const Call *call, void *value) {
    if (!value) return kith_last_error(view);
    const int32_t found = read_value(value, call->id);
    write_value(value, call->id, call->number ? call->number : found);
    return KITH_OK;
}

static kith_status perform_clone(kith_world *view, const Call *call, kith_entity *born) {
    const kith_entity original = call->entities[0];
    const bool inherits = call->verb == DO_INSTANTIATE;
    const kith_entity parent = inherits ? kith_id_target(call->id) : kith_parent(view, original);
    before_clone(original, parent);
    const kith_entity clone =
        inherits ? kith_instantiate(view, original, parent) : kith_clone(view, original);
    after_clone(clone);
    return outcome(view, born, clone);
}

kith_status perform(kith_world *view, const Call *call, kith_entity *born) {
    const kith_id id = call->id;
    const kith_entity entity = call->entities[0];
    kith_query *query = played_query(call->query);
    Literals room;
    const void *value = value_for(call, id, &room).data;
    switch (call->verb) {
    case DO_DESTROY: return kith_destroy(view, entity);
    case DO_DESTROY_MANY: return kith_destroy_many(view, call->entities, call->entity_count);
    case DO_ADD: return kith_add(view, entity, id, value);
    case DO_SET_OBJECT:
    case DO_SET: return kith_set(view, entity, id, value);
    case DO_SET_MOVE: return perform_set_move(view, call, room.bytes);
    case DO_ENSURE: return perform_write(view, call, kith_ensure(view, entity, id));
    case DO_WRITE: return perform_write(view, call, kith_get_mut(view, entity, id));
    case DO_REMOVE: return kith_remove(view, entity, id);
    case DO_ADD_ALL: return kith_add_all(view, query, id, value);
    case DO_SET_ALL: return kith_set_all(view, query, id, value);
    case DO_REMOVE_ALL: return kith_remove_all(view, query, id);
    case DO_DESTROY_ALL: return kith_destroy_all(view, query);
    case DO_REPLACE_QUERY: return replace_query(call->query, &call->desc);
    case DO_SET_PARENT: return kith_set_parent(view, entity, kith_id_target(id));
    case DO_SET_NAME: return kith_set_name(view, entity, call->name);
    case DO_ENABLE:
    case DO_DISABLE: return kith_enable(view, entity, call->verb == DO_ENABLE);
    case DO_MAKE_PREFAB: return kith_make_prefab(view, entity);
    case DO_CLONE:
    case DO_INSTANTIATE: return perform_clone(view, call, born);
    case DO_NEW_OBJECT: return outcome(view, born, perform_object(view, call, &room));
    case DO_RELEASE: return kith_object_release(view, entity);
    case DO_SHARE: return kith_share(view, entity, kith_id_target(id));
    case DO_LINK: return kith_link(view, entity, kith_id_target(id));
    case DO_CLEAR: return kith_world_clear(view);
    case DO_EMIT: return kith_emit(view, entity, id, value);
    case DO_DEFER:
        return kith_defer_call(view, run_deferred, (Call[]){undeferred(*call)}, sizeof *call);
    default: return perform_spawn(view, call, born);
    }
}

Call realised(Call call) {
    call.id = real(call.id);
    for (size_t i = 0; i < call.entity_count; i++) call.entities[i] = real(call.entities[i]);
    for (kith_id *id = call.spawned; *id; id++) *id = real(*id);
    return call;
}

kith_status play(const Call *call) {
    const Call made = realised(*call);
    if (!kith_is_queueing(world)) forget_clones();
    return perform(world, &made, handle_of(call->first_born));
}

/* Plays what a bulk call does to one entity, if it does anything. */
static void play_part(Call call, kith_entity alias) {
    const bool has = kith_owns(world, real(alias), real(call.id));
    switch (call.verb) {
    case DO_DESTROY_MANY:
    case DO_DESTROY_ALL:
        if (!kith_alive(world, real(alias))) return;
        call.verb = DO_DESTROY;
        break;
    case DO_ADD_ALL:
        if (has) return;
        call.verb = DO_ADD;
        break;
    case DO_SET_ALL: call.verb = DO_SET; break;
    case DO_REMOVE_ALL:
        if (!has) return;
        call.verb = DO_REMOVE;
        break;
    default: break;
    }
    call.entities[0] = alias;
    call.entity_count = 1;
    expect_ok(play(&call));
}

void play_one_by_one(const Call *call) {
    for (size_t i = 0; call->entity_count == 0 && i < call->births; i++) {
        Call single = *call;
        if (single.verb == DO_SPAWN_MANY) single.verb = DO_SPAWN;
        single.number = number_for(call, i);
        single.first_born += i;
        single.births = 1;
        expect_ok(play(&single));
    }
    for (size_t i = 0; i < call->entity_count; i++) play_part(*call, call->entities[i]);
    if (!works_on_matches(call)) return;

    kith_entity matches[MAX_BIRTHS];
    bool seen[MAX_BIRTHS] = {false};
    size_t count = 0;
    for (kith_iter it = kith_query_iter(world, played_query(call->query)); kith_next(&it);) {
        for (size_t row = 0; row < it.count; row++) {
            const kith_entity alias = alias_of(it.entities[row]);
            if (!seen[kith_entity_slot(alias)]) matches[count++] = alias;
            seen[kith_entity_slot(alias)] = true;
        }
    }
    for (size_t i = 0; i < count; i++) play_part(*call, matches[i]);
}

void collect_at_random(uint64_t *whim) {
    if (random_below(whim, 3) == 0) expect_ok(kith_gc(world));
    for (uint32_t slices = random_below(whim, 48); slices > 0; slices--) {
        kith_gc_step(world, random_below(whim, 8));
    }
}
