#include "model/brute_force.h"

#include "support/support.h"

#include <string.h>

enum { MOST_IDS = 48, MOST_TRIALS = 100000 };

typedef struct Facts {
    kith_entity entity;
    kith_id ids[MOST_IDS];
    size_t count;
    bool is_object;
} Facts;

static Facts facts[MOST_SLOTS_IN_A_GRAPH];
static kith_entity living[MOST_SLOTS_IN_A_GRAPH];
static size_t living_count;

static const kith_type_desc *info(kith_id id) {
    static const kith_type_desc none = {0};
    const kith_id type = kith_id_type(id);
    return type == KITH_EQUALS || type == KITH_ANY_TYPE ? &none : kith_type_info(world, type);
}

void survey_world(void) {
    living[0] = KITH_GLOBAL;
    living_count = 1 + kith_entities(world, living + 1, MOST_SLOTS_IN_A_GRAPH - 1);
    memset(facts, 0, sizeof facts);
    for (size_t i = 0; i < living_count; i++) {
        expect(kith_entity_slot(living[i]) < MOST_SLOTS_IN_A_GRAPH);
        Facts *known = &facts[kith_entity_slot(living[i])];
        known->entity = living[i];
        known->count = kith_ids(world, living[i], known->ids, MOST_IDS);
        expect(known->count <= MOST_IDS);
        known->is_object = known->count == 1 && known->ids[0] == Skin_id &&
                           !kith_shared_object(world, living[i], Skin_id);
    }
}

/* ---- What an entity has ---- */

static const Facts *facts_of(kith_entity entity) {
    static const Facts nothing = {0};
    const Facts *known = &facts[kith_entity_slot(entity)];
    return entity && known->entity == entity ? known : &nothing;
}

static bool is_var(kith_entity entity) {
    return entity >= KITH_VAR(0) && entity < KITH_VAR(KITH_MAX_VARS);
}

static bool is_wildcard(kith_id id) {
    return kith_id_type(id) == KITH_ANY_TYPE || kith_id_target(id) >= KITH_ANY_OBJECT;
}

static bool fits(kith_id pattern, kith_id id) {
    const kith_entity wanted = kith_id_target(pattern);
    const bool is_of_type = kith_id_type(pattern) == KITH_ANY_TYPE
                                ? id < KITH_CHILD_OF
                                : kith_id_type(pattern) == kith_id_type(id);
    return is_of_type && (wanted == KITH_ANY || wanted == kith_id_target(id) ||
                          (wanted == KITH_ANY_TARGET && kith_id_target(id)));
}

static kith_id first_fit(kith_entity entity, kith_id pattern) {
    const Facts *known = facts_of(entity);
    for (size_t i = 0; i < known->count; i++) {
        if (fits(pattern, known->ids[i])) return known->ids[i];
    }
    return KITH_NULL;
}

static kith_entity target_of(kith_entity entity, kith_id relation) {
    return kith_id_target(first_fit(entity, KITH_PAIR(kith_id_type(relation), KITH_ANY_TARGET)));
}

static bool reaches(kith_entity start, kith_id pair) {
    kith_entity queue[MOST_SLOTS_IN_A_GRAPH];
    bool is_queued[MOST_SLOTS_IN_A_GRAPH] = {0};
    size_t count = 0;
    queue[count++] = start;
    for (size_t i = 0; i < count; i++) {
        const Facts *known = facts_of(queue[i]);
        for (const kith_id *id = known->ids; id != known->ids + known->count; id++) {
            const kith_entity target = kith_id_target(*id);
            if (*id == pair) return true;
            if (kith_id_type(*id) != kith_id_type(pair) || !target ||
                is_queued[kith_entity_slot(target)])
                continue;
            is_queued[kith_entity_slot(target)] = true;
            queue[count++] = target;
        }
    }
    return false;
}

/* ---- What a term gives ---- */

static bool selects(const kith_term *term) {
    return term->access == KITH_FILTER || term->match == KITH_WITHOUT;
}

static bool is_single(const kith_term *term) {
    return term->via || term->from || info(term->id)->shared;
}

bool gives_values(const kith_term *term) {
    return !selects(term) && info(term->id)->size;
}

static bool sees_bases(const kith_term *term) {
    if (!info(term->id)->inheritable || kith_id_target(term->id)) return false;
    if (selects(term) || term->access == KITH_READ) return true;
    return term->access == KITH_ACCESS_DEFAULT && (is_single(term) || !info(term->id)->size);
}

