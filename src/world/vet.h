/* Vets the arguments of the public calls. */
#ifndef KITHI_WORLD_VET_H
#define KITHI_WORLD_VET_H

#include "storage/commit.h"
#include "storage/vet.h"
#include "world/view.h"

/* The record of an entity that a change may name: one that is alive, or whose spawn is queued.
 * Else NULL. */
KITHI_HOT kithi_record *kithi_changeable_record(const kith_world *world, kith_entity entity) {
    kithi_record *record = kithi_current_record(&kithi_store_of(world)->entities, entity);
    return record && record->table != KITHI_FREE_SLOT ? record : NULL;
}

/* Finds what is wrong with an entity and an id, one of which was refused. */
KITHI_COLD void kithi_diagnose_change(kith_world *world, kith_entity entity, kith_id id);

/* Vets the entity and the id, and describes the change, with no value yet. */
KITHI_HOT bool kithi_vet_change(kith_world *world, kith_entity entity, kith_id id,
                                kithi_change *change) {
    change->entity = entity;
    change->record = kithi_changeable_record(world, entity);
    change->value = (kithi_value){.id = id, .type = kithi_plain_type(kithi_store_of(world), id)};
    if (change->record && change->value.type) return true;
    kithi_diagnose_change(world, entity, id);
    return false;
}

/* Gives a vetted value the caller's data, which is to be copied unless it `is_owned`. */
KITHI_HOT bool kithi_vet_data(kith_world *world, kithi_value *value, const void *data,
                              bool is_owned) {
    if (kithi_is_tag(value->type)) return true;
    value->data = data;
    value->is_owned = is_owned;
    return is_owned || kithi_vet_copy(value->type, data, &world->fault);
}

/* An id and its data, for a call on many entities. */
KITHI_HOT bool kithi_vet_value(kith_world *world, kith_id id, const void *data,
                               kithi_value *value) {
    const kithi_store *store = kithi_store_of(world);
    *value = (kithi_value){.id = id, .type = kithi_plain_type(store, id)};
    if (KITHI_UNLIKELY(!value->type)) value->type = kithi_vet_id(store, id, &world->fault);
    return value->type && kithi_vet_data(world, value, data, false);
}

bool kithi_vet_query(kith_world *world, const kith_query *query);

/* For the calls that cannot be queued: whether the queue is out of use. */
bool kithi_vet_idle(kith_world *world);

#endif
