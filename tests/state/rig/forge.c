#include "forge.h"

#include "base/hash.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { ROOM = 4096 };

void poke(Bytes save, size_t at, uint64_t number, size_t size) {
    expect(at + size <= save.size);
    for (size_t i = 0; i < size; i++) save.data[at + i] = (uint8_t)(number >> 8 * i);
}

void repair_checksum(Bytes save) {
    const size_t end = save.size - CHECKSUM_SIZE;
    poke(save, end, kithi_hash_key(save.data, end), CHECKSUM_SIZE);
}

static void append(Bytes *save, uint64_t number, size_t size) {
    save->size += size;
    expect(save->size <= ROOM);
    poke(*save, save->size - size, number, size);
}

/* Returns what follows the word. */
static const char *append_word(Bytes *save, const char *word) {
    const size_t length = strcspn(word, " )");
    if (*word == '\'') {
        append(save, length - 1, 4);
        for (size_t i = 1; i < length; i++) append(save, (uint8_t)word[i], 1);
    } else {
        append(save, strtoull(word + (*word == '#'), NULL, 0), *word == '#' ? 1 : 4);
    }
    return word + length;
}

static void append_section(Bytes *save, const char *words, const char *otherwise) {
    size_t list_at = 0;
    for (const char *at = words ? words : otherwise; *at;) {
        if (*at == '(') {
            list_at = save->size;
            append(save, 0, 4);
        }
        if (*at == ')') poke(*save, list_at, (save->size - list_at) / 4 - 1, 4);
        at = strchr("( )", *at) ? at + 1 : append_word(save, at);
    }
}

Bytes forged(Draft draft) {
    Bytes save = {scratch(ROOM, 1), 0};
    append_section(&save, NULL, "#0x89 #0x6B #0x69 #0x74 #0x68 #0x0D #0x0A #0x1A 1 0 0");
    append_section(&save, draft.clock, "0 0");
    append_section(&save, draft.generations, "(1 1 1 1 2)");
    append_section(&save, draft.free, "(4)");
    append_section(&save, draft.living, "(0 1 2 3)");
    append_section(&save, draft.types, "0");
    append_section(&save, draft.lists, "");
    append_section(&save, draft.unreleased, "()");
    append_section(&save, draft.names, "()");
    append_section(&save, draft.sections, "");
    append(&save, 0, CHECKSUM_SIZE);
    if (draft.sections) poke(save, VERSION_AT, 2, 4);
    poke(save, SIZE_AT, save.size, 8);
    repair_checksum(save);
    return save;
}

kith_status load_frugally(Bytes save) {
    const size_t before = heap.peak_bytes = heap.live_bytes;
    const kith_status status = load_from(&(Tape){.bytes = save});
    expect(heap.peak_bytes - before <= (size_t)32 * 1024 + 100 * save.size);
    return status;
}
