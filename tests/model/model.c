#include "model/model.h"

#include "support/support.h"

static kith_status verdict;

/* Statuses are numbered in the order in which faults are found. */
static void refuse_if(bool refused, kith_status status) {
    if (refused && (verdict == KITH_OK || status < verdict)) verdict = status;
}

static kith_entity give_birth(kith_entity alias) {
    model_conceive(alias)->alive = true;
    return alias;
}

static void claim_name(kith_entity alias, kith_entity parent, const char *name) {
    const kith_entity bearer = model_named(parent, name);
    refuse_if(bearer && bearer != alias, KITH_ERR_EXISTS);
}

static kith_id mirror_of(kith_entity alias, kith_id pair) {
    return KITH_PAIR(kith_id_type(pair), alias);
}

static void erase_with_mirror(kith_entity alias, Fact *fact) {
    const kith_id id = fact->id;
    const kith_entity target = kith_id_target(id);
    model_erase(alias, fact);
    Fact *mirror = has_mirror(id) ? model_find(target, mirror_of(alias, id)) : NULL;
    if (mirror) model_erase(target, mirror);
}

static void take(kith_entity alias, kith_id pattern) {
    for (Fact *fact; (fact = model_find(alias, pattern));) {
        if (kith_id_type(fact->id) == ChildOf_id) claim_name(alias, KITH_NULL, being(alias)->name);
        erase_with_mirror(alias, fact);
    }
}

static void relate(kith_entity alias, const kith_type_desc *type, kith_entity target, bool sets) {
    refuse_if(type->acyclic && model_reaches(target, type->id, alias), KITH_ERR_CYCLE);
    if (type->id == ChildOf_id) {
        claim_name(alias, target, being(alias)->name);
        being(alias)->attached = model.calls;
    }
    Fact *rival = type->exclusive ? model_find(alias, KITH_PAIR(type->id, KITH_ANY_TARGET)) : NULL;
    refuse_if(rival && !sets, KITH_ERR_EXISTS);
    if (rival) erase_with_mirror(alias, rival);
    model.latest_target = target;
}

static void put_half(kith_entity alias, Fact fact, bool sets) {
    const kith_type_desc *type = traits(fact.id);
    fact.number = stored_number(fact.id, fact.number);
    fact.written = model.calls;

    Fact *place = model_find(alias, fact.id);
    refuse_if(place && !sets, KITH_ERR_EXISTS);
    if (!place) {
        if (kith_id_target(fact.id)) relate(alias, type, kith_id_target(fact.id), sets);
        expect(being(alias)->fact_count < MAX_FACTS);
        place = &being(alias)->facts[being(alias)->fact_count++];
    }
    *place = fact;
}

static void put_mirror(kith_entity alias, kith_id id, bool sets) {
    const Fact mirror = {.id = mirror_of(alias, id)};
    if (has_mirror(id) && !model_find(kith_id_target(id), mirror.id))
        put_half(kith_id_target(id), mirror, sets);
}

static void put(kith_entity alias, Fact fact, bool sets) {
    put_half(alias, fact, sets);
    put_mirror(alias, fact.id, sets);
}

static void tag_tree(kith_entity root, kith_id tag, bool present) {
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (!model_reaches(alias, ChildOf_id, root)) continue;
        if (!present) take(alias, tag);
        if (present && !model_find(alias, tag)) put(alias, (Fact){.id = tag}, false);
    }
}

static void copy_being(kith_entity copy, kith_entity clone) {
    const Being blank = *being(copy);
    *being(copy) = *being(blank.original);
    being(copy)->original = blank.original;
    being(copy)->omen = blank.omen;
    being(copy)->clone = clone;
    take(copy, KITH_PREFAB);
    refuse_if(model_find(copy, PAIR(Unique, KITH_ANY)) != NULL, KITH_ERR_TYPE);
}

static void make_instance(kith_entity copy) {
    for (size_t i = being(copy)->fact_count; i-- > 0;) {
        Fact *fact = &being(copy)->facts[i];
        if (is_inheritable(fact->id)) model_erase(copy, fact);
    }
    put(copy, (Fact){.id = PAIR(IsA, being(copy)->original)}, true);
}

