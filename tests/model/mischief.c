#include "model/dice.h"
#include "model/model.h"
#include "support/support.h"

static void spoil_entity(Call *call) {
    kith_entity *entity = &call->entities[below(call->entity_count)];
    const kith_entity object = random_object();
    const bool takes_no_object =
        call->verb == DO_ADD || call->verb == DO_SET || call->verb == DO_SET_NAME || clones(call);
    const bool takes_no_global = call->verb == DO_DESTROY || call->verb == DO_DESTROY_MANY ||
                                 clones(call) || call->verb == DO_RELEASE;
    *entity = one_in(8) ? KITH_NULL : random_dead();
    if (takes_no_object && one_in(4)) *entity = object;
    if (takes_no_global && one_in(4)) *entity = KITH_GLOBAL;
}

/* It is never null. */
static kith_id spoiled_id(void) {
    const kith_entity dead = random_dead();
    const kith_entity object = random_object();
    const kith_id relation = one_in(2) ? Owes_id : ChildOf_id;
    switch (below(8)) {
    case 0: return UNREGISTERED;
    case 1: return KITH_BAD_PAIR;
    case 2: return KITH_PAIR(relation, KITH_ANY_TARGET);
    case 3: return Mesh_id;
    case 4: return object ? KITH_PAIR(relation, object) : UNREGISTERED;
    default: return dead ? KITH_PAIR(relation, dead) : UNREGISTERED;
    }
}

static void spoil_target(Call *call) {
    const kith_entity other =
        kith_id_type(call->id) != ChildOf_id && one_in(3) ? random_target() : random_dead();
    if (other) call->id = KITH_PAIR(kith_id_type(call->id), other);
}

void spoil(Call *call) {
    if (call->verb == DO_WRITE || call->verb == DO_REPLACE_QUERY) return;
    if (call->entity_count > 0 && one_in(2)) {
        spoil_entity(call);
        return;
    }
    switch (call->verb) {
    case DO_SPAWN:
    case DO_SPAWN_MANY: call->spawned[0] = spoiled_id(); break;
    case DO_ADD:
    case DO_SET:
    case DO_EMIT:
    case DO_REMOVE:
    case DO_ADD_ALL:
    case DO_SET_ALL:
    case DO_REMOVE_ALL: call->id = one_in(8) ? KITH_NULL : spoiled_id(); break;
    case DO_SET_PARENT:
    case DO_INSTANTIATE:
    case DO_SHARE:
    case DO_LINK: spoil_target(call); break;
    case DO_SET_NAME: call->name = one_in(2) ? "" : "ash/birch"; break;
    case DO_NEW_OBJECT: call->id = one_in(2) ? Health_id : UNREGISTERED; break;
    default: break;
    }
}
