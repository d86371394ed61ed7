/* The methods that show the world. */
#include "inspect/rig/client.h"

#define REX "'entity': 'pen/rex'"

/* ---- Entities ---- */

InspectTest(look, an_entity_has_its_values_its_base_and_its_sources, 0) {
    const json_t *rex = CALL("entity", REX);
    expect_json(
        rex, "{'name': 'rex', 'ancestors': [{'name': 'pen'}], 'left_out': 0, 'components': ["
             "{'name': 'Secret'}, {'name': 'Animal'}, {'name': 'Coat', 'value': {'points': 3}, "
             "'object': {}},"
             "{'name': 'Age'}, {'name': 'Likes', 'target': {'name': 'tom'}}, {'name': 'ChildOf'}, "
             "{'name': 'IsA'},"
             "{'name': 'Armour', 'value': {'points': 5}, 'base': {'name': 'beast'}}], 'sources': ["
             "{'name': 'Owes', 'count': 1, 'complete': true, 'entities': [{'name': 'tom'}]}, "
             "{'name': 'Likes'}]}");
    expect_result("get", REX ", 'type': 'Animal'",
                  "{'tame': false, 'luck': -3, 'mood': 'SLEEPY', 'debt': '-9223372036854775808', "
                  "'serial': '18446744073709551615',"
                  "'weight': 0.1, 'rival': {'name': 'tom'}, 'den': {'y': 2.0}, 'route': [{}, {}]}");
    expect_eq(length_in(CALL("get", REX ", 'type': 'Animal'"), "meals"), 32);
    expect_result("get", REX ", 'type': 'Animal', 'path': ['meals'], 'from': 97", "[0, 0, 9]");
    expect_result("get", REX ", 'type': 'Animal', 'path': ['secret', 0]", "171");
    expect_result("get", REX ", 'type': 'Secret', 'from': 38", "[0, 255]");
    expect_result("get", "'entity': 'pen/tom', 'type': 'Owes', 'target': 'pen/rex'",
                  "{'points': 12}");

    expect_ok(kith_destroy(world, kith_find(world, "pen/tom")));
    expect_result("get", REX ", 'type': 'Animal', 'path': ['rival']",
                  "{'name': null, 'dead': true}");
}

InspectTest(look, what_is_not_there_is_named, 0) {
    expect_refused("entity", "'entity': 'pen/max'", KITH_ERR_MISSING, "pen/max");
    expect_refused("entity", "'entity': '#2v9'", KITH_ERR_DEAD, "2v9");
    expect_refused("entity", "'entity': 2", KITH_ERR_ARGUMENT, "a handle, a path");
    expect_refused("get", REX ", 'type': 'Animl'", KITH_ERR_TYPE, "Animl");
    expect_refused("get", REX ", 'type': 999", KITH_ERR_TYPE, "not registered");
    expect_refused("get", REX ", 'type': 'Spot'", KITH_ERR_MISSING, "Spot");
    expect_refused("get", REX ", 'type': 'Likes'", KITH_ERR_TYPE, "tag");
    expect_refused("get", REX ", 'type': 'Animal', 'path': ['meals', 100]", KITH_ERR_MISSING,
                   "100");
    expect_refused("get", REX ", 'type': 'Animal', 'path': ['luck', 'x']", KITH_ERR_MISSING,
                   "\"x\"");
    expect_refused("get", REX ", 'type': 'Animal', 'path': 'luck'", KITH_ERR_ARGUMENT, "array");
    expect_ok(kith_set_name(world, kith_find(world, "beast"), "#2v1"));
    expect_result("entity", "'entity': '#2v1'", "{'name': 'rex'}");
    expect_result("entity", "'entity': '#global'", "{'id': 268435456}");
}

InspectTest(look, sources_are_the_direct_ones_with_the_hidden_and_the_global, 0) {
    const kith_id inside = kith_find_type(world, "Inside");
    const kith_entity pen = kith_find(world, "pen");
    const kith_entity beast = kith_find(world, "beast");
    expect_ok(kith_add(world, beast, kith_pair(inside, pen), NULL));
    expect_ok(kith_add(world, KITH_GLOBAL, kith_pair(inside, pen), NULL));
    expect_ok(kith_add(world, kith_find(world, "pen/tom"), kith_pair(inside, beast), NULL));
    expect_result("entity", "'entity': 'pen'",
                  "{'sources': [{'name': 'Inside', 'count': 2, 'entities': [{}, {'name': "
                  "'beast'}]}, {'name': 'ChildOf', 'count': 2}]}");
}

