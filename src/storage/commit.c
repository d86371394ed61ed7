#include "storage/commit.h"

#include "storage/table_index.h"

static KITHI_NOINLINE void remove_sparse_ids(kithi_store *store, kithi_record *record,
                                             kith_entity entity) {
    while (record->chain)
        kithi_commit_sparse_remove(store, record, entity,
                                   kithi_chain_first(&store->slot_maps, record)->type->set);
}

void kithi_commit_destroy(kithi_store *store, kith_entity entity) {
    kithi_record *record = kithi_record_of(&store->entities, entity);
    if (record->chain) remove_sparse_ids(store, record, entity);
    kithi_table_remove(store, kithi_table_of(store, record), record->row);
    kithi_retire_handle(&store->entities, entity);
}

static void retire(kithi_store *store, kith_entity entity) {
    kithi_record *record = kithi_record_of(&store->entities, entity);
    if (record->chain) remove_sparse_ids(store, record, entity);
    kithi_retire_handle(&store->entities, entity);
}

static void drop_rows(kithi_store *store, kithi_table *table) {
    if (table->rows.count == 0) return;
    kithi_rows_clear(&table->rows);
    kithi_table_has_lost(store, table);
}

void kithi_commit_destroy_table(kithi_store *store, kithi_table *table) {
    const kith_entity *entities = kithi_row_entities(&table->rows);
    for (uint32_t row = 0; row < table->rows.count; row++) retire(store, entities[row]);
    drop_rows(store, table);
}

void kithi_commit_clear(kithi_store *store) {
    /* From the top down, so that the slots are issued again in ascending order. */
    for (size_t slot = store->entities.records.count - 1; slot > 0; slot--) {
        const kith_entity entity = kithi_entity_in_slot(&store->entities, slot);
        if (entity) retire(store, entity);
    }
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));) drop_rows(store, table);

    kithi_record *global = kithi_record_of(&store->entities, KITH_GLOBAL);
    remove_sparse_ids(store, global, KITH_GLOBAL);
    kithi_record_place(global, store->global_root->number,
                       kithi_table_append(store, store->global_root, 1));
    kithi_row_entities(&store->global_root->rows)[0] = KITH_GLOBAL;
}
