#include "support/support.h"

typedef int32_t Armor;

static kith_id Armor_id;
static kith_entity knight, veteran;

/* The veteran is a variant of the knight, with nothing of its own. */
static void make_bases(void) {
    Armor_id = TYPE("Armor", sizeof(Armor), .inheritable = true);
    knight = SPAWN(5, Armor_id, KITH_PREFAB);
    veteran = SPAWN(0, KITH_PREFAB, kith_pair(KITH_IS_A, knight));
}

WorldTest(inherited_terms, a_batch_has_own_columns_or_one_inherited_value, EACH_STORAGE) {
    make_bases();
    SPAWN_CROWD(40, Position_id, kith_pair(KITH_IS_A, veteran));
    SPAWN_CROWD(30, Position_id, Armor_id, kith_pair(KITH_IS_A, veteran));
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Position), KITH_IN(Armor)));
    expect_eq(it.count, 40);
    expect(kith_is_single(&it, 1) && !kith_is_single(&it, 0));
    expect_eq(*KITH_SINGLE(&it, Armor, 1), 5);
    expect_eq(kith_owner(&it, 1), knight);
    expect_refusal(KITH_COLUMN(&it, Armor, 1), KITH_ERR_TYPE, "is a single value; use kith_single");
    expect_refusal(KITH_SINGLE_MUT(&it, Armor, 1), KITH_ERR_TYPE, "only reads");

    expect(kith_next(&it));
    expect_eq(it.count, 30);
    expect(!kith_is_single(&it, 1));
    expect_eq(KITH_COLUMN(&it, Armor, 1)[29], 29);
    expect_eq(kith_owner(&it, 1), KITH_NULL);
    expect_refusal(KITH_SINGLE(&it, Armor, 1), KITH_ERR_TYPE, "is a column; use kith_column");
    expect_refusal(kith_column(&it, 1, Health_id), KITH_ERR_TYPE, "not Health");
    expect(!kith_next(&it));
}

WorldTest(inherited_terms, a_term_that_writes_reaches_own_values_only, EACH_STORAGE) {
    make_bases();
    const kith_entity plain = SPAWN(0, kith_pair(KITH_IS_A, veteran));
    const kith_entity tough = SPAWN(9, Armor_id, kith_pair(KITH_IS_A, veteran));
    const kith_entity child = SPAWN(0, kith_pair(KITH_CHILD_OF, plain));
    expect_matches(QUERY(KITH_IN(Armor)), plain, tough);
    expect_matches(QUERY(KITH_INOUT(Armor)), tough);
    expect_matches(QUERY({.id = Armor_id}), tough);
    expect_matches(QUERY(KITH_NOT(Armor)), child);
    expect_matches(QUERY(KITH_VIA(Armor, KITH_CHILD_OF)), child);
    expect_no_matches(QUERY(KITH_VIA_MUT(Armor, KITH_CHILD_OF)));
}

WorldTest(inherited_terms, a_change_to_a_base_reaches_a_changed_term, EACH_STORAGE) {
    make_bases();
    SPAWN(0, kith_pair(KITH_IS_A, veteran));
    kith_query *query = QUERY(KITH_CHANGED(Armor));
    kith_query *bases = QUERY(KITH_INOUT(Armor), {.id = KITH_PREFAB});
    expect_eq(visit_count(query), 1);
    expect_eq(visit_count(query), 0);
    expect_ok(kith_set(world, knight, Armor_id, NUMBER(6)));
    expect_eq(visit_count(query), 1);
    expect_ok(kith_add(world, veteran, Armor_id, NUMBER(7)));
    expect_eq(visit_count(query), 1);
    expect_eq(matches_of(bases).count, 2);
    expect_eq(visit_count(query), 1);
    expect_eq(visit_count(query), 0);
}

WorldTest(inherited_terms, a_gathered_batch_is_not_asked_whether_it_is_single, ONCE) {
    make_bases();
    SPAWN(0, kith_pair(KITH_IS_A, veteran));
    kith_iter it;
    start_loop(&it, query_from(&(kith_query_desc){{KITH_IN(Armor)}, .gather = true}));
    expect(KITH_GATHERED(&it, Armor, 0)[0] == kith_get(world, knight, Armor_id));
    expect_refusal(kith_is_single(&it, 0), KITH_ERR_TYPE, "kith_is_single", "is gathered");
    kith_iter_stop(&it);
}
