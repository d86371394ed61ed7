/* Which entities a query matches. */
#include "support/support.h"

static kith_entity bare, placed, fast, moving, stuck;

static void populate(void) {
    bare = kith_create(world);
    placed = SPAWN(1, Position_id);
    fast = SPAWN(2, Velocity_id);
    moving = SPAWN(3, Position_id, Velocity_id);
    stuck = SPAWN(4, Position_id, Velocity_id, Frozen_id);
}

WorldTest(match, no_terms_match_every_entity, EACH_STORAGE) {
    populate();
    expect_matches(EVERYTHING(), bare, placed, fast, moving, stuck);
}

WorldTest(match, an_entity_needs_all_the_plain_terms, EACH_STORAGE) {
    populate();
    expect_matches(QUERY(KITH_IN(Position)), placed, moving, stuck);
    expect_matches(QUERY(KITH_IN(Velocity), KITH_IN(Position)), moving, stuck);
    expect_matches(QUERY(KITH_IN(Position), KITH_HAS(Frozen)), stuck);
    expect_no_matches(QUERY(KITH_IN(Position), KITH_IN(Health)));
}

WorldTest(match, without_excludes, EACH_STORAGE) {
    populate();
    expect_matches(QUERY(KITH_IN(Position), KITH_NOT(Frozen)), placed, moving);
    expect_matches(QUERY(KITH_NOT(Position)), bare, fast);
    expect_matches(QUERY(KITH_NOT(Position), KITH_NOT(Velocity)), bare);
    expect_no_matches(QUERY(KITH_IN(Position), KITH_NOT(Position)));
}

WorldTest(match, optional_excludes_nothing, EACH_STORAGE) {
    populate();
    expect_matches(QUERY(KITH_IN(Position), MAYBE(Velocity)), placed, moving, stuck);
    expect_matches(QUERY(MAYBE(Velocity), MAYBE(Health)), bare, placed, fast, moving, stuck);
}

WorldTest(match, any_of_needs_one_of_its_group_and_visits_once, EACH_STORAGE) {
    populate();
    expect_matches(QUERY(EITHER(Position), EITHER(Velocity)), placed, fast, moving, stuck);
    expect_matches(QUERY(EITHER(Health), EITHER(Frozen), KITH_IN(Position)), stuck);
    expect_matches(QUERY(EITHER(Frozen)), stuck);
}

WorldTest(match, another_term_in_between_makes_two_groups, EACH_STORAGE) {
    populate();
    kith_query *query =
        QUERY(EITHER(Position), EITHER(Health), MAYBE(Wide), EITHER(Frozen), EITHER(Velocity));
    expect_matches(query, moving, stuck);
}

WorldTest(match, a_query_follows_its_entities, EACH_STORAGE | EACH_TIMING) {
    kith_query *query = QUERY(KITH_IN(Position), KITH_NOT(Frozen));
    expect_no_matches(query);
    populate();
    expect_matches(query, placed, moving);

    apply(kith_add(world, fast, Position_id, NULL));
    apply(kith_add(world, moving, Frozen_id, NULL));
    apply(kith_remove(world, stuck, Frozen_id));
    apply(kith_destroy(world, placed));
    expect_matches(query, fast, stuck);
}

WorldTest(match, disabled_entities_and_prefabs_are_skipped_unless_named, EACH_STORAGE) {
    const kith_entity plain = SPAWN(1, Position_id);
    const kith_entity disabled = SPAWN(2, Position_id, KITH_DISABLED);
    const kith_entity prefab = SPAWN(3, Position_id, KITH_PREFAB);
    const kith_entity both = SPAWN(4, Position_id, KITH_DISABLED, KITH_PREFAB);
    expect_matches(EVERYTHING(), plain);
    expect_matches(QUERY(KITH_IN(Position)), plain);
    expect_matches(QUERY(KITH_IN(Position), {.id = KITH_DISABLED}), disabled);
    expect_matches(QUERY(KITH_IN(Position), {.id = KITH_PREFAB}), prefab);
    expect_matches(QUERY(KITH_IN(Position), {.id = KITH_DISABLED, .match = KITH_OPTIONAL}), plain,
                   disabled);
    expect_matches(QUERY({.id = KITH_DISABLED, .match = KITH_ANY_OF},
                         {.id = KITH_PREFAB, .match = KITH_ANY_OF}),
                   disabled, prefab, both);
}

WorldTest(match, an_entity_that_is_enabled_again_has_kept_its_values, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(7, Owned_id);
    kith_query *query = QUERY(KITH_IN(Owned));
    apply(kith_add(world, entity, KITH_DISABLED, NULL));
    expect_no_matches(query);
    apply(kith_remove(world, entity, KITH_DISABLED));
    expect_matches(query, entity);
    expect_eq(number_of(entity, Owned_id), 7);
}

WorldTest(match, the_global_entity_is_never_yielded, EACH_STORAGE) {
    expect_no_matches(EVERYTHING());
    const kith_entity before = SPAWN(1, Position_id);
    expect_ok(kith_add(world, KITH_GLOBAL, Position_id, NULL));
    const kith_entity after = SPAWN(2, Position_id);
    expect_matches(EVERYTHING(), before, after);
    expect_matches(QUERY(KITH_IN(Position)), before, after);
    expect_matches(QUERY(EITHER(Position), EITHER(Velocity)), before, after);
    expect_matches(QUERY(KITH_NOT(Velocity)), before, after);
}

WorldTest(match, the_last_of_sixteen_terms_counts, EACH_STORAGE) {
    const kith_id *tags = register_tags(KITH_MAX_TERMS);
    kith_query_desc desc = {0};
    const kith_entity *pair = SPAWN_CROWD(2, Position_id);
    for (size_t i = 0; i < KITH_MAX_TERMS; i++) {
        desc.terms[i].id = tags[i];
        expect_ok(kith_add(world, pair[0], tags[i], NULL));
        if (i + 1 < KITH_MAX_TERMS) expect_ok(kith_add(world, pair[1], tags[i], NULL));
    }
    expect_matches(query_from(&desc), pair[0]);
}
