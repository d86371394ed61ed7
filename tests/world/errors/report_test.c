/* How failures reach the caller. */
#include "support/support.h"

#include <criterion/redirect.h>

#include <stdio.h>
#include <string.h>

#define expect_named(status) expect_text(kith_status_name(status), #status)

Test(report, a_status_is_named_as_it_is_spelled) {
    expect_named(KITH_OK);
    expect_named(KITH_ERR_ARGUMENT);
    expect_named(KITH_ERR_DEAD);
    expect_named(KITH_ERR_TYPE);
    expect_named(KITH_ERR_EXISTS);
    expect_named(KITH_ERR_MISSING);
    expect_named(KITH_ERR_CYCLE);
    expect_named(KITH_ERR_BUSY);
    expect_named(KITH_ERR_LIMIT);
    expect_named(KITH_ERR_MEMORY);
    expect_named(KITH_ERR_FORMAT);
    expect_named(KITH_ERR_IO);
}

Test(report, an_unknown_status_still_has_a_name) {
    expect(kith_status_name((kith_status)(KITH_ERR_IO + 1)) != NULL);
    expect(kith_status_name(KITH_STATUS_MAX_ENUM) != NULL);
}

WorldTest(report, the_last_error_outlasts_success_until_the_next_failure, ONCE) {
    const kith_entity entity = kith_create(world);
    expect_ok(kith_last_error(world));
    expect_error(kith_remove(world, entity, Position_id), KITH_ERR_MISSING, "kith_remove");
    expect_ok(kith_destroy(world, entity));
    expect_eq(kith_last_error(world), KITH_ERR_MISSING);
    expect_error(kith_destroy(world, entity), KITH_ERR_DEAD, "kith_destroy");
}

WorldTest(report, a_very_long_name_does_not_overrun_the_message, ONCE) {
    enum { LENGTH = 10000 };
    const kith_id id = TYPE(.name = memset(scratch(LENGTH + 1, 1), 'x', LENGTH));
    expect_error(kith_remove(world, KITH_GLOBAL, id), KITH_ERR_MISSING, "kith_remove", "xxxxxxxx");
    expect_eq(strlen(kith_type_name(world, id)), LENGTH);
}

Test(report, without_a_handler_a_failure_is_one_line_on_stderr, .init = cr_redirect_stderr) {
    kith_world *plain = kith_world_new(NULL);
    expect_eq(kith_destroy(plain, KITH_NULL), KITH_ERR_DEAD);
    kith_world_free(plain);
    expect_eq(fclose(stderr), 0);

    char text[512] = "";
    const size_t length = fread(text, 1, sizeof text - 1, cr_get_redirected_stderr());
    expect(strstr(text, "world \"world\": kith_destroy") != NULL);
    expect(strchr(text, '\n') == text + length - 1);
}

/* Makes an entity for each failure, in the world that `ctx` points at. */
static void create_on_error(kith_status status, const char *message, void *ctx) {
    expect(kith_create(*(kith_world **)ctx) != KITH_NULL);
    record_report(status, message, NULL);
}

WorldTest(report, a_handler_may_change_the_world, EACH_TIMING) {
    kith_world_desc desc = world_desc();
    desc.on_error = create_on_error;
    desc.error_ctx = &world;
    kith_world_free(world);
    world = kith_world_new(&desc);
    register_standard_types();

    const kith_entity entity = SPAWN(1, Owned_id);
    for (size_t failures = 1; failures <= 100; failures++) {
        expect_error(APPLIED(kith_add(world, entity, Owned_id, NULL)), KITH_ERR_EXISTS, "kith_add");
        expect_eq(stats().entities, 1 + failures);
    }
}

WorldTest(report, the_last_error_and_its_message_stay_until_they_are_taken, ONCE) {
    expect_text(kith_last_message(world), "");
    expect_error(kith_remove(world, KITH_GLOBAL, Health_id), KITH_ERR_MISSING, "");
    expect_ok(kith_add(world, KITH_GLOBAL, Health_id, NULL));
    expect_text(kith_last_message(world),
                "world \"city\": kith_remove: KITH_GLOBAL does not have Health");

    expect_eq(kith_take_error(world), KITH_ERR_MISSING);
    expect_eq(kith_take_error(world), KITH_OK);
    expect_text(kith_last_message(world), "");
    expect_text(kith_last_message(NULL), "");
}

static void fail_and_read_why(kith_iter *it) {
    expect_text(kith_last_message(it->world), "");
    kith_destroy(it->world, KITH_GLOBAL);
    expect_text(kith_last_message(it->world),
                "world \"city\": kith_destroy: KITH_GLOBAL cannot be destroyed");
}

WorldTest(report, a_work_item_has_a_last_message_of_its_own, ONCE) {
    SPAWN(1, Health_id);
    expect_error(kith_remove(world, KITH_GLOBAL, Health_id), KITH_ERR_MISSING, "");
    kith_query_run_parallel(world, QUERY(KITH_IN(Health)), fail_and_read_why, NULL);
    expect_report(KITH_ERR_ARGUMENT, kith_last_message(world), "kith_destroy");
}

WorldTest(report, a_query_without_a_name_is_called_by_its_terms, ONCE) {
    SPAWN(1, Health_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Health), KITH_NOT(Frozen)));
    expect_error(kith_gc(world), KITH_ERR_BUSY, "query \"Health, not Frozen\" is still");
    kith_iter_stop(&it);
    start_loop(&it, EVERYTHING());
    expect_error(kith_gc(world), KITH_ERR_BUSY, "query \"every entity\" is still");
    kith_iter_stop(&it);
}

WorldTest(report, a_flag_that_differs_is_named_before_the_storage_that_it_implies, ONCE) {
    KITH_TAG_WITH(world, Sprite, .transient = true);
    expect_refusal(KITH_TAG(world, Sprite), KITH_ERR_TYPE, "another value of transient");
}
