/* Which terms a text stands for, and how they are printed. */
#include "query/text/terms.h"
#include "support/support.h"

#define TEXT(string) query_from(&(kith_query_desc){.text = (string)})

/* The text makes these terms, and they are printed as that text. */
#define expect_terms(string, ...) expect_terms_at(HERE, string, QUERY(__VA_ARGS__))
/* The text is printed as another. */
#define expect_printed(string, printed) expect_printed_at(HERE, TEXT(string), printed)

static void expect_printed_at(const char *place, const kith_query *query, const char *expected) {
    char text[256];
    const size_t length = kith_query_text(query, text, sizeof text);
    expect_text_at(place, "the text", text, expected);
    expect_at(place, "its length", length == strlen(expected));
}

static void expect_terms_at(const char *place, const char *text, const kith_query *expected) {
    expect_at(place, "the same terms", have_same_terms(TEXT(text), expected));
    expect_printed_at(place, expected, text);
}

static void count_entities(kith_iter *it) {
    *(size_t *)it->ctx += it->count;
}

static size_t visits_of(kith_query *query) {
    size_t count = 0;
    expect_ok(kith_query_run(world, query, count_entities, &count));
    return count;
}

WorldTest(text_meaning, operators_and_brackets_give_the_match_and_the_access, ONCE) {
    expect_terms("Position, [in] Velocity, !Frozen, ?Health", {.id = Position_id},
                 KITH_IN(Velocity), {.id = Frozen_id, .match = KITH_WITHOUT}, MAYBE(Health));
    expect_terms("[inout] Position || [none] Health",
                 {.id = Position_id, .match = KITH_ANY_OF, .access = KITH_WRITE},
                 {.id = Health_id, .match = KITH_ANY_OF, .access = KITH_FILTER});
    expect_terms("[in, changed] Position, [any] Health",
                 {.id = Position_id, .match = KITH_WITH, .access = KITH_READ, .changed = true},
                 EITHER(Health));
    expect_printed("[out] Position, [filter] Health, [default] Velocity",
                   "[inout] Position, [none] Health, Velocity");
    expect_terms("#all", {0});
}

WorldTest(text_meaning, a_comma_parts_two_groups, EACH_STORAGE) {
    SPAWN(1, Position_id, Velocity_id);
    SPAWN(1, Health_id);
    const kith_entity both = SPAWN(1, Velocity_id, Frozen_id);
    const char *const text = "Position || Velocity, Health || Frozen";
    expect_matches(TEXT(text), both);
    expect_printed(text, text);
    expect_matches(TEXT("[any] Velocity, [any] Frozen"), both);
}

RelationTest(text_meaning, entities_go_by_their_paths_or_else_their_handles, ONCE) {
    const kith_entity turret = node(node(KITH_NULL, "ship"), "turret");
    const kith_entity nameless = node(KITH_NULL, NULL);
    expect_terms("(ChildOf, ship/turret), Health(ship/turret), Likes(#global, #3v1)",
                 {.id = PAIR(ChildOf, turret)}, FROM(Health, turret),
                 {.id = PAIR(Likes, nameless), .from = KITH_GLOBAL});
    expect_terms("(Likes, #4v1)", {.id = PAIR(Likes, node(nameless, "orphan"))});
    expect_printed("Likes($this, \"ship/turret\"), Position($this)",
                   "(Likes, ship/turret), Position");

    const kith_query *query = TEXT("(Likes, ship/turret)");
    expect_ok(kith_destroy(world, turret));
    expect_printed_at(HERE, query, "(Likes, #2v1)");
}

RelationTest(text_meaning, odd_names_take_quotes, ONCE) {
    const kith_id odd = TYPE(.name = "a \"b\"\\\n");
    expect_terms("\"a \\\"b\\\"\\\\\\x0a\"(\"up\", \"_\"), Åsa::vec<int>",
                 {.id = KITH_PAIR(odd, node(KITH_NULL, "_")), .from = node(KITH_NULL, "up")},
                 {.id = TYPE(.name = "Åsa::vec<int>")});
}

