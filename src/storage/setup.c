#include "storage/setup.h"

#include "base/arithmetic.h"
#include "base/pieces.h"
#include "storage/change/cycles.h"
#include "storage/register.h"
#include "storage/relations/names.h"
#include "storage/relations/sources.h"
#include "storage/rows/capacity.h"
#include "storage/tables/move.h"
#include "storage/tables/table_index.h"

#include <kith/query.h>

static bool define_built_ins(kithi_store *store, kithi_fault *fault) {
    const kith_type_desc built_ins[] = {
        {.name = "KITH_CHILD_OF",
         .id = KITH_CHILD_OF,
         .align = 1,
         .storage = KITH_STORAGE_SPARSE,
         .exclusive = true,
         .acyclic = true,
         .on_target_destroyed = KITH_CLEANUP_DESTROY},
        {.name = "KITH_DISABLED", .id = KITH_DISABLED, .align = 1},
        {.name = "KITH_PREFAB", .id = KITH_PREFAB, .align = 1},
        {.name = "KITH_IS_A", .id = KITH_IS_A, .align = 1, .exclusive = true, .acyclic = true},
        {.name = "(global)", .id = KITHI_IS_GLOBAL, .align = 1},
        {.name = "(object)", .id = KITHI_IS_OBJECT, .align = 1},
        {.name = "(unreleased)",
         .id = KITHI_UNRELEASED,
         .align = 1,
         .storage = KITH_STORAGE_SPARSE},
        kithi_name_type(store),
        {.name = "KITH_EQUALS", .id = KITH_EQUALS, .align = 1},
    };
    for (size_t i = 0; i < KITHI_COUNT_OF(built_ins); i++) {
        if (!kithi_define_type(store, &built_ins[i], (kithi_origin){0}, fault)) return false;
    }
    return true;
}

/* A pinned table always has room for one row, so that KITH_GLOBAL can come back without an
 * allocation. */
static kithi_table *pin_table(kithi_store *store, kithi_signature signature, kithi_fault *fault) {
    kithi_table *table = kithi_obtain_table(store, signature, fault);
    if (!table ||
        !kithi_allocated(fault, kithi_rows_reserve(&store->heap, &table->rows, 1, KITHI_NO_PINS)))
        return NULL;
    table->is_pinned = true;
    kithi_unlink(&table->event);
    kithi_unlink(&table->rows.watch);
    return table;
}

bool kithi_store_init(kithi_store *store, kithi_fault *fault) {
    kithi_heap *heap = &store->heap;
    store->entities.first_free = KITHI_NONE;
    store->types.table_ids[0] = KITH_BAD_PAIR; /* or it would vouch for KITH_NULL */
    kithi_list_init(&store->tables.created);
    kithi_list_init(&store->tables.dirty);
    kithi_list_init(&store->watched_tables.watched);
    kithi_list_init(&store->watched_sets.watched);
    kithi_list_init(&store->slot_maps.with_spare_room.watched);
    if (!kithi_allocated(fault, KITHI_ARRAY_EXTEND(heap, &store->slot_maps.all, 1) &&
                                    kithi_table_numbers_init(heap, &store->tables.numbers)) ||
        !define_built_ins(store, fault) ||
        !kithi_reserve_handles(heap, &store->entities, 1, fault)) {
        return false;
    }

    const kith_id no_ids[1] = {0};
    const kith_id is_object = KITHI_IS_OBJECT;
    const kith_id is_global = KITHI_IS_GLOBAL;
    /* The first table gets the number KITHI_OBJECT_TABLE. */
    if (!pin_table(store, (kithi_signature){&is_object, 1}, fault)) return false;
    store->last_left = store->root = pin_table(store, (kithi_signature){no_ids, 0}, fault);
    store->global_root =
        store->root ? pin_table(store, (kithi_signature){&is_global, 1}, fault) : NULL;
    if (!store->global_root) return false;
    const uint32_t row = kithi_table_append(store, store->global_root, 1);
    kithi_row_entities(&store->global_root->rows)[row] =
        kithi_issue_handle(&store->entities, store->global_root->number, row);
    return true;
}

void kithi_forget_generations(kithi_store *store) {
    enum { LEAST_CAPACITY = 64 };
    kithi_entity_index *index = &store->entities;
    kithi_record *records = index->records.items;
    while (kithi_record_table(&records[index->records.count - 1]) == KITHI_FREE_SLOT)
        index->records.count--;
    index->first_free = KITHI_NONE;
    index->free_count = 0;
    index->rewrites++;
    store->resets++;
    /* Retiring generation 0 leaves a slot as a new one is; from the top down, for their order. */
    for (uint32_t slot = (uint32_t)index->records.count; slot-- > 0;) {
        if (kithi_record_table(&records[slot]) == KITHI_FREE_SLOT)
            kithi_retire_handle(index, kithi_entity(slot, 0));
    }
    kithi_journal_break(&store->journal, UINT32_MAX);

    /* If memory runs out, the index only keeps its room. */
    const size_t capacity = kithi_max(index->records.count, LEAST_CAPACITY);
    if (capacity < index->records.capacity)
        (void)KITHI_ARRAY_RESIZE(&store->heap, &index->records, capacity);
}

void kithi_store_free(kithi_store *store) {
    kithi_heap *heap = &store->heap;
    kithi_tables *tables = &store->tables;
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));)
        kithi_table_free(heap, table);
    kithi_table_numbers_free(heap, &tables->numbers);
    for (size_t i = 0; i < KITHI_COUNT_OF(tables->by_hash); i++)
        kithi_map_free(heap, &tables->by_hash[i]);
    for (size_t i = 0; i < store->types.by_place.count; i++)
        kithi_type_free(heap, store->types.by_place.items[i]);
    KITHI_ARRAY_FREE(heap, &store->types.by_place);
    kithi_map_free(heap, &store->types.by_name);
    kithi_map_free(heap, &store->types.by_key);
    kithi_arena_free(heap, &store->types.labels);

    KITHI_ARRAY_FREE(heap, &store->slot_maps.all);
    kithi_map_free(heap, &store->names);
    kithi_trim_levels(store, true);
    kithi_marks_trim(heap, &store->marks, true);
    KITHI_ARRAY_FREE(heap, &store->signature);
    KITHI_ARRAY_FREE(heap, &store->entities.records);
    kithi_free_spare_slabs(heap, true, &(size_t){0});
}
