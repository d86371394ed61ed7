/* One registered type. It never moves, and lives as long as its world. */
#ifndef KITHI_STORAGE_TYPE_H
#define KITHI_STORAGE_TYPE_H

#include "base/compiler.h"
#include "storage/id.h"
#include "storage/origin.h"

#include <kith/type.h>

typedef struct kithi_type {
    /* The fast paths compare a caller's id with one of these, which is either the type's id or one
     * that no call takes. */
    kith_id simple_id; /* its id, unless it is shared or hidden */
    kith_id quiet_id;  /* the same, but only while nobody has to hear of its changes */

    bool has_hooks; /* `copy`, `move` or `drop`; without them its values are just bytes */

    /* Who has to hear of its changes. The layers above keep these. */
    struct kith_observer *first_observer;
    unsigned observed;                         /* the kith_event bits of those observers */
    uint32_t write_trackers, arrival_trackers; /* queries with `changed` terms */

    /* In sparse storage; else NULL. */
    struct kithi_sparse_set *set;   /* its plain values, which for a shared type are its objects */
    struct kithi_pair_pool *pairs;  /* its pairs, or links */
    struct kithi_pair_pool *shares; /* for a shared type: from each holder to its object */

    /* In table storage: where the lists of the tables with each of its ids begin. */
    struct kithi_slot_map *tables_by_target;
    uint32_t first_table; /* for its plain id, or 0 */
    uint32_t table_count; /* the length of that list */

    kith_type_desc desc; /* resolved; it owns the names and the members */
    uint8_t nesting;     /* how many levels of structs lie in it */
    bool is_member;      /* of another type, so its own members are settled */

    /* See hooks.h. */
    kithi_origin origin_of_hooks;
    struct kithi_waiting_hooks *waiting_hooks;
} kithi_type;

static inline bool kithi_is_tag(const kithi_type *type) {
    return type->desc.size == 0;
}

static inline bool kithi_is_move_only(const kithi_type *type) {
    return type->desc.hooks.drop && !type->desc.hooks.copy;
}

/* Whether a value can be made from `data` by a copy. NULL asks for the initial value. */
KITHI_HOT bool kithi_can_copy(const kithi_type *type, const void *data) {
    return !KITHI_UNLIKELY(type->has_hooks && data && kithi_is_move_only(type));
}

/* Whether a wildcard target matches the pairs of a type, which are all links or all relations. */
static inline bool kithi_covers_pairs(kith_entity wildcard, const kithi_type *type) {
    return wildcard != (type->desc.shared ? KITH_ANY_ENTITY : KITH_ANY_OBJECT);
}

/* Whether a pattern matches an id of this type. */
static inline bool kithi_matches(kith_id pattern, kith_id id, const kithi_type *type) {
    const kith_entity wanted = kith_id_target(pattern);
    if (!kithi_covers_type(pattern, kith_id_type(id))) return false;
    if (kithi_is_handle(wanted)) return wanted == kith_id_target(id);
    return kithi_is_pair(id) ? kithi_covers_pairs(wanted, type) : wanted == KITH_ANY;
}

#endif
