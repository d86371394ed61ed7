/* The baselines' handles: a slot in the low 32 bits, and its generation above.
 *
 * Freeing a slot advances its generation, so a stale handle is recognised. Free slots form a list,
 * last freed first. All zero is an empty table. */
#ifndef BENCH_SLOTS_H
#define BENCH_SLOTS_H

#include "model/systems.h"
#include "support/fail.h"
#include "support/memory.h"

#include <stdbool.h>

typedef struct slot_record {
    uint32_t generation;
    uint32_t next_free; /* as slot_table::first_free */
} slot_record;

typedef struct slot_table {
    slot_record *records;
    size_t count, capacity;
    uint32_t first_free; /* the slot plus one; 0 for none */
} slot_table;

static inline uint32_t slot_of(handle entity) {
    return (uint32_t)entity;
}

static inline handle handle_in(const slot_table *slots, uint32_t slot) {
    return (handle)slots->records[slot].generation << 32 | slot;
}

static inline bool is_alive(const slot_table *slots, handle entity) {
    return slot_of(entity) < slots->count && handle_in(slots, slot_of(entity)) == entity;
}

static inline uint32_t living_slot(const slot_table *slots, handle entity) {
    if (!is_alive(slots, entity)) fail("a dead entity was changed");
    return slot_of(entity);
}

static inline uint32_t take_slot(slot_table *slots) {
    if (slots->first_free) {
        const uint32_t slot = slots->first_free - 1;
        slots->first_free = slots->records[slot].next_free;
        return slot;
    }
    if (slots->count == slots->capacity) {
        slots->capacity = grown_capacity(slots->capacity, slots->count + 1);
        slots->records = reallocate(slots->records, slots->capacity, sizeof(slot_record));
    }
    slots->records[slots->count] = (slot_record){0};
    return (uint32_t)slots->count++;
}

static inline void free_slot(slot_table *slots, uint32_t slot) {
    slots->records[slot].generation++;
    slots->records[slot].next_free = slots->first_free;
    slots->first_free = slot + 1;
}

#endif
