/* A set of entities that is also a list, for walking relations without a stack: go down the list
 * and mark what each entity leads to. Whoever marks clears the marks before the call ends. */
#ifndef KITHI_STORAGE_MARKS_H
#define KITHI_STORAGE_MARKS_H

#include "base/array.h"

#include <kith/handle.h>

typedef struct kithi_marks {
    KITHI_ARRAY(kith_entity) list;
    KITHI_ARRAY(kith_entity) order; /* the same in another order, for who needs two */
    KITHI_ARRAY(uint64_t) bits;     /* by slot */
    size_t peak;                    /* of the list, since the last trim */
} kithi_marks;

static inline bool kithi_is_marked(const kithi_marks *marks, kith_entity entity) {
    const uint32_t slot = kith_entity_slot(entity);
    return slot / 64 < marks->bits.count && (marks->bits.items[slot / 64] >> slot % 64 & 1);
}

/* Appends those that are not marked yet. False if memory runs out. */
bool kithi_mark(kithi_heap *heap, kithi_marks *marks, const kith_entity *entities, size_t count);

void kithi_clear_marks(kithi_marks *marks);

bool kithi_marks_are_loose(const kithi_marks *marks);

/* Frees their memory if little of it was used since the last trim; with `now`, regardless. */
void kithi_marks_trim(kithi_heap *heap, kithi_marks *marks, bool now);

#endif
