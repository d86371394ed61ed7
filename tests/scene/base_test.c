/* "is_a": bases, overrides, and instances that inherit. */
#include "scene/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Stats {
    int32_t power, speed[2];
    char title[8];
    kith_entity rival;
} Stats;

static kith_id Stats_id;

static void register_stats(void) {
    Stats_id = TYPE(.name = "Stats", .size = sizeof(Stats), .inheritable = true,
                    KITH_MEMBERS(KITH_FIELDS(Stats, power, speed, title),
                                 KITH_MEMBER_AS(Stats, rival, KITH_ENTITY)));
}

#define BaseTest(title, variants) \
    static void title##_body(void); \
    SceneTest(base, title, variants) { \
        register_stats(); \
        title##_body(); \
    } \
    static void title##_body(void)

#define ORC \
    "{'name': 'orc', 'prefab': true, 'Health': {'points': 3}," \
    " 'Stats': {'power': 1, 'speed': [2, 3], 'title': 'grunt'}," \
    " 'children': [{'name': 'axe', 'Stats': {'power': 4}, 'Gun': {'target': 'orc'}}]}"

static void restart_with_stats(void) {
    restart_stage();
    register_stats();
}

/* Runs a check with the orc later in the same scene, and with one that is in the world. */
#define with_each_orc(entities, check) \
    do { \
        expect_ok(read_scene(ENTITIES(entities ", " ORC))); \
        check(); \
        restart_with_stats(); \
        expect_ok(read_scene(ENTITIES(ORC))); \
        expect_ok(read_scene(ENTITIES(entities))); \
        check(); \
    } while (0)

static const Stats *stats_at(const char *path) {
    const Stats *found = KITH_GET(world, at(path), Stats);
    expect(found != NULL);
    return found;
}

static void expect_only_a_base(void) {
    expect(stats_at("grok") == stats_at("orc"));
    expect_targets(at("grok"), KITH_IS_A, at("orc"));
    expect(kith_ids(world, at("grok"), NULL, 0) == 1 && children_of(at("grok")).count == 0);
}

BaseTest(a_path_gives_the_pair_and_nothing_else, EACH_STORAGE) {
    with_each_orc("{'name': 'grok', 'is_a': 'orc'}", expect_only_a_base);
}

static void expect_the_rest_inherited(void) {
    const Stats *grok = stats_at("grok");
    expect(grok->power == 9 && grok->speed[0] == 0 && grok->speed[1] == 3);
    expect(grok->rival == at("chief") && !stats_at("chief")->rival);
    expect_text(grok->title, "a");
    expect_text(stats_at("chief")->title, "grunt");
    expect_eq(stats_at("orc")->power, 1);
    expect_eq(number_of(at("grok"), Health_id), 0);
    expect(stats_at("twin")->power == 9 && stats_at("twin")->speed[0] == 7);
    expect_text(stats_at("twin")->title, "grunt");
}

BaseTest(an_override_keeps_the_members_that_it_leaves_out, EACH_STORAGE) {
    with_each_orc("{'name': 'grok', 'Stats': {'speed': [0], 'title': 'a', 'rival': 'chief'},"
                  " 'Health': {}, 'is_a': 'captain'}, {'name': 'captain', 'is_a': 'chief'},"
                  "{'name': 'twin', 'instance_of': 'chief', 'Stats': {'speed': [7]}},"
                  "{'name': 'chief', 'is_a': 'orc', 'Stats': {'power': 9}}",
                  expect_the_rest_inherited);
}

BaseTest(an_override_with_hooks_is_a_copy_unless_it_is_move_only, EACH_STORAGE) {
    kith_type_desc desc = *kith_type_info(world, Owned_id);
    desc.id = KITH_NULL;
    desc.inheritable = true;
    desc.name = "Flag";
    const kith_id flag = register_type(desc);
    desc.hooks.copy = NULL;
    desc.name = "Key";
    const kith_id key = register_type(desc);
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'Flag': {'number': 5}, 'Key': {'number': 6}},"
                                  "{'name': 'b', 'is_a': 'a', 'Flag': {}, 'Key': {}},"
                                  "{'name': 'c', 'instance_of': 'a', 'is_a': true}")));
    expect(kith_owns(world, at("b"), flag) && number_of(at("b"), flag) == 5);
    expect_eq(number_of(at("b"), key), INITIAL_NUMBER);
    expect_eq(number_of(at("c"), key), 6);
}

