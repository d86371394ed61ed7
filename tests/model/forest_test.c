/* A forest far larger than a script's world, so that a run has many blocks and the journal
 * overflows. It is churned at random, and queries that are kept all along are held against what
 * plain look-ups say. */
#include "model/dice.h"
#include "support/support.h"

#include <stdlib.h>

enum { POPULATION = 2500, ROUNDS = 24, MOST_SLOTS = 2 * POPULATION };
enum { KEYS = 300, BANKS = 3, LOOKS = 5, LITTER = 40 };

/* Where a visit belongs in its query's order. */
typedef struct Visit {
    size_t depth;
    int32_t key;
    kith_entity entity;
} Visit;

typedef struct Kept {
    kith_query_desc desc;
    kith_query *query;
    kith_entity matched[MOST_SLOTS]; /* at the last run, for a query with `changed` */
} Kept;

static kith_id relation, Rank_id;
static kith_entity banks[BANKS], looks[LOOKS];
static uint32_t slots; /* the highest that has been used */
static Kept *kept;
static size_t kept_count;

/* ---- Changes ---- */

static kith_entity anyone(void) {
    for (;;) {
        const kith_entity entity = kith_entity_in_slot(world, 1 + BANKS + LOOKS + below(slots));
        if (entity) return entity;
    }
}

static int32_t any_key(void) {
    return (int32_t)below(KEYS) - KEYS / 2;
}

static void spawn(size_t count) {
    kith_value values[5];
    size_t length = 0;
    const Wide *key = NUMBER(any_key());
    if (!one_in(5)) values[length++] = (kith_value){.id = Rank_id, .data = key};
    if (!one_in(4)) values[length++] = (kith_value){.id = Position_id, .data = key};
    if (one_in(4)) values[length++] = (kith_value){.id = Frozen_id};
    if (one_in(4)) values[length++] = (kith_value){.id = PAIR(Owes, ONE_OF(banks))};
    if (slots > 0 && !one_in(8))
        values[length++] = (kith_value){.id = kith_pair(relation, anyone())};
    kith_entity born[LITTER];
    expect_ok(kith_spawn_many(world, values, length, count, born));
    for (size_t i = 0; i < count; i++) {
        expect(kith_entity_slot(born[i]) < MOST_SLOTS);
        if (kith_entity_slot(born[i]) > slots) slots = kith_entity_slot(born[i]);
    }
}

static void reparent(kith_entity entity, kith_entity target) {
    for (kith_entity above = target; above; above = kith_target(world, above, relation)) {
        if (above == entity) return;
    }
    expect_ok(kith_set(world, entity, kith_pair(relation, target), NULL));
}

static void uproot(kith_entity entity) {
    const kith_entity target = kith_target(world, entity, relation);
    if (target) expect_ok(kith_remove(world, entity, kith_pair(relation, target)));
}

static void toggle(kith_entity entity, kith_id id) {
    expect_ok(kith_has(world, entity, id)
                  ? kith_remove(world, entity, id)
                  : kith_add(world, entity, id, is_tag(id) ? NULL : NUMBER(any_key())));
}

/* The slot of a target goes to a newcomer, which gets one of its sources too. */
static void replace_target(kith_entity source) {
    const kith_entity target = kith_target(world, source, relation);
    if (!target) return;
    uproot(source);
    expect_ok(kith_destroy(world, target));
    const kith_entity heir = kith_create(world);
    if (kith_entity_slot(heir) > slots) slots = kith_entity_slot(heir);
    if (one_in(2)) reparent(heir, anyone());
    reparent(source, heir);
}

