#include "support/player.h"

#include "support/model.h"
#include "support/support.h"

#include <string.h>

struct Bookmark {
    Model model;
    kith_entity handles[MAX_BIRTHS];
    size_t editions[SCRIPT_QUERIES];
};

static kith_entity handles[MAX_BIRTHS];
static kith_entity first_unknown;
static kith_query *queries[SCRIPT_QUERIES];
static size_t editions[SCRIPT_QUERIES], last_edition; /* they tell a query from its replacement */

static kith_entity *handle_of(kith_entity alias) {
    return &handles[kith_entity_slot(alias)];
}

/* kith_clone() returns only the root. Each descendant has the place that its original has. */
static void learn_copies(void) {
    for (; first_unknown < model.end; first_unknown++) {
        if (!being(first_unknown)->original) continue;
        const kith_entity original = *handle_of(being(first_unknown)->original);
        const Listing originals = children_of(kith_parent(world, original));
        const Listing copies = children_of(*handle_of(model_target(first_unknown, ChildOf_id)));
        expect_eq(copies.count, originals.count);
        for (size_t i = 0; i < copies.count; i++) {
            if (originals.entities[i] == original) *handle_of(first_unknown) = copies.entities[i];
        }
    }
}

static bool names_an_entity(uint64_t id) {
    return kith_id_target(id) && !has_wildcard_target(id);
}

uint64_t real(uint64_t alias) {
    learn_copies();
    return names_an_entity(alias) ? KITH_PAIR(kith_id_type(alias), *handle_of(alias)) : alias;
}

uint64_t alias_of(uint64_t handle) {
    static kith_entity last_seen_in_slot[MAX_BIRTHS];
    if (!names_an_entity(handle)) return handle;
    const kith_entity entity = kith_id_target(handle);
    kith_entity *alias = &last_seen_in_slot[kith_entity_slot(entity) % MAX_BIRTHS];
    if (*alias >= model.end || real(*alias) != entity) {
        for (*alias = KITH_GLOBAL; *alias < model.end && real(*alias) != entity;) ++*alias;
        if (*alias == model.end) fail_at(HERE, "%s was never born", LABEL(entity));
    }
    return KITH_PAIR(kith_id_type(handle), *alias);
}

static kith_status replace_query(size_t index, kith_query_desc desc) {
    for (kith_term *term = desc.terms; term->id; term++) {
        term->id = real(term->id);
        term->from = real(term->from);
    }
    kith_query *query = kith_query_new(world, &desc);
    if (!query) return kith_last_error(world);
    kith_query_free(queries[index]);
    queries[index] = query;
    editions[index] = ++last_edition;
    return KITH_OK;
}

void renew_queries(void) {
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) expect_ok(replace_query(i, model.queries[i]));
}

void player_start(void) {
    handles[0] = first_unknown = KITH_GLOBAL;
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) queries[i] = NULL;
    renew_queries();
}

kith_query *played_query(size_t index) {
    return queries[index];
}

const Bookmark *bookmark(void) {
    learn_copies();
    Bookmark *mark = scratch(1, sizeof *mark);
    model_copy(&mark->model, &model);
    memcpy(mark->handles, handles, sizeof handles);
    memcpy(mark->editions, editions, sizeof editions);
    return mark;
}

void return_to(const Bookmark *mark) {
    model_copy(&model, &mark->model);
    memcpy(handles, mark->handles, sizeof handles);
    first_unknown = model.end;
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) {
        if (editions[i] != mark->editions[i]) expect_ok(replace_query(i, model.queries[i]));
        editions[i] = mark->editions[i];
    }
}

static const void *value_for(kith_id id, const Wide *value) {
    const bool has_none = kith_id_type(id) == KITH_ANY_TYPE || is_tag(kith_id_type(id));
    return has_none || value->owned.number == 0 ? NULL : value;
}

static kith_status born(kith_entity alias, kith_entity handle) {
    *handle_of(alias) = handle;
    return failure_if(handle == KITH_NULL);
}

