#include "support/support.h"

#define TASK KITH_VAR(0)
#define PLACE KITH_VAR(1)

static kith_entity ann, bob, dig, haul, mine, barn;

/* Ann and Bob follow tasks, which are inside places, of which the mine is frozen. */
static void found_colony(void) {
    mine = SPAWN(70, Health_id, Frozen_id);
    barn = SPAWN(80, Health_id);
    dig = SPAWN(0, PAIR(Inside, mine));
    haul = SPAWN(0, PAIR(Inside, barn));
    ann = SPAWN(1, Position_id, PAIR(Follows, dig));
    bob = SPAWN(2, Position_id, PAIR(Follows, haul));
}

static kith_query *at_work(void) {
    return QUERY({.id = PAIR(Follows, TASK)}, {PAIR(Inside, PLACE), .from = TASK},
                 KITH_FROM(Health, PLACE), {Frozen_id, .from = PLACE});
}

RelationTest(join, a_loop_gets_the_variables_and_the_values_that_they_lead_to, EACH_STORAGE) {
    found_colony();
    kith_iter it;
    start_loop(&it, at_work());
    expect_eq(it.count, 1);
    expect_eq(it.entities[0], ann);
    expect_eq(kith_var(&it, 0, 0), dig);
    expect_eq(kith_var(&it, 1, 0), mine);
    expect_eq(kith_matched_target(&it, 0), dig);
    expect_eq(*(const int32_t *)kith_column(&it, 0, Follows_id), 1);
    expect_eq(KITH_SINGLE(&it, Health, 2)->points, 70);
    expect_eq(kith_owner(&it, 2), mine);
    expect(!kith_next(&it));
}

RelationTest(join, a_source_skips_what_is_disabled_and_a_target_does_not, EACH_STORAGE) {
    found_colony();
    kith_query *query = at_work();
    expect_ok(kith_enable(world, mine, false));
    expect_matches(query, ann);
    expect_ok(kith_enable(world, dig, false));
    expect_no_matches(query);
    expect_matches(QUERY({.id = PAIR(Follows, TASK)}, {PAIR(Inside, PLACE), .from = TASK},
                         {KITH_DISABLED, .from = TASK}),
                   ann);
}

RelationTest(join, an_entity_with_more_solutions_than_a_block_holds_gets_each_once, EACH_STORAGE) {
    enum { FANS = 1500 };
    const kith_entity star = SPAWN(0, Frozen_id);
    SPAWN_CROWD(FANS, Health_id, PAIR(Likes, star));
    for (int gather = 0; gather < 2; gather++) {
        kith_query *query = query_from(&(kith_query_desc){
            {{PAIR(Likes, KITH_THIS), .from = KITH_VAR(3)}, KITH_FROM(Health, KITH_VAR(3))},
            .gather = gather});
        bool *was_seen = scratch(FANS, sizeof(bool));
        size_t visits = 0;
        for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
            for (size_t i = 0; i < it.count; i++, visits++) {
                const int32_t number = number_of(kith_var(&it, 3, i), Health_id);
                expect(it.entities[i] == star && !was_seen[number]);
                was_seen[number] = true;
            }
        }
        expect_eq(visits, FANS);
        expect_eq(kith_query_count(world, query), 1);
    }
}

/* In table storage the entities that share a target are a table, which a join solves once. */
RelationTest(join, a_table_is_one_batch, ONCE) {
    found_colony();
    SPAWN_CROWD(2000, Position_id, PAIR(Follows, dig));
    const Matches found = matches_of(at_work());
    expect_eq(found.count, 2001);
    expect_eq(found.batches, 1);
}

/* It shows in the order. Ann's table was filled first, and Bob's task came to the mine first. */
RelationTest(join, a_run_starts_from_the_rarest_term, ONCE) {
    found_colony();
    expect_ok(kith_set(world, haul, PAIR(Inside, mine), NULL));
    expect_ok(kith_set(world, dig, PAIR(Inside, barn), NULL));
    expect_ok(kith_set(world, dig, PAIR(Inside, mine), NULL));
    kith_query *query = at_work();
    expect_eq(matches_of(query).entities[0], ann);
    const kith_entity *tasks = SPAWN_CROWD(300, PAIR(Inside, barn));
    for (size_t i = 0; i < 300; i++) SPAWN(0, PAIR(Follows, tasks[i]));
    expect_eq(matches_of(query).entities[0], bob);
}

static void hurt_the_place(kith_iter *it) {
    KITH_SINGLE_MUT(it, Health, 2)->points -= (int32_t)it->count;
}

RelationTest(join, a_system_can_write_through_a_variable, EACH_STORAGE) {
    found_colony();
    SPAWN(3, PAIR(Follows, dig));
    expect(
        kith_system_new(world, &(kith_system_desc){"wear",
                                                   {.terms = {{.id = PAIR(Follows, TASK)},
                                                              {PAIR(Inside, PLACE), .from = TASK},
                                                              KITH_FROM_MUT(Health, PLACE)}},
                                                   .fn = hurt_the_place}));
    kith_query *worn = QUERY(KITH_CHANGED(Health));
    expect_eq(visit_count(worn), 2);
    expect_ok(kith_step(world, 1));
    expect_eq(number_of(mine, Health_id), 68);
    expect_eq(number_of(barn, Health_id), 79);
    expect_eq(visit_count(worn), 2);
}

RelationTest(join, explaining_names_the_term_that_got_furthest, EACH_STORAGE) {
    found_colony();
    kith_query *query = at_work();
    char why[100];
    kith_query_explain(world, query, bob, why, sizeof why);
    expect_text(why, "6v1 lacks Frozen on $1");
    kith_query_explain(world, query, mine, why, sizeof why);
    expect_text(why, "1v1 lacks (Follows, $0)");
    kith_query_explain(world, QUERY(KITH_VIA(Position, KITH_UP(Inside_id))), dig, why, sizeof why);
    expect_text(why, "3v1 lacks Position up Inside");
}

