#include "robust/rig/arguments.h"

#include "robust/rig/cast.h"

#include <math.h>

enum {
    TO_CHANGE = LIVING | PARENT,
    ANY_ENTITY = TO_CHANGE | ASKED | EXPLAINED,
    WHOLE_ID = NEW_ID | EXACT_ID | PATTERN | RELATION | SHARED,
};

static Roles passed;
static const Flaw *spoiler;
static size_t spoiled;

bool find_flaw(Role role, size_t index, Flaw *found) {
    static char empty[] = "";
    static char slashed[] = "a/b";
    static char nowhere[] = "no such folder/%s\n";
    const kith_id pair = kith_pair(cast.tie, cast.home);
    const Flaw flaws[] = {
        {THE_WORLD | OWNER, KITH_ERR_ARGUMENT, .pointer = NULL},
        {REQUIRED | A_QUERY | A_FILE, KITH_ERR_ARGUMENT, "NULL", .pointer = NULL},
        {A_QUERY, KITH_ERR_ARGUMENT, "another world", .pointer = cast.foreign_query},
        {A_NAME, KITH_ERR_ARGUMENT, "empty", .pointer = empty},
        {A_NAME, KITH_ERR_ARGUMENT, "a/b", .pointer = slashed},
        {A_FILE, KITH_ERR_IO, "folder/%s\\x0a", .pointer = nowhere},

        {LIVING, KITH_ERR_DEAD, "not alive", .number = KITH_NULL},
        {TO_CHANGE, KITH_ERR_DEAD, "not alive", .number = cast.dead},
        {TO_CHANGE, KITH_ERR_DEAD, "not alive", .number = cast.foreign},
        {TO_CHANGE, KITH_ERR_DEAD, "not alive", .number = cast.hero + KITH_GLOBAL},
        {TO_CHANGE, KITH_ERR_DEAD, "not alive", .number = kith_entity_slot(cast.hero)},
        {TO_CHANGE, KITH_ERR_DEAD, "not alive", .number = 2 * KITH_GLOBAL - 1},
        {ASKED | PROBED, KITH_OK, .number = cast.dead},
        {ASKED | PROBED, KITH_OK, .number = cast.foreign},
        {ASKED | PROBED, KITH_OK, .number = cast.hero + KITH_GLOBAL},
        {ASKED | PROBED, KITH_OK, .number = kith_entity_slot(cast.hero)},
        {ASKED | PROBED, KITH_OK, .number = 2 * KITH_GLOBAL - 1},
        {ASKED | PROBED, KITH_OK, .number = KITH_NULL},
        {ANY_ENTITY, KITH_ERR_ARGUMENT, "not an entity", .number = cast.spot},
        {ANY_ENTITY, KITH_ERR_ARGUMENT, "not an entity", .number = pair},
        {ANY_ENTITY, KITH_ERR_ARGUMENT, "not an entity", .number = KITH_ANY},
        {ANY_ENTITY, KITH_ERR_ARGUMENT, "not an entity", .number = UINT64_MAX},
        {PROBED, KITH_OK, .number = pair},
        {PROBED, KITH_OK, .number = UINT64_MAX},

        {WHOLE_ID | TYPE_OF, KITH_ERR_ARGUMENT, "null", .number = KITH_NULL},
        {WHOLE_ID | TYPE_OF, KITH_ERR_ARGUMENT, "swapped", .number = cast.hero},
        {WHOLE_ID | TYPE_OF, KITH_ERR_ARGUMENT, "malformed", .number = KITH_BAD_PAIR},
        {WHOLE_ID, KITH_ERR_ARGUMENT, "malformed", .number = cast.tie + 1},
        {WHOLE_ID, KITH_ERR_ARGUMENT, "malformed", .number = cast.tie + KITH_ANY_OBJECT - 1},
        {WHOLE_ID | TYPE_OF, KITH_ERR_TYPE, "not registered", .number = UNREGISTERED},
        {WHOLE_ID | TYPE_OF, KITH_ERR_TYPE, "not registered", .number = KITH_TYPE_ID(0xFF04)},
        {WHOLE_ID | TYPE_OF, KITH_ERR_TYPE, "not registered", .number = KITH_TYPE_ID(0xFFF0)},
        {WHOLE_ID | TYPE_OF, KITH_ERR_TYPE, "not registered", .number = KITH_TYPE_ID(0xFFF3)},
        {PATTERN, KITH_ERR_TYPE, "not registered", .number = KITH_TYPE_ID(0xFFFD) | KITH_ANY},
        {NEW_ID | EXACT_ID | SHARED, KITH_ERR_ARGUMENT, "wildcard", .number = KITH_ANY_TYPE},
        {NEW_ID | EXACT_ID, KITH_ERR_ARGUMENT, "wildcard", .number = cast.tie | KITH_ANY},
        {NEW_ID | EXACT_ID, KITH_ERR_ARGUMENT, "wildcard", .number = UINT64_MAX},
        {NEW_ID, KITH_ERR_DEAD, "target", .number = kith_pair(cast.tie, cast.dead)},
        {NEW_ID, KITH_ERR_DEAD, "target", .number = kith_pair(cast.tie, cast.foreign)},
        {RELATION | SHARED, KITH_ERR_ARGUMENT, "is a pair", .number = pair},
        {SHARED, KITH_ERR_TYPE, "not a shared type", .number = cast.load},

        {TERM, KITH_ERR_ARGUMENT, "no term", .number = 3},
        {TERM, KITH_ERR_ARGUMENT, "no term", .number = KITH_MAX_TERMS},
        {TERM, KITH_ERR_ARGUMENT, "no term", .number = SIZE_MAX / 2 + 1},
        {TERM, KITH_ERR_ARGUMENT, "no term", .number = SIZE_MAX},
        {VARIABLE, KITH_ERR_ARGUMENT, "no variable", .number = 1},
        {VARIABLE, KITH_ERR_ARGUMENT, "no variable", .number = KITH_MAX_VARS},
        {VARIABLE, KITH_ERR_ARGUMENT, "no variable", .number = SIZE_MAX},
        {ROW, KITH_ERR_ARGUMENT, "no entity", .number = 100},
        {ROW, KITH_ERR_ARGUMENT, "no entity", .number = SIZE_MAX / 2 + 1},
        {ROW, KITH_ERR_ARGUMENT, "no entity", .number = SIZE_MAX},
        {TERM_TYPE, KITH_ERR_TYPE, ", not ", .number = Health_id},
        {TERM_TYPE, KITH_ERR_TYPE, ", not ", .number = KITH_NULL},
        {TERM_TYPE, KITH_ERR_TYPE, ", not ", .number = UINT64_MAX},
        {ENTITY_COUNT, KITH_ERR_LIMIT, "entities", .number = 1U << 28},
        {ENTITY_COUNT, KITH_ERR_LIMIT, "entities", .number = SIZE_MAX / 8 + 2},
        {ENTITY_COUNT, KITH_ERR_LIMIT, "entities", .number = SIZE_MAX},
        {SECONDS, KITH_ERR_ARGUMENT, "finite", .seconds = -1},
        {SECONDS, KITH_ERR_ARGUMENT, "finite", .seconds = NAN},
        {SECONDS, KITH_ERR_ARGUMENT, "finite", .seconds = INFINITY},
        {AN_ERROR, KITH_ERR_ARGUMENT, "not an error", .number = KITH_OK},
        {AN_ERROR, KITH_ERR_ARGUMENT, "not an error", .number = KITH_STATUS_MAX_ENUM},
    };
    for (size_t i = 0; i < COUNT_OF(flaws); i++) {
        *found = flaws[i];
        if (flaws[i].roles & role && index-- == 0) return true;
    }
    return false;
}

static const Flaw *flaw_for(Role role) {
    if (passed.count == COUNT_OF(passed.of)) return NULL;
    passed.of[passed.count] = role;
    return passed.count++ == spoiled ? spoiler : NULL;
}

uint64_t number_as(Role role, uint64_t number) {
    const Flaw *flaw = flaw_for(role);
    return flaw ? flaw->number : number;
}

void *pointer_as(Role role, const void *pointer) {
    const Flaw *flaw = flaw_for(role);
    const union {
        const void *given;
        void *passed;
    } unchanged = {pointer};
    return flaw ? flaw->pointer : unchanged.passed;
}

float seconds_as(Role role, float seconds) {
    const Flaw *flaw = flaw_for(role);
    return flaw ? flaw->seconds : seconds;
}

Roles take_roles(void) {
    const Roles roles = passed;
    passed.count = 0;
    spoiler = NULL;
    return roles;
}

void spoil(size_t argument, const Flaw *flaw) {
    take_roles();
    spoiled = argument;
    spoiler = flaw;
}
