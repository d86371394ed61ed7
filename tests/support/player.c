/* Makes a script's calls in the fixture's world, and compares the outcome with the model. */
#include "support/script.h"
#include "support/support.h"

static kith_entity handles[MAX_BIRTHS];
static kith_query *queries[SCRIPT_QUERIES];

void player_start(void) {
    handles[0] = KITH_GLOBAL;
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) queries[i] = query_from(&model.queries[i]);
}

void renew_queries(void) {
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) kith_query_free(queries[i]);
    player_start();
}

static const void *value_for(kith_id id, const Wide *value) {
    return is_tag(id) || value->owned.number == 0 ? NULL : value;
}

static kith_status play_spawn(const Call *call) {
    const Wide *value = NUMBER(call->number);
    kith_value values[SCRIPT_TYPES];
    size_t count = 0;
    for (size_t type = 0; type < SCRIPT_TYPES; type++) {
        if (!(call->type_set >> type & 1)) continue;
        const kith_id id = script_type(type);
        values[count++] = (kith_value){.id = id, .data = value_for(id, value)};
    }
    kith_entity *out = &handles[call->births[0]];
    if (call->verb == DO_SPAWN_MANY) {
        return kith_spawn_many(world, values, count, call->birth_count, out);
    }
    *out = count > 0 ? kith_spawn(world, values, count) : kith_create(world);
    return failure_if(*out == KITH_NULL);
}

static kith_status play_set_move(kith_entity entity, int32_t number) {
    Owned value;
    owned_make(&value, number);
    const kith_status status = kith_set_move(world, entity, Owned_id, &value);
    if (status != KITH_OK) owned_drop(&value);
    return status;
}

kith_status play(const Call *call) {
    kith_entity entities[MAX_GROUP] = {0};
    for (size_t i = 0; i < call->birth_count; i++) entities[i] = handles[call->births[i]];
    kith_query *query = queries[call->query];
    const kith_id id = script_type(call->type);
    const void *value = value_for(id, NUMBER(call->number));
    switch (call->verb) {
    case DO_DESTROY: return kith_destroy(world, entities[0]);
    case DO_DESTROY_MANY: return kith_destroy_many(world, entities, call->birth_count);
    case DO_ADD: return kith_add(world, entities[0], id, value);
    case DO_SET: return kith_set(world, entities[0], id, value);
    case DO_SET_MOVE: return play_set_move(entities[0], call->number);
    case DO_ENSURE: return failure_if(!kith_ensure(world, entities[0], id));
    case DO_REMOVE: return kith_remove(world, entities[0], id);
    case DO_ADD_ALL: return kith_add_all(world, query, id, value);
    case DO_SET_ALL: return kith_set_all(world, query, id, value);
    case DO_REMOVE_ALL: return kith_remove_all(world, query, id);
    case DO_DESTROY_ALL: return kith_destroy_all(world, query);
    default: return play_spawn(call);
    }
}

static size_t birth_of(kith_entity entity) {
    static size_t last_seen_in_slot[MAX_BIRTHS];
    size_t *birth = &last_seen_in_slot[kith_entity_slot(entity) % MAX_BIRTHS];
    if (*birth < model.births && handles[*birth] == entity) return *birth;
    for (*birth = 0; *birth < model.births; ++*birth) {
        if (handles[*birth] == entity) return *birth;
    }
    fail_at(HERE, "%s was never born", LABEL(entity));
}

/* Plays what a bulk call does to one entity, if it does anything. */
static void play_part(Call call, size_t birth) {
    const bool has = kith_has(world, handles[birth], script_type(call.type));
    switch (call.verb) {
    case DO_SPAWN_MANY: call.verb = DO_SPAWN; break;
    case DO_DESTROY_MANY:
    case DO_DESTROY_ALL:
        if (!kith_alive(world, handles[birth])) return;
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
    call.births[0] = birth;
    call.birth_count = 1;
    expect_ok(play(&call));
}

void play_one_by_one(const Call *call) {
    for (size_t i = 0; i < call->birth_count; i++) play_part(*call, call->births[i]);
    if (call->birth_count > 0) return;
    const Matches matches = matches_of(queries[call->query]);
    for (size_t i = 0; i < matches.count; i++) play_part(*call, birth_of(matches.entities[i]));
}

static uint64_t mix(uint64_t a, uint64_t b) {
    return (a ^ a >> 31 ^ b) * 0x9E3779B97F4A7C15U + 1;
}

static void compare_entities(void) {
    size_t living = 0;
    for (size_t birth = 0; birth < model.births; birth++) {
        expect_eq(kith_alive(world, handles[birth]), model.alive[birth]);
        if (!model.alive[birth]) continue;
        living += birth != 0;
        for (size_t type = 0; type < SCRIPT_TYPES; type++) {
            expect_eq(number_of(handles[birth], script_type(type)), model.numbers[birth][type]);
        }
    }
    expect_eq(kith_entities(world, NULL, 0), living);
}

static void compare_row(const kith_iter *it, const kith_term *terms, size_t row) {
    for (size_t term = 0; terms[term].id; term++) {
        const kith_id id = terms[term].id;
        if (terms[term].match == KITH_WITHOUT) continue;
        if (terms[term].from) {
            expect(kith_single(it, term, id) == kith_get(world, terms[term].from, id));
        } else {
            expect_eq(number_at(it, term, id, row), number_of(it->entities[row], id));
        }
    }
}

/* Returns a digest of the order of the visits. */
static uint64_t compare_matches(size_t query) {
    bool visited[MAX_BIRTHS] = {false};
    uint64_t order = 0;
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, queries[query]); kith_next(&it);) {
        expect(it.count > 0);
        for (size_t row = 0; row < it.count; row++, visits++) {
            const size_t birth = birth_of(it.entities[row]);
            expect(!visited[birth]);
            visited[birth] = true;
            compare_row(&it, model.queries[query].terms, row);
            order = mix(order, birth);
        }
    }
    for (size_t birth = 0; birth < model.births; birth++) {
        expect_eq(visited[birth], model_matches(query, birth));
    }
    expect_eq(kith_query_count(world, queries[query]), visits);
    return order;
}

Digest compare_with_model(void) {
    expect_ok(kith_world_validate(world));
    compare_entities();
    Digest digest = {0};
    for (size_t i = 0; i < model.births; i++) digest.handles = mix(digest.handles, handles[i]);
    for (size_t i = 0; i < SCRIPT_QUERIES; i++)
        digest.order = mix(digest.order, compare_matches(i));
    return digest;
}