InspectTest(look, many_pairs_do_not_crowd_out_the_other_components, 0) {
    const kith_entity *crowd = SPAWN_CROWD(500, Position_id);
    for (size_t i = 0; i < 500; i++)
        expect_ok(kith_add(world, kith_find(world, "pen/rex"),
                           kith_pair(kith_find_type(world, "Owes"), crowd[i]), NULL));
    expect_result("entity", REX, "{'left_out': 468}");
    expect(strstr(response_body(), "\"Age\""));
}

InspectTest(look, an_entity_lists_only_so_many_inherited_components_and_relations, 0) {
    const kith_entity beast = kith_find(world, "beast");
    for (int i = 0; i < 250; i++) {
        const kith_id type =
            kith_register(world, &(kith_type_desc){text_of("Trait%d", i), .inheritable = true});
        expect_ok(kith_add(world, beast, type, NULL));
        expect_ok(kith_add(world, beast, kith_pair(type, kith_find(world, "pen/rex")), NULL));
    }
    const json_t *rex = CALL("entity", REX);
    expect(length_in(rex, "components") == 200 && integer_in(rex, "left_out") == 58);
    expect_eq(length_in(rex, "sources"), 200);
}

InspectTest(look, utf8_is_cut_between_characters_and_other_text_keeps_its_ascii, 0) {
    const kith_entity pen = kith_find(world, "pen");
    char whole[4200];
    char cut[4200];
    snprintf(whole, sizeof whole, "%4095s\xE2\x82\xAC and more", "");
    snprintf(cut, sizeof cut, "%4095s\xE2\x82\xAC", "");
    const char *const names[][2] = {
        {"\xC3\xA9 \xF0\x9F\x90\x88", "\xC3\xA9 \xF0\x9F\x90\x88"},
        {"na\xEFve \xE2\x82", "na?ve ??"},
        {whole, cut},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_ok(kith_set_name(world, pen, names[i][0]));
        expect_text(json_string_value(json_object_get(CALL("entity", "'entity': '#1v1'"), "name")),
                    names[i][1]);
    }
}

/* Follows a list to its end, and counts its items. */
static size_t count_items(const char *method, const char *params, size_t *pages) {
    size_t count = 0;
    json_int_t from = 0;
    *pages = 0;
    do {
        const json_t *page = CALL(method, text_of("%s 'from': %lld", params, (long long)from));
        expect(length_in(page, "items") <= 200);
        count += length_in(page, "items");
        from = integer_in(page, "next");
        ++*pages;
    } while (from);
    return count;
}

InspectTest(look, the_tree_and_a_search_come_in_pages, 0) {
    expect_result(
        "children", "'limit': 2",
        "{'items': [{'id': 268435456}, {'path': 'pen', 'has_children': true}], 'next': 4}");
    expect_result("children", "'parent': 'pen'",
                  "{'items': [{'path': 'pen/rex'}, {'has_children': false}], 'next': null}");
    expect_result("search", "'text': 'CAF'", "{'items': [{'name': 'caf?'}]}");
    expect_result("search", "'text': 'armo'", "{'items': []}");
    expect_result("search", "'text': 'armo', 'by_type': true",
                  "{'items': [{'name': 'rex'}, {'name': 'beast'}]}");
    expect_refused("children", "'parent': 'pen', 'from': 268435457", KITH_ERR_MISSING,
                   "no longer a child");

    size_t pages = 0;
    make_herd(world, 1000);
    expect(count_items("children", "'parent': 'herd',", &pages) == 1000 && pages == 5);
    expect_ok(kith_spawn_many(world, NULL, 0, 70000, NULL));
    expect(count_items("search", "'text': 'straggler',", &pages) == 1 && pages == 3);
    register_tags(300);
    expect_eq(count_items("types", "", &pages), stats().types + 4);
}