static Given own(kith_entity entity, kith_id pattern) {
    const kith_id id = first_fit(entity, pattern);
    if (!id) return (Given){0};
    kith_entity owner = entity;
    if (info(id)->shared && !facts_of(entity)->is_object)
        owner = kith_id_target(id) ? kith_id_target(id) : kith_shared_object(world, entity, id);
    return (Given){id, owner, kith_get(world, entity, id)};
}

static Given held(const kith_term *term, kith_entity entity, kith_id id) {
    if (!facts_of(entity)->entity) return (Given){0};
    if (kith_id_type(id) == KITH_EQUALS)
        return entity == kith_id_target(id) ? (Given){id, entity, NULL} : (Given){0};
    if (info(id)->transitive && kith_id_target(id) && !is_wildcard(id))
        return reaches(entity, id) ? (Given){id, entity, NULL} : (Given){0};
    while (sees_bases(term) && entity && !first_fit(entity, id))
        entity = target_of(entity, KITH_IS_A);
    return own(entity, id);
}

static kith_entity value_in(const Row *row, kith_entity entity) {
    if (entity == KITH_THIS) return row->entity;
    return is_var(entity) ? row->vars[entity - KITH_VAR(0)] : entity;
}

static Given look(const kith_term *term, kith_id pattern, const Row *row) {
    const kith_id id = KITH_PAIR(kith_id_type(pattern), value_in(row, kith_id_target(pattern)));
    const kith_id relation = kith_id_type(term->via);
    kith_entity entity = term->from ? value_in(row, term->from) : row->entity;
    if (term->via && term->via != KITH_SELF_OR_UP(relation)) entity = target_of(entity, relation);
    Given given = held(term, entity, id);
    while (term->via != relation && entity && !given.id) {
        entity = target_of(entity, relation);
        given = held(term, entity, id);
    }
    if (selects(term)) return (Given){.id = given.id};
    if (!is_single(term) && given.owner == row->entity) given.owner = KITH_NULL;
    return given;
}

uint64_t digest_of_given(Given given) {
    uint64_t digest = 0;
    const uint64_t parts[] = {given.id, given.owner, (uintptr_t)given.value};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        digest = (digest ^ parts[i]) * 0x9E3779B97F4A7C15U;
        digest ^= digest >> 29;
    }
    return digest;
}

/* ---- Variables ---- */

size_t count_terms(const kith_query_desc *desc) {
    size_t count = 0;
    while (count < KITH_MAX_TERMS && desc->terms[count].id) count++;
    return count;
}

static unsigned bit_of(kith_entity entity) {
    return is_var(entity) ? 1U << (entity - KITH_VAR(0)) : 0;
}

static unsigned vars_in(const kith_term *term) {
    return bit_of(term->from) | bit_of(kith_id_target(term->id));
}

unsigned vars_of(const kith_query_desc *desc) {
    unsigned vars = 0;
    for (size_t i = 0; i < count_terms(desc); i++) vars |= vars_in(&desc->terms[i]);
    return vars;
}

/* One past the last term of the group that begins at a term; a term outside one stands alone. */
static size_t end_of_group(const kith_query_desc *desc, size_t first) {
    size_t end = first + 1;
    while (desc->terms[first].match == KITH_ANY_OF && desc->terms[end].match == KITH_ANY_OF) end++;
    return end;
}

static bool is_required(const kith_query_desc *desc, size_t index) {
    const kith_term *term = &desc->terms[index];
    return term->match == KITH_WITH ||
           (term->match == KITH_ANY_OF && term[1].match != KITH_ANY_OF &&
            (index == 0 || term[-1].match != KITH_ANY_OF));
}

bool binds_its_vars(const kith_query_desc *desc) {
    unsigned bound = 0;
    for (size_t turn = 0; turn < KITH_MAX_VARS * count_terms(desc); turn++) {
        const size_t index = turn % count_terms(desc);
        const kith_term *term = &desc->terms[index];
        const bool is_adrift = kith_id_type(term->id) == KITH_EQUALS &&
                               (bit_of(term->from) & ~bound) &&
                               (bit_of(kith_id_target(term->id)) & ~bound);
        if (is_required(desc, index) && !is_adrift) bound |= vars_in(term);
    }
    return bound == vars_of(desc);
}

