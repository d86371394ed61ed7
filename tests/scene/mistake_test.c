/* A mistake is named with its place and its cause, and changes nothing. */
#include "scene/stage.h"

#include <string.h>

/* Something sound comes first, and must not be made. */
#define SECOND(entity) ENTITIES("{'name': 'first', 'Owned': {}}, " entity)
#define WITH_OBJECT(entity) "{'objects': {'red': {'Paint': {}}}, 'entities': [" entity "]}"

SceneTest(mistake, bad_syntax_has_a_line_and_a_column, ONCE) {
    expect_refused("{\r\n  'entities': [,]}", KITH_ERR_FORMAT,
                   "kith_scene_read: line 2, column 16");
    expect_refused(SECOND("{'Health': {}, 'Health': {}}"), KITH_ERR_FORMAT, "line 1", "duplicate");
    expect_refused(SECOND("{'name': 'a\\u0000b'}"), KITH_ERR_FORMAT, "line 1", "\\u0000");
    expect_refused("", KITH_ERR_FORMAT, "line 1", "end of file");
}

#define LONG "a_name_too_long_for_jansson_to_quote"

SceneTest(mistake, a_slip_or_a_habit_from_another_language_is_explained, ONCE) {
    static const char *const cases[][2] = {
        {"{'a': 1\n 'b': 2}", "line 2, column 4: '}' expected near '\"b\"'; is a comma missing"},
        {"{'a': {} '" LONG "': 2}", "comma missing"},
        {"{'a': '“b”' 'c': 2}", "comma missing"},
        {"[{} {}]", "comma missing"},
        {"[1 -2]", "comma missing"},
        {"[true false]", "comma missing"},
        {"{'a': 1; 'b': 2}", "use a comma"},
        {"{'a': [1}", "bracket"},
        {"{'a': ['b': 1]}", "bracket"},
        {"{'a': {}, {}}", "bracket"},
        {"{'a': [1]", "left open"},
        {"{'a': 1}}", "closed too early"},
        {"{'a': [],}", "remove the comma"},
        {"[{},]", "comma before it"},
        {"{'a': .5}", "digit on each side"},
        {"[-.5]", "digit on each side"},
        {"[5.]", "digit on each side"},
        {"{'a': 1.5f}", "no suffix"},
        {"[10u]", "no suffix"},
        {"[50%]", "no suffix"},
        {"[0xFF]", "in decimal"},
        {"[+1]", "plus sign"},
        {"[007]", "leading zero"},
        {"{'a': 1,5}", "decimal point"},
        {"[−1]", "use -"},
        {"{'a': True}", "lower case"},
        {"[FALSE]", "lower case"},
        {"[None]", "lower case"},
        {"[NaN]", "in double quotes"},
        {"[-Infinity]", "in double quotes"},
        {"{'a': ship}", "in double quotes"},
        {"{name: 1}", "put the key in double quotes"},
        {"{'a': 1, _comment: 1}", "put the key in double quotes"},
        {"{abcdefghijklmnopqrstuvwxyz: 1}", "put the key in double quotes"},
        {"{“a”: 1}", "curly"},
        {"{'a': ‘b’}", "curly"},
        {"{'a': „b“}", "curly"},
        {"{'a”: 'b'}", "curly"},
        {"{'a': 'b”, 'c': 1}", "curly"},
        {"{'a': 'b”,\n}", "curly"},
        {"{'a': 'b,\n}", "closing quote missing"},
        {"{'a': 'b,\r\n}", "closing quote missing"},
        {"{'a': 'a 'big' ship'}", "as \\\""},
        {"{'a': 'C:\\ships'}", "as \\\\"},
        {"{'a': 'b\tc'}", "as \\t"},
        {"{'a':\u00A01}", "no-break space"},
        {"{'a':\u200B1}", "invisible"},
        {"['" LONG "/\x01']", "remove it"},
        {"[1e999]", "too large for a double"},
        {"{'_comment': 1, '_comment': 2}", "in one array"},
        {"```json\n{}\n```", "Markdown"},
        {"'entities': []", "begins with {"},
        {" \n", "empty"},
        {"// a level\n{}", "no comments"},
        {"{'a': 1 # one\n}", "no comments"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(cases[i][0], KITH_ERR_FORMAT, cases[i][1]);
    expect_error(kith_scene_read(world, KITH_NULL, "{'a': 1}", 8), KITH_ERR_FORMAT,
                 "only double quotes");
}

SceneTest(mistake, words_in_a_string_are_not_taken_for_the_parsers, ONCE) {
    const char text[] = "[1 \"near '/'\"]";
    expect_error(kith_scene_read(world, KITH_NULL, text, sizeof text - 1), KITH_ERR_FORMAT,
                 "comma missing");
    expect_refused("{'a' '%s%n'}", KITH_ERR_FORMAT, "':' expected near '\"%s%n\"'");
}

SceneTest(mistake, an_unknown_name_comes_with_the_nearest_known_one, ONCE) {
    expect_refused(SECOND("{'Position': {'Y': 1}}"), KITH_ERR_FORMAT,
                   "entities[1].Position.Y: there is no member \"Y\"; the nearest is \"y\"");
    expect_refused(SECOND("{'children': [{'Postion': {}}]}"), KITH_ERR_TYPE,
                   "entities[1].children[0].Postion: ", "nearest is \"Position\"");
    expect_refused(SECOND("{'chidren': []}"), KITH_ERR_TYPE, "nearest is \"children\"");
    expect_refused("{'entites': []}", KITH_ERR_FORMAT, "entites: ", "nearest is \"entities\"");
    expect_refused(SECOND("{'pairs': {'After': ['first', 'frist']}}"), KITH_ERR_MISSING,
                   "entities[1].pairs.After[1]: ", "nearest is \"first\"");
    expect_refused(WITH_OBJECT("{'Paint': '#rde'}"), KITH_ERR_MISSING, "nearest is \"red\"");
    expect_refused(SECOND("{'Gun': {'target': 'first/'}}"), KITH_ERR_MISSING, "no child \"\"");
    expect_refused(SECOND("{'KITH_PREFAB': true}"), KITH_ERR_TYPE, "no type");
}

SceneTest(mistake, a_name_that_looks_like_the_nearest_shows_the_bytes_that_differ, ONCE) {
    static const char *const cases[][2] = {
        {SECOND("{'P\u043Esition': {}}"), "at byte 2 it has d0 be, where the nearest has 6f"},
        {SECOND("{'Health ': {}}"), "at byte 7 it has 20, where the nearest has nothing"},
        {SECOND("{'\u200BGun': {}}"), "at byte 1 it has e2 80 8b, where the nearest has nothing"},
        {SECOND("{'HeaIth': {}}"), "at byte 4 it has 49, where the nearest has 6c"},
        {SECOND("{'Cafe\u0301s': {}}"), "at byte 4 it has 65 cc 81, where the nearest has c3 a9"},
        {SECOND("{'Cafès': {}}"), "at byte 4 it has c3 a8, where the nearest has c3 a9"},
        {SECOND("{'Caf\u0229s': {}}"), "at byte 4 it has c8 a9, where the nearest has c3 a9"},
        {SECOND("{'Cafe\u0301e\u0301e\u0301s': {}}"), "has 65 cc 81 65 cc 81 65 cc ..., where"},
        {SECOND("{'" LONG LONG "2': {}}"), "at byte 73 it has 32, where the nearest has 31"},
    };
    TYPE(.name = "Cafés");
    TYPE(.name = LONG LONG "1");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(cases[i][0], KITH_ERR_TYPE, cases[i][1]);
    expect_refused(SECOND("{'Position': {'\u0445': 1}}"), KITH_ERR_FORMAT, "it has d1 85");
    expect_refused(SECOND("{'pairs': {'In': 'first\u00A0'}}"), KITH_ERR_MISSING, "it has c2 a0");

    expect_refused(SECOND("{'Helth': {}}"), KITH_ERR_TYPE, "nearest is \"Health\"");
    expect(!strstr(kith_last_message(world), "byte"));
    expect_refused("{'entities': [{'name': 'Åsa', 'pairs': {'In': 'ship'}}]}", KITH_ERR_MISSING,
                   "nearest is \"Åsa\"");
    expect(!strstr(kith_last_message(world), "byte"));
    expect_refused(SECOND("{'type:children': true}"), KITH_ERR_TYPE, "no type \"children\"");
    expect(!strstr(kith_last_message(world), "nearest is \"children\""));
}

SceneTest(mistake, a_value_of_the_wrong_shape_says_what_belongs_there, ONCE) {
    static const char *const cases[][2] = {
        {"[]", "expected an object with \"entities\", not an array"},
        {"{'version': 2, 'sounds': []}", "version: this library reads only version 1"},
        {"{'entities': {}}", "entities: expected an array"},
        {"{'global': {'name': 'a'}}", "global.name: "},
        {"{'objects': {'red': {}}}", "objects.red: an object has one key"},
        {SECOND("3"), "entities[1]: expected an object, not a number"},
        {SECOND("{'name': 3}"), "name: expected a string"},
        {SECOND("{'name': 'a/b'}"), "holds a /"},
        {SECOND("{'prefab': 1}"), "prefab: expected true or false"},
        {SECOND("{'Frozen': {'x': 1}}"), "Frozen: expected true"},
        {SECOND("{'Position': [1, 2]}"), "Position: expected an object"},
        {SECOND("{'Paint': {'colour': 1}}"), "for a shared type"},
        {SECOND("{'pairs': {'In': 3}}"), "pairs.In: expected a path"},
        {SECOND("{'Gun': {'is_loaded': 1}}"), "is_loaded: expected true or false"},
        {SECOND("{'Gun': {'label': 'éééé'}}"), "takes 8 bytes, and only 7 fit"},
        {SECOND("{'Gun': {'mounts': [{}, {}, {}]}}"), "has 3 elements, and only 2 fit"},
        {SECOND("{'Gun': {'mounts': [{}, {'x': null}]}}"), "Gun.mounts[1].x: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(cases[i][0], KITH_ERR_FORMAT, cases[i][1]);
}

SceneTest(mistake, a_type_cannot_be_used_against_its_nature, ONCE) {
    expect_refused(SECOND("{'Velocity': {'x': 1}}"), KITH_ERR_TYPE, "no described members");
    expect_refused(SECOND("{'Paint': 'first'}"), KITH_ERR_TYPE, "one of its objects");
    expect_refused(WITH_OBJECT("{'pairs': {'In': '#red'}}"), KITH_ERR_TYPE, "not an object");
    expect_refused("{'objects': {'a': {'Health': {}}}}", KITH_ERR_TYPE, "not shared");
    expect_refused("{'global': {'pairs': {'Aboard': '#global'}}}", KITH_ERR_TYPE, "cascading");
}

SceneTest(mistake, nothing_is_given_twice_or_replaced, ONCE) {
    expect_ok(read_scene("{'global': {'Health': {}}, 'entities': [{'name': 'old'}]}"));
    expect_refused(SECOND("{'name': 'old'}"), KITH_ERR_EXISTS, "entities[1].name: ", "world");
    expect_refused(SECOND("{'name': 'first'}"), KITH_ERR_EXISTS, "entities[1].name: ", "scene");
    expect_refused(WITH_OBJECT("{'id': 'red'}"), KITH_ERR_EXISTS, "entities[0].id: ");
    expect_refused("{'global': {'Health': {}}}", KITH_ERR_EXISTS, "global.Health: ");
    expect_refused(SECOND("{'pairs': {'After': ['old', '/old']}}"), KITH_ERR_EXISTS, "twice");
    expect_refused(SECOND("{'pairs': {'In': ['old', 'first']}}"), KITH_ERR_EXISTS, "exclusive");
}

SceneTest(mistake, an_acyclic_relation_may_make_a_diamond_but_no_cycle, ONCE) {
    expect_refused(ENTITIES("{'name': 'a', 'pairs': {'After': 'b'}},"
                            "{'name': 'b', 'pairs': {'After': 'a'}}"),
                   KITH_ERR_CYCLE, "entities[1].pairs.After: ");
    expect_ok(read_scene(ENTITIES("{'pairs': {'After': ['a', 'b']}},"
                                  "{'name': 'a', 'pairs': {'After': 'b'}}, {'name': 'b'}")));
}

#define TEN(text) text text text text text text text text text text

SceneTest(mistake, long_names_and_deep_places_leave_room_for_the_cause, ONCE) {
    expect_refused(SECOND(TEN("{'children': [") "{'\\n" TEN(TEN("名前")) "': 1}" TEN("]}")),
                   KITH_ERR_TYPE, ": ...", "前名...: there is no type", "the nearest is");
}

SceneTest(mistake, the_first_bad_syntax_in_the_text_comes_before_any_other_mistake, ONCE) {
    expect_refused(ENTITIES("{'name': 'a'}, {'name': 'a'},\n{'Health': {'points': 01}}"),
                   KITH_ERR_FORMAT, "line 2, column 23", "leading zero");
    expect_refused("{'entities': [{'children': [\n{'name': x}],\n'id': y}],\n'version': z}",
                   KITH_ERR_FORMAT, "line 2, column 10");
    expect_refused(SECOND("{'children': [{}], 'children': [{}]}"), KITH_ERR_FORMAT, "duplicate");
}
