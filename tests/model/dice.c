#include "model/dice.h"

#include "model/model.h"
#include "support/support.h"

enum { MAX_SCRIPT_TERMS = 4, FAVOURITES = 4 };

static uint64_t dice_state, dice_taste;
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
    return dice_repertoire >= WITH_RELATIONS;
}

bool dice_do_everything(void) {
    return dice_repertoire == WITH_EVERYTHING;
}

void dice_favour(uint64_t taste) {
    dice_taste = taste;
}

uint32_t below(size_t bound) {
    return random_below(&dice_state, bound);
}

bool one_in(size_t times) {
    return below(times) == 0;
}

static bool is_living_entity(kith_entity alias) {
    return is_usable(alias) && !is_object(alias);
}

static bool is_living_object(kith_entity alias) {
    return is_usable(alias) && is_object(alias);
}

static bool is_dead(kith_entity alias) {
    return !is_usable(alias);
}

/* One of the `limit` oldest that suit, or KITH_NULL. */
static kith_entity draw(bool (*suits)(kith_entity alias), size_t limit) {
    const uint64_t salt = below(UINT32_MAX);
    kith_entity chosen = KITH_NULL;
    uint64_t best = 0;
    for (kith_entity alias = KITH_GLOBAL + 1; alias < model.end && limit > 0; alias++) {
        if (!suits(alias)) continue;
        const uint64_t luck = mix(mix(salt, being(alias)->omen), 0);
        if (luck >= best) best = luck, chosen = alias;
        limit--;
    }
    return chosen;
}

kith_entity random_dead(void) {
    return draw(is_dead, MAX_BIRTHS);
}

static kith_entity random_among_oldest(size_t limit) {
    const kith_entity chosen = draw(is_living_entity, limit);
    return !one_in(24) && chosen ? chosen : KITH_GLOBAL;
}

kith_entity random_target(void) {
    return random_among_oldest(one_in(3) ? MAX_BIRTHS : FAVOURITES);
}

kith_entity random_entity(void) {
    return random_among_oldest(one_in(3) ? FAVOURITES : MAX_BIRTHS);
}

kith_entity random_object(void) {
    return draw(is_living_object, MAX_BIRTHS);
}

static kith_id random_kind(void) {
    const kith_id types[] = {Position_id, Velocity_id, Health_id, Frozen_id, Owned_id, Wide_id,
                             Byte_id,     Brick_id,    Slab_id,   Late_id,   Late_id,  Aura_id};
    if (one_in(40)) return Unique_id;
    if (one_in(8)) return ONE_OF(types);
    return types[(mix(dice_taste, below(5)) >> 32) % COUNT_OF(types)];
}

static kith_id random_component(void) {
    const kith_id types[] = {Position_id, Velocity_id, Health_id, Frozen_id, Owned_id, Wide_id};
    if (one_in(24)) return KITH_DISABLED;
    const kith_id inheritables[] = {Armour_id, Flying_id, Speed_id};
    if (dice_relate() && one_in(5)) return ONE_OF(inheritables);
    if (dice_relate() && one_in(6)) return one_in(2) ? Owes_id : Follows_id;
    return dice_do_everything() ? random_kind() : ONE_OF(types);
}

static kith_id random_relation(void) {
    const kith_id types[] = {Likes_id,  Likes_id, Owes_id,   Owes_id,    Follows_id,
                             Inside_id, Needs_id, PartOf_id, ChildOf_id, Wide_id};
    if (one_in(8)) return one_in(6) ? Armour_id : IsA_id;
    if (dice_do_everything() && one_in(8)) return one_in(2) ? Aura_id : random_kind();
    const kith_id symmetric[] = {Knows_id, Knows_id, Knows_id, Weds_id, Weds_id, Twins_id};
    return one_in(6) ? ONE_OF(symmetric) : ONE_OF(types);
}

static bool prefers_component(void) {
    if (dice_do_everything() && dice_taste % 2 == 0) return !one_in(6);
    return !dice_relate() || one_in(3);
}

kith_id random_id(void) {
    if (prefers_component()) return random_component();
    const kith_id relation = random_relation();
    return KITH_PAIR(relation, random_target());
}

kith_id random_pattern(void) {
    static const kith_entity wildcards[] = {KITH_ANY,        KITH_ANY,        KITH_ANY_TARGET,
                                            KITH_ANY_TARGET, KITH_ANY_ENTITY, KITH_ANY_OBJECT};
    if (prefers_component()) return random_id();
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
    const kith_id exclusives[] = {ChildOf_id, Follows_id, Inside_id, IsA_id};
    kith_term term = {.id = random_pattern()};
    term.match = ONE_OF(matches);
    if (!hides(term.id) && one_in(10)) term.from = random_target();
    if (!hides(term.id) && !term.from && dice_relate() && one_in(5)) term.via = ONE_OF(exclusives);

    const bool cannot_branch = term.match == KITH_ANY_OF || term.via || term.from;
    const bool must_filter =
        kith_id_type(term.id) == KITH_ANY_TYPE || (has_wildcard_target(term.id) && cannot_branch);
    if (term.match != KITH_WITHOUT && (must_filter || one_in(8))) term.access = KITH_FILTER;
    /* A visit that may write would hide what `changed` misses, so there are few. */
    if (term.match != KITH_WITHOUT && !term.access && !one_in(5)) term.access = KITH_READ;
    return term;
}

static bool can_sort_by(const kith_term *term) {
    return term->match == KITH_WITH && term->access != KITH_FILTER &&
           !has_wildcard_target(term->id) && traits(term->id)->size > 0;
}

/* A term whose type has a described member. */
static kith_term random_key(void) {
    const kith_id ids[] = {Follows_id, Skin_id, Speed_id, Byte_id, Brick_id};
    kith_term term = {.id = ids[below(dice_do_everything() ? 5 : 3)]};
    if (one_in(4)) term.via = ChildOf_id;
    if (one_in(2)) term.access = KITH_READ;
    return term;
}

static void sort_at_random(kith_query_desc *desc, size_t term) {
    kith_term *key = &desc->terms[term];
    if (one_in(4)) *key = random_key();
    while (!can_sort_by(key)) *key = random_term();
    desc->sort = (kith_sort){term, .descending = one_in(2)};
    if (traits(key->id)->member_count > 0 && !one_in(4)) {
        desc->sort.member = "number";
    } else {
        desc->sort.compare = comparison_for(key->id);
    }
}

kith_query_desc random_query(void) {
    kith_query_desc desc = {0};
    const size_t term_count = one_in(12) ? 0 : 1 + below(MAX_SCRIPT_TERMS);
    for (size_t i = 0; i < term_count; i++) desc.terms[i] = random_term();
    desc.gather = one_in(3);
    /* Orders go by slots, which the scripts without relations need not agree on. */
    if (dice_relate() && term_count > 0 && one_in(4)) sort_at_random(&desc, below(term_count));
    if (dice_relate() && one_in(4)) desc.order_by_depth = one_in(2) ? ChildOf_id : Inside_id;
    return desc;
}
