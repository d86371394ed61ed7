#include "support/model.h"

#include "support/support.h"

#include <string.h>

Model model;

static kith_status verdict;

/* Statuses are numbered in the order in which faults are found. */
static void refuse_if(bool refused, kith_status status) {
    if (refused && (verdict == KITH_OK || status < verdict)) verdict = status;
}

static kith_entity give_birth(void) {
    expect(kith_entity_slot(model.end) < MAX_BIRTHS);
    *being(model.end) = (Being){.alive = true};
    return model.end++;
}

void model_start(void) {
    model.end = model.latest_target = KITH_GLOBAL;
    model.calls = 0;
    give_birth();
}

void model_copy(Model *to, const Model *from) {
    memcpy(to, from, offsetof(Model, beings) + kith_entity_slot(from->end) * sizeof(Being));
}

static void bury(kith_entity alias) {
    being(alias)->alive = false;
    being(alias)->name = NULL;
    being(alias)->fact_count = 0;
}

static void erase(kith_entity alias, Fact *fact) {
    Being *holder = being(alias);
    const Fact *last = &holder->facts[--holder->fact_count];
    memmove(fact, fact + 1, (size_t)(last - fact) * sizeof *fact);
}

static void claim_name(kith_entity alias, kith_entity parent, const char *name) {
    const kith_entity bearer = model_named(parent, name);
    refuse_if(bearer && bearer != alias, KITH_ERR_EXISTS);
}

static void take(kith_entity alias, kith_id pattern) {
    for (Fact *fact; (fact = model_find(alias, pattern));) {
        if (kith_id_type(fact->id) == ChildOf_id) claim_name(alias, KITH_NULL, being(alias)->name);
        erase(alias, fact);
    }
}

static void relate(kith_entity alias, const kith_type_desc *type, kith_entity target, bool sets) {
    const bool cascades = type->on_target_destroyed == KITH_CLEANUP_DESTROY;
    refuse_if(cascades && alias == KITH_GLOBAL, KITH_ERR_ARGUMENT);
    refuse_if(type->acyclic && model_reaches(target, type->id, alias), KITH_ERR_CYCLE);
    if (type->id == ChildOf_id) {
        claim_name(alias, target, being(alias)->name);
        being(alias)->attached = model.calls;
    }
    Fact *rival = type->exclusive ? model_find(alias, KITH_PAIR(type->id, KITH_ANY_TARGET)) : NULL;
    refuse_if(rival && !sets, KITH_ERR_EXISTS);
    if (rival) erase(alias, rival);
    model.latest_target = target;
}

static void put(kith_entity alias, Fact fact, bool sets) {
    const kith_type_desc *type = kith_type_info(world, fact.id);
    if (type->size == 0) fact.number = 0;
    if (fact.number == 0 && type->hooks.init) fact.number = INITIAL_NUMBER;

    Fact *place = model_find(alias, fact.id);
    refuse_if(place && !sets, KITH_ERR_EXISTS);
    if (!place) {
        if (kith_id_target(fact.id)) relate(alias, type, kith_id_target(fact.id), sets);
        expect(being(alias)->fact_count < MAX_FACTS);
        place = &being(alias)->facts[being(alias)->fact_count++];
    }
    *place = fact;
}

static void tag_tree(kith_entity root, kith_id tag, bool present) {
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (!model_reaches(alias, ChildOf_id, root)) continue;
        take(alias, tag);
        if (present) put(alias, (Fact){.id = tag}, false);
    }
}

static void clone_tree(kith_entity root) {
    const kith_entity first = give_birth();
    kith_entity copies[MAX_BIRTHS] = {0};
    being(first)->original = root;
    /* Level by level, so that a parent is born before its children. */
    for (kith_entity copy = first; copy < model.end; copy++) {
        const kith_entity original = being(copy)->original;
        copies[kith_entity_slot(original)] = copy;
        *being(copy) = *being(original);
        being(copy)->original = original;
        for (kith_entity child = KITH_GLOBAL; child < first; child++) {
            if (model_target(child, ChildOf_id) == original) being(give_birth())->original = child;
        }
    }
    for (kith_entity copy = first; copy < model.end; copy++) {
        take(copy, KITH_PREFAB);
        for (size_t i = 0; i < being(copy)->fact_count; i++) {
            kith_id *id = &being(copy)->facts[i].id;
            const kith_entity inside = copies[kith_entity_slot(*id)];
            if (inside) *id = KITH_PAIR(kith_id_type(*id), inside);
        }
    }
    being(first)->original = KITH_NULL;
    being(first)->name = NULL;
    being(first)->attached = model.calls;
}

