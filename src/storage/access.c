#include "storage/access.h"

kith_id kithi_next_id(const kithi_store *store, kith_entity entity, kith_id after) {
    const kithi_record *record = kithi_record_of(&store->entities, entity);
    const kithi_column *column = kithi_table_column_from(kithi_table_of(store, record), after + 1);
    kith_id lowest = column ? column->id : KITHI_IS_GLOBAL;

    const kithi_slot_maps *maps = &store->slot_maps;
    for (const kithi_slot_map *map = kithi_chain_first(maps, record); map;
         map = kithi_chain_next(maps, map, entity)) {
        const kith_id id = map->type->desc.id;
        if (id > after && id < lowest) lowest = id;
    }
    return kithi_is_hidden(lowest) ? KITH_NULL : lowest;
}
