/* What observers and the error callback may do while a call or the queue is under way. */
#include "support/support.h"

static void spoil(kith_world *view, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    (void)event, (void)ctx;
    *(int32_t *)kith_get_mut(view, entity, id) = 0;
}

WorldTest(observer_timing, a_replacement_is_copied_before_the_old_pair_is_mourned,
          EACH_STORAGE | EACH_TIMING) {
    const kith_id holds = TYPE(.name = "Holds", .size = sizeof(int32_t), .exclusive = true);
    const kith_id old = kith_pair(holds, kith_create(world));
    const kith_id next = kith_pair(holds, kith_create(world));
    const kith_entity entity = SPAWN(7, old);
    OBSERVER(.id = old, .events = KITH_ON_REMOVE, .fn = spoil);
    apply(kith_set(world, entity, next, kith_get(world, entity, old)));
    expect_eq(number_of(entity, next), 7);
}

typedef struct Stubborn {
    kith_world *world;
    kith_id tag;
    size_t limits;
} Stubborn;

static void add_again(kith_status status, const char *message, void *ctx) {
    (void)message;
    Stubborn *caller = ctx;
    caller->limits += status == KITH_ERR_LIMIT;
    expect(caller->limits < 10);
    kith_add(caller->world, KITH_GLOBAL, caller->tag, NULL);
}

Test(observer_timing, an_error_callback_that_keeps_failing_comes_to_an_end) {
    Stubborn caller = {0};
    caller.world = kith_world_new(&(kith_world_desc){.on_error = add_again, .error_ctx = &caller});
    caller.tag = KITH_TAG(caller.world, Tag);
    kith_defer_begin(caller.world);
    for (int i = 0; i < 2; i++) kith_add(caller.world, KITH_GLOBAL, caller.tag, NULL);
    expect_eq(kith_defer_end(caller.world), KITH_ERR_EXISTS);
    expect_eq(caller.limits, 2);
    kith_world_free(caller.world);
}
