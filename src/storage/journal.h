/* The journal: a ring of the slots whose entities have lately gained or lost an id, by a spawn and
 * a death too. State that is derived from the store reads it, to repair only what has changed.
 *
 * Only the types that have readers are recorded. Recording needs no memory, because it overwrites
 * the oldest entries: a reader that has fallen that far behind must derive everything again. */
#ifndef KITHI_STORAGE_JOURNAL_H
#define KITHI_STORAGE_JOURNAL_H

#include "storage/entity_index.h"
#include "storage/types/type.h"

typedef struct kithi_journal {
    uint64_t type_mask;          /* has the kithi_type_bit() of every type with readers */
    KITHI_ARRAY(uint32_t) slots; /* the count is 0 or a power of two */
    uint64_t first, end;         /* the entries that it still has, counted from the first ever */
    size_t most_wanted;          /* entries, since the last trim */
    size_t readers;              /* of all types together */
    size_t readers_of_everything;
} kithi_journal;

/* Counts a reader of a type in or out; a NULL type stands for every entity and every id. The last
 * reader takes the ring's memory with it. */
void kithi_journal_subscribe(kithi_heap *heap, kithi_journal *journal, kithi_type *type,
                             bool is_joining);

/* Makes the ring hold at least `count` entries. If memory runs out it stays as it is. */
void kithi_journal_widen(kithi_heap *heap, kithi_journal *journal, size_t count);

/* Frees a ring that is far larger than any reader has asked for since the last trim, and forgets
 * the types that have lost their readers. */
void kithi_journal_trim(kithi_heap *heap, kithi_journal *journal, const kithi_types *types);

static inline bool kithi_is_journaled(const kithi_journal *journal, const kithi_type *type) {
    return type->journal_readers || journal->readers_of_everything;
}

void kithi_journal_record(kithi_journal *journal, const kith_entity *entities, size_t count);

/* For a change that cannot be told entity by entity: every reader falls behind. */
static inline void kithi_journal_break(kithi_journal *journal) {
    journal->first = ++journal->end;
}

/* Whether every entry from `position` on is still there. */
static inline bool kithi_journal_reaches(const kithi_journal *journal, uint64_t position) {
    return position >= journal->first;
}

static inline uint32_t kithi_journal_slot(const kithi_journal *journal, uint64_t position) {
    return journal->slots.items[position & (journal->slots.count - 1)];
}

#endif