InspectTest(look, a_page_of_entities_is_shorter_if_they_have_many_pairs, 0) {
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id);
    const kith_id owes = kith_find_type(world, "Owes");
    for (size_t i = 0; i < (size_t)100 * 100; i++)
        expect_ok(kith_add(world, crowd[i / 100], kith_pair(owes, crowd[i % 100]), NULL));
    expect(length_in(CALL("children", ""), "items") < 50);
}

InspectTest(look, a_search_finds_the_type_of_that_name_among_many_like_it, 0) {
    for (int i = 0; i < 20; i++)
        kith_register(world, &(kith_type_desc){.name = text_of("Hat%d", i)});
    const kith_id hat = kith_register(world, &(kith_type_desc){.name = "Hat"});
    expect_ok(kith_add(world, kith_find(world, "pen"), hat, NULL));
    expect_result("search", "'text': 'hat', 'by_type': true", "{'items': [{'name': 'pen'}]}");
}

/* Whether it differs from what it was at the last such call. */
static bool has_new_revision(void) {
    static char last[64];
    const char *revision = json_string_value(json_object_get(CALL("status", ""), "revision"));
    const bool is_new = strcmp(revision, last) != 0;
    snprintf(last, sizeof last, "%s", revision);
    return is_new;
}

InspectTest(look, the_revision_tells_of_a_change_to_the_types_and_of_a_restart, 0) {
    expect(has_new_revision() && !has_new_revision());
    kith_type_desc late = {.name = "Late", .size = 1};
    expect(kith_register(world, &late) && has_new_revision());
    late.members = (kith_member[]){{.name = "byte", .kind = KITH_U8}};
    late.member_count = 1;
    expect(kith_register(world, &late) && has_new_revision());
    const kith_constant constants[] = {{"ON", 0}, {"OFF", 1}};
    kith_type_desc state = {.name = "State", .constants = constants};
    for (state.constant_count = 1; state.constant_count <= 2; state.constant_count++)
        expect(kith_register(world, &state) && has_new_revision());
    close_inspector();
    open_inspector((kith_inspector_desc){0});
    expect(has_new_revision());
}

/* ---- Queries ---- */

InspectTest(look, a_query_is_a_table_of_its_variables_and_values, 0) {
    expect_result(
        "query", "'text': '(Likes, $x), Owes($x, $this), Armour, ?Spot, !Prefab, Coat'",
        "{'count': 1, 'complete': true, 'vars': ['x'],"
        "'columns': [{'name': 'Owes', 'of': 'x'}, {'name': 'Armour'}, {'name': 'Spot'}, {'name': "
        "'Coat'}],"
        "'items': [{'name': 'rex', 'vars': [{'name': 'tom'}], 'cells': [{'value': {'points': 12}},"
        "{'owner': {'name': 'beast'}, 'value': {'points': 5}}, null, {'value': {'points': 3}}]}]}");
    expect_result(
        "query", "'text': '(ChildOf, *)', 'from': 1",
        "{'count': 2, 'items': [{'name': 'tom', 'cells': [{'target': {'name': 'pen'}}]}]}");
    expect_refused("query", "'text': 'Age, Spt'", KITH_ERR_TYPE, "column 6, at `Spt`");
    expect_refused("query", "'text': '[changed] Age'", KITH_ERR_ARGUMENT, "`changed`");

    describe_health();
    SPAWN_CROWD(300, Health_id);
    expect_result("query", "'text': 'Health', 'from': 250, 'limit': 1",
                  "{'items': [{'cells': [{'value': {'points': 250}}]}], 'next': 251}");
}

InspectTest(look, a_huge_query_is_cut_short_and_later_when_paused, 0) {
    make_herd(world, 1000);
    expect_result("query",
                  "'text': 'Spot, Spot($a), Spot($b), Spot($c), Likes($a, $c) || Inside($c, $b)'",
                  "{'count': 0, 'complete': false}");
    expect_result("query", "'text': '(ChildOf, herd), Spot($a)', 'limit': 9",
                  "{'complete': false, 'next': 9}");
    CALL("pause", "");
    expect_result("query", "'text': '(ChildOf, herd), Spot($a)'",
                  "{'complete': true, 'count': 1001000}");
}