/* Changes the siblings of an entity, or a good part of the world. */
static void change_in_bulk(kith_entity entity) {
    const kith_entity target = kith_target(world, entity, relation);
    const bool is_wide = !target || one_in(10);
    kith_query *query =
        QUERY({.id = is_wide ? PAIR(Owes, ONE_OF(banks)) : kith_pair(relation, target)});
    const kith_id id = one_in(2) ? Position_id : Rank_id;
    switch (below(4)) {
    case 0: expect_ok(kith_set_all(world, query, id, NUMBER(any_key()))); break;
    case 1: expect_ok(kith_remove_all(world, query, id)); break;
    case 2: expect_ok(kith_remove_all(world, query, KITH_PAIR(relation, KITH_ANY))); break;
    default: expect_ok(kith_destroy_all(world, query)); break;
    }
    kith_query_free(query);
}

static void change_look(kith_entity entity) {
    if (kith_has(world, entity, Skin_id)) expect_ok(kith_remove(world, entity, Skin_id));
    if (!one_in(4)) expect_ok(kith_share(world, entity, ONE_OF(looks)));
}

static void write_key(kith_entity entity, kith_id id) {
    int32_t *key = kith_get_mut(world, entity, id);
    if (key) *key = any_key();
}

static void change_once(void) {
    const kith_id ids[] = {Rank_id, Position_id, Frozen_id, PAIR(Owes, ONE_OF(banks))};
    const kith_entity entity = anyone();
    switch (below(16)) {
    case 0: expect_ok(kith_destroy(world, entity)); break;
    case 1: replace_target(entity); break;
    case 2: uproot(entity); break;
    case 3: expect_ok(kith_enable(world, entity, !one_in(4))); break;
    case 4: change_look(entity); break;
    case 5: write_key(ONE_OF(looks), Skin_id); break;
    case 6:
    case 7: write_key(entity, Rank_id); break;
    case 8:
    case 9:
    case 10: reparent(entity, anyone()); break;
    case 11:
        if (one_in(4)) change_in_bulk(entity);
        break;
    default: toggle(entity, ONE_OF(ids)); break;
    }
}

static void fill_up(void) {
    while (stats().entities < POPULATION) spawn(one_in(30) ? 1 + below(LITTER) : 1);
}

/* ---- What the look-ups say ---- */

static kith_entity holder_for(const kith_term *term, kith_entity entity) {
    return term->via ? kith_target(world, entity, term->via) : entity;
}

static bool is_wildcard(kith_id id) {
    return kith_id_target(id) == KITH_ANY_TARGET;
}

/* How often a query visits an entity. It has one group at most. */
static size_t visits_due(const kith_query_desc *desc, kith_entity entity) {
    if (kith_has(world, entity, KITH_DISABLED)) return 0;
    size_t visits = 1;
    size_t in_group = 0;
    size_t lacking = 0;
    for (const kith_term *term = desc->terms; term->id; term++) {
        const bool has = kith_has(world, holder_for(term, entity), term->id);
        if (term->match == (has ? KITH_WITHOUT : KITH_WITH)) return 0;
        in_group += term->match == KITH_ANY_OF;
        lacking += term->match == KITH_ANY_OF && !has;
        if (has && is_wildcard(term->id))
            visits *= kith_targets(world, entity, kith_id_type(term->id), NULL, 0);
    }
    return in_group > 0 && lacking == in_group ? 0 : visits;
}

static int compare_keys(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return *(const int32_t *)a - *(const int32_t *)b;
}

static Visit visit_of(const kith_query_desc *desc, kith_entity entity) {
    Visit visit = {.entity = entity};
    for (kith_entity above = entity;
         desc->order_by_depth && (above = kith_target(world, above, relation));)
        visit.depth++;
    if (desc->sort.member || desc->sort.compare) {
        const kith_term *term = &desc->terms[desc->sort.term];
        const int32_t key = number_of(holder_for(term, entity), term->id);
        visit.key = desc->sort.descending ? -key : key;
    }
    return visit;
}

static int compare_visits(const void *first, const void *second) {
    const Visit *a = first;
    const Visit *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    if (a->key != b->key) return a->key - b->key;
    return (int)kith_entity_slot(a->entity) - (int)kith_entity_slot(b->entity);
}

