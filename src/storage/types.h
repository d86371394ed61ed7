/* The types of a world, found by id and by name. */
#ifndef KITHI_STORAGE_TYPES_H
#define KITHI_STORAGE_TYPES_H

#include "base/array.h"
#include "base/compiler.h"
#include "base/map.h"
#include "storage/id.h"
#include "storage/type.h"

#include <assert.h>

typedef struct kithi_types {
    /* By type number, rotated so that the built-ins come first and the array stays short. */
    KITHI_ARRAY(kithi_type *) by_place;
    kithi_map by_name;
    size_t user_count;
    unsigned observed_everywhere; /* the kith_event bits of the observers of KITH_ANY_TYPE */
    uint16_t numbers_taken;       /* every number from 1 to this one has a type */
} kithi_types;

static inline size_t kithi_type_place(kith_id id) {
    return (uint16_t)(kithi_type_number(id) - KITHI_FIRST_BUILT_IN);
}

/* The type of any id; NULL if it is not registered. */
KITHI_HOT kithi_type *kithi_type_of(const kithi_types *types, kith_id id) {
    const size_t place = kithi_type_place(id);
    return place < types->by_place.count ? types->by_place.items[place] : NULL;
}

/* The type of an id that has been vetted, or is in the store. */
KITHI_HOT kithi_type *kithi_known_type(const kithi_types *types, kith_id id) {
    assert(kithi_type_of(types, id));
    return types->by_place.items[kithi_type_place(id)];
}

/* The kith_event bits that some observer may want of a type. */
static inline unsigned kithi_events_of(const kithi_types *types, const kithi_type *type) {
    return type->observed |
           (kithi_covers_type(KITH_ANY_TYPE, type->desc.id) ? types->observed_everywhere : 0);
}

static inline void kithi_update_quiet_id(const kithi_types *types, kithi_type *type) {
    type->quiet_id =
        kithi_events_of(types, type) || type->write_trackers ? KITH_BAD_PAIR : type->simple_id;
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
