#include "storage/entity_index.h"

#include "base/arithmetic.h"
#include "base/pages.h"

enum { FIRST_CAPACITY = 64 };

kith_entity kithi_entity_in_slot(const kithi_entity_index *index, size_t slot) {
    if (slot >= index->records.count) return KITH_NULL;
    const kithi_record *record = &index->records.items[slot];
    if (kithi_record_table(record) < KITHI_FIRST_TABLE) return KITH_NULL;
    return kithi_entity((uint32_t)slot, kithi_record_generation(record));
}

bool kithi_capacity_for_handles(const kithi_entity_index *index, size_t count, size_t *capacity,
                                kithi_fault *fault) {
    const size_t new_slots = count - kithi_min(count, index->free_count);
    if (new_slots > KITHI_SLOT_LIMIT - index->records.count) {
        return KITHI_FAIL(fault, KITHI_FAULT_LIMIT, .text = "entities",
                          .number = KITHI_SLOT_LIMIT - 1);
    }
    const size_t needed = index->records.count + new_slots;
    const size_t doubled =
        kithi_min(kithi_max(index->records.capacity * 2, FIRST_CAPACITY), KITHI_SLOT_LIMIT);
    *capacity =
        needed <= index->records.capacity ? index->records.capacity : kithi_max(needed, doubled);
    return true;
}

void kithi_prefault_records(const kithi_heap *heap, const kithi_entity_index *index, size_t count) {
    if (heap->is_default)
        kithi_prefault(index->records.items + index->records.count,
                       kithi_min(count, index->records.capacity - index->records.count) *
                           sizeof(kithi_record));
}

bool kithi_entity_index_grow(kithi_heap *heap, kithi_entity_index *index, size_t count,
                             kithi_fault *fault) {
    size_t capacity = 0;
    if (!kithi_capacity_for_handles(index, count, &capacity, fault) ||
        !kithi_allocated(fault, KITHI_ARRAY_RESIZE(heap, &index->records, capacity)))
        return false;
    kithi_prefault_records(heap, index, count - kithi_min(count, index->free_count));
    return true;
}

uint32_t kithi_upcoming_slot(const kithi_entity_index *index, uint32_t slot) {
    const uint32_t first_new = (uint32_t)index->records.count;
    if (slot == KITHI_NONE) return kithi_next_slot(index);
    if (slot >= first_new) return slot + 1;
    const uint32_t next_free = index->records.items[slot].row;
    return next_free == KITHI_NONE ? first_new : next_free;
}

void kithi_take_back_handle(kithi_entity_index *index, kith_entity entity, size_t slots_before) {
    if (kith_entity_slot(entity) >= slots_before) {
        index->records.count--;
        return;
    }
    kithi_record_place(kithi_record_of(index, entity), KITHI_FREE_SLOT, index->first_free);
    index->first_free = kith_entity_slot(entity);
    index->free_count++;
}
