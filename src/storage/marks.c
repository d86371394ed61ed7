#include "storage/marks.h"

#include "base/arithmetic.h"

enum { LOOSE_FROM = 512 };

bool kithi_mark(kithi_heap *heap, kithi_marks *marks, const kith_entity *entities, size_t count) {
    if (!KITHI_ARRAY_RESERVE(heap, &marks->list, marks->list.count + count)) return false;
    for (size_t i = 0; i < count; i++) {
        const size_t slot = kith_entity_slot(entities[i]);
        if (kithi_is_marked(marks, entities[i])) continue;
        if (!KITHI_ARRAY_EXTEND(heap, &marks->bits, slot / 64 + 1)) return false;
        marks->bits.items[slot / 64] |= (uint64_t)1 << slot % 64;
        marks->list.items[marks->list.count++] = entities[i];
    }
    return true;
}

void kithi_clear_marks(kithi_marks *marks) {
    for (size_t i = 0; i < marks->list.count; i++)
        marks->bits.items[kith_entity_slot(marks->list.items[i]) / 64] = 0;
    marks->peak = kithi_max(marks->peak, marks->list.count);
    marks->list.count = marks->order.count = 0;
}

bool kithi_marks_are_loose(const kithi_marks *marks) {
    return marks->list.capacity > LOOSE_FROM;
}

void kithi_marks_trim(kithi_heap *heap, kithi_marks *marks, bool now) {
    if (now || (kithi_marks_are_loose(marks) && marks->peak < marks->list.capacity / 8)) {
        KITHI_ARRAY_FREE(heap, &marks->list);
        KITHI_ARRAY_FREE(heap, &marks->order);
        KITHI_ARRAY_FREE(heap, &marks->bits);
    }
    marks->peak = 0;
}
