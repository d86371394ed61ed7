/* The methods that edit the world and travel through its history. */
#include "inspect/rig/client.h"

#include <stdlib.h>

#define REX "'entity': 'pen/rex'"
#define ANIMAL REX ", 'type': 'Animal'"

static const void *value_of(const char *path, const char *type) {
    return kith_get(world, kith_find(world, path), kith_find_type(world, type));
}

static int32_t points_of(const char *path, const char *type) {
    return ((const Age *)value_of(path, type))->points;
}

/* ---- Editing ---- */

InspectTest(edit, a_value_is_set_in_part_or_not_at_all, 0) {
    CALL("set", ANIMAL ", 'value': {'tame': true, 'mood': 'CROSS', 'serial': "
                       "'18446744073709551614', 'weight': '-Infinity',"
                       "'motto': 'hi', 'rival': null, 'route': [{'y': 3}]}");
    CALL("set", ANIMAL ", 'path': ['meals', 98], 'value': 4");
    const Animal *rex = value_of("pen/rex", "Animal");
    expect(rex->tame && rex->luck == -3 && rex->mood == CROSS && rex->serial == UINT64_MAX - 1 &&
           !rex->rival);
    expect(rex->route[0].y == 3 && rex->meals[98] == 4 && rex->meals[99] == 9);
    expect_result("get", ANIMAL, "{'weight': '-Infinity', 'motto': 'hi'}");

    CALL("set", "'entity': 268435458, 'type': 'Animal', 'path': ['route', 1], "
                "'value': {'x': 100000000000000000000}");
    expect(rex->route[1].x == 1e20f);

    const uint64_t hash = kith_world_hash(world);
    const char *const mistakes[][2] = {
        {"'luck': 128", "-128 to 127"},
        {"'luck': 0.5", "fraction"},
        {"'tame': 1", "true or false"},
        {"'mood': 'GLAD'", "no constant"},
        {"'den': {'x': 1e39}", "range"},
        {"'den': 1", "an object"},
        {"'meals': 1", "an array"},
        {"'rival': 1", "a handle"},
        {"'motto': '012345678901234567890123456789012345678901234567'", "only 47 fit"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        expect_refused("set", text_of(ANIMAL ", 'value': {'debt': 1, %s}", mistakes[i][0]),
                       KITH_ERR_ARGUMENT, mistakes[i][1]);
    expect_refused("set", ANIMAL ", 'value': {'route': [{'x': 1}, {}, {}]}", KITH_ERR_MISSING,
                   "element 2");
    expect_refused("set", REX ", 'type': 'Secret', 'path': [0], 'value': 1", KITH_ERR_TYPE,
                   "no member describes");
    expect_refused("set", ANIMAL, KITH_ERR_ARGUMENT, "`value` is missing");
    expect_eq(kith_world_hash(world), hash);
}

static void count_event(kith_world *view, kith_event event, kith_entity entity, kith_id id,
                        void *ctx) {
    (void)view, (void)event, (void)entity, (void)id;
    ++*(int *)ctx;
}

InspectTest(edit, an_edit_is_a_set_of_the_entitys_own_value_or_its_objects, 0) {
    static int sets;
    kith_observer_new(world, &(kith_observer_desc){.events = KITH_ON_SET,
                                                   .id = kith_find_type(world, "Age"),
                                                   .fn = count_event,
                                                   .ctx = &sets});
    CALL("set", REX ", 'type': 'Age', 'value': {'points': 9}");
    expect_eq(sets, 1);
    CALL("set", REX ", 'type': 'Armour', 'value': {'points': 6}");
    expect(points_of("pen/rex", "Armour") == 6 && points_of("beast", "Armour") == 5);
    const kith_entity coat =
        kith_shared_object(world, kith_find(world, "pen/rex"), kith_find_type(world, "Coat"));
    expect_ok(kith_share(world, kith_find(world, "pen"), coat));
    CALL("set", REX ", 'type': 'Coat', 'value': {'points': 4}");
    expect_eq(points_of("pen", "Coat"), 4);
}

/* The ledger fails the test if a value is copied as bytes, or not dropped exactly once. */
InspectTest(edit, a_value_with_hooks_is_edited_through_them, 0) {
    const kith_id ids[] = {Owned_id, Wide_id, Unique_id};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        kith_type_desc desc = *kith_type_info(world, ids[i]);
        desc.members = (kith_member[]){{.name = "number", .kind = KITH_I32}};
        desc.member_count = 1;
        expect_eq(kith_register(world, &desc), ids[i]);
        CALL("add", text_of(REX ", 'type': '%s'", desc.name));
        CALL("set", text_of(REX ", 'type': '%s', 'path': ['number'], 'value': 8", desc.name));
        expect_eq(number_of(kith_find(world, "pen/rex"), ids[i]), 8);
    }
}

InspectTest(edit, entities_are_made_moved_and_destroyed_by_kiths_rules, 0) {
    const json_int_t made = integer_in(CALL("create", ""), "id");
    CALL("rename", text_of("'entity': %lld, 'name': 'rex'", (long long)made));
    expect_refused("reparent", "'entity': 'rex', 'parent': 'pen'", KITH_ERR_EXISTS, "same name");
    expect_refused("reparent", "'entity': 'pen', 'parent': 'pen/tom'", KITH_ERR_CYCLE,
                   "reach itself");
    CALL("reparent", "'entity': 'pen/tom', 'parent': 'rex'");
    CALL("add", "'entity': 'rex/tom', 'type': 'ChildOf', 'target': 'beast'");
    CALL("reparent", "'entity': 'beast/tom', 'parent': null");
    expect(kith_find(world, "tom"));

    expect_refused("add", REX ", 'type': 'Age'", KITH_ERR_EXISTS, "already has");
    CALL("remove", REX ", 'type': 'Likes', 'target': 'tom'");
    expect_refused("remove", REX ", 'type': 'Likes', 'target': 'tom'", KITH_ERR_MISSING,
                   "does not have");
    const kith_entity copy = (kith_entity)integer_in(CALL("clone", "'entity': 'pen'"), "id");
    expect(kith_find_in(world, copy, "rex"));
    CALL("destroy", "'entity': 'pen'");
    expect(!kith_find(world, "pen"));
    expect_refused("destroy", "'entity': '#global'", KITH_ERR_ARGUMENT, "KITH_GLOBAL");
}

static const char *const changes[][2] = {
    {"set", REX ", 'type': 'Armour', 'value': {'points': 1}"},
    {"add", REX ", 'type': 'Spot'"},
    {"remove", REX ", 'type': 'Age'"},
    {"rename", REX ", 'name': 'max'"},
    {"reparent", REX},
    {"create", ""},
    {"clone", REX},
    {"destroy", REX},
    {"enable", "'system': 0, 'enabled': false"},
    {"collect", ""},
    {"pause", ""},
    {"resume", ""},
    {"step", ""},
    {"goto", "'frame': 0"},
};

InspectTest(edit, a_read_only_inspector_refuses_every_change, .read_only = true, .history = 1000) {
    const uint64_t hash = kith_world_hash(world);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        expect_refused(changes[i][0], changes[i][1], KITH_ERR_BUSY, "read-only");
    expect_result("status", "", "{'read_only': true, 'paused': false}");
    expect_result("diff", "'first': 0", "{'count': 0}");
    expect_eq(kith_world_hash(world), hash);
}

/* ---- Time ---- */

static void go_to(json_int_t frame) {
    CALL("goto", text_of("'frame': %lld", (long long)frame));
}

InspectTest(time, a_paused_game_steps_once_before_the_next_call, 0) {
    steps_while_waiting = true;
    const json_int_t frame = integer_in(CALL("pause", ""), "frame");
    expect(!play_frame() && points_of("pen/rex", "Age") == frame);
    status_of(send_post(
        "[{'jsonrpc': '2.0', 'method': 'step'}, {'jsonrpc': '2.0', 'method': 'step'},"
        "{'jsonrpc': '2.0', 'id': 1, 'method': 'get', 'params': {" REX ", 'type': 'Age'}}]"));
    expect(strstr(response_body(), text_of("\"points\":%lld}", (long long)frame + 2)));
    expect_refused("goto", "'frame': 0", KITH_ERR_MISSING, "no history");
    CALL("resume", "");
    expect(play_frame());
}

InspectTest(time, every_frame_of_the_ring_comes_back_with_its_edits, .history = 10) {
    steps_while_waiting = true;
    for (int i = 0; i < 25; i++) play_frame();
    const json_int_t last = integer_in(CALL("pause", ""), "last");
    for (json_int_t frame = last - 10; frame <= last; frame++) {
        go_to(frame);
        expect_eq(points_of("pen/rex", "Age"), frame);
        CALL("set", text_of("'entity': 'beast', 'type': 'Armour', 'value': {'points': %lld}",
                            (long long)-frame));
    }
    for (json_int_t frame = last; frame >= last - 10; frame--) {
        go_to(frame);
        expect_eq(points_of("beast", "Armour"), -frame);
    }
    expect_refused("goto", text_of("'frame': %lld", (long long)last - 11), KITH_ERR_MISSING,
                   "not in the history");

    const json_t *diff = CALL("diff", text_of("'first': %lld, 'second': %lld, 'limit': 1",
                                              (long long)last - 1, (long long)last));
    expect_json(diff, "{'items': [{'entity': {'name': 'rex'}, 'type': 'Age', 'member': 'points'}], "
                      "'count': 3, 'next': 1}");
    expect(strstr(response_body(),
                  text_of("is %lld in the first, %lld in", (long long)last - 1, (long long)last)));

    CALL("step", "");
    expect_result(
        "status", "",
        text_of("{'first': %lld, 'last': %lld}", (long long)last - 10, (long long)last - 9));
    expect(points_of("pen/rex", "Age") == last - 9 && points_of("beast", "Armour") == 10 - last);
}

InspectTest(time, the_history_says_why_it_is_empty_and_starts_again, .history = 10) {
    play_frame();
    const kith_entity entity = kith_create(world);
    expect_ok(kith_add(world, entity, Unique_id, NULL));
    const json_t *status = CALL("status", "");
    expect(strstr(response_body(), "Unique has a drop hook") &&
           integer_in(status, "first") == integer_in(status, "last"));
    expect_ok(kith_destroy(world, entity));
    status = CALL("status", "");
    expect(json_is_null(json_object_get(status, "problem")) &&
           integer_in(status, "first") < integer_in(status, "last"));
}

InspectTest(time, a_large_world_is_compared_only_while_it_is_paused, .history = 1) {
    make_herd(world, 5000);
    expect_refused("hash", "", KITH_ERR_BUSY, "pause it");
    CALL("pause", "");
    expect_result("hash", "", text_of("'%016llx'", (unsigned long long)kith_world_hash(world)));
}

/* ---- Running out of memory ---- */

static const char *const looks[][2] = {
    {"entity", REX},
    {"query", "'text': 'Animal, (Likes, $x), ?Spot($x)'"},
    {"explain", REX ", 'system': 1"},
    {"diff", "'first': 0"},
    {"children", ""},
    {"types", "'from': 9, 'limit': 1"},
    {"systems", ""},
    {"tables", "'limit': 5"},
};

/* A call succeeds, or says that memory ran out and changes nothing. */
static bool attempt(const char *const call[2], size_t grants, Outage outage) {
    restart_world();
    make_zoo(world);
    open_inspector((kith_inspector_desc){.history = 1000});
    CALL("pause", "");
    const uint64_t hash = kith_world_hash(world);
    heap_fail_after(grants, outage);
    const json_t *error = json_object_get(reply_to(call[0], call[1]), "error");
    const bool was_met = heap_recover();
    if (error)
        expect(integer_in(error, "code") == KITH_ERR_MEMORY && was_met &&
               kith_world_hash(world) == hash);
    close_inspector();
    return was_met;
}

WorldTest(outage, each_allocation_of_the_world_can_fail, ONCE) {
    for (size_t i = 0; i < COUNT_OF(changes) + COUNT_OF(looks); i++) {
        const char *const *call = i < COUNT_OF(changes) ? changes[i] : looks[i - COUNT_OF(changes)];
        for (size_t grants = 0; attempt(call, grants, FAIL_ONCE); grants++)
            attempt(call, grants, FAIL_FOR_GOOD);
    }
}

static size_t grants_left = SIZE_MAX;

static void *failing_malloc(size_t size) {
    return grants_left-- == 0 ? NULL : malloc(size);
}

/* The sanitizers see what it would leak. A reply that says it has a result has all of it. The
 * parsing is spared, since jansson's lexer overruns a buffer that it could not grow. */
InspectTest(outage, each_allocation_of_a_reply_can_fail, .history = 1000) {
    json_set_alloc_funcs(failing_malloc, free);
    CALL("pause", "");
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        char body[200];
        snprintf(body, sizeof body, "{'jsonrpc': '2.0', 'id': 1, 'method': '%s', 'params': {%s}}",
                 looks[i][0], looks[i][1]);
        for (char *quote = body; (quote = strchr(quote, '\''));) *quote = '"';
        json_t *whole = json_incref(CALL(looks[i][0], looks[i][1]));
        grants_left = SIZE_MAX;
        json_decref(json_loads(body, 0, NULL));
        for (size_t grants = SIZE_MAX - grants_left;; grants++) {
            note("%s, after %zu", looks[i][0], grants);
            grants_left = grants;
            status_of(send_post(body));
            const bool was_met = grants_left > grants;
            grants_left = SIZE_MAX;
            json_t *reply = json_loads(response_body(), 0, NULL);
            const json_t *result = json_object_get(reply, "result");
            expect(result ? json_equal(result, whole) : was_met);
            json_decref(reply);
            if (!was_met) break;
        }
        json_decref(whole);
    }
}
