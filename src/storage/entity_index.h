/* The entity index: one record for each slot, which says where its entity lives.
 *
 * Free slots form a stack through their `row`, and hold the generation that they will issue
 * next. A slot whose generations have run out is free but not on the stack. The index keeps its
 * memory, because the generations are what keeps a stale handle dead. */
#ifndef KITHI_STORAGE_ENTITY_INDEX_H
#define KITHI_STORAGE_ENTITY_INDEX_H

#include "base/array.h"
#include "base/compiler.h"
#include "storage/fault.h"
#include "storage/id.h"

enum {
    KITHI_FREE_SLOT = 0,    /* a record's table: no entity */
    KITHI_CLAIMED_SLOT = 1, /* ... its handle is issued, and its spawn is in the queue */
    KITHI_FIRST_TABLE = 2,
    KITHI_OBJECT_TABLE = 2, /* next to those two, so that one comparison rules out all three */
    KITHI_LAST_TABLE = (1 << 26) - 1,
    KITHI_LAST_SLOT_MAP = (1 << 18) - 1
};

/* Twelve bytes: most of what a random access costs is the miss on its record. The fields share a
 * word by hand, because compilers read bit-fields of this width a byte at a time.
 *
 *   | generation (20) | chain (18) | table (26) |
 *
 * The chain is the first slot map that has this slot, or 0: see slot_map.h. */
#pragma pack(push, 4)
typedef struct kithi_record {
    uint64_t word;
    uint32_t row;
} kithi_record;
#pragma pack(pop)

enum { KITHI_CHAIN_SHIFT = 26, KITHI_GENERATION_SHIFT = 44 };

static inline uint32_t kithi_record_table(const kithi_record *record) {
    return record->word & KITHI_LAST_TABLE;
}

static inline uint32_t kithi_record_chain(const kithi_record *record) {
    return record->word >> KITHI_CHAIN_SHIFT & KITHI_LAST_SLOT_MAP;
}

static inline uint32_t kithi_record_generation(const kithi_record *record) {
    return (uint32_t)(record->word >> KITHI_GENERATION_SHIFT);
}

static inline void kithi_record_set_chain(kithi_record *record, uint32_t chain) {
    const uint64_t others = record->word & ~((uint64_t)KITHI_LAST_SLOT_MAP << KITHI_CHAIN_SHIFT);
    record->word = others | (uint64_t)chain << KITHI_CHAIN_SHIFT;
}

typedef struct kithi_entity_index {
    KITHI_ARRAY(kithi_record) records;
    uint32_t first_free; /* KITHI_NONE ends the stack */
    uint32_t free_count;
    uint64_t rewrites; /* how often the free slots have been replaced, other than as a stack */
} kithi_entity_index;

static inline kithi_record *kithi_record_of(const kithi_entity_index *index, kith_entity entity) {
    return &index->records.items[kith_entity_slot(entity)];
}

/* The record of any number that is a handle of its slot's generation; else NULL. */
KITHI_HOT kithi_record *kithi_current_record(const kithi_entity_index *index, uint64_t number) {
    if (kith_entity_slot(number) >= index->records.count) return NULL;
    kithi_record *record = kithi_record_of(index, number);
    return kithi_record_generation(record) == kithi_generation(number) ? record : NULL;
}

/* The record of any number that is a living entity; else NULL. */
KITHI_HOT kithi_record *kithi_living_record(const kithi_entity_index *index, uint64_t number) {
    kithi_record *record = kithi_current_record(index, number);
    return record && kithi_record_table(record) >= KITHI_FIRST_TABLE ? record : NULL;
}

static inline void kithi_record_place(kithi_record *record, uint32_t table, uint32_t row) {
    record->word = (record->word & ~(uint64_t)KITHI_LAST_TABLE) | table;
    record->row = row;
}

/* The living entity in a slot, or KITH_NULL. */
kith_entity kithi_entity_in_slot(const kithi_entity_index *index, size_t slot);

/* The capacity with which `count` more handles could be issued. False at the limit. */
bool kithi_capacity_for_handles(const kithi_entity_index *index, size_t count, size_t *capacity,
                                kithi_fault *fault);

/* Readies the memory of the next `count` new slots: see kithi_prefault(). */
void kithi_prefault_records(const kithi_heap *heap, const kithi_entity_index *index, size_t count);

bool kithi_entity_index_grow(kithi_heap *heap, kithi_entity_index *index, size_t count,
                             kithi_fault *fault);

static inline bool kithi_has_handles(const kithi_entity_index *index, size_t count) {
    return count <= index->free_count + (index->records.capacity - index->records.count);
}

/* Makes sure that `count` handles can be issued. */
static inline bool kithi_reserve_handles(kithi_heap *heap, kithi_entity_index *index, size_t count,
                                         kithi_fault *fault) {
    return kithi_has_handles(index, count) || kithi_entity_index_grow(heap, index, count, fault);
}

/* The slot that will be issued first. */
static inline uint32_t kithi_next_slot(const kithi_entity_index *index) {
    return index->first_free == KITHI_NONE ? (uint32_t)index->records.count : index->first_free;
}

/* The slot that will be issued after `slot`, or first if that is KITHI_NONE. */
uint32_t kithi_upcoming_slot(const kithi_entity_index *index, uint32_t slot);

/* Issues a reserved handle, for an entity at this place. */
KITHI_HOT kith_entity kithi_issue_handle(kithi_entity_index *index, uint32_t table, uint32_t row) {
    uint32_t slot = index->first_free;
    kithi_record record = {.word = (uint64_t)1 << KITHI_GENERATION_SHIFT};
    if (slot == KITHI_NONE) {
        slot = (uint32_t)index->records.count++;
    } else {
        record = index->records.items[slot];
        index->first_free = record.row;
        index->free_count--;
    }
    kithi_record_place(&record, table, row);
    index->records.items[slot] = record;
    return kithi_entity(slot, kithi_record_generation(&record));
}

/* Ends a handle for good. Its slot is in no slot map. */
KITHI_HOT void kithi_retire_handle(kithi_entity_index *index, kith_entity entity) {
    const uint64_t generation = kithi_generation(entity) + 1;
    *kithi_record_of(index, entity) =
        (kithi_record){.word = generation << KITHI_GENERATION_SHIFT, .row = index->first_free};
    if (KITHI_UNLIKELY(generation == KITHI_LAST_GENERATION)) return;
    index->first_free = kith_entity_slot(entity);
    index->free_count++;
}

/* Undoes the latest kithi_issue_handle() that is not yet undone, for a handle that nobody has
 * seen. `slots_before` is how many slots there were before any of them. */
void kithi_take_back_handle(kithi_entity_index *index, kith_entity entity, size_t slots_before);

#endif
