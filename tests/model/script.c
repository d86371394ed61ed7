#include "model/script.h"

#include "model/dice.h"
#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

enum { MOST_LIVING = 120 };

/* A verb is as likely as it is frequent here. */
static const Verb core_verbs[] = {
    DO_SPAWN,   DO_SPAWN,        DO_SPAWN,      DO_SPAWN,       DO_SPAWN_MANY,    DO_DESTROY,
    DO_DESTROY, DO_DESTROY_MANY, DO_ADD,        DO_ADD,         DO_ADD,           DO_ADD,
    DO_SET,     DO_SET,          DO_SET,        DO_SET,         DO_SET_MOVE,      DO_ENSURE,
    DO_ENSURE,  DO_REMOVE,       DO_REMOVE,     DO_REMOVE,      DO_REMOVE,        DO_REMOVE,
    DO_ADD_ALL, DO_SET_ALL,      DO_REMOVE_ALL, DO_DESTROY_ALL, DO_REPLACE_QUERY, DO_REPLACE_QUERY,
    DO_WRITE,
};
static const Verb relation_verbs[] = {
    DO_SET_PARENT, DO_SET_PARENT,  DO_SET_PARENT,  DO_SET_PARENT,  DO_SET_PARENT, DO_SET_NAME,
    DO_SET_NAME,   DO_SET_NAME,    DO_SET_NAME,    DO_SET_NAME,    DO_SET_NAME,   DO_ENABLE,
    DO_ENABLE,     DO_DISABLE,     DO_MAKE_PREFAB, DO_CLONE,       DO_CLONE,      DO_NEW_OBJECT,
    DO_SET_OBJECT, DO_RELEASE,     DO_SHARE,       DO_SHARE,       DO_LINK,       DO_LINK,
    DO_LINK,       DO_INSTANTIATE, DO_INSTANTIATE, DO_INSTANTIATE,
};

/* So few that they collide. */
static const char *const names[] = {"ash", "birch", "a rather longer name than those", NULL};

void script_start(uint64_t seed, Repertoire repertoire) {
    if (repertoire >= WITH_RELATIONS) register_relations();
    if (repertoire >= WITH_RELATIONS) register_inheritables();
    if (repertoire == WITH_EVERYTHING) register_kinds();
    if (repertoire >= WITH_RELATIONS) register_symmetric_relations();
    learn_traits();
    dice_start(seed, repertoire);
    model_start();
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) model.queries[i] = random_query();
    cast_start();
}

bool script_has_room(void) {
    size_t living = 0;
    EACH_ALIAS(alias) living += is_usable(alias);
    return living < MOST_LIVING && kith_entity_slot(model.end) < MAX_BIRTHS / 2;
}

static bool choose_newborns(Call *call, size_t count) {
    call->entity_count = clones(call);
    call->first_born = model.end;
    call->births = count;
    call->counts_up = one_in(2);
    return script_has_room();
}

static bool choose_clone(Call *call) {
    size_t size = 0;
    EACH_ALIAS(alias) size += model_reaches(alias, ChildOf_id, call->entities[0]);
    return call->entities[0] != KITH_GLOBAL && size <= MAX_GROUP && choose_newborns(call, 1);
}

/* Whether so many can be given an id without its target getting more mirrors than it has room for.
 * The queue may hold other such calls. */
static bool leaves_room(kith_id id, size_t takers) {
    return !has_mirror(id) || being(kith_id_target(id))->fact_count + takers <= MAX_FACTS / 8;
}

static size_t count_matches(const kith_query_desc *query) {
    size_t count = 0;
    EACH_ALIAS(alias) count += model_visits(query, (Narrowing){0}, alias) != 0;
    return count;
}

static bool choose_spawn(Call *call) {
    const size_t id_count = below(MAX_SPAWNED + 1);
    for (size_t i = 0; i < id_count; i++) call->spawned[i] = random_id();
    const size_t most = dice_relate() && !one_in(4) ? MAX_GROUP / 3 : MAX_GROUP;
    const size_t count = call->verb == DO_SPAWN ? 1 : 1 + below(most);
    for (size_t i = 0; i < id_count; i++) {
        if (!leaves_room(call->spawned[i], count)) return false;
    }
    return choose_newborns(call, count);
}

/* Cascades would leave no time for trees to grow, if destroys were as frequent with them. */
static bool may_destroy(void) {
    return !dice_relate() || one_in(3);
}

static bool choose_victims(Call *call) {
    call->entity_count = call->verb == DO_DESTROY ? 1 : 1 + below(MAX_GROUP / 6);
    for (size_t i = 0; i < call->entity_count; i++) {
        call->entities[i] = one_in(8) ? random_object() : random_entity();
        if (call->entities[i] <= KITH_GLOBAL) return false;
    }
    return true;
}

/* Often an id that the entity has, which the dice would seldom hit. */
static kith_id id_for(kith_entity entity, kith_id otherwise) {
    const Being *holder = being(entity);
    return holder->fact_count > 0 && one_in(3) ? holder->facts[below(holder->fact_count)].id
                                               : otherwise;
}

