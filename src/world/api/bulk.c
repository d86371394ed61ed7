/* The calls that work on every match of a query. */
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/queue/defer.h"

#include <kith/bulk.h>

static kith_status put_all(kith_world *world, kithi_call call, kith_query *query, kith_id id,
                           const void *data) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    kithi_value value;
    if (!kithi_check_unchanging_query(world, query) ||
        !kithi_check_value(world, id, data, false, &value))
        return kithi_report(world, kithi_call_name(call));
    return kithi_submit(world, &(kithi_command){.call = call, .query = query}, &value);
}

kith_status kith_add_all(kith_world *world, kith_query *query, kith_id id, const void *value) {
    return put_all(world, KITHI_ADD_ALL, query, id, value);
}

kith_status kith_set_all(kith_world *world, kith_query *query, kith_id id, const void *value) {
    return put_all(world, KITHI_SET_ALL, query, id, value);
}

kith_status kith_remove_all(kith_world *world, kith_query *query, kith_id id) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_unchanging_query(world, query) ||
        !kithi_check_id(kithi_store_of(world), id, KITHI_PATTERNS, &world->fault))
        return kithi_report(world, __func__);
    return kithi_submit(world, &(kithi_command){.call = KITHI_REMOVE_ALL, .query = query, .id = id},
                        NULL);
}

kith_status kith_destroy_all(kith_world *world, kith_query *query) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_unchanging_query(world, query)) return kithi_report(world, __func__);
    return kithi_submit(world, &(kithi_command){.call = KITHI_DESTROY_ALL, .query = query}, NULL);
}
