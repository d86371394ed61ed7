#include "support/dice.h"

#include "support/model.h"
#include "support/support.h"

enum { MAX_SCRIPT_TERMS = 4, FAVOURITES = 4 };

static uint64_t dice_state;
static Repertoire dice_repertoire;

uint32_t random_below(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

void dice_start(uint64_t seed, Repertoire repertoire) {
    dice_state = seed;
    dice_repertoire = repertoire;
}

bool dice_relate(void) {
    return dice_repertoire == WITH_RELATIONS;
}

uint32_t below(size_t bound) {
    return random_below(&dice_state, bound);
}

bool one_in(size_t times) {
    return below(times) == 0;
}

/* One of the `limit` oldest objects or entities, or KITH_NULL. */
static kith_entity random_living(bool object, size_t limit) {
    kith_entity chosen = KITH_NULL;
    size_t seen = 0;
    for (kith_entity alias = KITH_GLOBAL + 1; alias < model.end && seen < limit; alias++) {
        if (being(alias)->alive && is_object(alias) == object && one_in(++seen)) chosen = alias;
    }
    return chosen;
}

static kith_entity random_among_oldest(size_t limit) {
    const kith_entity chosen = random_living(false, limit);
    return chosen && !one_in(24) ? chosen : KITH_GLOBAL;
}

kith_entity random_target(void) {
    return random_among_oldest(one_in(3) ? MAX_BIRTHS : FAVOURITES);
}

kith_entity random_entity(void) {
    return random_among_oldest(one_in(3) ? FAVOURITES : MAX_BIRTHS);
}

kith_entity random_object(void) {
    return random_living(true, MAX_BIRTHS);
}

static kith_id random_component(void) {
    const kith_id types[] = {Position_id, Velocity_id, Health_id, Frozen_id, Owned_id, Wide_id};
    if (one_in(24)) return KITH_DISABLED;
    if (dice_relate() && one_in(6)) return one_in(2) ? Owes_id : Follows_id;
    return ONE_OF(types);
}

static kith_id random_relation(void) {
    const kith_id types[] = {Likes_id,  Likes_id, Owes_id,   Owes_id,    Follows_id,
                             Inside_id, Needs_id, PartOf_id, ChildOf_id, Wide_id};
    return ONE_OF(types);
}

kith_id random_id(void) {
    if (!dice_relate() || one_in(3)) return random_component();
    const kith_id relation = random_relation();
    return KITH_PAIR(relation, random_target());
}

kith_id random_pattern(void) {
    static const kith_entity wildcards[] = {KITH_ANY,        KITH_ANY,        KITH_ANY_TARGET,
                                            KITH_ANY_TARGET, KITH_ANY_ENTITY, KITH_ANY_OBJECT};
    if (!dice_relate() || one_in(3)) return random_id();
    const kith_entity wildcard = ONE_OF(wildcards);
    const kith_entity object = random_object();
    switch (below(10)) {
    case 0: return KITH_PAIR(KITH_ANY_TYPE, one_in(4) ? KITH_NULL : wildcard);
    case 1: return KITH_PAIR(KITH_ANY_TYPE, one_in(4) ? object : random_target());
    case 2: return object && one_in(2) ? KITH_PAIR(being(object)->object_type, object) : Mesh_id;
    case 3: return KITH_PAIR(one_in(3) ? Skin_id : Mesh_id, wildcard);
    case 4: return one_in(4) ? KITH_PREFAB : random_id();
    default: return KITH_PAIR(random_relation(), wildcard);
    }
}

static kith_term random_term(void) {
    static const kith_match matches[] = {KITH_WITH,     KITH_WITH,     KITH_WITH,   KITH_WITHOUT,
                                         KITH_OPTIONAL, KITH_OPTIONAL, KITH_ANY_OF, KITH_ANY_OF};
    const kith_id exclusives[] = {ChildOf_id, Follows_id, Inside_id};
    kith_term term = {.id = random_pattern()};
    term.match = ONE_OF(matches);
    if (!hides(term.id) && one_in(10)) term.from = random_target();
    if (!hides(term.id) && !term.from && dice_relate() && one_in(5)) term.via = ONE_OF(exclusives);

    const bool cannot_branch = term.match == KITH_ANY_OF || term.via || term.from;
    const bool must_filter =
        kith_id_type(term.id) == KITH_ANY_TYPE || (has_wildcard_target(term.id) && cannot_branch);
    if (term.match != KITH_WITHOUT && (must_filter || one_in(8))) term.access = KITH_FILTER;
    return term;
}

kith_query_desc random_query(void) {
    kith_query_desc desc = {0};
    const size_t term_count = one_in(12) ? 0 : 1 + below(MAX_SCRIPT_TERMS);
    for (size_t i = 0; i < term_count; i++) desc.terms[i] = random_term();
    if (dice_relate() && one_in(4)) desc.order_by_depth = one_in(2) ? ChildOf_id : Inside_id;
    return desc;
}