/* Returns how many there are. */
static size_t list_due_visits(const kith_query_desc *desc, Visit *out) {
    size_t count = 0;
    for (uint32_t slot = 1; slot < MOST_SLOTS; slot++) {
        const kith_entity entity = kith_entity_in_slot(world, slot);
        const bool is_look = slot > BANKS && slot <= BANKS + LOOKS;
        for (size_t n = entity && !is_look ? visits_due(desc, entity) : 0; n > 0; n--)
            out[count++] = visit_of(desc, entity);
    }
    qsort(out, count, sizeof *out, compare_visits);
    return count;
}

/* ---- What the queries say ---- */

static void expect_right_value(const kith_iter *it, const kith_query_desc *desc, size_t term,
                               size_t row) {
    const kith_term *given = &desc->terms[term];
    const kith_entity holder = holder_for(given, it->entities[row]);
    const kith_id id = kith_matched_at(it, term, row);
    expect_eq(id != KITH_NULL, kith_has(world, holder, given->id));
    kith_entity owner = given->via ? holder : KITH_NULL;
    if (id == Skin_id) owner = kith_shared_object(world, holder, id);
    expect_eq(kith_owner_at(it, term, row), id ? owner : KITH_NULL);
    if (!id || is_tag(id)) return;
    const void *value = kith_get(world, holder, id);
    if (desc->gather) {
        expect(kith_gathered(it, term, id)[row] == value);
    } else if (owner) {
        expect(kith_single(it, term, id) == value);
    } else {
        const char *column = kith_column(it, term, id);
        expect(column + row * kith_type_info(world, id)->size == value);
    }
}

static size_t list_visits(const Kept *one, Visit *out) {
    size_t count = 0;
    kith_iter it = kith_query_iter(world, one->query);
    while (kith_next(&it)) {
        expect(it.count > 0 && count + it.count <= (size_t)BANKS * MOST_SLOTS);
        for (size_t row = 0; row < it.count; row++) {
            out[count++] = visit_of(&one->desc, it.entities[row]);
            for (size_t term = 0; one->desc.terms[term].id; term++)
                expect_right_value(&it, &one->desc, term, row);
        }
        expect_eq(out[count - it.count].depth, out[count - 1].depth);
    }
    expect_ok(it.status);
    return count;
}

/* A query with `changed` visits only matches, and among them all that did not match before. */
static void expect_every_arrival(Kept *one, const Visit *visits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        expect(visits_due(&one->desc, visits[i].entity) > 0);
        one->matched[kith_entity_slot(visits[i].entity)] = visits[i].entity;
    }
    for (uint32_t slot = 1; slot < MOST_SLOTS; slot++) {
        const kith_entity entity = kith_entity_in_slot(world, slot);
        if (entity && visits_due(&one->desc, entity)) {
            expect_eq(one->matched[slot], entity);
        } else {
            one->matched[slot] = KITH_NULL;
        }
    }
}

static void compare(Kept *one) {
    static Visit actual[BANKS * MOST_SLOTS];
    static Visit expected[BANKS * MOST_SLOTS];
    const kith_query_desc *desc = &one->desc;
    const size_t count = list_visits(one, actual);
    if (desc->terms[0].changed) {
        expect_every_arrival(one, actual, count);
        return;
    }
    if (!desc->order_by_depth && !desc->sort.member && !desc->sort.compare)
        qsort(actual, count, sizeof *actual, compare_visits);
    expect_eq(count, list_due_visits(desc, expected));
    for (size_t i = 0; i < count; i++) expect_eq(actual[i].entity, expected[i].entity);
}