static void expect_an_instance(void) {
    const kith_entity grok = at("grok");
    expect(stats_at("grok/axe") == stats_at("orc/axe"));
    expect_eq(KITH_GET(world, at("grok/axe"), Gun)->target, grok);
    expect_ok(kith_set_name(world, grok, "first"));
    const char *text = written(grok);
    const kith_entity made = kith_instantiate(world, at("orc"), KITH_NULL);
    expect_ok(kith_set_name(world, grok, NULL));
    expect_ok(kith_set_name(world, made, "first"));
    expect_text(written(made), text);
}

BaseTest(true_makes_an_instance_what_kith_instantiate_would, EACH_STORAGE) {
    with_each_orc("{'name': 'grok', 'instance_of': 'orc', 'is_a': true}", expect_an_instance);
}

static void expect_variants(void) {
    expect_targets(at("grok/axe"), KITH_IS_A, at("chief/axe"));
    expect(stats_at("grok/axe") == stats_at("chief/axe") && stats_at("grok") == stats_at("orc"));
    expect_eq(stats_at("grok/axe")->power, 4);
    expect_text(stats_at("grok/axe")->title, "big");
    expect_targets(at("copy"), KITH_IS_A, at("orc"));
    expect_targets(at("copy/axe"), KITH_IS_A, KITH_NULL);
    expect(kith_owns(world, at("plain"), Stats_id) && !kith_target(world, at("plain"), KITH_IS_A));
}

BaseTest(variants_nest_and_a_plain_instance_keeps_the_base_of_its_prefab, ONCE) {
    with_each_orc("{'name': 'grok', 'instance_of': 'chief', 'is_a': true},"
                  "{'name': 'copy', 'instance_of': 'chief', 'overrides': {'axe': {'is_a': null}}},"
                  "{'name': 'plain', 'instance_of': 'orc'},"
                  "{'name': 'chief', 'instance_of': 'orc', 'is_a': true,"
                  " 'overrides': {'axe': {'Stats': {'title': 'big'}}}}",
                  expect_variants);
    expect_ok(read_scene(ENTITIES("{'name': 'late', 'instance_of': 'grok'}")));
    expect_targets(at("late/axe"), KITH_IS_A, at("chief/axe"));
}

BaseTest(writing_gives_the_base_and_only_own_values, EACH_STORAGE) {
    expect_ok(read_scene(ENTITIES("{'name': 'grok', 'instance_of': 'orc', 'is_a': true},"
                                  "{'is_a': '#x', 'Stats': {'power': 2}}, {'id': 'x'}, " ORC)));
    const char *tree = written(at("grok"));
    expect(strstr(tree, quoted("'is_a': '/orc/axe'")) && !strstr(tree, "Stats"));

    char *text = strdup(written(KITH_NULL));
    restart_with_stats();
    expect_ok(kith_scene_read(world, KITH_NULL, text, strlen(text)));
    expect_text(written(KITH_NULL), text);
    expect(stats_at("grok/axe") == stats_at("orc/axe"));
    free(text);
}

BaseTest(observers_hear_of_an_override_when_it_is_whole, ONCE) {
    expect_ok(read_scene(ENTITIES(ORC)));
    watch(Stats_id);
    watch(KITH_PAIR(KITH_IS_A, KITH_ANY_TARGET));
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'is_a': 'orc', 'Stats': {'title': 'a'}}")));
    expect_events(ADDED(at("a"), KITH_PAIR(KITH_IS_A, at("orc")), 0), ADDED(at("a"), Stats_id, 1));
}

