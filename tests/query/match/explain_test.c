/* Whether one entity matches, and why not. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

/* The explanation is the entity's handle, and then these words. */
#define expect_reason(query, entity, words) expect_reason_at(HERE, query, entity, words)

static void expect_reason_at(const char *place, kith_query *query, kith_entity entity,
                             const char *words) {
    char actual[256];
    char expected[256];
    snprintf(expected, sizeof expected, "%s %s", LABEL(entity), words);
    const size_t length = kith_query_explain(world, query, entity, actual, sizeof actual);
    expect_text_at(place, "the explanation", actual, expected);
    expect_at(place, "its length", length == strlen(expected));
    expect_eq_at(place, "kith_query_matches", kith_query_matches(world, query, entity),
                 strcmp(words, "matches") == 0);
}

WorldTest(explain, it_lists_what_is_lacking_and_then_what_is_in_the_way, EACH_STORAGE) {
    kith_query *query = QUERY(KITH_NOT(Frozen), KITH_IN(Position), KITH_NOT(Owned), MAYBE(Health),
                              KITH_HAS(Velocity));
    expect_reason(query, SPAWN(1, Position_id, Velocity_id), "matches");
    expect_reason(query, SPAWN(1, Position_id), "lacks Velocity");
    expect_reason(query, kith_create(world), "lacks Position and Velocity");
    expect_reason(query, SPAWN(1, Position_id, Velocity_id, Owned_id), "has Owned");
    expect_reason(query, SPAWN(1, Frozen_id, Owned_id),
                  "lacks Position and Velocity, and has Frozen and Owned");
}

WorldTest(explain, a_group_is_one_reason, EACH_STORAGE) {
    kith_query *query = QUERY(EITHER(Position), EITHER(Velocity), KITH_IN(Health), EITHER(Frozen));
    expect_reason(query, SPAWN(1, Velocity_id, Health_id, Frozen_id), "matches");
    expect_reason(query, SPAWN(1, Health_id, Frozen_id), "lacks one of Position or Velocity");
    expect_reason(query, kith_create(world),
                  "lacks Health and Frozen and one of Position or Velocity");
}

RelationTest(explain, it_names_targets_and_says_where_a_term_looked, EACH_STORAGE) {
    const kith_entity eve = node(KITH_NULL, "eve");
    const kith_entity child = node(eve, NULL);
    expect_ok(kith_add(world, eve, Frozen_id, NULL));
    expect_reason(QUERY({.id = PAIR(Likes, eve)}, {.id = PAIR(Owes, KITH_ANY_TARGET)}), child,
                  "lacks (Likes, eve) and (Owes, KITH_ANY_TARGET)");
    expect_reason(QUERY(KITH_VIA(Health, ChildOf_id), {Frozen_id, KITH_WITHOUT, .via = ChildOf_id}),
                  child, "lacks Health via KITH_CHILD_OF, and has Frozen via KITH_CHILD_OF");
    expect_reason(QUERY(FROM(Health, eve)), child, "lacks Health on eve (1v1)");
    expect_reason(QUERY(FROM(Frozen, eve), KITH_VIA(Frozen, ChildOf_id)), child, "matches");
}

WorldTest(explain, it_tells_of_the_tags_that_hide_an_entity_unless_the_query_names_them,
          EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, KITH_DISABLED, KITH_PREFAB);
    expect_reason(QUERY(KITH_IN(Position)), entity, "has KITH_DISABLED and KITH_PREFAB");
    expect_reason(QUERY(KITH_IN(Health), {.id = KITH_PREFAB}), entity,
                  "lacks Health, and has KITH_DISABLED");
    expect_reason(QUERY({KITH_DISABLED, .match = KITH_WITHOUT}, {.id = KITH_PREFAB}), entity,
                  "has KITH_DISABLED");
    expect_reason(QUERY({KITH_DISABLED, .match = KITH_OPTIONAL}, {.id = KITH_PREFAB}), entity,
                  "matches");
}

RelationTest(explain, the_dead_objects_and_the_global_entity_match_nothing, EACH_STORAGE) {
    char text[64];
    expect_reason(EVERYTHING(), dead_entity(), "is not alive");
    expect_reason(QUERY(KITH_IN(Mesh)), object_of(Mesh_id, 1),
                  "is an object, and matches no query");
    kith_query_explain(world, EVERYTHING(), KITH_GLOBAL, text, sizeof text);
    expect_text(text, "KITH_GLOBAL matches no query");
    expect(!kith_query_matches(world, EVERYTHING(), KITH_GLOBAL));
}

WorldTest(explain, a_changed_term_is_a_plain_one_here_and_no_change_is_used_up, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *query = QUERY(KITH_CHANGED(Position));
    expect_reason(query, entity, "matches");
    expect_changes(query, entity);
    expect_reason(query, entity, "matches");
}

WorldTest(explain, it_writes_as_snprintf_does, ONCE) {
    const char whole[] = "bob (1v1) lacks Velocity, and has Frozen";
    const kith_entity bob = node(KITH_NULL, "bob");
    expect_ok(kith_add(world, bob, Frozen_id, NULL));
    kith_query *query = QUERY(KITH_IN(Velocity), KITH_NOT(Frozen));
    expect_eq(kith_query_explain(world, query, bob, NULL, 0), strlen(whole));
    for (size_t capacity = 0; capacity < sizeof whole + 2; capacity++) {
        char actual[sizeof whole + 2];
        char expected[sizeof actual];
        memset(actual, '#', sizeof actual);
        memset(expected, '#', sizeof expected);
        expect_eq(kith_query_explain(world, query, bob, actual, capacity),
                  snprintf(expected, capacity, "%s", whole));
        expect_eq(memcmp(actual, expected, sizeof actual), 0);
    }
}

WorldTest(explain, a_failure_leaves_an_empty_text, ONCE) {
    char text[] = "stale";
    expect_refusal(kith_query_explain(world, NULL, kith_create(world), text, sizeof text),
                   KITH_ERR_ARGUMENT, "kith_query_explain");
    expect_text(text, "");
}