static void keep_queries(void) {
    const kith_term debts = {PAIR(Owes, KITH_ANY_TARGET), .access = KITH_READ};
    const kith_term above = KITH_VIA(Position, relation);
    const kith_term maybe_above = {Position_id, KITH_OPTIONAL, .via = relation};
    const kith_term thawed_above = {Frozen_id, KITH_WITHOUT, .via = relation};
    const kith_sort up = {.member = "points"};
    const kith_sort down = {.member = "points", .descending = true};
    const kith_sort by_function = {.compare = compare_keys};
    const kith_query_desc descs[] = {
        {.order_by_depth = relation},
        {{KITH_IN(Rank)}, .order_by_depth = relation},
        {{KITH_IN(Position), KITH_NOT(Frozen), maybe_above}, .order_by_depth = relation},
        {{KITH_IN(Rank), above, debts}, .order_by_depth = relation, .gather = true},
        {{EITHER(Frozen), EITHER(Rank), thawed_above}, .order_by_depth = relation},
        {{KITH_IN(Rank), KITH_MAYBE(Position)}, .sort = up},
        {{KITH_IN(Rank), debts}, .sort = by_function},
        {{KITH_IN(Rank), above}, .order_by_depth = relation, .gather = true, .sort = down},
        {{KITH_VIA(Rank, relation)}, .order_by_depth = relation, .sort = by_function},
        {{KITH_IN(Skin), KITH_IN(Rank)}, .gather = true, .sort.member = "number"},
        {.terms = {KITH_IN(Rank), KITH_IN(Position), KITH_NOT(Frozen), KITH_MAYBE(Skin)}},
        {.terms = {KITH_IN(Rank), above, debts}},
        {{KITH_IN(Position), debts, maybe_above}, .gather = true},
        {.terms = {KITH_CHANGED(Rank), above}},
        {{KITH_CHANGED(Position), thawed_above}, .order_by_depth = relation, .gather = true},
    };
    kept_count = COUNT_OF(descs);
    kept = scratch(kept_count, sizeof *kept);
    for (size_t i = 0; i < kept_count; i++) {
        kept[i].desc = descs[i];
        kept[i].query = query_from(&descs[i]);
    }
}

/* An observer runs in the middle of a call, such as a cascade or a bulk change. */
static void compare_now_and_then(kith_entity entity) {
    (void)entity;
    if (one_in(400)) compare(&kept[below(kept_count)]);
}

static void churn_a_forest(kith_id chosen, uint64_t seed, bool is_observed) {
    /* From what a repair hardly notices to more than the journal holds. */
    static const uint32_t changes[] = {1, 3, 10, 10, 40, 40, 150, 1500};
    dice_start(seed, WITH_RELATIONS);
    relation = chosen;
    Rank_id =
        TYPE(.name = "Rank", .size = sizeof(Health), KITH_MEMBERS(KITH_MEMBER(Health, points)));
    for (size_t i = 0; i < BANKS; i++) banks[i] = kith_create(world);
    for (size_t i = 0; i < LOOKS; i++) looks[i] = object_of(Skin_id, any_key());
    slots = 0;
    keep_queries();
    fill_up();
    if (is_observed) {
        react(KITH_ON_ADD, KITH_PAIR(relation, KITH_ANY), compare_now_and_then);
        react(KITH_ON_REMOVE, KITH_PAIR(relation, KITH_ANY), compare_now_and_then);
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t n = ONE_OF(changes); n > 0; n--) {
            change_once();
            fill_up();
        }
        if (one_in(3)) kith_gc_step(world, 0);
        /* Those that are left out fall behind the others. */
        for (size_t i = 0; i < kept_count; i++) {
            note("seed %d, round %d, query %zu", (int)seed, round, i);
            if (!one_in(3)) compare(&kept[i]);
        }
        expect_ok(kith_world_validate(world));
    }
}

RelationTest(forest, kept_queries_follow_a_hierarchy_through_churn, EACH_STORAGE) {
    static uint64_t seed = 100;
    churn_a_forest(ChildOf_id, ++seed, false);
}

RelationTest(forest, kept_queries_follow_a_relation_whose_sources_outlive_their_targets,
             EACH_STORAGE) {
    static uint64_t seed = 200;
    churn_a_forest(Inside_id, ++seed, false);
}

RelationTest(forest, kept_queries_are_right_inside_observers_too, EACH_STORAGE) {
    static uint64_t seed = 300;
    seed++;
    churn_a_forest(seed % 2 ? Inside_id : ChildOf_id, seed, true);
}