WorldTest(text_meaning, a_type_takes_the_name_of_a_built_in, ONCE) {
    expect_terms("Prefab, ?Disabled, (IsA, _)", {.id = KITH_PREFAB},
                 {.id = KITH_DISABLED, .match = KITH_OPTIONAL},
                 {.id = KITH_PAIR(KITH_IS_A, KITH_ANY_TARGET), .access = KITH_FILTER});
    expect_terms("Prefab, !KITH_PREFAB", {.id = TYPE(.name = "Prefab")},
                 {.id = KITH_PREFAB, .match = KITH_WITHOUT});
}

RelationTest(text_meaning, a_star_gives_each_match_and_a_blank_only_filters, EACH_STORAGE) {
    const kith_entity fan = SPAWN(1, PAIR(Likes, node(0, "bob")), PAIR(Likes, node(0, "eve")));
    SPAWN(1, Likes_id);
    expect_eq(visits_of(TEXT("(Likes, *)")), 2);
    expect_eq(visits_of(TEXT("[none] (Likes, *)")), 2);
    expect_matches(TEXT("(Likes, _)"), fan);
    expect_matches(TEXT("(_, bob)"), fan);
    expect_terms("(Likes, #any), (Likes, #entity), [none] (Mesh, #object), !(*, *)",
                 {.id = PAIR(Likes, KITH_ANY)}, {.id = PAIR(Likes, KITH_ANY_ENTITY)},
                 {.id = PAIR(Mesh, KITH_ANY_OBJECT), .access = KITH_FILTER},
                 {.id = KITH_PAIR(KITH_ANY_TYPE, KITH_ANY_TARGET), .match = KITH_WITHOUT});
}

RelationTest(text_meaning, via_is_one_hop, ONCE) {
    expect_terms("Position(via ChildOf), Likes(via Follows, _)",
                 {.id = Position_id, .via = ChildOf_id},
                 {.id = PAIR(Likes, KITH_ANY_TARGET), .access = KITH_FILTER, .via = Follows_id});
}

RelationTest(text_meaning, up_goes_by_the_hierarchy_unless_it_names_a_relation, ONCE) {
    expect_terms(
        "Health(up), Health(self|up), (Likes, $0), Owes($0|up Inside, $this), $0|up != $this",
        {.id = Health_id, .via = KITH_UP(ChildOf_id)},
        {.id = Health_id, .via = KITH_SELF_OR_UP(ChildOf_id)}, {.id = PAIR(Likes, KITH_VAR(0))},
        {.id = PAIR(Owes, KITH_THIS), .via = KITH_UP(Inside_id), .from = KITH_VAR(0)},
        {.id = KITH_PAIR(KITH_EQUALS, KITH_THIS),
         .match = KITH_WITHOUT,
         .via = KITH_UP(ChildOf_id),
         .from = KITH_VAR(0)});
    expect_printed("Health($this | up | self ChildOf)", "Health(self|up)");
}

