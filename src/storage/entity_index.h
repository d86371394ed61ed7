/* The entity index: one record for each slot, which says where its entity lives.
 *
 * Free slots form a stack through their `row`, and hold the generation that they will issue
 * next. A slot whose generations have run out is free but not on the stack. The index never
 * shrinks, because the generations are what keeps a stale handle dead. */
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

/* Twelve bytes: most of what a random access costs is the miss on its record. */
#pragma pack(push, 4)
typedef struct kithi_record {
    uint64_t table : 26;
    uint64_t generation : 20;
    uint64_t chain : 18; /* the first slot map that has this slot, or 0: see slot_map.h */
    uint32_t row;
} kithi_record;
#pragma pack(pop)

typedef struct kithi_entity_index {
    KITHI_ARRAY(kithi_record) records;
    uint32_t first_free; /* KITHI_NONE ends the stack */
    uint32_t free_count;
} kithi_entity_index;

static inline kithi_record *kithi_record_of(const kithi_entity_index *index, kith_entity entity) {
    return &index->records.items[kith_entity_slot(entity)];
}

/* The record of any number that is a handle of its slot's generation; else NULL. */
KITHI_HOT kithi_record *kithi_current_record(const kithi_entity_index *index, uint64_t number) {
    if (kith_entity_slot(number) >= index->records.count) return NULL;
    kithi_record *record = kithi_record_of(index, number);
    return record->generation == kithi_generation(number) ? record : NULL;
}

/* The record of any number that is a living entity; else NULL. */
KITHI_HOT kithi_record *kithi_living_record(const kithi_entity_index *index, uint64_t number) {
    kithi_record *record = kithi_current_record(index, number);
    return record && record->table >= KITHI_FIRST_TABLE ? record : NULL;
}

static inline void kithi_record_place(kithi_record *record, uint32_t table, uint32_t row) {
    record->table = table & KITHI_LAST_TABLE;
    record->row = row;
}

/* The living entity in a slot, or KITH_NULL. */
kith_entity kithi_entity_in_slot(const kithi_entity_index *index, size_t slot);

bool kithi_entity_index_grow(kithi_heap *heap, kithi_entity_index *index, size_t count,
                             kithi_fault *fault);

/* Makes sure that `count` handles can be issued. */
static inline bool kithi_reserve_handles(kithi_heap *heap, kithi_entity_index *index, size_t count,
                                         kithi_fault *fault) {
    return count <= index->free_count + (index->records.capacity - index->records.count) ||
           kithi_entity_index_grow(heap, index, count, fault);
}

/* The slot that will be issued after `slot`, or first if that is KITHI_NONE. */
uint32_t kithi_upcoming_slot(const kithi_entity_index *index, uint32_t slot);

/* Issues a reserved handle, for an entity at this place. */
KITHI_HOT kith_entity kithi_issue_handle(kithi_entity_index *index, uint32_t table, uint32_t row) {
    uint32_t slot = index->first_free;
    kithi_record record = {.generation = 1};
    if (slot == KITHI_NONE) {
        slot = (uint32_t)index->records.count++;
    } else {
        record = index->records.items[slot];
        index->first_free = record.row;
        index->free_count--;
    }
    kithi_record_place(&record, table, row);
    index->records.items[slot] = record;
    return kithi_entity(slot, record.generation);
}

/* Ends a handle for good. Its slot is in no slot map. */
KITHI_HOT void kithi_retire_handle(kithi_entity_index *index, kith_entity entity) {
    const uint64_t generation = kithi_generation(entity) + 1;
    *kithi_record_of(index, entity) =
        (kithi_record){.generation = generation & KITHI_LAST_GENERATION, .row = index->first_free};
    if (KITHI_UNLIKELY(generation == KITHI_LAST_GENERATION)) return;
    index->first_free = kith_entity_slot(entity);
    index->free_count++;
}

/* Undoes the latest kithi_issue_handle() that is not yet undone, for a handle that nobody has
 * seen. `slots_before` is how many slots there were before any of them. */
void kithi_take_back_handle(kithi_entity_index *index, kith_entity entity, size_t slots_before);

#endif
