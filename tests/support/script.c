#include "support/script.h"

#include "support/components.h"

enum { DISABLED_INDEX = SCRIPT_TYPES - 1, MAX_SCRIPT_TERMS = 4 };

/* A verb is as likely as it is frequent here. Adds become sets where the component is present. */
static const Verb verbs[] = {
    DO_SPAWN,   DO_SPAWN,   DO_SPAWN,        DO_SPAWN_MANY, DO_DESTROY,     DO_DESTROY,
    DO_DESTROY, DO_ADD,     DO_DESTROY_MANY, DO_ADD,        DO_ADD,         DO_ADD,
    DO_SET,     DO_SET,     DO_SET_MOVE,     DO_ENSURE,     DO_REMOVE,      DO_REMOVE,
    DO_REMOVE,  DO_ADD_ALL, DO_SET_ALL,      DO_REMOVE_ALL, DO_DESTROY_ALL, DO_REMOVE,
};

static uint64_t script_state;

uint32_t random_below(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

static uint32_t below(size_t bound) {
    return random_below(&script_state, bound);
}

kith_id script_type(size_t index) {
    const kith_id types[SCRIPT_TYPES] = {Position_id, Velocity_id, Health_id,    Frozen_id,
                                         Owned_id,    Wide_id,     KITH_DISABLED};
    return types[index];
}

static kith_query_desc random_query(void) {
    static const kith_match matches[] = {KITH_WITH,     KITH_WITH,   KITH_WITH,  KITH_WITHOUT,
                                         KITH_OPTIONAL, KITH_ANY_OF, KITH_ANY_OF};
    kith_query_desc desc = {0};
    const size_t first = below(SCRIPT_TYPES);
    const size_t step = 1 + below(SCRIPT_TYPES - 1); /* the count is prime, so no type repeats */
    const size_t term_count = 1 + below(MAX_SCRIPT_TERMS);
    for (size_t i = 0; i < term_count; i++) {
        const size_t type = (first + i * step) % SCRIPT_TYPES;
        desc.terms[i].id = script_type(type);
        desc.terms[i].match = matches[below(COUNT_OF(matches))];
        if (type != DISABLED_INDEX && below(8) == 0) desc.terms[i].from = KITH_GLOBAL;
    }
    return desc;
}

void script_start(uint64_t seed) {
    script_state = seed;
    model_start();
    /* Query 0 has no terms. */
    for (size_t i = 1; i < SCRIPT_QUERIES; i++) model.queries[i] = random_query();
    player_start();
}

/* The first living entity from a random birth on, or else KITH_GLOBAL's. */
static size_t random_living(void) {
    size_t birth = below(model.births);
    while (birth < model.births && !model.alive[birth]) birth++;
    return birth % model.births;
}

static bool choose_newborns(Call *call) {
    call->type_set = below(1U << (below(8) == 0 ? SCRIPT_TYPES : DISABLED_INDEX));
    call->birth_count = call->verb == DO_SPAWN ? 1 : 1 + below(MAX_GROUP);
    for (size_t i = 0; i < call->birth_count; i++) call->births[i] = model.births + i;
    expect(model.births + call->birth_count <= MAX_BIRTHS);
    return true;
}

static bool choose_victims(Call *call) {
    call->birth_count = call->verb == DO_DESTROY ? 1 : 1 + below(MAX_GROUP / 4);
    for (size_t i = 0; i < call->birth_count; i++) {
        call->births[i] = random_living();
        if (call->births[i] == 0) return false;
    }
    return true;
}

static bool choose_holder(Call *call) {
    const size_t birth = below(10) == 0 ? 0 : random_living();
    const bool has = model.numbers[birth][call->type] != ABSENT;
    call->births[call->birth_count++] = birth;
    if (call->verb == DO_ADD && has) call->verb = DO_SET;
    if (call->verb == DO_SET_MOVE) return script_type(call->type) == Owned_id && call->number != 0;
    if (call->verb == DO_ENSURE) return !is_tag(script_type(call->type));
    return call->verb != DO_REMOVE || has;
}

/* Returns whether the call that came of it is valid. */
static bool choose(Call *call) {
    *call = (Call){.verb = verbs[below(COUNT_OF(verbs))]};
    call->query = below(SCRIPT_QUERIES);
    call->type = below(SCRIPT_TYPES);
    call->number = below(8) == 0 ? 0 : 1 + (int32_t)below(1000000);
    switch (call->verb) {
    case DO_SPAWN:
    case DO_SPAWN_MANY: return choose_newborns(call);
    case DO_DESTROY:
    case DO_DESTROY_MANY: return choose_victims(call);
    case DO_ADD_ALL:
    case DO_SET_ALL: return call->type != DISABLED_INDEX || below(4) == 0;
    case DO_REMOVE_ALL: return true;
    case DO_DESTROY_ALL: return below(2) == 0;
    default: return choose_holder(call);
    }
}

Call script_next(void) {
    Call call;
    while (!choose(&call)) continue;
    return call;
}
