#include "world/change/observed.h"

#include "query/changes/by_table.h"
#include "storage/change/fast_path.h"
#include "storage/relations/sources.h"
#include "world/events/observer.h"

/* kithi_has_fast_path(), for an id that need not be quiet. */
KITHI_HOT bool is_simple(const kithi_store *store, kith_entity entity, kith_id id,
                         kithi_fast_args *one) {
    *one = (kithi_fast_args){.entity = entity,
                             .record = kithi_ordinary_record(store, entity),
                             .type = kithi_simple_type(store, id)};
    return one->record && one->type;
}

kithi_try kithi_try_observed_put(kith_world *world, kithi_call call, kith_entity entity, kith_id id,
                                 const void *data, bool is_owned) {
    kithi_store *store = kithi_store_of(world);
    kithi_fast_args one;
    if (!is_simple(store, entity, id, &one) || !kithi_can_make(one.type, data, is_owned))
        return KITHI_NOT_TRIED;
    const bool overwrites = kithi_call_sets(call) && !kithi_is_tag(one.type);
    void *present = overwrites ? kithi_value_at(kithi_fast_locate(store, one)) : NULL;
    const unsigned wants = kithi_events_of(&store->types, one.type);
    if (present ? one.type->has_hooks || (wants & KITHI_WANTS_OLD_VALUES)
                : (wants & KITHI_WANTS_TRANSITIONS) ||
                      !kithi_try_add_inline(store, one, data, is_owned))
        return KITHI_NOT_TRIED;
    if (present) kithi_make_value(one.type, present, data, false);
    kithi_note_write(store, entity, id);
    kithi_raise(world, present ? KITH_ON_SET : KITH_ON_ADD, entity, id);
    return KITHI_DONE;
}

/* The event comes first, so it must be sure that the removal needs no memory. */
static bool can_remove(const kithi_store *store, kithi_fast_args one) {
    const kithi_column *column = kithi_fast_locate(store, one).column;
    if (one.type->set) return column != NULL;
    return kithi_ready_table_without(store, kithi_table_of(store, one.record), column) != NULL;
}

kithi_try kithi_try_observed_remove(kith_world *world, kith_entity entity, kith_id id) {
    kithi_store *store = kithi_store_of(world);
    kithi_fast_args one;
    if (!is_simple(store, entity, id, &one) ||
        (kithi_events_of(&store->types, one.type) & KITHI_WANTS_TRANSITIONS) ||
        !can_remove(store, one))
        return KITHI_NOT_TRIED;
    if (!kithi_raise(world, KITH_ON_REMOVE, entity, id)) return KITHI_CUT_SHORT;
    /* An observer's spawn may have moved the records. */
    one.record = kithi_record_of(&store->entities, entity);
    kithi_try_remove(store, one);
    return KITHI_DONE;
}

kithi_try kithi_try_observed_destroy(kith_world *world, kith_entity entity) {
    kithi_store *store = kithi_store_of(world);
    if (!kithi_is_alive_inline(store, entity) || entity == KITH_GLOBAL ||
        kithi_is_target(store, entity))
        return KITHI_NOT_TRIED;
    if (kithi_wants(world, KITH_ON_REMOVE) && !kithi_raise_for_death(world, entity))
        return KITHI_CUT_SHORT;
    kithi_commit_destroy(store, entity);
    return KITHI_DONE;
}
