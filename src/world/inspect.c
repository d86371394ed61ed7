/* The calls that look over a whole world: its statistics and its invariants. */
#include "base/pieces.h"
#include "query/check.h"
#include "storage/access.h"
#include "storage/check.h"
#include "storage/table_index.h"
#include "world/report.h"
#include "world/vet.h"

static size_t spare_bytes(const kithi_rows *rows) {
    size_t spare = 0;
    for (uint32_t i = 0; i < rows->column_count; i++) {
        const kithi_column *column = &rows->columns[i];
        spare +=
            (size_t)((column->own_capacity ? column->own_capacity : rows->capacity) - rows->count) *
            column->size;
    }
    return spare;
}

kith_stats kith_world_stats(const kith_world *world) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_vet_not_worker(world)))
        return (kith_stats){0};
    const kithi_store *store = kithi_store_of(world);
    kith_stats stats = {.types = store->types.user_count,
                        .edges = store->tables.edge_count,
                        .bytes_reserved = store->heap.bytes};
    size_t spare =
        kithi_idle_slab_bytes(&store->heap) + world->queue.arena.bytes + world->scratch.bytes +
        (store->entities.records.capacity - store->entities.records.count) * sizeof(kithi_record);

    size_t number = 0;
    for (const kithi_table *table; (table = kithi_table_after(store, &number)); stats.tables++) {
        stats.entities += table->rows.count;
        stats.empty_tables += table->rows.count == 0 && !table->is_pinned;
        spare += spare_bytes(&table->rows);
    }
    stats.entities--; /* KITH_GLOBAL */
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        const kithi_rows *rows = kithi_rows_behind(store->slot_maps.all.items[i]);
        if (rows) spare += spare_bytes(rows);
    }
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &world->core->queries.living) stats.queries++;
    stats.bytes_used = stats.bytes_reserved - spare;
    return stats;
}

static const char *check_queue(const kith_world *world) {
    const kithi_entity_index *index = &kithi_store_of(world)->entities;
    KITHI_INVARIANT(world->is_queueing ==
                        (world->is_held_firmly || world->defers || world->loops.count),
                    "changes are queued exactly while something holds the queue");
    KITHI_INVARIANT(world->is_queueing || !world->queue.first,
                    "the queue is empty when nothing holds it");
    KITHI_INVARIANT(world->is_held_firmly || kithi_store_of(world)->marks.list.count == 0,
                    "no entity is left marked");
    if (world->is_held_firmly) return NULL; /* a drain has commands in hand */
    size_t claimed = 0;
    for (size_t slot = 0; slot < index->records.count; slot++)
        claimed += kithi_record_table(&index->records.items[slot]) == KITHI_CLAIMED_SLOT;
    for (const kithi_command *command = world->queue.first; command; command = command->next) {
        claimed -= kithi_claimed_by(command).count;
    }
    KITHI_INVARIANT(claimed == 0, "every claimed handle has a spawn in the queue");
    return NULL;
}

kith_status kith_world_validate(const kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_vet_not_worker(world)) return kithi_report(world, __func__);
    const kithi_core *core = world->core;
    const char *broken = kithi_check_store(&core->store);
    if (!broken) broken = kithi_check_queries(&core->store, &core->queries);
    if (!broken) broken = check_queue(world);
    return kithi_conclude(
        world, __func__,
        !broken || KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_BROKEN, .text = broken));
}
