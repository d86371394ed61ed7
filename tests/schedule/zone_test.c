/* What a profiler hears on one thread. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

enum { ROOM = 512 };

/* Writes zones as `outer{inner{}inner}outer`. */
static void log_zone(const char *name, bool begins, void *ctx) {
    char *log = ctx;
    const size_t length = strlen(log);
    snprintf(log + length, ROOM - length, begins ? "%s{" : "}%s ", name);
}

static char *start_profiling(bool collects) {
    static char log[ROOM];
    kith_world_desc desc = world_desc();
    desc.on_zone = log_zone;
    desc.ctx = memset(log, 0, sizeof log);
    desc.manual_gc = !collects;
    restart_world_as(desc);
    return log;
}

static void do_nothing(kith_iter *it) {
    (void)it;
}

static void create(kith_iter *it) {
    expect(kith_create(it->world));
}

WorldTest(zone, systems_their_queues_and_the_collector_are_zones, ONCE) {
    const char *log = start_profiling(true);
    SYSTEM(.name = "spawn", .fn = create);
    SYSTEM(.fn = do_nothing, .query.terms = {KITH_IN(Health)});
    SYSTEM(.name = "not due", .fn = create, .interval = 1);
    expect_ok(kith_step(world, 0));
    expect_ok(kith_gc(world));
    expect_text(log, "spawn{queue{}queue }spawn system{}system "
                     "collector{}collector collector{}collector ");
}

WorldTest(zone, each_work_item_is_one, ONCE) {
    const char *log = start_profiling(false);
    SPAWN_CROWD(32, Health_id);
    SYSTEM(.name = "p", .fn = do_nothing, .query.terms = {KITH_IN(Health)}, .parallel = true);
    SYSTEM(.name = "a", .fn = create, .concurrent = true);
    SYSTEM(.name = "b", .fn = do_nothing, .query.terms = {KITH_IN(Health)}, .parallel = true,
           .concurrent = true);
    expect_ok(kith_step(world, 0));
    expect_text(log, "p{work item{}work item work item{}work item }p "
                     "concurrent systems{a{}a b{}b b{}b queue{}queue }concurrent systems ");
}

static void leave(kith_iter *it) {
    if (it->ctx) expect_ok(kith_unwind(world));
    kith_system_free(kith_find_system(world, it->ctx ? it->ctx : "once"));
}

WorldTest(zone, that_of_a_system_that_frees_itself_ends, ONCE) {
    const char *log = start_profiling(false);
    char name[] = "unwound";
    SYSTEM(.name = "once", .fn = leave);
    SYSTEM(.name = name, .fn = leave, .ctx = name);
    expect_ok(kith_step(world, 0));
    expect_text(log, "once{}system unwound{}system ");
}
