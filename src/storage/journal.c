#include "storage/journal.h"

#include "base/arithmetic.h"

#include <string.h>

enum { FEWEST_ENTRIES = 64, LOOSE_RATIO = 8 };

void kithi_journal_subscribe(kithi_heap *heap, kithi_journal *journal, kithi_type *type,
                             bool is_joining) {
    size_t *readers = type ? &type->journal_readers : &journal->readers_of_everything;
    if (is_joining) {
        ++*readers;
        journal->readers++;
        journal->type_mask |= type ? kithi_type_bit(type->desc.id) : UINT64_MAX;
        return;
    }
    --*readers;
    if (--journal->readers) return;
    journal->type_mask = 0;
    kithi_journal_break(journal);
    KITHI_ARRAY_FREE(heap, &journal->slots);
}

void kithi_journal_widen(kithi_heap *heap, kithi_journal *journal, size_t count) {
    const size_t old_size = journal->slots.count;
    journal->most_wanted = kithi_max(journal->most_wanted, count);
    size_t size = old_size ? old_size : FEWEST_ENTRIES;
    while (size < count) size *= 2;
    if (!KITHI_ARRAY_EXTEND(heap, &journal->slots, size)) return;

    /* With the old ring repeated, each entry is also where the wider mask looks for it. */
    uint32_t *slots = journal->slots.items;
    for (size_t at = old_size; old_size && at < size; at += old_size)
        memcpy(slots + at, slots, old_size * sizeof *slots);
}

void kithi_journal_trim(kithi_heap *heap, kithi_journal *journal, const kithi_types *types) {
    if (journal->most_wanted &&
        journal->slots.count > LOOSE_RATIO * kithi_max(journal->most_wanted, FEWEST_ENTRIES)) {
        kithi_journal_break(journal);
        KITHI_ARRAY_FREE(heap, &journal->slots);
    }
    journal->most_wanted = 0;
    if (!journal->readers || journal->readers_of_everything) return;
    journal->type_mask = 0;
    for (size_t i = 0; i < types->by_place.count; i++) {
        const kithi_type *type = types->by_place.items[i];
        if (type && type->journal_readers) journal->type_mask |= kithi_type_bit(type->desc.id);
    }
}

void kithi_journal_record(kithi_journal *journal, const kith_entity *entities, size_t count) {
    const size_t size = journal->slots.count;
    if (count > size) {
        kithi_journal_break(journal);
        return;
    }
    for (size_t i = 0; i < count; i++)
        journal->slots.items[journal->end++ & (size - 1)] = kith_entity_slot(entities[i]);
    if (journal->end - journal->first > size) journal->first = journal->end - size;
}