BaseTest(a_bad_base_is_refused, ONCE) {
    expect_refused(ENTITIES("{'is_a': 'ork'}, " ORC), KITH_ERR_MISSING, "[0].is_a: ", "\"orc\"");
    expect_refused(ENTITIES("{'is_a': ['orc']}, " ORC), KITH_ERR_FORMAT, "[0].is_a: ", "a path");
    expect_refused(ENTITIES("{'isa': 'orc'}"), KITH_ERR_TYPE, "nearest is \"is_a\"");
    expect_refused(ENTITIES("{'is_a': true}"), KITH_ERR_FORMAT, "[0].is_a: ", "instance_of");
    expect_refused(ENTITIES("{'instance_of': 'orc', 'overrides': {'axe': {'is_a': true}}}, " ORC),
                   KITH_ERR_FORMAT, "overrides.axe.is_a: ");
    expect_refused("{'global': {'is_a': 'orc'}}", KITH_ERR_FORMAT, "global.is_a: ");
    expect_refused("{'objects': {'red': {'Paint': {}}}, 'entities': [{'is_a': '#red'}]}",
                   KITH_ERR_TYPE, "[0].is_a: ", "object");
    expect_refused(ENTITIES("{'name': 'a', 'is_a': 'a'}"), KITH_ERR_CYCLE, "[0].is_a: ");
    expect_refused(
        ENTITIES("{'is_a': 'a'}, {'name': 'a', 'is_a': 'b'}, {'name': 'b', 'is_a': 'a'}"),
        KITH_ERR_CYCLE, "its own base");
}

BaseTest(a_base_that_could_not_be_read_back_is_not_written, ONCE) {
    const kith_entity instance = kith_instantiate(world, kith_create(world), KITH_NULL);
    expect_error(write_nothing(instance), KITH_ERR_MISSING, "is_a", "no path");
    expect_ok(kith_add(world, KITH_GLOBAL, KITH_PAIR(KITH_IS_A, instance), NULL));
    expect_error(write_nothing(KITH_NULL), KITH_ERR_TYPE, "global", "a base");
}

BaseTest(reading_and_writing_allow_the_same_length_of_chain, ONCE) {
    kith_entity last = kith_create(world);
    for (size_t i = 1; i < KITH_SCENE_MAX_DEPTH; i++)
        last = kith_instantiate(world, last, KITH_NULL);
    expect_round_trip();
    expect_ok(kith_set_name(world, kith_entity_in_slot(world, KITH_SCENE_MAX_DEPTH), "last"));
    char *text = written(KITH_NULL);
    char *longer = scratch(strlen(text) + 64, 1);
    sprintf(longer, "{'entities': [{'is_a': 'last'},%s", strchr(text, '[') + 1);

    kith_instantiate(world, at("last"), KITH_NULL);
    expect_error(write_nothing(KITH_NULL), KITH_ERR_LIMIT, "is_a", "256");
    expect_ok(kith_set_name(world, at("last"), NULL));
    expect_refused(longer, KITH_ERR_LIMIT, "entities[0].is_a: ", "256");
}

static bool read_in_outage(size_t grants) {
    restart_with_stats();
    note("after %zu grants", grants);
    heap_fail_after(grants, FAIL_ONCE);
    const kith_status status =
        read_scene(ENTITIES("{'name': 'a', 'is_a': 'orc', 'Stats': {'title': 'a'}}, " ORC));
    const bool met_outage = heap_recover();
    if (status == KITH_OK) expect_eq(stats_at("a")->power, 1);
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_");
    expect_eq(stats().entities, status == KITH_OK ? 3 : 0);
    return met_outage;
}

WorldTest(base, a_scene_with_overrides_is_read_whole_or_not_at_all, EACH_STORAGE) {
    size_t grants = 0;
    while (read_in_outage(grants)) grants++;
    expect(grants > 10);
}

SceneTest(base, a_type_named_like_the_key_keeps_it, ONCE) {
    const kith_id tag = TYPE(.name = "is_a");
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'is_a': true}")));
    expect(kith_has(world, at("a"), tag));
    kith_instantiate(world, at("a"), KITH_NULL);
    expect_error(write_nothing(KITH_NULL), KITH_ERR_TYPE, "is_a", "a type has the name");
}