static void clone_tree(const Call *call, kith_entity root, kith_entity clone) {
    kith_entity copies[MAX_BIRTHS] = {0};
    being(give_birth(clone))->original = root;
    copies[kith_entity_slot(root)] = clone;
    for (kith_entity alias = KITH_GLOBAL, end = model.end; alias < end; alias++) {
        if (alias == root || !model_reaches(alias, ChildOf_id, root)) continue;
        copies[kith_entity_slot(alias)] = give_birth(model.end);
        being(model.end - 1)->original = alias;
    }
    for (const kith_entity *copy = copies; copy < copies + MAX_BIRTHS; copy++) {
        if (!*copy) continue;
        copy_being(*copy, clone);
        for (size_t i = 0; i < being(*copy)->fact_count; i++) {
            kith_id *id = &being(*copy)->facts[i].id;
            const kith_entity inside = copies[kith_entity_slot(*id)];
            if (inside) *id = KITH_PAIR(kith_id_type(*id), inside);
        }
    }
    for (const kith_entity *copy = copies; copy < copies + MAX_BIRTHS; copy++) {
        for (size_t i = 0; *copy && i < being(*copy)->fact_count; i++)
            put_mirror(*copy, being(*copy)->facts[i].id, false);
    }
    being(clone)->name = NULL;
    if (call->verb == DO_INSTANTIATE) {
        for (size_t i = 0; i < MAX_BIRTHS; i++) {
            if (copies[i]) make_instance(copies[i]);
        }
        take(clone, PAIR(ChildOf, KITH_ANY_TARGET));
        if (kith_id_target(call->id)) put(clone, (Fact){.id = call->id}, false);
    }
    being(clone)->original = KITH_NULL;
    being(clone)->attached = model.calls;
}

static void spawn(const Call *call, kith_entity alias) {
    const int32_t number = number_for(call, (size_t)(alias - call->first_born));
    for (const kith_id *id = call->spawned; *id; id++) {
        put(alias, (Fact){.id = *id, .number = number}, false);
    }
}

static void ensure(kith_entity alias, kith_id id) {
    const Fact *start = model_find(model_owner(alias, id), id);
    put(alias, (Fact){.id = id, .number = start ? start->number : 0}, false);
}

static void write_through_pointer(kith_entity alias, Fact fact) {
    Fact *place = model_find(alias, fact.id);
    if (place->object) place = being(place->object)->facts;
    if (fact.number) place->number = stored_number(fact.id, fact.number);
    place->written = model.calls;
}

static void change(const Call *call, kith_entity alias) {
    const kith_entity target = kith_id_target(call->id);
    const Fact fact = {.id = call->id, .number = call->number};
    const bool has = model_find(alias, call->id) != NULL;
    switch (call->verb) {
    case DO_SPAWN:
    case DO_SPAWN_MANY: spawn(call, alias); break;
    case DO_DESTROY:
    case DO_DESTROY_MANY:
    case DO_DESTROY_ALL: model_bury(alias); break;
    case DO_ADD: put(alias, fact, false); break;
    case DO_ADD_ALL:
        if (!has) put(alias, fact, false);
        break;
    case DO_ENSURE:
        if (!has) ensure(alias, call->id);
        write_through_pointer(alias, fact);
        break;
    case DO_WRITE: write_through_pointer(alias, fact); break;
    case DO_CLEAR:
        model_bury(alias);
        being(alias)->alive = alias == KITH_GLOBAL;
        break;
    case DO_EMIT:
    case DO_DEFER:
    case DO_ANNOUNCE: break;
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
    case DO_CLONE:
    case DO_INSTANTIATE: clone_tree(call, alias, call->first_born); break;
    case DO_NEW_OBJECT:
        being(alias)->object_type = call->id;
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

static void spare_global(kith_id given) {
    refuse_if(has_mirror(given) && cascades(given) && kith_id_target(given) == KITH_GLOBAL,
              KITH_ERR_ARGUMENT);
}

kith_status model_change(const Call *call) {
    verdict = KITH_OK;
    model.calls++;
    if (gives_value(call)) spare_global(call->id);
    for (const kith_id *id = call->spawned; *id; id++) spare_global(*id);
    for (size_t i = 0; i < call->entity_count; i++) change(call, call->entities[i]);
    for (size_t i = 0; call->entity_count == 0 && i < call->births; i++) {
        change(call, give_birth(call->first_born + i));
    }

    /* A change to one entity may decide whether another matches, so all are judged first. */
    kith_entity matches[MAX_BIRTHS];
    size_t count = 0;
    EACH_ALIAS(alias) {
        const bool is_match =
            works_on_matches(call) && model_visits(&call->desc, (Narrowing){0}, alias);
        if (is_match || call->verb == DO_CLEAR) matches[count++] = alias;
    }
    refuse_if(count > 1 && gives_value(call) && has_mirror(call->id) && traits(call->id)->exclusive,
              KITH_ERR_EXISTS);
    for (size_t i = 0; i < count; i++) change(call, matches[i]);
    model_settle();
    return verdict;
}

void model_follow(const Call *call) {
    if (call->verdict == KITH_OK) expect_eq(model_change(call), KITH_OK);
}
