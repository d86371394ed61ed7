/* The calls for tools, but for those that belong to a query or an iteration. */
#include "storage/access.h"
#include "storage/tables/table_index.h"
#include "world/errors/check_args.h"

#include <kith/tool.h>

kith_status kith_try(kith_world *world, void (*fn)(kith_world *world, void *ctx), void *ctx) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!(fn || kithi_fail_null(world, "the function")) || !kithi_check_not_worker(world))
        return kithi_report(world, __func__);
    kithi_core *core = world->core;
    const bool was_trying = core->is_trying;
    const kith_status last_error = world->last_error;
    char last_message[KITHI_MESSAGE_SIZE];
    memcpy(last_message, core->last_message, sizeof last_message);

    core->is_trying = true;
    world->last_error = KITH_OK;
    fn(world, ctx);
    const kith_status status = world->last_error;

    core->is_trying = was_trying;
    world->last_error = last_error;
    memcpy(core->last_message, last_message, sizeof last_message);
    return status;
}

uint32_t kith_slot_count(const kith_world *world) {
    return kithi_admits(world, __func__) ? (uint32_t)kithi_store_of(world)->entities.records.count
                                         : 0;
}

kith_entity kith_next_child(const kith_world *world, kith_entity parent, kith_entity child) {
    if (!kithi_can_read(world, parent, __func__) ||
        (child && (!kithi_can_read(world, child, __func__) ||
                   kithi_parent_of(kithi_store_of(world), child) != parent)))
        return KITH_NULL;
    const kithi_pair_pool *pool =
        kithi_known_type(&kithi_store_of(world)->types, KITH_CHILD_OF)->pairs;
    const uint32_t row =
        child ? kithi_pool_next(pool, KITHI_TARGET, kithi_pool_first(pool, KITHI_SOURCE, child))
              : kithi_pool_first(pool, KITHI_TARGET, parent);
    return row == KITHI_NONE ? KITH_NULL : kithi_pool_end(pool, KITHI_SOURCE, row);
}

/* ---- Storage ---- */

static void count_rows(kith_rows_stats *stats, const kithi_rows *rows) {
    stats->count += rows->count;
    stats->bytes += kithi_rows_bytes(rows);
    stats->is_watched |= kithi_is_linked(&rows->watch);
}

uint32_t kith_next_table(const kith_world *world, uint32_t after, kith_rows_stats *rows) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__,
                      kithi_check_given(world, rows, "rows") && kithi_check_not_worker(world)))
        return 0;
    size_t number = kithi_min(after, UINT32_MAX - 1);
    const kithi_table *table = kithi_table_after(kithi_store_of(world), &number);
    if (!table) return 0;
    *rows = (kith_rows_stats){0};
    count_rows(rows, &table->rows);
    return table->number;
}

size_t kith_table_ids(const kith_world *world, uint32_t table, kith_id *out, size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity)) return 0;
    const kithi_store *store = kithi_store_of(world);
    const kithi_table *found =
        table < store->tables.numbers.tables.count ? kithi_table_numbered(store, table) : NULL;
    for (const kithi_column *column = found ? kithi_table_column_from(found, 1) : NULL; column;
         column = kithi_table_column_from(found, column->id + 1)) {
        if (!kithi_is_hidden(column->id)) kithi_list_item(&listing, column->id);
    }
    return listing.count;
}

kith_type_stats kith_type_usage(const kith_world *world, kith_id id) {
    kith_type_stats stats = {0};
    const kithi_type *type = kithi_type_asked_for(world, id, __func__);
    if (!type || !kithi_passes(world, __func__, kithi_check_not_worker(world))) return stats;
    stats.tables = type->tables[KITHI_WITH_ID].count;
    stats.pair_tables = type->tables[KITHI_WITH_ANY_PAIR].count;
    if (type->set) count_rows(&stats.values, &type->set->rows);
    if (type->shares) count_rows(&stats.values, &type->shares->rows);
    if (type->pairs) count_rows(&stats.pairs, &type->pairs->rows);
    return stats;
}
