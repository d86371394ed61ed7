/* Checks the arguments of the public calls. A check that fails is false, and leaves its fault in
 * the world for the caller to report. */
#ifndef KITHI_WORLD_ERRORS_CHECK_ARGS_H
#define KITHI_WORLD_ERRORS_CHECK_ARGS_H

#include "storage/change/commit.h"
#include "storage/check_ids.h"
#include "world/errors/report.h"
#include "world/workers.h"

/* Fails for an argument that is NULL, and may not be. */
static inline bool kithi_fail_null(const kith_world *world, const char *name) {
    return KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_NULL_ARGUMENT, .text = name);
}

static inline bool kithi_check_given(const kith_world *world, const void *pointer,
                                     const char *name) {
    return pointer || kithi_fail_null(world, name);
}

/* An array may be NULL when it has no items. */
static inline bool kithi_check_array(const kith_world *world, const void *items, size_t count,
                                     const char *name) {
    return count == 0 || kithi_check_given(world, items, name);
}

/* Whether a call may name the entity: it is alive, or its spawn is queued. */
bool kithi_check_entity(kith_world *world, kith_entity entity);

KITHI_HOT bool kithi_check_entity_inline(kith_world *world, kith_entity entity) {
    return kithi_is_alive_inline(kithi_store_of(world), entity) ||
           kithi_check_entity(world, entity);
}

/* Gives a checked value the caller's data, which is to be copied unless it `is_owned`. */
KITHI_HOT bool kithi_check_data(kith_world *world, kithi_value *value, const void *data,
                                bool is_owned) {
    if (kithi_is_tag(value->type)) return true;
    value->data = data;
    value->is_owned = is_owned;
    return !value->type->has_hooks ||
           kithi_check_making(value->type, data, is_owned, &world->fault);
}

/* Whether a call may name the target of a well formed id, if it has one. */
bool kithi_check_target(kith_world *world, kith_id id);

/* Checks an id of any kind that is to be added, and gives `value` its type. */
bool kithi_check_new_id(kith_world *world, kith_id id, kithi_value *value);

/* Checks an id and its data, for a call on many entities. */
KITHI_HOT bool kithi_check_value(kith_world *world, kith_id id, const void *data, bool is_owned,
                                 kithi_value *value) {
    *value = (kithi_value){.id = id, .type = kithi_simple_type(kithi_store_of(world), id)};
    return (value->type || kithi_check_new_id(world, id, value)) &&
           kithi_check_data(world, value, data, is_owned);
}

/* Checks an entity, and an id that it is to gain. */
bool kithi_check_addition(kith_world *world, kith_entity entity, kith_id id, kithi_value *value);

/* Checks an entity, and a pattern that it is to lose. */
bool kithi_check_removal(kith_world *world, kith_entity entity, kith_id pattern);

/* Whether the entity may be the source of the value, if that is a pair. */
bool kithi_check_source(kith_world *world, kith_entity entity, const kithi_value *value);

/* Whether a living entity is not an object, which cannot do `what`. */
bool kithi_check_ordinary(kith_world *world, kith_entity entity, const char *what);

/* What a message calls a query: its name, or else its terms. It is good until the next such call.
 */
const char *kithi_name_of_query(kith_world *world, const kith_query *query);

bool kithi_check_query(kith_world *world, const kith_query *query);

/* For the calls that cannot be queued: whether the queue is out of use. */
bool kithi_check_idle(kith_world *world);

/* For the calls that count or change all matches, and so have no last run to compare with. */
bool kithi_check_unchanging_query(kith_world *world, const kith_query *query);

/* kithi_check_query(), for a loop. A tracker has the state of only one run. */
bool kithi_check_startable(kith_world *world, const kith_query *query);

/* Whether the items of a query could run side by side without a race. */
bool kithi_check_parallel(const kith_query *query, kithi_fault *fault);

/* For the calls that would race in a work item. */
bool kithi_check_not_worker(const kith_world *world);

/* Whether values of an id's type can be read: in a work item, not those that the run writes. */
bool kithi_check_readable(const kith_world *world, kith_id id);

/* Whether this view may iterate the query. */
bool kithi_check_iterable(kith_world *world, const kith_query *query);

/* The rest is for look-ups, where a null or dead entity is no mistake, and gives "no" in silence; a
 * malformed argument or an unregistered type is reported. */

/* Whether there is a world, and the entity is alive in it. */
bool kithi_can_read(const kith_world *world, kith_entity entity, const char *call);

/* The same, and the id is good. */
bool kithi_can_read_id(const kith_world *world, kith_entity entity, kith_id id,
                       kithi_id_kinds kinds, const char *call);

/* The type of any id; NULL if there is no world, or no such type. */
const kithi_type *kithi_type_asked_for(const kith_world *world, kith_id id, const char *call);

/* The caller's array in a listing: filled while there is room, and counted regardless. */
typedef struct kithi_listing {
    uint64_t *out;
    size_t capacity, count;
} kithi_listing;

/* False, after any report, if the world or the array is missing. */
bool kithi_begin_listing(kithi_listing *listing, const kith_world *world, const char *call,
                         uint64_t *out, size_t capacity);

static inline void kithi_list_item(kithi_listing *listing, uint64_t item) {
    if (listing->count < listing->capacity) listing->out[listing->count] = item;
    listing->count++;
}

#endif