static bool skips_hidden(const kith_query_desc *desc, kith_entity var) {
    bool is_target = false;
    for (size_t i = 0; i < count_terms(desc); i++) {
        const kith_term *term = &desc->terms[i];
        if (!is_required(desc, i)) continue;
        const bool is_source = term->from == var && kith_id_target(term->id);
        if (is_source && kith_id_type(term->id) != KITH_EQUALS) return true;
        is_target |= is_source || kith_id_target(term->id) == var;
    }
    return !is_target;
}

/* `from` is a variable, or KITH_NULL for the visited entity. */
static bool is_hidden(const kith_query_desc *desc, kith_entity from, kith_entity entity) {
    const kith_id tags[] = {KITH_DISABLED, KITH_PREFAB};
    for (size_t t = 0; t < COUNT_OF(tags); t++) {
        bool is_named = false;
        for (const kith_term *term = desc->terms; term->id; term++)
            is_named |= term->id == tags[t] && term->from == from && !term->via;
        if (!is_named && first_fit(entity, tags[t])) return true;
    }
    return entity == KITH_GLOBAL || facts_of(entity)->is_object;
}

/* ---- The search ---- */

typedef struct Search {
    const kith_query_desc *desc;
    Rows *rows;
    Row row;
    size_t trials;
} Search;

/* Tests the groups that `latest` has completed, which is a variable's bit, or 0 at the start. */
static bool holds(const Search *search, unsigned latest) {
    const kith_query_desc *desc = search->desc;
    for (size_t first = 0, end = 0; desc->terms[first].id; first = end) {
        unsigned vars = 0;
        bool is_present = false;
        end = end_of_group(desc, first);
        for (size_t i = first; i < end; i++) vars |= vars_in(&desc->terms[i]);
        const kith_match match = desc->terms[first].match;
        if (match == KITH_OPTIONAL || (latest ? vars < latest || vars >= 2 * latest : vars != 0))
            continue;
        for (size_t i = first; i < end; i++)
            is_present |= look(&desc->terms[i], desc->terms[i].id, &search->row).id != KITH_NULL;
        if (is_present == (match == KITH_WITHOUT)) return false;
    }
    return true;
}

/* Adds a row for each combination of the wildcards from this term on. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as there are terms */
static void add_rows(Search *search, const kith_term *term, uint64_t digest) {
    if (!term->id) {
        search->row.digest = digest;
        if (search->rows->count < MOST_ROWS) search->rows->items[search->rows->count] = search->row;
        search->rows->count++;
        return;
    }
    const Facts *known = facts_of(search->row.entity);
    Given given = look(term, term->id, &search->row);
    if (selects(term) && is_wildcard(term->id)) given.id = given.id != KITH_NULL;
    if (selects(term) || !is_wildcard(term->id) || !given.id) {
        add_rows(search, term + 1, digest + digest_of_given(given));
        return;
    }
    for (size_t i = 0; i < known->count; i++) {
        if (fits(term->id, known->ids[i]))
            add_rows(search, term + 1,
                     digest + digest_of_given(look(term, known->ids[i], &search->row)));
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as there are variables */
static void try_each(Search *search, unsigned var) {
    while (var < KITH_MAX_VARS && !(vars_of(search->desc) >> var & 1)) var++;
    if (var == KITH_MAX_VARS) {
        add_rows(search, search->desc->terms, 0);
        return;
    }
    const bool skips = skips_hidden(search->desc, KITH_VAR(var));
    for (size_t i = 0; i < living_count && search->trials++ < MOST_TRIALS; i++) {
        search->row.vars[var] = living[i];
        if (holds(search, 1U << var) &&
            !(skips && is_hidden(search->desc, KITH_VAR(var), living[i])))
            try_each(search, var + 1);
    }
}

bool solve(const kith_query_desc *desc, Rows *rows) {
    Search search = {.desc = desc, .rows = rows};
    rows->count = 0;
    for (size_t i = 0; i < living_count && search.trials < MOST_TRIALS; i++) {
        search.row.entity = living[i];
        if (!is_hidden(desc, KITH_NULL, living[i]) && holds(&search, 0)) try_each(&search, 0);
    }
    return search.trials < MOST_TRIALS && rows->count <= MOST_ROWS;
}
