/* Terms that name pairs, exactly or with wildcards. */
#include "support/support.h"

enum { MAX_VISITS = 16 };

/* The targets that a term matched, one for each visit; the entity itself for a plain id. */
static Listing targets_in(kith_iter it, size_t term) {
    Listing seen = {.entities = scratch(MAX_VISITS, sizeof(kith_entity))};
    while (kith_next(&it)) {
        const kith_entity target = kith_matched_target(&it, term);
        for (size_t row = 0; row < it.count; row++) {
            expect(seen.count < MAX_VISITS);
            seen.entities[seen.count++] = target ? target : it.entities[row];
        }
    }
    expect_ok(it.status);
    return seen;
}

static kith_iter narrowed(kith_query *query, size_t term, kith_entity target) {
    kith_iter it = kith_query_iter(world, query);
    expect_ok(kith_iter_set_target(&it, term, target));
    return it;
}

#define expect_seen(it, term, ...) \
    expect_set_at(HERE, targets_in(it, term), LIST_OF(kith_entity, __VA_ARGS__))
#define expect_visits(query, ...) expect_seen(kith_query_iter(world, query), 0, __VA_ARGS__)

RelationTest(wildcard, a_plain_id_and_an_exact_pair_match_only_themselves, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity plain = SPAWN(1, Owes_id);
    const kith_entity debtor = SPAWN(2, PAIR(Owes, eve));
    const kith_entity other = SPAWN(3, PAIR(Owes, plain));
    expect_matches(QUERY(KITH_IN(Owes)), plain);
    expect_matches(QUERY({.id = PAIR(Owes, eve)}), debtor);
    expect_matches(QUERY({PAIR(Owes, eve), .match = KITH_WITHOUT}), eve, plain, other);
}

RelationTest(wildcard, each_target_wildcard_visits_the_ids_of_its_kind, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity bob = SPAWN(2, Owes_id, PAIR(Owes, eve));
    expect_ok(kith_share(world, bob, mesh));
    expect_ok(kith_link(world, bob, mesh));
    expect_visits(QUERY({.id = PAIR(Owes, KITH_ANY)}), bob, eve);
    expect_visits(QUERY({.id = PAIR(Owes, KITH_ANY_TARGET)}), eve);
    expect_visits(QUERY({.id = PAIR(Owes, KITH_ANY_ENTITY)}), eve);
    expect_visits(QUERY({.id = PAIR(Owes, KITH_ANY_OBJECT)}), KITH_NULL);
    expect_visits(QUERY({.id = PAIR(Mesh, KITH_ANY)}), bob, mesh);
    expect_visits(QUERY({.id = PAIR(Mesh, KITH_ANY_TARGET)}), mesh);
    expect_visits(QUERY({.id = PAIR(Mesh, KITH_ANY_ENTITY)}), KITH_NULL);
    expect_visits(QUERY({.id = PAIR(Mesh, KITH_ANY_OBJECT)}), mesh);
}

RelationTest(wildcard, a_query_made_first_finds_and_writes_every_later_pair,
             EACH_STORAGE | EACH_TIMING) {
    kith_query *debts = QUERY({.id = PAIR(Owes, KITH_ANY_TARGET)});
    begin_changes();
    const kith_entity *banks = create_crowd(2);
    const kith_entity *debtors = SPAWN_CROWD(3, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]));
    expect_ok(end_changes());
    expect_eq(kith_query_count(world, debts), 3);

    for (kith_iter it = kith_query_iter(world, debts); kith_next(&it);) {
        Owned *owed = kith_column_mut(&it, 0, Owes_id);
        const int32_t interest = kith_matched(&it, 0) == PAIR(Owes, banks[0]) ? 10 : 20;
        for (size_t i = 0; i < it.count; i++) owed[i].number += interest;
    }
    for (int i = 0; i < 3; i++) {
        expect_eq(number_of(debtors[i], PAIR(Owes, banks[0])), i + 10);
        expect_eq(number_of(debtors[i], PAIR(Owes, banks[1])), i + 20);
    }
}

RelationTest(wildcard, two_wildcards_visit_every_combination, EACH_STORAGE) {
    const kith_entity *t = create_crowd(3);
    SPAWN(1, PAIR(Owes, t[0]), PAIR(Owes, t[1]), PAIR(Likes, t[1]), PAIR(Likes, t[2]));
    kith_query *query =
        QUERY({.id = PAIR(Owes, KITH_ANY_TARGET)}, {.id = PAIR(Likes, KITH_ANY_TARGET)});
    expect_visits(query, t[0], t[0], t[1], t[1]);
    expect_seen(narrowed(query, 0, t[0]), 1, t[1], t[2]);
    expect_seen(narrowed(query, 1, t[2]), 0, t[0], t[1]);
    expect_eq(kith_query_count(world, query), 1);
}

