/* Every call is made with each flaw in each of its arguments. */
#include "robust/rig/arguments.h"
#include "robust/rig/cast.h"
#include "robust/rig/places.h"

#include <string.h>

static size_t cases;

static Roles roles_of(const Call *call, const char *prefix) {
    assemble_cast(prefix);
    take_roles();
    make_call(call, world);
    take_heard();
    assemble_cast(prefix);
    return take_roles();
}

static void expect_refused(const Call *call, const Flaw *flaw, Result result) {
    if (flaw->cause) expect_heard(flaw->status, name_in_reports(call), flaw->cause);
    expect_silence();
    expect(!result.has_value);
    if (result.answer == A_STATUS) expect_eq(result.status, flaw->status);
}

static void misuse(const Call *call, Roles roles, const Place *place) {
    const uint64_t hash = kith_world_hash(world);
    for (size_t argument = 0; argument < roles.count; argument++) {
        Flaw flaw;
        for (size_t i = 0; find_flaw(roles.of[argument], i, &flaw); i++, cases++) {
            note("%s from %s, with flaw %zu of role %#x", call->name, place->name, i,
                 (unsigned)roles.of[argument]);
            spoil(argument, &flaw);
            expect_refused(call, &flaw, call_from(place, call));
            take_roles();
        }
    }
    expect_eq(kith_world_hash(world), hash);
}

static void misuse_every_call(const char *prefix, size_t place_limit) {
    for (const Call *call = calls; call < calls + call_count; call++) {
        const Roles roles = roles_of(call, prefix);
        kith_world *abroad = invite_foreigners();
        for (const Place *place = places; place < places + place_limit; place++) {
            if (!place->trespasses && !(call->traits & place->refuses)) misuse(call, roles, place);
        }
        kith_world_free(abroad);
    }
    cr_log_info("%zu cases so far", cases);
}

WorldTest(bad_argument, it_is_refused_with_its_cause_from_every_place_and_changes_nothing,
          EACH_STORAGE) {
    /* Storage has no bearing on places, so one mix visits them for all. */
    misuse_every_call("", storage_of_type(0) > storage_of_type(1) ? place_count : 1);
}

WorldTest(bad_argument, its_cause_is_still_told_among_long_and_unruly_names, ONCE) {
    static char prefix[10000] = "%s%n\n";
    memset(prefix + strlen(prefix), '\t', sizeof prefix - strlen(prefix) - 1);
    misuse_every_call(prefix, 1);
}
