/* What a save holds, read into memory.
 *
 * Every type is read as if it were sparse: into lists of the shape of a set or a pool. So one set
 * of checks serves, and a type may have changed its storage. */
#ifndef KITHI_STATE_SAVE_CONTENTS_H
#define KITHI_STATE_SAVE_CONTENTS_H

#include "state/image.h"
#include "state/save/layout.h"

/* Entities that follow each other in the contents' `living`. */
typedef struct kithi_stretch {
    uint32_t first, count;
} kithi_stretch;

/* What entities have of one type, of one content. It is not empty. */
typedef struct kithi_saved_list {
    struct kithi_saved_list *next;
    const kithi_type *type;
    unsigned rules;  /* that the type had */
    kithi_part part; /* it has no map if today's type is in tables */
    kithi_column columns[3];
    /* Without a map, its sources, which the save lists table by table. A list of plain components
     * then has no column of entities. */
    kithi_stretch *stretches;
    uint32_t stretch_count;
    /* Where its values lie in the save, and how, until they are decoded; NULL if it has none. */
    const unsigned char *bytes;
    const kithi_layout *layout;
    uint32_t owned; /* how many of its values or names have been made */
} kithi_saved_list;

typedef struct kithi_contents {
    kithi_image image; /* without parts; the records tell only who is alive, and who an object */
    uint32_t *living;  /* their slots in the order of iteration */
    uint32_t living_count;
    kithi_saved_list *lists;
    bool has_skipped_objects; /* until they are freed, their records are those of objects of type 0
                               */
    /* Scratch to note a number for each entity; all zero between uses. A row is noted plus one. */
    uint32_t *by_slot[2];
} kithi_contents;

/* The slot of a row's source or target, in a list that has a column of entities. */
static inline uint32_t kithi_saved_slot(const kithi_saved_list *list, kithi_side side,
                                        uint32_t row) {
    return kith_entity_slot(kithi_endpoint(&list->part, side, row));
}

/* Walks the sources of any list, row by row. Start with only `list` set. */
typedef struct kithi_source_walk {
    const kithi_saved_list *list;
    uint32_t stretch, done; /* how many rows of that stretch, or of a list that has none */
} kithi_source_walk;

/* The slot of the next row's source. There is such a row. */
static inline uint32_t kithi_next_saved_source(const kithi_contents *contents,
                                               kithi_source_walk *walk) {
    const kithi_stretch *stretches = walk->list->stretches;
    if (!stretches) return kithi_saved_slot(walk->list, KITHI_SOURCE, walk->done++);
    if (walk->done == stretches[walk->stretch].count) {
        walk->stretch++;
        walk->done = 0;
    }
    return contents->living[stretches[walk->stretch].first + walk->done++];
}

static inline const kithi_column *kithi_saved_values(const kithi_saved_list *list) {
    return &list->columns[list->part.width - 1];
}

/* Makes one of `by_slot`, unless it is there. False, with the fault, if memory runs out. */
bool kithi_reserve_notes(kithi_reader *in, kithi_contents *contents, size_t which);

/* Fills contents that are all zero, but for their values: see decode.h. False, with the fault, on
 * failure; drop them either way. */
bool kithi_read_contents(kithi_reader *in, kithi_contents *contents);

/* Frees the objects of the types that were skipped, in contents that have been verified. Their
 * slots stay in `living`. */
void kithi_free_skipped_objects(kithi_contents *contents);

/* Ends the names, and the values too unless the world has taken them. */
void kithi_drop_contents(kithi_heap *heap, const kithi_contents *contents, bool are_values_taken);

#endif
