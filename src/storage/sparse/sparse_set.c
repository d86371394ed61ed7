#include "storage/sparse/sparse_set.h"

kithi_sparse_set *kithi_sparse_set_new(kithi_heap *heap, kithi_type *type) {
    kithi_sparse_set *set = kithi_alloc_zeroed(heap, sizeof *set);
    if (!set) return NULL;
    set->index.type = type;
    set->columns[0] = kithi_entity_column();
    set->columns[1] = kithi_column_for(type->desc.id, type);
    set->rows.columns = set->columns;
    set->rows.column_count = kithi_is_tag(type) ? 1 : 2;
    return set;
}

void kithi_sparse_set_free(kithi_heap *heap, kithi_sparse_set *set) {
    if (!set) return;
    kithi_rows_clear(&set->rows);
    kithi_rows_release(heap, &set->rows);
    kithi_slot_map_free(heap, &set->index);
    kithi_free(heap, set, sizeof *set, KITHI_ALIGN);
}

void kithi_set_remove_fully(kithi_store *store, kithi_sparse_set *set, kith_entity entity,
                            uint32_t row) {
    kithi_slot_map_remove(&store->slot_maps, &set->index, kithi_record_of(&store->entities, entity),
                          entity);
    kithi_set_drop_row(set, row);
    kithi_note_sparse_change(store, set->index.type, entity);
    if (set->index.type->shadows && row < set->rows.count)
        kithi_note_sparse_change(store, set->index.type, kithi_set_entities(set)[row]);
    kithi_watch_if_low(&store->watched_sets, &set->rows);
}
