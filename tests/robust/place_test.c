/* Every call is made, with good arguments, from every place. */
#include "robust/rig/arguments.h"
#include "robust/rig/cast.h"
#include "robust/rig/places.h"

static void expect_success(const Call *call, Result result) {
    if (call->traits & REPORTS) {
        expect_heard(KITH_ERR_IO, call->name, "%s\\x0a");
    } else {
        expect_silence();
        expect(!has_failed(result));
    }
}

static void expect_busy(Result result) {
    const Heard heard = take_heard();
    expect(heard.count > 0);
    expect_text(kith_status_name(heard.status), "KITH_ERR_BUSY");
    expect(result.answer == NOTHING || has_failed(result));
    if (result.answer == A_STATUS) expect_eq(result.status, KITH_ERR_BUSY);
}

static bool passes_the_world(Roles roles) {
    for (size_t i = 0; i < roles.count; i++) {
        if (roles.of[i] == THE_WORLD) return true;
    }
    return false;
}

static void call_from_each_place(const Call *call) {
    assemble_cast("");
    note("%s", call->name);
    const uint64_t before = kith_world_hash(world);
    take_roles();
    expect_success(call, call_from(&places[0], call));
    const bool takes_a_world = passes_the_world(take_roles());
    const uint64_t after = kith_world_hash(world);

    for (const Place *place = &places[1]; place < places + place_count; place++) {
        if (place->trespasses && !takes_a_world) continue;
        if (call->traits & place->refuses & UNWINDS) continue;
        assemble_cast("");
        note("%s from %s", call->name, place->name);
        const Result result = call_from(place, call);
        if (call->traits & place->refuses || (place->trespasses && !(call->traits & ANYWHERE))) {
            expect_busy(result);
            expect_eq(kith_world_hash(world), before);
        } else {
            expect_success(call, result);
            expect(call->traits & TICKS || kith_world_hash(world) == after);
        }
    }
}

WorldTest(place, a_call_is_busy_where_its_header_says_and_elsewhere_has_the_same_effect, ONCE) {
    for (size_t i = 0; i < call_count; i++) call_from_each_place(&calls[i]);
}
