/* Names and paths. */
#include "support/support.h"

#include <string.h>

WorldTest(name, a_path_leads_from_a_root_or_from_a_parent, EACH_TIMING) {
    begin_changes();
    const kith_entity ship = node(KITH_NULL, "ship");
    const kith_entity turret = node(ship, "turret");
    const kith_entity gun = node(turret, "gun");
    expect_ok(end_changes());
    expect_text(kith_name(world, gun), "gun");
    expect_eq(kith_find(world, "ship"), ship);
    expect_eq(kith_find(world, "ship/turret/gun"), gun);
    expect_eq(kith_find_in(world, ship, "turret/gun"), gun);
}

WorldTest(name, a_path_that_leads_nowhere_finds_nothing_in_silence, ONCE) {
    node(node(KITH_NULL, "ship"), "turret");
    const char *const paths[] = {"",      "/",     "turret",       "shi",         "ships",
                                 "/ship", "ship/", "ship//turret", "boat/turret", "boat/ship"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        note("\"%s\"", paths[i]);
        expect_eq(kith_find(world, paths[i]), KITH_NULL);
    }
    expect_eq(kith_find_in(world, KITH_NULL, "ship"), KITH_NULL);
    expect_eq(kith_find_in(world, dead_entity(), "ship"), KITH_NULL);
    expect_ok(kith_last_error(world));
}

WorldTest(name, it_is_copied_even_from_the_name_that_it_replaces, EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    char name[] = "flagship";
    begin_changes();
    expect_ok(kith_set_name(world, entity, name));
    memset(name, '?', strlen(name));
    expect_ok(end_changes());
    apply(kith_set_name(world, entity, kith_name(world, entity) + strlen("flag")));
    expect_text(kith_name(world, entity), "ship");
    expect_eq(kith_find(world, "flagship"), KITH_NULL);
}

WorldTest(name, it_can_be_cleared_set_again_and_set_to_what_it_is, EACH_TIMING) {
    const kith_entity bob = node(KITH_NULL, "bob");
    apply(kith_set_name(world, bob, NULL));
    apply(kith_set_name(world, bob, NULL));
    expect(kith_name(world, bob) == NULL);
    expect_eq(kith_find(world, "bob"), KITH_NULL);
    apply(kith_set_name(world, bob, "bob"));
    apply(kith_set_name(world, bob, "bob"));
    expect_eq(kith_find(world, "bob"), bob);
}

WorldTest(name, its_text_stays_where_it_is_while_others_come_and_go, ONCE) {
    const kith_entity bob = node(KITH_NULL, "bob");
    const char *name = kith_name(world, bob);
    const kith_entity *crowd = create_crowd(500);
    for (size_t i = 0; i < 500; i++) expect_ok(kith_set_name(world, crowd[i], LABEL(crowd[i])));
    expect_ok(kith_set_parent(world, bob, crowd[0]));
    expect_ok(kith_destroy_many(world, crowd + 1, 499));
    expect_ok(kith_gc(world));
    expect_text(name, "bob");
}

WorldTest(name, it_is_not_empty_and_holds_no_slash, EACH_TIMING) {
    const kith_entity bob = node(KITH_NULL, "bob");
    expect_error(APPLIED(kith_set_name(world, bob, "")), KITH_ERR_ARGUMENT, "kith_set_name");
    expect_error(APPLIED(kith_set_name(world, bob, "a/b")), KITH_ERR_ARGUMENT, "kith_set_name");
    expect_text(kith_name(world, bob), "bob");
}

WorldTest(name, a_siblings_name_is_taken_until_it_dies, EACH_TIMING) {
    const kith_entity ship = node(KITH_NULL, "ship");
    const kith_entity mast = node(ship, "mast");
    const kith_entity sail = node(ship, "sail");
    expect_error(APPLIED(kith_set_name(world, sail, "mast")), KITH_ERR_EXISTS, "mast");
    expect_eq(kith_find(world, "ship/sail"), sail);
    apply(kith_set_name(world, sail, "ship"));
    apply(kith_destroy(world, mast));
    apply(kith_set_name(world, sail, "mast"));
    expect_eq(kith_find(world, "ship/mast"), sail);
}