static kith_status play_spawn(const Call *call) {
    const Wide *value = NUMBER(call->number);
    kith_value values[MAX_SPAWNED];
    size_t count = 0;
    for (const kith_id *id = call->spawned; *id; id++) {
        values[count++] = (kith_value){.id = real(*id), .data = value_for(*id, value)};
    }
    const kith_entity first = call->entities[0];
    if (call->verb == DO_SPAWN_MANY) {
        return kith_spawn_many(world, values, count, call->entity_count, handle_of(first));
    }
    return born(first, count > 0 ? kith_spawn(world, values, count) : kith_create(world));
}

static kith_status play_set_move(kith_entity entity, kith_id id, int32_t number) {
    Owned value;
    owned_make(&value, number);
    const kith_status status = kith_set_move(world, entity, id, &value);
    if (status != KITH_OK) owned_drop(&value);
    return status;
}

kith_status play(const Call *call) {
    const kith_id id = real(call->id);
    kith_entity entities[MAX_GROUP] = {0};
    for (size_t i = 0; i < call->entity_count; i++) entities[i] = real(call->entities[i]);
    const kith_entity entity = entities[0];
    kith_query *query = queries[call->query];
    const void *value = value_for(id, NUMBER(call->number));
    switch (call->verb) {
    case DO_DESTROY: return kith_destroy(world, entity);
    case DO_DESTROY_MANY: return kith_destroy_many(world, entities, call->entity_count);
    case DO_ADD: return kith_add(world, entity, id, value);
    case DO_SET_OBJECT:
    case DO_SET: return kith_set(world, entity, id, value);
    case DO_SET_MOVE: return play_set_move(entity, id, call->number);
    case DO_ENSURE: return failure_if(!kith_ensure(world, entity, id));
    case DO_REMOVE: return kith_remove(world, entity, id);
    case DO_ADD_ALL: return kith_add_all(world, query, id, value);
    case DO_SET_ALL: return kith_set_all(world, query, id, value);
    case DO_REMOVE_ALL: return kith_remove_all(world, query, id);
    case DO_DESTROY_ALL: return kith_destroy_all(world, query);
    case DO_REPLACE_QUERY: return replace_query(call->query, call->desc);
    case DO_SET_PARENT: return kith_set_parent(world, entity, kith_id_target(id));
    case DO_SET_NAME: return kith_set_name(world, entity, call->name);
    case DO_ENABLE:
    case DO_DISABLE: return kith_enable(world, entity, call->verb == DO_ENABLE);
    case DO_MAKE_PREFAB: return kith_make_prefab(world, entity);
    case DO_CLONE: return born(model.end, kith_clone(world, entity));
    case DO_NEW_OBJECT: return born(model.end, kith_object_new(world, id, value));
    case DO_RELEASE: return kith_object_release(world, entity);
    case DO_SHARE: return kith_share(world, entity, kith_id_target(id));
    case DO_LINK: return kith_link(world, entity, kith_id_target(id));
    default: return play_spawn(call);
    }
}

/* Plays what a bulk call does to one entity, if it does anything. */
static void play_part(Call call, kith_entity alias) {
    const bool has = kith_has(world, real(alias), real(call.id));
    switch (call.verb) {
    case DO_SPAWN_MANY: call.verb = DO_SPAWN; break;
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
    for (size_t i = 0; i < call->entity_count; i++) play_part(*call, call->entities[i]);
    if (!works_on_matches(call)) return;

    kith_entity matches[MAX_BIRTHS];
    bool seen[MAX_BIRTHS] = {false};
    size_t count = 0;
    for (kith_iter it = kith_query_iter(world, queries[call->query]); kith_next(&it);) {
        for (size_t row = 0; row < it.count; row++) {
            const kith_entity alias = alias_of(it.entities[row]);
            if (!seen[kith_entity_slot(alias)]) matches[count++] = alias;
            seen[kith_entity_slot(alias)] = true;
        }
    }
    for (size_t i = 0; i < count; i++) play_part(*call, matches[i]);
}
