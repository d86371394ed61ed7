#include "robust/rig/places.h"

#include "robust/rig/cast.h"

static struct {
    const Call *call; /* until it is made */
    Result result;
} errand;

static void run_errand_on(kith_world *view) {
    const Call *call = errand.call;
    errand.call = NULL;
    if (call) errand.result = make_call(call, view);
}

static void run_errand(void) {
    run_errand_on(world);
}

static void run_errand_in_batch(kith_iter *it) {
    run_errand_on(it->world);
}

static void trespass(kith_iter *it) {
    (void)it;
    run_errand();
}

static void run_errand_for(kith_entity entity) {
    (void)entity;
    run_errand();
}

static void visit_deferral(void) {
    kith_defer_begin(world);
    run_errand();
    if (kith_is_queueing(world)) expect_ok(kith_defer_end(world));
}

static void visit_loop(void) {
    kith_iter it = kith_query_iter(world, cast.readers);
    while (kith_next(&it)) run_errand();
    expect_ok(it.status);
}

static void visit_observer(kith_event event) {
    kith_observer *observer = react(event, cast.spark, run_errand_for);
    expect_ok(kith_add(world, KITH_GLOBAL, cast.spark, NULL));
    expect_ok(kith_remove(world, KITH_GLOBAL, cast.spark));
    kith_observer_free(observer);
}

static void visit_addition(void) {
    visit_observer(KITH_ON_ADD);
}

static void visit_removal(void) {
    visit_observer(KITH_ON_REMOVE);
}

static void visit_system_as(kith_system_desc desc) {
    desc.fn = run_errand_in_batch;
    desc.phase = KITH_PHASE_LATE;
    kith_system *system = kith_system_new(world, &desc);
    expect_ok(kith_run_phases(world, KITH_PHASE_LATE, KITH_PHASE_LATE, 0));
    kith_system_free(system);
}

static void visit_system(void) {
    visit_system_as((kith_system_desc){.query.terms = {{.id = cast.spot}}});
}

static void visit_immediate_system(void) {
    visit_system_as((kith_system_desc){.immediate = true});
}

static void run_errand_as_a_moment(kith_world *view, void *ctx) {
    run_errand_in_batch(&(kith_iter){.world = view, .ctx = ctx});
}

static void visit_begin(void) {
    visit_system_as((kith_system_desc){
        .query.terms = {{.id = cast.spot}}, .begin = run_errand_as_a_moment, .concurrent = true});
}

static void visit_concurrent_system(void) {
    visit_system_as((kith_system_desc){.concurrent = true});
}

static void visit_error_callback(void) {
    on_next_report(run_errand);
    expect_eq(kith_add(world, cast.extra, cast.spot, NULL), KITH_ERR_EXISTS);
}

static void visit_error_callback_of_queue(void) {
    kith_defer_begin(world);
    expect_ok(kith_add(world, cast.extra, cast.spot, NULL));
    on_next_report(run_errand);
    expect_eq(kith_defer_end(world), KITH_ERR_EXISTS);
}

static void visit_work_item(void) {
    kith_query_run_parallel(world, cast.loner, run_errand_in_batch, NULL);
}

static void visit_work_item_without_view(void) {
    kith_query_run_parallel(world, cast.loner, trespass, NULL);
}

const Place places[] = {
    {"outside", 0, false, run_errand},
    {"a deferral", IDLE, false, visit_deferral},
    {"a loop", IDLE | UNWINDS, false, visit_loop},
    {"an observer of an addition", IDLE | UNWINDS, false, visit_addition},
    {"an observer of a removal", IDLE | UNWINDS, false, visit_removal},
    {"a system", IDLE | UNWINDS, false, visit_system},
    {"an immediate system", STEPS | UNWINDS, false, visit_immediate_system},
    {"the begin of a concurrent system", IDLE | UNWINDS, false, visit_begin},
    {"a concurrent system", SERIAL | WRITES, false, visit_concurrent_system},
    {"the error callback", 0, false, visit_error_callback},
    {"the error callback of a queue", IDLE | UNWINDS, false, visit_error_callback_of_queue},
    {"a work item", SERIAL | WRITES, false, visit_work_item},
    {"a work item, on the world itself", SERIAL | WRITES, true, visit_work_item_without_view},
};
const size_t place_count = COUNT_OF(places);

Result call_from(const Place *place, const Call *call) {
    errand.call = call;
    place->visit();
    expect(errand.call == NULL);
    return errand.result;
}
