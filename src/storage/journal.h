/* The journal: a ring of the slots whose entities have lately gained or lost an id, by a spawn and
 * a death too, and for a type with shadows, changed their row. State that is derived from the store
 * reads it, to repair only what has changed.
 *
 * Only the types that have readers are recorded. Each has a bit, by which a reader passes over the
 * others' entries; when the bits run out, types share them. Recording needs no memory, because it
 * overwrites the oldest entries: a reader that may have lost one must derive everything again. */
#ifndef KITHI_STORAGE_JOURNAL_H
#define KITHI_STORAGE_JOURNAL_H

#include "storage/entity_index.h"
#include "storage/types/type.h"

/* Every entry has the lowest bit, which is for the readers of everything. */
enum { KITHI_JOURNAL_BITS = 32, KITHI_EVERYTHING_BIT = 1 };

typedef struct kithi_journal_entry {
    uint32_t slot, bits;
} kithi_journal_entry;

/* Positions count from the first entry ever. */
typedef struct kithi_journal {
    uint64_t type_mask; /* has the kithi_type_bit() of every type with readers */
    KITHI_ARRAY(kithi_journal_entry) entries; /* the count is 0 or a power of two */
    uint64_t first, end;                      /* of the entries that it still has */
    size_t most_wanted;                       /* entries, since the last trim */
    size_t readers;                           /* of all types together */
    size_t readers_of_everything;
    uint32_t bits_given;
    uint64_t ends[KITHI_JOURNAL_BITS]; /* for each bit, the position after its latest entry */
} kithi_journal;

typedef struct kithi_journal_reader {
    uint64_t position;
    uint32_t bits; /* of its types */
} kithi_journal_reader;

/* Counts a reader of a type in or out; a NULL type stands for every entity and every id. One that
 * joins starts at the end. The last reader takes the ring's memory with it. */
void kithi_journal_subscribe(kithi_heap *heap, kithi_journal *journal, kithi_journal_reader *reader,
                             kithi_type *type, bool is_joining);

/* Makes the ring hold at least `count` entries. If memory runs out it stays as it is. */
void kithi_journal_widen(kithi_heap *heap, kithi_journal *journal, size_t count);

/* Frees a ring that is far larger than any reader has asked for since the last trim, and forgets
 * the types that have lost their readers. */
void kithi_journal_trim(kithi_heap *heap, kithi_journal *journal, const kithi_types *types);

/* 0 if the type has no readers. */
static inline uint32_t kithi_journal_bit(const kithi_type *type) {
    return type->journal_readers ? type->journal_bit : 0;
}

/* Records a change to the types with these bits, if anyone reads them. */
void kithi_journal_record(kithi_journal *journal, const kith_entity *entities, size_t count,
                          uint32_t bits);

/* For a change that cannot be told entity by entity: the readers of these bits fall behind. */
void kithi_journal_break(kithi_journal *journal, uint32_t bits);

/* Whether any of the reader's types has changed since its position. */
bool kithi_journal_has_news(const kithi_journal *journal, kithi_journal_reader reader);

/* Whether the reader has lost no entry, and has at most `most` to read. */
bool kithi_journal_can_catch_up(const kithi_journal *journal, kithi_journal_reader reader,
                                size_t most);

/* The slot of the reader's next entry; KITHI_NONE at the end. It has lost none. */
uint32_t kithi_journal_read(const kithi_journal *journal, kithi_journal_reader *reader);

#endif