/* ---- Systems and memory ---- */

InspectTest(look, the_systems_have_their_terms_groups_and_reasons, 0) {
    expect_result(
        "systems", "",
        "{'items': [{'name': 'ageing', 'terms': '[inout] Age', 'group': 0, 'concurrent': true},"
        "{'system': 1, 'terms': 'Spot, (Owes, $x)', 'group': 0}, {'terms': null, 'group': 2, "
        "'phase': 100}]}");
    expect_result("systems", "'from': 1", "{'items': [{'group': 0}, {'group': 2}]}");
    expect_result("explain", REX ", 'system': 'ageing'", "{'matches': true}");
    expect_result("explain", REX ", 'system': 1",
                  "{'matches': false, 'text': 'rex (2v1) lacks Spot and (Owes, $x)'}");
    expect_result("explain", REX ", 'system': 'idling'", "{'matches': false}");
    expect_refused("explain", REX ", 'system': 3", KITH_ERR_MISSING, "no such system");
}

static void do_nothing(kith_iter *it) {
    (void)it;
}

static json_int_t time_of(const json_t *systems, size_t place, size_t frames_ago) {
    const json_t *times =
        json_object_get(json_array_get(json_object_get(systems, "items"), place), "times");
    expect(frames_ago < json_array_size(times));
    return json_integer_value(json_array_get(times, json_array_size(times) - 1 - frames_ago));
}

InspectTest(look, the_times_stay_with_their_system_as_others_come_and_go, 0) {
    CALL("pause", "");
    CALL("systems", "");
    CALL("enable", "'system': 'drifting', 'enabled': false");
    steps_while_waiting = true;
    CALL("step", "");
    kith_system_new(world, &(kith_system_desc){.fn = do_nothing, .phase = KITH_PHASE_INPUT});
    kith_system_free(kith_find_system(world, "idling"));
    CALL("step", "");
    const json_t *systems = CALL("systems", "");
    expect_json(systems, "{'items': [{'name': null}, {'name': 'ageing', 'runs': 2}, {'enabled': "
                         "false, 'times': [0, 0]}]}");
    expect(time_of(systems, 0, 1) == 0 && time_of(systems, 1, 1) > 0 && time_of(systems, 1, 0) > 0);
}

InspectTest(look, the_times_are_kept_however_fast_the_game_runs, 0) {
    CALL("systems", "");
    for (int i = 0; i < 4000; i++) play_frame();
    expect_eq(length_in(json_array_get(json_object_get(CALL("systems", ""), "items"), 0), "times"),
              120);
}

InspectTest(look, the_memory_is_listed_by_table_and_by_type, 0) {
    const kith_entity *crowd = SPAWN_CROWD(300, Position_id);
    for (size_t i = 0; i < 300; i++) SPAWN(0, kith_pair(kith_find_type(world, "Likes"), crowd[i]));
    size_t pages = 0;
    expect_eq(count_items("tables", "", &pages), stats().tables);
    expect(integer_in(CALL("memory", ""), "empty_tables") > 0);
    CALL("collect", "");
    CALL("usage", "");
    expect(strstr(response_body(), "\"name\":\"Likes\",\"tables\":0,\"pair_tables\":302"));
    expect_result("memory", "", text_of("{'empty_tables': 0, 'entities': %zu}", stats().entities));
}

InspectTest(look, looking_leaves_no_trace, .history = 4) {
    kith_query *watcher = SETTLED_QUERY({.id = kith_find_type(world, "Age"), .changed = true});
    const uint64_t hash = kith_world_hash(world);
    const size_t queries = stats().queries;
    const char *const calls[][2] = {{"entity", REX},
                                    {"query", "'text': '[inout] Age'"},
                                    {"query", "'text': '('"},
                                    {"systems", ""},
                                    {"explain", REX ", 'system': 0"},
                                    {"children", ""},
                                    {"tables", ""},
                                    {"diff", "'first': -1"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) expect(reply_to(calls[i][0], calls[i][1]));
    expect_no_changes(watcher);
    expect(kith_world_hash(world) == hash && stats().queries == queries);
    expect_eq(kith_last_error(world), KITH_OK);
}
