/* One registered type. It never moves, and lives as long as its world. */
#ifndef KITHI_STORAGE_TYPE_H
#define KITHI_STORAGE_TYPE_H

#include <kith/type.h>

typedef struct kithi_type {
    struct kithi_sparse_set *set; /* NULL in table storage */
    kith_type_desc desc;          /* resolved; it owns the names and the members */
    uint32_t first_table;         /* of the list of those with its plain id, or 0 */
    uint32_t table_count;         /* the length of that list */
} kithi_type;

static inline bool kithi_is_tag(const kithi_type *type) {
    return type->desc.size == 0;
}

static inline bool kithi_is_move_only(const kithi_type *type) {
    return type->desc.hooks.drop && !type->desc.hooks.copy;
}

#endif
