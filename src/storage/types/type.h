/* The registered types of a world, found by id and by name. A type never moves, and lives as long
 * as its world. */
#ifndef KITHI_STORAGE_TYPES_TYPE_H
#define KITHI_STORAGE_TYPES_TYPE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/atomic.h"
#include "base/compiler.h"
#include "base/map.h"
#include "storage/id.h"

#include <kith/binding.h>
#include <kith/type.h>

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Which load of which module made something that points at a user's code: see schedule/module.c.
 * It is all zero outside any load. */
typedef struct kithi_origin {
    uint64_t module; /* the hash of its name */
    uint64_t load;   /* counts the loads of all modules, from 1 */
} kithi_origin;

/* Whether `origin` is an earlier load of the same module. */
static inline bool kithi_is_outdated(kithi_origin origin, kithi_origin load) {
    return origin.module == load.module && origin.load != load.load;
}

/* What observers can want of a type's changes, as bits: KITH_ON_ADD, KITH_ON_SET, KITH_ON_REMOVE,
 * and these. The other kith_event bits are no changes of a type, and are not counted. */
enum { KITHI_WANTS_TRANSITIONS = 8, KITHI_WANTS_OLD_VALUES = 16 };

/* How many observers want each of those, by its bit. */
typedef struct kithi_event_counts {
    uint32_t of[5];
} kithi_event_counts;

/* The observers of a type: see world/events/audience.h. */
typedef struct kithi_audience {
    struct kith_observer *first;
    kithi_event_counts wanted;
} kithi_audience;

typedef struct kithi_type {
    /* The fast paths compare a caller's id with one of these, which is either the type's id or one
     * that no call takes. */
    kith_id simple_id;      /* its id, unless it is shared or hidden */
    kith_id quiet_id;       /* the same, if it is not symmetric and nobody has to hear of it */
    kith_id uninherited_id; /* the same as `simple_id`, unless the type is inheritable */

    bool has_hooks; /* `copy`, `move` or `drop`; without them its values are just bytes */

    /* Who has to hear of its changes. The layers above keep these. */
    kithi_audience audience;
    unsigned observed;                         /* the kith_event bits that those observers want */
    uint32_t write_trackers, arrival_trackers; /* queries with `changed` terms */
    struct kithi_watcher *watchers;            /* a list of those that track entities, not tables */
    uint32_t shadows;    /* how many of them need the journal to tell of rows that move */
    kithi_atomic writes; /* counts those of an inheritable type, while it is tracked */
    size_t journal_readers;
    uint32_t journal_bit; /* 0 until it first has a reader */

    /* In sparse storage; else NULL. */
    struct kithi_sparse_set *set;  /* its plain values, which for a shared type are its objects */
    struct kithi_pair_pool *pairs; /* its pairs, or links */
    struct kithi_pair_pool
        *shares; /* for a shared type: from each entity to the object it shares */

    /* In table storage: where the lists of the tables with each of its ids begin. */
    struct kithi_slot_map *tables_by_target;
    struct {
        uint32_t first, count; /* a table's number, or 0, and the length of the list */
    } tables[2];               /* by kithi_table_list */

    kith_type_desc desc;     /* resolved; it owns the names and the members */
    uint8_t nesting;         /* how many levels of structs lie in it */
    bool has_entity_members; /* in those too */
    bool is_bound;           /* it has had a key */
    bool is_member;          /* of another type, so its own members are settled */

    struct kith_bound bound; /* with the latest of its keys */

    /* See hooks.h. */
    kithi_origin origin_of_hooks;
    struct kithi_waiting_hooks *waiting_hooks;
    kith_hooks suspended_hooks;
} kithi_type;

static inline bool kithi_is_tag(const kithi_type *type) {
    return type->desc.size == 0;
}

static inline bool kithi_is_move_only(const kithi_type *type) {
    return type->desc.hooks.drop && !type->desc.hooks.copy;
}

/* Whether an entity that lacks this id of the type has its base's. */
KITHI_HOT bool kithi_is_inheritable(const kithi_type *type, kith_id id) {
    return type->desc.inheritable && id == type->desc.id;
}

/* Whether the type's class and this one both have names, and those differ. */
static inline bool kithi_is_another_class(const kithi_type *type, const char *class_name) {
    return class_name && type->desc.class_name && strcmp(class_name, type->desc.class_name) != 0;
}

/* Whether a value can be made from `data`, by a copy unless that `is_owned`. NULL asks for the
 * initial value. */
