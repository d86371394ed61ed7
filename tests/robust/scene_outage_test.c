/* Every allocation of the scene library, and of jansson, fails in turn. */
#include "scene/stage.h"

#include <jansson.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);

/* Every token is under 16 bytes. For a longer one jansson grows a buffer, and if that fails it
 * drops a character without a word. */
static const char harbour[] =
    "{'global': {'Position': {}}, 'objects': {'red': {'Paint': {'colour': 1}}}, 'entities': ["
    "  {'name': 'ship', 'Paint': '#red', 'pairs': {'After': ['ship/gun', '/dock']},"
    "   'Numbers': {'f32': 0.1, 'u64': '18', 'f64': 2.5},"
    "   'children': [{'name': 'gun', 'id': 'é'}]},"
    "  {'instance_of': 'ship', 'overrides': {'gun': {'Health': {'points': 3}}}},"
    "  {'instance_of': '/dock', 'name': 'Åbo\\t'}]}";

static struct { size_t grants, refusals_left, refusals; } supply;

static bool is_refused(void) {
    if (supply.refusals_left == 0) return false;
    if (supply.grants > 0) {
        supply.grants--;
        return false;
    }
    supply.refusals_left--;
    supply.refusals++;
    errno = ENOMEM;
    return true;
}

void *__wrap_calloc(size_t count, size_t size) {
    return is_refused() ? NULL : __real_calloc(count, size);
}

static void *malloc_for_jansson(size_t size) {
    return is_refused() ? NULL : malloc(size);
}

static void begin_outage(size_t grants, Outage outage) {
    supply.grants = grants;
    supply.refusals = 0;
    supply.refusals_left = outage == FAIL_ONCE ? 1 : SIZE_MAX;
}

/* Ends the outage, and claims the report of a call that failed of it. */
static bool has_failed(kith_status status) {
    supply.refusals_left = 0;
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_scene_", "memory");
    return status != KITH_OK;
}

static void set_dock(void) {
    set_stage();
    node(node(KITH_NULL, "dock"), "crane");
}

static bool attempt_reading(size_t grants, Outage outage) {
    static uint64_t goal;
    set_dock();
    const char *text = quoted(harbour);
    const uint64_t before = kith_world_hash(world);
    begin_outage(grants, outage);
    if (has_failed(kith_scene_read(world, KITH_NULL, text, strlen(text)))) {
        expect_eq(kith_world_hash(world), before);
        expect_ok(read_scene(harbour));
    }
    if (!goal) goal = kith_world_hash(world);
    expect_eq(kith_world_hash(world), goal);
    return supply.refusals > 0;
}

WorldTest(scene_outage, a_scene_is_read_whole_or_not_at_all, ONCE) {
    json_set_alloc_funcs(malloc_for_jansson, free);
    fail_each_allocation(attempt_reading);
}

static size_t compare_text(const void *bytes, size_t size, void *ctx) {
    const char **expected = ctx;
    expect(size == strlen(*expected) && memcmp(bytes, *expected, size) == 0);
    *expected = NULL;
    return size;
}

static bool attempt_writing(size_t grants, Outage outage) {
    set_dock();
    expect_ok(read_scene(harbour));
    const char *unwritten = written(KITH_NULL);
    const kith_stream out = {.write = compare_text, .ctx = &unwritten};
    begin_outage(grants, outage);
    const bool failed = has_failed(kith_scene_write(world, KITH_NULL, &out));
    expect_eq(unwritten != NULL, failed);
    return supply.refusals > 0;
}

WorldTest(scene_outage, a_scene_is_written_whole_or_not_at_all, ONCE) {
    json_set_alloc_funcs(malloc_for_jansson, free);
    fail_each_allocation(attempt_writing);
}

static size_t jansson_blocks, most_jansson_blocks;

static void *counted_malloc(size_t size) {
    if (++jansson_blocks > most_jansson_blocks) most_jansson_blocks = jansson_blocks;
    return malloc(size);
}

static void counted_free(void *block) {
    jansson_blocks--;
    free(block);
}

WorldTest(scene_outage, jansson_holds_one_entity_at_a_time, ONCE) {
    enum { CHILDREN = 1000 };
    char *json = scratch(CHILDREN + 1, 32);
    char *end = stpcpy(json, "{'entities': [{'name': 'top', 'children': [{}");
    for (int i = 1; i < CHILDREN; i++) end = stpcpy(end, ", {'Health': {'points': 3}}");
    stpcpy(end, "]}]}");
    set_stage();
    json_set_alloc_funcs(counted_malloc, counted_free);
    expect_ok(read_scene(json));
    expect_eq(number_of(child_of(at("top"), CHILDREN - 1), Health_id), 3);
    expect(most_jansson_blocks < CHILDREN / 10);
    expect_eq(jansson_blocks, 0);
}