RelationTest(text_meaning, variables_keep_their_names_and_are_numbered_as_they_appear, ONCE) {
    const char *const text = "Likes($fan, $idol), (Likes, $5), Likes($0, $5), $fan != $this";
    const kith_query *query = TEXT(text);
    expect_printed_at(HERE, query, text);
    const char *const names[] = {"fan", "idol", "0", NULL, NULL, "5"};
    for (size_t var = 0; var < COUNT_OF(names); var++) {
        if (names[var]) expect_eq(kith_query_var(query, names[var]), var);
    }
    const char *const unknown[] = {"", "$fan", "fa", "this", "3"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        expect_eq(kith_query_var(query, unknown[i]), KITH_MAX_VARS);
    expect_eq(kith_query_var(QUERY({.id = PAIR(Likes, KITH_VAR(0))}), "0"), KITH_MAX_VARS);
    expect_eq(kith_query_var(NULL, "fan"), KITH_MAX_VARS);
}

RelationTest(text_meaning, all_allows_what_flecs_would_read_otherwise, EACH_STORAGE) {
    expect_terms("#all, Health($7)", FROM(Health, KITH_VAR(7)));
    expect_terms("#all, ?(Likes, $2), Health($2)",
                 {.id = PAIR(Likes, KITH_VAR(2)), .match = KITH_OPTIONAL},
                 FROM(Health, KITH_VAR(2)));
    SPAWN_CROWD(2, Health_id);
    SPAWN(1, Frozen_id);
    expect_eq(visits_of(TEXT("Health($x), #all")), 3 * 2);
    expect_eq(visits_of(TEXT("Health($x), ?(Likes, $x)")), 3 * 2);
    expect_eq(visits_of(TEXT("(Likes, $x) || (Owes, $x), Health($x)")), 0);
}

WorldTest(text_meaning, a_bare_inheritable_component_is_read_and_self_writes, ONCE) {
    const kith_id Armor_id = TYPE(.name = "Armor", .size = 4, .inheritable = true);
    const kith_id Flies_id = TYPE(.name = "Flies", .inheritable = true);
    expect_terms("Armor(self), !Armor, Armor(#global), Flies", {.id = Armor_id},
                 {.id = Armor_id, .match = KITH_WITHOUT}, FROM(Armor, KITH_GLOBAL),
                 {.id = Flies_id});
    const kith_entity base = SPAWN(1, Armor_id, Flies_id);
    const kith_entity instance = kith_instantiate(world, base, KITH_NULL);
    expect_matches(TEXT("Armor, Flies"), base, instance);
    expect_matches(TEXT("Armor(self)"), base);
    expect_matches(TEXT("[inout] Armor"), base);
    expect_matches(TEXT("Flies(self)"), base);
    expect_printed("Armor, ?Armor, [inout] Armor", "[in] Armor, [in] ?Armor, [inout] Armor");
    expect_printed("Flies(self), Armor(#global|self), [in] Position($this|self)",
                   "[inout] Flies, [inout] Armor(#global), [in] Position");
}

WorldTest(text_meaning, text_reads_as_people_type_it, ONCE) {
    const char *const typed[] = {
        "Position,!Frozen",
        "  Position ,\t! Frozen  ",
        "Position,\r\n!Frozen,\r\n",
        "\xEF\xBB\xBFPosition,\xC2\xA0!Frozen\n",
        "// movers, all\nPosition, // with a place\r!Frozen // no end of line",
        "Position/* , Health */, /**/ !Frozen//",
    };
    for (size_t i = 0; i < COUNT_OF(typed); i++) expect_printed(typed[i], "Position, !Frozen");
}

WorldTest(text_meaning, a_system_takes_text, ONCE) {
    SPAWN_CROWD(3, Position_id);
    SPAWN(1, Position_id, Frozen_id);
    size_t count = 0;
    kith_system_desc desc = {.query.text = "Position, !Frozen", count_entities, &count};
    expect(kith_system_new(world, &desc) != NULL);
    expect_ok(kith_step(world, 1));
    expect_eq(count, 3);
    desc.immediate = true;
    expect_refusal(kith_system_new(world, &desc), KITH_ERR_ARGUMENT, "immediate");
}

WorldTest(text_meaning, printing_is_cut_as_by_snprintf, ONCE) {
    const kith_query *query = TEXT("Position, Health");
    char text[5];
    expect_eq(kith_query_text(query, NULL, 0), 16);
    expect_eq(kith_query_text(query, text, sizeof text), 16);
    expect_text(text, "Posi");
}

static bool make_from_text(size_t grants, Outage outage) {
    heap_fail_after(grants, outage);
    kith_query *query =
        kith_query_new(world, &(kith_query_desc){.name = "q", .text = "[changed] Position"});
    const bool was_refused = heap_recover();
    if (!query) expect_report(KITH_ERR_MEMORY, "kith_query_new");
    if (query) expect_printed_at(HERE, query, "[changed] Position");
    return was_refused;
}

WorldTest(text_meaning, a_failing_allocation_leaves_nothing_behind, EACH_HEAP) {
    fail_each_allocation(make_from_text);
}