static void spawn(const Call *call) {
    const kith_entity alias = give_birth();
    for (const kith_id *id = call->spawned; *id; id++) {
        put(alias, (Fact){.id = *id, .number = call->number}, false);
    }
}

static void change(const Call *call, kith_entity alias) {
    const kith_entity target = kith_id_target(call->id);
    const Fact fact = {.id = call->id, .number = call->number};
    const bool has = alias < model.end && model_find(alias, call->id);
    switch (call->verb) {
    case DO_SPAWN:
    case DO_SPAWN_MANY: spawn(call); break;
    case DO_DESTROY:
    case DO_DESTROY_MANY:
    case DO_DESTROY_ALL: bury(alias); break;
    case DO_ADD: put(alias, fact, false); break;
    case DO_ADD_ALL:
        if (!has) put(alias, fact, false);
        break;
    case DO_ENSURE:
        if (!has) put(alias, (Fact){.id = call->id}, false);
        break;
    case DO_SET:
    case DO_SET_MOVE:
    case DO_SET_OBJECT:
    case DO_SET_ALL: put(alias, fact, true); break;
    case DO_REMOVE:
    case DO_REMOVE_ALL:
        refuse_if(!has && call->verb == DO_REMOVE, KITH_ERR_MISSING);
        take(alias, call->id);
        break;
    case DO_REPLACE_QUERY: model.queries[call->query] = call->desc; break;
    case DO_SET_PARENT:
        if (target) put(alias, fact, true);
        if (!target) take(alias, PAIR(ChildOf, KITH_ANY));
        break;
    case DO_SET_NAME:
        claim_name(alias, model_target(alias, ChildOf_id), call->name);
        being(alias)->name = call->name;
        break;
    case DO_ENABLE:
    case DO_DISABLE: tag_tree(alias, KITH_DISABLED, call->verb == DO_DISABLE); break;
    case DO_MAKE_PREFAB: tag_tree(alias, KITH_PREFAB, true); break;
    case DO_CLONE: clone_tree(alias); break;
    case DO_NEW_OBJECT:
        being(give_birth())->object_type = call->id;
        put(alias, fact, false);
        break;
    case DO_RELEASE:
        refuse_if(being(alias)->released, KITH_ERR_MISSING);
        being(alias)->released = true;
        break;
    case DO_SHARE: put(alias, (Fact){.id = kith_id_type(call->id), .object = target}, false); break;
    case DO_LINK: put(alias, (Fact){.id = call->id, .object = target}, false); break;
    }
}

/* Takes away the facts that name the dead. Returns whether the entity died of one. */
static bool mourn(kith_entity alias) {
    for (size_t i = being(alias)->fact_count; i-- > 0;) {
        Fact *fact = &being(alias)->facts[i];
        const kith_entity other = fact->object ? fact->object : kith_id_target(fact->id);
        if (!other || being(other)->alive) continue;
        if (kith_type_info(world, fact->id)->on_target_destroyed == KITH_CLEANUP_DESTROY) {
            bury(alias);
            return true;
        }
        erase(alias, fact);
    }
    return false;
}

static void settle(void) {
    for (bool deaths = true; deaths;) {
        deaths = false;
        for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) deaths |= mourn(alias);
    }
    bool held[MAX_BIRTHS] = {false};
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        for (size_t i = 0; i < being(alias)->fact_count; i++) {
            held[kith_entity_slot(being(alias)->facts[i].object)] = true;
        }
    }
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (being(alias)->released && !held[kith_entity_slot(alias)]) bury(alias);
    }
}

static void change_all(const Call *call) {
    model.calls++;
    for (size_t i = 0; i < call->entity_count; i++) change(call, call->entities[i]);
    if (!works_on_matches(call)) return;

    /* A change to one entity may decide whether another matches, so all are judged first. */
    kith_entity matches[MAX_BIRTHS];
    size_t count = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (model_visits(call->query, (Narrowing){0}, alias)) matches[count++] = alias;
    }
    for (size_t i = 0; i < count; i++) change(call, matches[i]);
}

kith_status model_judge(const Call *call) {
    static Model before;
    model_copy(&before, &model);
    verdict = KITH_OK;
    change_all(call);
    model_copy(&model, &before);
    return verdict;
}

void model_follow(const Call *call) {
    if (call->verdict != KITH_OK) return;
    change_all(call);
    settle();
}
