/* What a script's calls should do, in the plainest way: a number for each entity and type. */
#include "support/components.h"
#include "support/script.h"

Model model;

static void give_birth(void) {
    model.alive[model.births] = true;
    for (size_t type = 0; type < SCRIPT_TYPES; type++) model.numbers[model.births][type] = ABSENT;
    model.births++;
}

void model_start(void) {
    model.births = 0;
    give_birth();
}

static bool has(size_t birth, kith_id id) {
    size_t type = 0;
    while (script_type(type) != id) type++;
    return model.numbers[birth][type] != ABSENT;
}

bool model_matches(size_t query, size_t birth) {
    if (birth == 0 || !model.alive[birth]) return false;
    bool hidden = has(birth, KITH_DISABLED);
    bool group_is_met = false;
    for (const kith_term *term = model.queries[query].terms; term->id; term++) {
        const bool present = has(term->from ? 0 : birth, term->id);
        if (term->id == KITH_DISABLED) hidden = false;
        if (term->match == KITH_WITH && !present) return false;
        if (term->match == KITH_WITHOUT && present) return false;
        group_is_met = term->match == KITH_ANY_OF && (group_is_met || present);
        const bool ends_group = term->match == KITH_ANY_OF && term[1].match != KITH_ANY_OF;
        if (ends_group && !group_is_met) return false;
    }
    return !hidden;
}

static int32_t new_number(size_t type, int32_t given) {
    const kith_id id = script_type(type);
    if (is_tag(id)) return 0;
    return given == 0 && (id == Owned_id || id == Wide_id) ? INITIAL_NUMBER : given;
}

static void change(const Call *call, size_t birth) {
    int32_t *number = &model.numbers[birth][call->type];
    switch (call->verb) {
    case DO_SPAWN:
    case DO_SPAWN_MANY:
        give_birth();
        for (size_t type = 0; type < SCRIPT_TYPES; type++) {
            if (call->type_set >> type & 1)
                model.numbers[birth][type] = new_number(type, call->number);
        }
        break;
    case DO_DESTROY:
    case DO_DESTROY_MANY:
    case DO_DESTROY_ALL: model.alive[birth] = false; break;
    case DO_ADD:
    case DO_ADD_ALL:
    case DO_ENSURE:
        if (*number == ABSENT)
            *number = new_number(call->type, call->verb == DO_ENSURE ? 0 : call->number);
        break;
    case DO_SET:
    case DO_SET_MOVE:
    case DO_SET_ALL: *number = new_number(call->type, call->number); break;
    case DO_REMOVE:
    case DO_REMOVE_ALL: *number = ABSENT; break;
    }
}

void model_follow(const Call *call) {
    for (size_t i = 0; i < call->birth_count; i++) change(call, call->births[i]);
    if (call->birth_count > 0) return;
    for (size_t birth = 0; birth < model.births; birth++) {
        if (model_matches(call->query, birth)) change(call, birth);
    }
}