KITHI_HOT bool kithi_can_make(const kithi_type *type, const void *data, bool is_owned) {
    if (!KITHI_UNLIKELY(type->has_hooks)) return true;
    return data ? is_owned || !kithi_is_move_only(type) : !type->desc.hooks.no_initial_value;
}

/* Whether a wildcard target matches the pairs of a type, which are all links or all relations. */
static inline bool kithi_covers_pairs(kith_entity wildcard, const kithi_type *type) {
    return wildcard != (type->desc.shared ? KITH_ANY_ENTITY : KITH_ANY_OBJECT);
}

/* Whether a pattern matches an id of this type. */
bool kithi_matches(kith_id pattern, kith_id id, const kithi_type *type);

enum { KITHI_TABLE_IDS = 256 };

typedef struct kithi_types {
    /* By type number, rotated so that the built-ins come first and the array stays short. */
    KITHI_ARRAY(kithi_type *) by_place;
    kithi_map by_name;
    kithi_map by_key; /* to ids: see kith_bind_type() */
    size_t user_count;
    unsigned observed_everywhere; /* the kith_event bits of the observers of KITH_ANY_TYPE */
    uint16_t numbers_taken;       /* every number from 1 to this one has a type */
    bool has_symmetric;
    /* By the low bits of their numbers: the `uninherited_id` of types in table storage, as far as
     * they fit. An item that has none has an id that does not lead to it. */
    kith_id table_ids[KITHI_TABLE_IDS];

    struct kith_bound_types bound; /* as much of `by_key` as fits, for kith_key_lookup() */

    struct kithi_alias *aliases; /* a list: see aliases.h */
    kithi_arena labels;          /* those, and the constants of enums */
} kithi_types;

/* A short proof that a number is the id of a simple type in table storage, which is not
 * inheritable. False proves nothing. */
KITHI_HOT bool kithi_is_known_table_id(const kithi_types *types, kith_id id) {
    return types->table_ids[kithi_type_number(id) % KITHI_TABLE_IDS] == id;
}

static inline size_t kithi_type_place(kith_id id) {
    return (uint16_t)(kithi_type_number(id) - KITHI_FIRST_BUILT_IN);
}

/* The type of any id; NULL if it is not registered. */
KITHI_HOT kithi_type *kithi_type_of(const kithi_types *types, kith_id id) {
    const size_t place = kithi_type_place(id);
    return place < types->by_place.count ? types->by_place.items[place] : NULL;
}

/* The type of an id that has been checked, or is in the store. */
KITHI_HOT kithi_type *kithi_known_type(const kithi_types *types, kith_id id) {
    assert(kithi_type_of(types, id));
    return types->by_place.items[kithi_type_place(id)];
}

/* The kith_event bits that some observer may want of a type. */
static inline unsigned kithi_events_of(const kithi_types *types, const kithi_type *type) {
    return type->observed |
           (kithi_covers_type(KITH_ANY_TYPE, type->desc.id) ? types->observed_everywhere : 0);
}

/* Whether any query has to hear of writes to its values. */
static inline bool kithi_has_trackers(const kithi_type *type) {
    return type->write_trackers | (uintptr_t)type->watchers;
}

static inline void kithi_update_quiet_id(const kithi_types *types, kithi_type *type) {
    const bool needs_care =
        kithi_events_of(types, type) || kithi_has_trackers(type) || type->desc.symmetric;
    type->quiet_id = needs_care ? KITH_BAD_PAIR : type->simple_id;
}

/* Whether a checked id or pattern may match a pair of a symmetric type. */
KITHI_HOT bool kithi_may_have_mirrors(const kithi_types *types, kith_id pattern) {
    if (!KITHI_UNLIKELY(types->has_symmetric) || !kithi_is_pair(pattern)) return false;
    const kithi_type *type = kithi_type_of(types, pattern);
    return !type || type->desc.symmetric;
}

kithi_type *kithi_type_named(const kithi_types *types, const char *name);

/* The user's type with the lowest id above `after`; NULL if there is none. */
kithi_type *kithi_next_user_type(const kithi_types *types, kith_id after);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `type` */
#define KITHI_EACH_USER_TYPE(type, types) \
    for (kithi_type *type = kithi_next_user_type(types, KITH_NULL); type; \
         type = kithi_next_user_type(types, type->desc.id))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The lowest id that no type has. */
kith_id kithi_free_type_id(kithi_types *types);

/* Makes room for a type with this id. False if memory runs out. */
bool kithi_types_reserve(kithi_heap *heap, kithi_types *types, kith_id id);

void kithi_types_insert(kithi_types *types, kithi_type *type);

#endif
