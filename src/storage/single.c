#include "storage/single.h"

static bool has_room(const kithi_table *table) {
    return table->rows.count < table->rows.capacity;
}

/* An edge for adding an id proves that the table lacks it. */
bool kithi_try_add_to_table(kithi_store *store, kithi_record *record, const kithi_type *type,
                            const void *data, bool is_owned) {
    kithi_table *from = kithi_table_of(store, record);
    kithi_table *to = kithi_known_table_with(from, type->desc.id);
    if (KITHI_UNLIKELY(!to || !has_room(to))) return false;

    /* The value comes first, because it may lie in a row that the move disturbs. */
    if (!kithi_is_tag(type))
        kithi_make_value(type, kithi_cell(kithi_table_column(to, type->desc.id), to->rows.count),
                         data, is_owned);
    kithi_move_entity(store, record, from, to);
    return true;
}

bool kithi_try_remove_from_table(kithi_store *store, kithi_record *record, kith_id id) {
    kithi_table *from = kithi_table_of(store, record);
    const kithi_column *column = kithi_table_column(from, id);
    kithi_table *to = column ? kithi_known_table_without(store, from, column) : NULL;
    if (KITHI_UNLIKELY(!to || !has_room(to))) return false;
    kithi_move_entity(store, record, from, to);
    return true;
}