RelationTest(wildcard, a_filter_an_exclusion_and_an_absent_option_visit_once, EACH_STORAGE) {
    const kith_entity eve = SPAWN(1, Health_id);
    const kith_entity joe = kith_create(world);
    const kith_entity bob = SPAWN(2, Health_id, PAIR(Likes, eve), PAIR(Likes, joe));
    const kith_id any = PAIR(Likes, KITH_ANY_TARGET);
    expect_matches(QUERY({any, .access = KITH_FILTER}), bob);
    expect_matches(QUERY({any, .match = KITH_WITHOUT}), eve, joe);
    expect_visits(QUERY(KITH_IN(Health), {any, .match = KITH_OPTIONAL}), eve, bob, bob);
}

RelationTest(wildcard, the_wildcard_type_matches_any_relation_but_the_built_in_one, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    kith_query *of_eve = QUERY({KITH_PAIR(KITH_ANY_TYPE, eve), .access = KITH_FILTER});
    const kith_entity child = node(eve, NULL);
    const kith_entity both = SPAWN(1, PAIR(Likes, eve), PAIR(Owes, eve));
    const kith_entity later = SPAWN(2, kith_pair(TYPE(.name = "Later"), eve));
    const kith_entity other = SPAWN(3, PAIR(Likes, child));
    expect_matches(of_eve, both, later);
    expect_matches(QUERY({KITH_PAIR(KITH_ANY_TYPE, KITH_ANY_TARGET), .access = KITH_FILTER}), both,
                   later, other);
    expect_matches(QUERY({KITH_PAIR(KITH_ANY_TYPE, KITH_ANY), .match = KITH_WITHOUT}), eve, child);
}

RelationTest(wildcard, a_target_narrows_one_iteration_and_may_be_dead, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity joe = kith_create(world);
    const kith_entity bob = SPAWN(1, Health_id, PAIR(Likes, eve), PAIR(Likes, joe));
    const kith_entity ann = SPAWN(2, Health_id, PAIR(Likes, joe));
    SPAWN(3, Health_id, PAIR(Likes, joe), KITH_DISABLED);
    SPAWN(4, PAIR(Likes, joe));
    kith_query *query = QUERY(KITH_IN(Health), {.id = PAIR(Likes, KITH_ANY_TARGET)});
    expect_seen(narrowed(query, 1, eve), 0, bob);
    expect_seen(narrowed(query, 1, joe), 0, bob, ann);
    expect_seen(narrowed(query, 1, dead_entity()), 0, KITH_NULL);
    expect_visits(query, bob, bob, ann);
}

RelationTest(wildcard, a_target_of_the_other_kind_narrows_to_nothing, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_ok(kith_link(world, SPAWN(2, PAIR(Likes, eve)), mesh));
    expect_seen(narrowed(QUERY({.id = PAIR(Likes, KITH_ANY_OBJECT)}), 0, eve), 0, KITH_NULL);
    expect_seen(narrowed(QUERY({.id = PAIR(Mesh, KITH_ANY_ENTITY)}), 0, mesh), 0, KITH_NULL);
}

RelationTest(wildcard, a_target_is_refused_for_other_terms_and_once_started, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    SPAWN(1, PAIR(Likes, eve), PAIR(Owes, eve));
    kith_query *query = QUERY({.id = PAIR(Likes, KITH_ANY)}, {.id = PAIR(Owes, eve)},
                              {PAIR(Needs, KITH_ANY), .match = KITH_WITHOUT});
    kith_iter it = kith_query_iter(world, query);
    for (size_t term = 1; term <= KITH_MAX_TERMS; term++) {
        expect_error(kith_iter_set_target(&it, term, eve), KITH_ERR_ARGUMENT,
                     "kith_iter_set_target");
    }
    expect_error(kith_iter_set_target(&it, 0, Likes_id), KITH_ERR_ARGUMENT, "kith_iter_set_target");
    expect(kith_next(&it));
    expect_error(kith_iter_set_target(&it, 0, eve), KITH_ERR_ARGUMENT, "kith_iter_set_target");
    expect(!kith_next(&it));
}

RelationTest(wildcard, a_loop_may_destroy_the_targets_that_it_visits, EACH_STORAGE) {
    const kith_entity *targets = create_crowd(3);
    SPAWN_CROWD(2, PAIR(Owes, targets[0]), PAIR(Owes, targets[1]), PAIR(Owes, targets[2]));
    kith_query *debts = QUERY({.id = PAIR(Owes, KITH_ANY_TARGET)});
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, debts); kith_next(&it); visits += it.count) {
        expect_ok(kith_destroy(world, kith_matched_target(&it, 0)));
    }
    expect_eq(visits, 6);
    expect_no_matches(debts);
    expect_eq(stats().entities, 2);
}

RelationTest(wildcard, a_term_that_cannot_branch_needs_a_filter, ONCE) {
    const kith_id any = PAIR(Owes, KITH_ANY_TARGET);
    const kith_term terms[] = {{.id = KITH_PAIR(KITH_ANY_TYPE, KITH_GLOBAL)},
                               {any, .match = KITH_ANY_OF},
                               {any, .via = ChildOf_id},
                               {any, .from = KITH_GLOBAL}};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        note("term %zu", i);
        kith_query_desc desc = {.terms = {terms[i]}};
        expect_refusal(kith_query_new(world, &desc), KITH_ERR_ARGUMENT, "KITH_FILTER");
        desc.terms[0].access = KITH_FILTER;
        expect_no_matches(query_from(&desc));
    }
}