static bool choose_write(Call *call) {
    const kith_entity base = model_target(call->entities[0], IsA_id);
    call->id = id_for(call->entities[0], call->id);
    if (base && one_in(3)) call->id = one_in(2) ? Armour_id : Speed_id;
    const kith_type_desc *type = traits(call->id);
    if (call->verb == DO_WRITE) {
        return type->size > 0 && call->number != 0 && model_find(call->entities[0], call->id);
    }
    if (type->shared) return false;
    if (call->verb == DO_SET_MOVE) {
        return type->size > 0 && type->id != Wide_id && type->id != Late_id && call->number != 0;
    }
    return call->verb != DO_ENSURE || type->size > 0;
}

static bool choose_object(Call *call) {
    const kith_entity object = random_object();
    if (!object) return false;
    call->id = being(object)->object_type;
    if (call->verb == DO_SHARE || call->verb == DO_LINK) {
        call->id = KITH_PAIR(call->id, object);
    } else {
        call->entities[0] = object;
    }
    return true;
}

/* Returns whether the arguments that came of it will do. */
static bool choose_arguments(Call *call) {
    const kith_entity entity = call->entities[0];
    switch (call->verb) {
    case DO_SPAWN:
    case DO_SPAWN_MANY: return choose_spawn(call);
    case DO_DESTROY:
    case DO_DESTROY_MANY: return may_destroy() && choose_victims(call);
    case DO_ADD:
    case DO_SET:
    case DO_SET_MOVE:
    case DO_WRITE:
    case DO_ENSURE: return choose_write(call);
    case DO_REMOVE: call->id = id_for(entity, random_pattern()); return true;
    case DO_ADD_ALL:
    case DO_SET_ALL:
        return !has_mirror(call->id) || leaves_room(call->id, count_matches(&call->desc));
    case DO_REMOVE_ALL: call->id = random_pattern(); return true;
    case DO_DESTROY_ALL: return may_destroy() && one_in(3);
    case DO_REPLACE_QUERY: call->desc = random_query(); return true;
    case DO_SET_PARENT:
        call->id = PAIR(ChildOf, one_in(6) ? KITH_NULL : random_target());
        return entity != KITH_GLOBAL;
    case DO_SET_NAME: call->name = ONE_OF(names); return entity != KITH_GLOBAL;
    case DO_ENABLE: return entity != KITH_GLOBAL;
    case DO_INSTANTIATE:
        call->id = PAIR(ChildOf, one_in(2) ? KITH_NULL : random_target());
        return choose_clone(call);
    case DO_CLONE: return choose_clone(call);
    case DO_CLEAR: call->entity_count = 0; return true;
    case DO_DISABLE:
    case DO_MAKE_PREFAB: return entity != KITH_GLOBAL && one_in(3);
    case DO_NEW_OBJECT: call->id = one_in(3) ? Skin_id : Mesh_id; return choose_newborns(call, 1);
    default: return choose_object(call);
    }
}

static bool choose(Call *call) {
    *call =
        (Call){.verb = dice_relate() && one_in(3) ? ONE_OF(relation_verbs) : ONE_OF(core_verbs)};
    if (dice_do_everything() && one_in(400)) call->verb = DO_CLEAR;
    if (!works_on_matches(call)) call->entities[call->entity_count++] = random_entity();
    call->query = below(SCRIPT_QUERIES);
    call->desc = model.queries[call->query];
    call->id = random_id();
    call->number = one_in(8) ? 0 : 1 + (int32_t)below(1000000);
    return choose_arguments(call);
}

static bool is_worth_making(Call *call) {
    /* What becomes of a queued call depends on the rest of the queue. */
    const bool is_open = dice_do_everything() && kith_is_queueing(world);
    call->verdict = is_open ? model_check(call) : model_judge(call);
    if (dice_do_everything()) return call->verdict == KITH_OK || one_in(2);
    if (call->verdict == KITH_ERR_EXISTS) return one_in(3);
    return call->verdict == KITH_OK || call->verdict == KITH_ERR_CYCLE;
}

Call script_next(void) {
    Call call;
    while (!choose(&call) || !is_worth_making(&call)) continue;
    if (call.verdict == KITH_OK && dice_do_everything() && one_in(12)) spoil(&call);
    return call;
}

/* Done over and over, it would give one target more mirrors than it has room for. */
static bool piles_up_mirrors(const Call *call) {
    for (const kith_id *id = call->spawned; *id; id++) {
        if (kith_id_type(*id) == Knows_id) return true;
    }
    return gives_value(call) && kith_id_type(call->id) == Knows_id;
}

static bool is_chore(const Call *call) {
    if (piles_up_mirrors(call)) return false;
    switch (call->verb) {
    case DO_SPAWN:
    case DO_DESTROY:
    case DO_ADD:
    case DO_SET:
    case DO_SET_MOVE:
    case DO_REMOVE:
    case DO_SET_PARENT:
    case DO_SHARE:
    case DO_LINK: return true;
    case DO_SET_NAME:
    case DO_ENABLE:
    case DO_DISABLE: return one_in(4);
    default: return false;
    }
}

Call script_next_emit(void) {
    const kith_entity entity = one_in(12) ? random_object() : random_entity();
    Call call = {DO_EMIT, ON_ENTITY(entity), .id = random_id()};
    call.number = one_in(8) ? 0 : 1 + (int32_t)below(1000000);
    return call;
}

Call script_next_chore(void) {
    Call call;
    if (dice_do_everything() && one_in(8)) return script_next_emit();
    while (!choose(&call) || !is_chore(&call)) continue;
    return call;
}

Call script_next_accepted(void) {
    Call call = script_next();
    while (call.verdict != KITH_OK) call = script_next();
    return call;
}