WorldTest(name, a_new_parent_changes_the_path_unless_the_name_is_taken_there, EACH_TIMING) {
    const kith_entity ship = node(KITH_NULL, "ship");
    const kith_entity mast = node(node(KITH_NULL, "boat"), "mast");
    const kith_entity rival = node(ship, "mast");
    expect_error(APPLIED(kith_set_parent(world, mast, ship)), KITH_ERR_EXISTS, "mast");
    expect_error(APPLIED(kith_set(world, mast, PAIR(ChildOf, ship), NULL)), KITH_ERR_EXISTS,
                 "mast");
    expect_eq(kith_find(world, "boat/mast"), mast);

    apply(kith_set_parent(world, mast, rival));
    expect_eq(kith_find(world, "ship/mast/mast"), mast);
    expect_eq(kith_find(world, "boat/mast"), KITH_NULL);
}

WorldTest(name, a_child_cannot_become_a_root_whose_name_is_taken, EACH_TIMING) {
    const kith_entity root = node(KITH_NULL, "ship");
    const kith_entity child = node(root, "ship");
    expect_error(APPLIED(kith_set_parent(world, child, KITH_NULL)), KITH_ERR_EXISTS, "ship");
    expect_error(APPLIED(kith_remove(world, child, PAIR(ChildOf, root))), KITH_ERR_EXISTS, "ship");
    expect_error(APPLIED(kith_remove(world, child, PAIR(ChildOf, KITH_ANY))), KITH_ERR_EXISTS, "");
    expect_eq(kith_find(world, "ship/ship"), child);
}

WorldTest(name, matches_that_would_collide_with_each_other_all_stay, EACH_TIMING) {
    const kith_entity ship = node(KITH_NULL, "ship");
    const kith_entity boat = node(KITH_NULL, "boat");
    const kith_entity dock = kith_create(world);
    const kith_entity sail = node(ship, "sail");
    const kith_entity masts[] = {node(ship, "mast"), node(boat, "mast")};
    const kith_id any_parent = PAIR(ChildOf, KITH_ANY_TARGET);
    kith_query *parts = QUERY({.id = any_parent});
    expect_error(APPLIED(kith_set_all(world, parts, PAIR(ChildOf, dock), NULL)), KITH_ERR_EXISTS,
                 "kith_set_all", "mast");
    expect_error(APPLIED(kith_remove_all(world, parts, any_parent)), KITH_ERR_EXISTS, "mast");
    expect_children(ship, sail, masts[0]);

    expect_ok(kith_set_name(world, masts[0], NULL));
    apply(kith_remove_all(world, parts, any_parent));
    expect_eq(kith_find(world, "mast"), masts[1]);
}

RelationTest(name, messages_and_descriptions_use_it, EACH_STORAGE) {
    const kith_entity bob = node(KITH_NULL, "bob");
    const kith_id debt = PAIR(Owes, node(KITH_NULL, "eve"));
    expect_ok(kith_add(world, bob, debt, NULL));
    expect_ok(kith_add(world, bob, Health_id, NULL));
    expect_error(kith_add(world, bob, debt, NULL), KITH_ERR_EXISTS,
                 "kith_add: bob (1v1) already has (Owes, eve)");

    char text[64];
    kith_describe(world, bob, text, sizeof text);
    expect_text(text, "bob (1v1) [Health, (Owes, eve)]");
}

WorldTest(name, control_characters_are_kept_but_break_no_line, ONCE) {
    const char *name = "two\nlines\r\x1b[0m%s";
    const kith_entity odd = node(KITH_NULL, name);
    expect_eq(kith_find(world, name), odd);
    expect_error(kith_remove(world, odd, Health_id), KITH_ERR_MISSING, "two", "%s");

    char text[64];
    kith_describe(world, odd, text, sizeof text);
    expect(strstr(text, "lines") && !strpbrk(text, "\n\r\x1b"));
}

WorldTest(name, a_very_long_one_is_kept_whole_and_leaves_room_in_a_message, EACH_TIMING) {
    enum { LENGTH = 100000 };
    const char *name = memset(scratch(LENGTH + 1, 1), 'x', LENGTH);
    const kith_entity entity = kith_create(world);
    apply(kith_set_name(world, entity, name));
    expect_eq(kith_find(world, name), entity);
    expect_eq(kith_find(world, name + 1), KITH_NULL);
    expect_error(kith_remove(world, entity, Health_id), KITH_ERR_MISSING, "xxxxxxxx", "Health");
}