RelationTest(join, a_variable_that_is_set_narrows_the_run, EACH_STORAGE) {
    found_colony();
    kith_query *query = QUERY({.id = PAIR(Follows, TASK)}, {PAIR(Inside, PLACE), .from = TASK});
    kith_iter it = kith_query_iter(world, query);
    expect_ok(kith_iter_set_var(&it, 1, barn));
    expect(kith_next(&it) && it.count == 1 && it.entities[0] == bob);
    expect_error(kith_iter_set_var(&it, 1, mine), KITH_ERR_ARGUMENT, "before the first kith_next");
    expect_refusal(kith_var(&it, 2, 0), KITH_ERR_ARGUMENT, "kith_var", "has no variable 2");
    expect_refusal(kith_var(&it, 1, 1), KITH_ERR_ARGUMENT, "kith_var", "has no entity 1");
    expect(!kith_next(&it));

    it = kith_query_iter(world, query);
    expect_error(kith_iter_set_var(&it, 2, barn), KITH_ERR_ARGUMENT, "has no variable 2");
    expect_error(kith_iter_set_target(&it, 0, dig), KITH_ERR_ARGUMENT, "no wildcard target");
    expect_ok(kith_iter_set_var(&it, 0, dead_entity()));
    expect(!kith_next(&it));
    expect_ok(it.status);
}

RelationTest(join, a_target_that_is_set_holds_where_a_rare_term_drives, EACH_STORAGE) {
    found_colony();
    const kith_entity *idlers = SPAWN_CROWD(300, PAIR(Likes, bob));
    for (size_t i = 0; i < 300; i++)
        expect_ok(kith_set(world, idlers[i], PAIR(Inside, kith_create(world)), NULL));
    expect_ok(kith_add(world, dig, PAIR(Likes, ann), NULL));
    const kith_entity fan = SPAWN(0, PAIR(Likes, bob), PAIR(Inside, mine));
    kith_iter it =
        kith_query_iter(world, QUERY({.id = PAIR(Likes, KITH_ANY_TARGET)},
                                     {.id = PAIR(Inside, PLACE)}, {Frozen_id, .from = PLACE}));
    expect_ok(kith_iter_set_target(&it, 0, bob));
    expect(kith_next(&it) && it.count == 1 && it.entities[0] == fan);
    expect(!kith_next(&it));
}

#define expect_refused(status, words, ...) \
    expect_refusal(kith_query_new(world, &(kith_query_desc){__VA_ARGS__}), status, words)

RelationTest(join, what_cannot_be_answered_is_refused, ONCE) {
    const char *unbound = "term 1: it has a variable that no required term binds";
    expect_refused(KITH_ERR_ARGUMENT, unbound,
                   .terms = {KITH_IN(Position), {PAIR(Likes, TASK), .match = KITH_WITHOUT}});
    expect_refused(KITH_ERR_ARGUMENT, unbound,
                   .terms = {KITH_IN(Position), {KITH_PAIR(KITH_EQUALS, TASK), .from = PLACE}});
    expect_refused(KITH_ERR_ARGUMENT, "malformed",
                   .terms = {{.id = PAIR(Likes, KITH_VAR(KITH_MAX_VARS))}});
    expect_refused(KITH_ERR_ARGUMENT, "not an entity or a variable",
                   .terms = {KITH_FROM(Health, KITH_VAR(KITH_MAX_VARS))});
    expect_refused(KITH_ERR_ARGUMENT, "KITH_EQUALS needs", .terms = {{.id = KITH_EQUALS}});
    expect_refused(KITH_ERR_ARGUMENT, "not a variable",
                   .terms = {{Health_id, .via = KITH_UP(Inside_id), .from = KITH_GLOBAL}});
    expect_refused(KITH_ERR_TYPE, "Follows is not both exclusive and acyclic",
                   .terms = {KITH_VIA(Health, KITH_UP(Follows_id))});
    expect_refused(KITH_ERR_ARGUMENT, "nor have a variable", .terms = {{.id = PAIR(Follows, TASK)}},
                   .sort.member = "number");
}

RelationTest(join, only_a_term_takes_a_variable_or_an_equality, ONCE) {
    const kith_entity entity = kith_create(world);
    expect_error(kith_add(world, entity, PAIR(Likes, TASK), NULL), KITH_ERR_ARGUMENT, "malformed");
    expect_error(kith_add(world, entity, KITH_PAIR(KITH_EQUALS, entity), NULL), KITH_ERR_ARGUMENT,
                 "only for the id of a term");
    expect_refusal(kith_has(world, entity, KITH_EQUALS), KITH_ERR_ARGUMENT,
                   "only for the id of a term");
    expect_refusal(kith_register(world, &(kith_type_desc){"Near", .transitive = true}),
                   KITH_ERR_ARGUMENT, "must be a tag, and acyclic");
}

static void expect_no_work(kith_iter *it) {
    expect_eq(it->count, 0);
}

RelationTest(join, a_parallel_run_cannot_read_on_a_variable_what_it_writes, ONCE) {
    kith_query *query =
        query_from(&(kith_query_desc){{KITH_INOUT(Health),
                                       {.id = PAIR(Likes, TASK)},
                                       {Health_id, .via = ChildOf_id, .from = TASK}},
                                      .order_by_depth = ChildOf_id});
    expect_error(kith_query_run_parallel(world, query, expect_no_work, NULL), KITH_ERR_ARGUMENT,
                 "term 2", "on another entity");
}
