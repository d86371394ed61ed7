#include "storage/journal.h"

#include "base/arithmetic.h"

#include <string.h>

enum { FEWEST_ENTRIES = 64, LOOSE_RATIO = 8 };

static void free_ring(kithi_heap *heap, kithi_journal *journal) {
    journal->first = journal->end;
    KITHI_ARRAY_FREE(heap, &journal->entries);
}

KITHI_COLD void kithi_journal_subscribe(kithi_heap *heap, kithi_journal *journal,
                                        kithi_journal_reader *reader, kithi_type *type,
                                        bool is_joining) {
    size_t *readers = type ? &type->journal_readers : &journal->readers_of_everything;
    if (is_joining) {
        if (type && !type->journal_bit)
            type->journal_bit = 2U << journal->bits_given++ % (KITHI_JOURNAL_BITS - 1);
        reader->bits |= type ? type->journal_bit : KITHI_EVERYTHING_BIT;
        reader->position = journal->end;
        ++*readers;
        journal->readers++;
        journal->type_mask |= type ? kithi_type_bit(type->desc.id) : UINT64_MAX;
        return;
    }
    --*readers;
    if (--journal->readers) return;
    journal->type_mask = 0;
    free_ring(heap, journal);
}

KITHI_COLD void kithi_journal_widen(kithi_heap *heap, kithi_journal *journal, size_t count) {
    const size_t old_size = journal->entries.count;
    journal->most_wanted = kithi_max(journal->most_wanted, count);
    size_t size = old_size ? old_size : FEWEST_ENTRIES;
    while (size < count) size *= 2;
    if (!KITHI_ARRAY_EXTEND(heap, &journal->entries, size)) return;

    /* With the old ring repeated, each entry is also where the wider mask looks for it. */
    kithi_journal_entry *entries = journal->entries.items;
    for (size_t at = old_size; old_size && at < size; at += old_size)
        memcpy(entries + at, entries, old_size * sizeof *entries);
}

KITHI_COLD void kithi_journal_trim(kithi_heap *heap, kithi_journal *journal,
                                   const kithi_types *types) {
    if (journal->most_wanted &&
        journal->entries.count > LOOSE_RATIO * kithi_max(journal->most_wanted, FEWEST_ENTRIES)) {
        free_ring(heap, journal);
    }
    journal->most_wanted = 0;
    if (!journal->readers || journal->readers_of_everything) return;
    journal->type_mask = 0;
    for (size_t i = 0; i < types->by_place.count; i++) {
        const kithi_type *type = types->by_place.items[i];
        if (type && type->journal_readers) journal->type_mask |= kithi_type_bit(type->desc.id);
    }
}

static void mark_ends(kithi_journal *journal, uint32_t bits) {
    while (bits) journal->ends[kithi_take_bit(&bits)] = journal->end;
}

void kithi_journal_record(kithi_journal *journal, const kith_entity *entities, size_t count,
                          uint32_t bits) {
    if (!bits && !journal->readers_of_everything) return;
    bits |= KITHI_EVERYTHING_BIT;
    const size_t size = journal->entries.count;
    if (count > size) {
        kithi_journal_break(journal, bits);
        return;
    }
    for (size_t i = 0; i < count; i++)
        journal->entries.items[journal->end++ & (size - 1)] =
            (kithi_journal_entry){kith_entity_slot(entities[i]), bits};
    if (journal->end - journal->first > size) journal->first = journal->end - size;
    mark_ends(journal, bits);
}

void kithi_journal_break(kithi_journal *journal, uint32_t bits) {
    journal->first = ++journal->end;
    mark_ends(journal, bits);
}

bool kithi_journal_has_news(const kithi_journal *journal, kithi_journal_reader reader) {
    while (reader.bits) {
        if (journal->ends[kithi_take_bit(&reader.bits)] > reader.position) return true;
    }
    return false;
}

bool kithi_journal_can_catch_up(const kithi_journal *journal, kithi_journal_reader reader,
                                size_t most) {
    if (reader.position < journal->first) return !kithi_journal_has_news(journal, reader);
    for (; journal->end - reader.position > most; most--) {
        if (kithi_journal_read(journal, &reader) == KITHI_NONE) return true;
        if (most == 0) return false;
    }
    return true;
}

uint32_t kithi_journal_read(const kithi_journal *journal, kithi_journal_reader *reader) {
    if (reader->position < journal->first) reader->position = journal->end;
    while (reader->position != journal->end) {
        const kithi_journal_entry entry =
            journal->entries.items[reader->position++ & (journal->entries.count - 1)];
        if (entry.bits & reader->bits) return entry.slot;
    }
    return KITHI_NONE;
}
