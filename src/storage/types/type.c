#include "storage/types/type.h"

#include "base/hash.h"

#include <string.h>

kithi_type *kithi_type_named(const kithi_types *types, const char *name) {
    const kithi_map_entry *entry = kithi_map_find(&types->by_name, kithi_name_key(name));
    for (; entry; entry = kithi_map_find_next(&types->by_name, entry)) {
        kithi_type *type = entry->pointer;
        if (strcmp(type->desc.name, name) == 0) return type;
    }
    return NULL;
}

kithi_type *kithi_next_user_type(const kithi_types *types, kith_id after) {
    for (size_t place = kithi_type_place(after) + 1; place < types->by_place.count; place++) {
        if (types->by_place.items[place]) return types->by_place.items[place];
    }
    return NULL;
}

kith_id kithi_free_type_id(kithi_types *types) {
    while (kithi_type_of(types, KITH_TYPE_ID(types->numbers_taken + 1U))) types->numbers_taken++;
    return KITH_TYPE_ID(types->numbers_taken + 1U);
}

bool kithi_types_reserve(kithi_heap *heap, kithi_types *types, kith_id id) {
    return KITHI_ARRAY_EXTEND(heap, &types->by_place, kithi_type_place(id) + 1) &&
           kithi_map_reserve(heap, &types->by_name, 1);
}

void kithi_types_insert(kithi_types *types, kithi_type *type) {
    const kith_id id = type->desc.id;
    types->by_place.items[kithi_type_place(id)] = type;
    types->has_symmetric |= type->desc.symmetric;
    kithi_update_quiet_id(types, type);
    if (type->uninherited_id == id && !type->set)
        types->table_ids[kithi_type_number(id) % KITHI_TABLE_IDS] = id;
    if (!kithi_is_hidden(id))
        kithi_map_insert(&types->by_name, kithi_name_key(type->desc.name))->pointer = type;
    if (kithi_type_number(id) < KITHI_FIRST_BUILT_IN) types->user_count++;
}

bool kithi_matches(kith_id pattern, kith_id id, const kithi_type *type) {
    const kith_entity wanted = kith_id_target(pattern);
    if (!kithi_covers_type(pattern, kith_id_type(id))) return false;
    if (kithi_is_handle(wanted)) return wanted == kith_id_target(id);
    return kithi_is_pair(id) ? kithi_covers_pairs(wanted, type) : wanted == KITH_ANY;
}
