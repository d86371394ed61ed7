/* Failures that are no mistake in the text: arguments, the queue, files and memory. */
#include "scene/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHIP \
    "{'global': {'Position': {}}, 'objects': {'red': {'Paint': {}}}, 'entities': [" \
    "  {'name': 'ship', 'Paint': '#red', 'pairs': {'In': 'ship/gun'}," \
    "   'children': [{'name': 'gun', 'Health': {'points': 3}}]}"

SceneTest(failure, bad_arguments_are_reported, ONCE) {
    const kith_entity object = kith_object_new(world, Paint_id, NULL);
    expect_error(kith_scene_read(world, KITH_NULL, NULL, 0), KITH_ERR_ARGUMENT, "text is NULL");
    expect_error(kith_scene_read_file(world, KITH_NULL, NULL), KITH_ERR_ARGUMENT, "path is NULL");
    expect_error(kith_scene_write_file(world, KITH_NULL, NULL), KITH_ERR_ARGUMENT, "path is NULL");
    expect_error(kith_scene_write(world, KITH_NULL, &(kith_stream){0}), KITH_ERR_ARGUMENT, "NULL");
    expect_error(read_under(dead_entity(), "{}"), KITH_ERR_DEAD, "parent");
    expect_error(read_under(object, "{}"), KITH_ERR_TYPE, "parent is an object");
    expect_error(write_nothing(dead_entity()), KITH_ERR_DEAD, "root");
    expect_error(write_nothing(KITH_GLOBAL), KITH_ERR_ARGUMENT, "KITH_GLOBAL");
    expect_eq(kith_scene_read(NULL, KITH_NULL, "{}", 2), KITH_ERR_ARGUMENT);
}

SceneTest(failure, reading_is_refused_while_changes_are_queued, ONCE) {
    const uint64_t hash = kith_world_hash(world);
    kith_defer_begin(world);
    expect_error(read_scene(SHIP "]}"), KITH_ERR_BUSY, "queued");
    expect_ok(kith_defer_end(world));
    expect_eq(kith_world_hash(world), hash);
}

static void write_through_view(kith_iter *it) {
    const kith_stream out = {.write = keep_text, .ctx = &(char *){NULL}};
    *(kith_status *)it->ctx = kith_scene_write(it->world, KITH_NULL, &out);
}

static void write_without_view(kith_iter *it) {
    *(kith_status *)it->ctx = write_nothing(KITH_NULL);
}

SceneTest(failure, a_work_item_cannot_write_a_type_that_its_run_writes, EACH_STORAGE) {
    expect_ok(read_scene(ENTITIES("{'Position': {}, 'Health': {}},"
                                  "{'name': 'a', 'pairs': {'Position': 'a'}}")));
    kith_status status = KITH_ERR_IO;
    expect_ok(
        kith_query_run_parallel(world, QUERY(KITH_IN(Position)), write_through_view, &status));
    expect_ok(status);
    kith_query *writers[] = {QUERY(KITH_INOUT(Position)),
                             QUERY({.id = KITH_PAIR(Position_id, KITH_ANY_TARGET)})};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        kith_query_run_parallel(world, writers[i], write_through_view, &status);
        expect_error(status, KITH_ERR_BUSY, "Position");
    }
}

SceneTest(failure, a_world_that_is_lent_to_a_parallel_run_does_not_pass_for_empty, ONCE) {
    expect_ok(read_scene(ENTITIES("{'Position': {}}")));
    kith_status status = KITH_OK;
    kith_query_run_parallel(world, QUERY(KITH_IN(Position)), write_without_view, &status);
    expect_error(status, KITH_ERR_BUSY, "it->world");
}

static size_t take_half(const void *bytes, size_t size, void *ctx) {
    (void)bytes;
    (void)ctx;
    return size / 2;
}

SceneTest(failure, a_stream_that_fails_is_reported, ONCE) {
    expect_error(kith_scene_write(world, KITH_NULL, &(kith_stream){.write = take_half}),
                 KITH_ERR_IO, "stream");
}

SceneTest(failure, a_file_outlasts_a_failed_write_and_is_named_in_messages, ONCE) {
    char path[] = "/tmp/kith-scene-XXXXXX";
    expect_eq(close(mkstemp(path)), 0);
    expect_ok(read_scene(SHIP "]}"));
    expect_ok(kith_scene_write_file(world, KITH_NULL, path));
    expect_ok(kith_add(world, at("ship"), Velocity_id, NULL));
    expect_error(kith_scene_write_file(world, KITH_NULL, path), KITH_ERR_TYPE, path);

    restart_stage();
    expect_ok(kith_scene_read_file(world, KITH_NULL, path));
    expect_eq(number_of(at("ship/gun"), Health_id), 3);
    expect_error(kith_scene_read_file(world, KITH_NULL, path), KITH_ERR_EXISTS, path,
                 "kith_scene_read_file: ", ": entities[0].name: ");
    expect_eq(remove(path), 0);
    expect_error(kith_scene_read_file(world, KITH_NULL, path), KITH_ERR_IO, path);
    expect_error(kith_scene_read_file(world, KITH_NULL, "."), KITH_ERR_IO, "cannot be read");
}

static bool read_in_outage(size_t grants) {
    restart_stage();
    note("after %zu grants", grants);
    watch(ANY_ID);
    heap_fail_after(grants, FAIL_ONCE);
    const kith_status status = read_scene(SHIP ", {'instance_of': 'ship', 'Owned': {}}]}");
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "memory");
    expect_eq(stats().entities, status == KITH_OK ? 5 : 0);
    expect_eq(skip_events(), status == KITH_OK ? 8 : 0);
    expect_eq(kith_has(world, KITH_GLOBAL, Position_id), status == KITH_OK);
    return met_outage;
}

WorldTest(failure, what_was_made_is_destroyed_unobserved_when_memory_runs_out, EACH_STORAGE) {
    size_t grants = 0;
    while (read_in_outage(grants)) grants++;
    expect(grants > 10);
}
