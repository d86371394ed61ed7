/* What a save holds, read into memory.
 *
 * Every type is read as if it were sparse: into lists of the shape of a set or a pool. So one set
 * of checks serves, and a type may have changed its storage. */
#ifndef KITHI_STATE_SAVE_CONTENTS_H
#define KITHI_STATE_SAVE_CONTENTS_H

#include "state/image.h"
#include "state/save/reader.h"

/* What entities have of one type, of one content. It is not empty. */
typedef struct kithi_saved_list {
    struct kithi_saved_list *next;
    const kithi_type *type;
    unsigned rules;  /* that the type had */
    kithi_part part; /* it has no map if today's type is in tables */
    kithi_column columns[3];
    uint32_t
        *slots;     /* without a map, in place of the column of entities, which is twice as large */
    uint32_t owned; /* how many of its values or names have been made */
} kithi_saved_list;

typedef struct kithi_contents {
    kithi_image image; /* without parts; the records tell only who is alive, and who an object */
    uint32_t *living;  /* their slots in the order of iteration, in the scratch */
    uint32_t living_count;
    kithi_saved_list *lists;
    /* Scratch to note a number for each entity; all zero between uses. A row is noted plus one. */
    uint32_t *by_slot[2];
} kithi_contents;

/* The slot of a row's source or target. */
static inline uint32_t kithi_saved_slot(const kithi_saved_list *list, kithi_side side,
                                        uint32_t row) {
    if (side == KITHI_SOURCE && list->slots) return list->slots[row];
    return kith_entity_slot(kithi_endpoint(&list->part, side, row));
}

static inline const kithi_column *kithi_saved_values(const kithi_saved_list *list) {
    return &list->columns[list->part.width - 1];
}

/* Makes one of `by_slot`, unless it is there. False, with the fault, if memory runs out. */
bool kithi_reserve_notes(kithi_reader *in, kithi_contents *contents, size_t which);

/* Fills contents that are all zero, and that need the save's bytes no more. False, with the fault,
 * on failure; drop them either way. */
bool kithi_read_contents(kithi_reader *in, kithi_contents *contents);

/* Ends the names, and the values too unless the world has taken them. */
void kithi_drop_contents(kithi_heap *heap, const kithi_contents *contents, bool are_values_taken);

#endif
