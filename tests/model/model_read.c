#include "model/model.h"
#include "support/support.h"

#include <string.h>

bool covers(kith_id pattern, kith_id id) {
    const kith_id type = kith_id_type(id);
    const bool any_type = kith_id_type(pattern) == KITH_ANY_TYPE;
    if (any_type ? type >= KITH_CHILD_OF : type != kith_id_type(pattern)) return false;

    const kith_entity target = kith_id_target(id);
    switch (kith_id_target(pattern)) {
    case KITH_ANY: return true;
    case KITH_ANY_TARGET: return target != KITH_NULL;
    case KITH_ANY_ENTITY: return target && !is_object(target);
    case KITH_ANY_OBJECT: return target && is_object(target);
    default: return target == kith_id_target(pattern);
    }
}

Fact *model_find(kith_entity alias, kith_id pattern) {
    return fact_of(being(alias), pattern);
}

kith_entity model_owner(kith_entity alias, kith_id id) {
    for (kith_entity base = alias; base && is_inheritable(id); base = model_target(base, IsA_id)) {
        if (model_find(base, id)) return base;
    }
    return alias;
}

size_t model_values(kith_id type) {
    size_t count = 0;
    EACH_ALIAS(alias) {
        for (size_t i = 0; i < being(alias)->fact_count; i++) {
            count += kith_id_type(being(alias)->facts[i].id) == type;
        }
    }
    return count;
}

Fact *fact_of(Being *holder, kith_id pattern) {
    for (size_t i = 0; i < holder->fact_count; i++) {
        if (covers(pattern, holder->facts[i].id)) return &holder->facts[i];
    }
    return NULL;
}

int32_t model_number(const Fact *fact) {
    return fact->object ? being(fact->object)->facts[0].number : fact->number;
}

kith_entity model_target(kith_entity source, kith_id relation) {
    const Fact *fact = model_find(source, KITH_PAIR(relation, KITH_ANY_TARGET));
    return fact ? kith_id_target(fact->id) : KITH_NULL;
}

size_t model_depth(kith_entity alias, kith_id relation) {
    size_t depth = 0;
    while ((alias = model_target(alias, relation))) depth++;
    return depth;
}

bool model_reaches(kith_entity start, kith_id relation, kith_entity goal) {
    bool reached[MAX_BIRTHS] = {false};
    kith_entity pending[MAX_BIRTHS];
    size_t count = 0;
    pending[count++] = start;
    while (count > 0) {
        const kith_entity alias = pending[--count];
        if (alias == goal) return true;
        for (size_t i = 0; i < being(alias)->fact_count; i++) {
            const kith_id id = being(alias)->facts[i].id;
            if (!covers(KITH_PAIR(relation, KITH_ANY_TARGET), id)) continue;
            if (!reached[kith_entity_slot(id)]) pending[count++] = kith_id_target(id);
            reached[kith_entity_slot(id)] = true;
        }
    }
    return false;
}

kith_entity model_named(kith_entity parent, const char *name) {
    for (kith_entity alias = KITH_GLOBAL; name && alias < model.end; alias++) {
        const char *own = being(alias)->name;
        if (own && strcmp(own, name) == 0 && model_target(alias, ChildOf_id) == parent)
            return alias;
    }
    return KITH_NULL;
}

uint64_t mark_of(size_t term, Sight sight) {
    return mix(mix(mix(mix(1, term), sight.matched), sight.owner), (uint64_t)sight.number) | 1;
}

static bool writes(const kith_term *term) {
    if (term->access != KITH_ACCESS_DEFAULT) return term->access == KITH_WRITE;
    return term->match != KITH_WITHOUT && !term->via && !term->from && traits(term->id)->size > 0;
}

kith_entity holder_for(const kith_term *term, kith_entity alias) {
    kith_entity holder = term->from ? term->from : alias;
    if (term->via) holder = model_target(alias, term->via);
    return is_inheritable(term->id) && !writes(term) ? model_owner(holder, term->id) : holder;
}

int32_t model_key(const kith_query_desc *query, kith_entity alias) {
    if (!is_sorted(query)) return 0;
    const kith_term *term = &query->terms[query->sort.term];
    const Fact *fact = model_find(holder_for(term, alias), term->id);
    expect(fact != NULL);
    const int32_t key = query->sort.member ? model_number(fact) : rank_of(model_number(fact));
    return query->sort.descending ? -key : key;
}

/* The sum of the marks of all that a term can show of an entity; 0 if it is absent. */
static uint64_t sights_of(const kith_term *term, size_t index, kith_entity only_target,
                          kith_entity alias) {
    const kith_entity holder = holder_for(term, alias);
    uint64_t sum = 0;
    for (size_t i = 0; holder && i < being(holder)->fact_count; i++) {
        const Fact *fact = &being(holder)->facts[i];
        if (!covers(term->id, fact->id)) continue;
        if (only_target && kith_id_target(fact->id) != only_target) continue;
        if (term->access == KITH_FILTER) return mark_of(index, (Sight){.matched = term->id});
        Sight sight = {fact->id, fact->object, model_number(fact)};
        if (!sight.owner && (term->via || term->from || holder != alias)) sight.owner = holder;
        sum += mark_of(index, sight);
    }
    return sum;
}

static bool is_hidden_by(kith_id tag, const kith_term *terms, kith_entity alias) {
    for (; terms->id; terms++) {
        if (terms->id == tag) return false;
    }
    return model_find(alias, tag) != NULL;
}

/* The product of the terms' sums is the sum, over every combination, of their products. */
uint64_t model_visits(const kith_query_desc *query, Narrowing narrowing, kith_entity alias) {
    const kith_term *terms = query->terms;
    if (alias == KITH_GLOBAL || !being(alias)->alive || is_object(alias)) return 0;
    if (is_hidden_by(KITH_DISABLED, terms, alias) || is_hidden_by(KITH_PREFAB, terms, alias)) {
        return 0;
    }
    uint64_t product = 1;
    bool group_is_met = false;
    for (size_t i = 0; terms[i].id; i++) {
        const kith_match match = terms[i].match;
        const kith_entity only_target = i == narrowing.term ? narrowing.target : KITH_NULL;
        const uint64_t sum = sights_of(&terms[i], i, only_target, alias);
        if (match == (sum ? KITH_WITHOUT : KITH_WITH)) return 0;
        group_is_met = match == KITH_ANY_OF && (group_is_met || sum);
        if (match == KITH_ANY_OF && terms[i + 1].match != KITH_ANY_OF && !group_is_met) return 0;
        product *= sum ? sum : mark_of(i, (Sight){0});
    }
    return product;
}

bool model_passes(const kith_term *terms, kith_entity alias, Being *holder) {
    if (alias == KITH_GLOBAL || !holder->alive || holder->object_type) return false;
    bool is_disabled = fact_of(holder, KITH_DISABLED) != NULL;
    bool is_prefab = fact_of(holder, KITH_PREFAB) != NULL;
    for (const kith_term *term = terms; term->id; term++) {
        is_disabled &= term->id != KITH_DISABLED;
        is_prefab &= term->id != KITH_PREFAB;
        bool has = fact_of(holder, term->id) != NULL;
        if (term->match == (has ? KITH_WITHOUT : KITH_WITH)) return false;
        if (term->match != KITH_ANY_OF) continue;
        const kith_term *other = term;
        while (other > terms && other[-1].match == KITH_ANY_OF) other--;
        for (; other->match == KITH_ANY_OF; other++) has |= fact_of(holder, other->id) != NULL;
        if (!has) return false;
    }
    return !is_disabled && !is_prefab;
}
