#include "state/save/reader.h"

#include "base/arithmetic.h"
#include "base/hash.h"

#include <string.h>

void kithi_note_bad_save(kithi_fault *fault, const char *reason) {
    KITHI_FAIL(fault, KITHI_FAULT_BAD_SAVE, .text = reason);
}

static bool has_bytes(const kithi_reader *in, size_t count, size_t size) {
    return kithi_require(in, kithi_bytes_for(count, size) <= (size_t)(in->end - in->at),
                         "it counts more than it holds");
}

const unsigned char *kithi_read_bytes(kithi_reader *in, size_t count, size_t size) {
    const unsigned char *bytes = in->at;
    if (!has_bytes(in, count, size)) return NULL;
    in->at += count * size;
    return bytes;
}

const unsigned char *kithi_read_block(kithi_reader *in, size_t *size) {
    const unsigned char *header = kithi_read_bytes(in, 1, KITHI_U64_SIZE);
    const uint64_t claimed = header ? kithi_number_at(header, KITHI_U64_SIZE) : 0;
    *size = claimed < SIZE_MAX ? (size_t)claimed : SIZE_MAX;
    return header ? kithi_read_bytes(in, *size, 1) : NULL;
}

static bool read_number(kithi_reader *in, uint32_t *number, size_t width) {
    const unsigned char *bytes = kithi_read_bytes(in, 1, width);
    *number = bytes ? (uint32_t)kithi_number_at(bytes, width) : 0;
    return bytes != NULL;
}

bool kithi_read_u8(kithi_reader *in, uint32_t *number) {
    return read_number(in, number, KITHI_U8_SIZE);
}

bool kithi_read_u32(kithi_reader *in, uint32_t *number) {
    return read_number(in, number, KITHI_U32_SIZE);
}

bool kithi_read_count(kithi_reader *in, size_t size, uint32_t *count) {
    return kithi_read_u32(in, count) && has_bytes(in, *count, size);
}

bool kithi_read_text(kithi_reader *in, kithi_saved_text *text) {
    uint32_t length = 0;
    const unsigned char *bytes =
        kithi_read_u32(in, &length) ? kithi_read_bytes(in, length, 1) : NULL;
    *text = (kithi_saved_text){(const char *)bytes, length};
    return bytes && kithi_require(in, length && !memchr(bytes, '\0', length),
                                  "a name is empty, or holds a NUL");
}

const char *kithi_read_name(kithi_reader *in) {
    kithi_saved_text text;
    char *name = kithi_read_text(in, &text) ? kithi_scratch_for(in, text.length + 1, 1) : NULL;
    return name ? memcpy(name, text.bytes, text.length) : NULL;
}

kithi_text kithi_begin_line(const kithi_reader *in) {
    enum { LONGEST_NAME = 60 };
    return kithi_text_into(in->line, KITHI_LINE_SIZE, LONGEST_NAME);
}

bool kithi_note_loss(kithi_reader *in) {
    if (in->desc.refuse_loss) return KITHI_FAIL(in->fault, KITHI_FAULT_LOSS, .name = in->line);
    const size_t size = strlen(in->line) + 1;
    const uint64_t key = kithi_hash_key(in->line, size);
    if (!in->desc.on_loss || kithi_map_find(&in->noted, key)) return true;
    kithi_loss *loss = kithi_room_for(in, 1, sizeof *loss + size);
    if (!loss || !kithi_allocated(in->fault, kithi_map_reserve(&in->store->heap, &in->noted, 1)))
        return false;
    kithi_map_insert(&in->noted, key);
    memcpy(loss->note, in->line, size);
    *(in->last_loss ? &in->last_loss->next : &in->first_loss) = loss;
    in->last_loss = loss;
    return true;
}

static void *room_in(kithi_reader *in, kithi_arena *arena, size_t count, size_t size) {
    const size_t bytes = kithi_bytes_for(kithi_max(count, 1), size);
    void *room = kithi_arena_take(&in->store->heap, arena, bytes, KITHI_ALIGN);
    return kithi_allocated(in->fault, room != NULL) ? memset(room, 0, bytes) : NULL;
}

void *kithi_room_for(kithi_reader *in, size_t count, size_t size) {
    return room_in(in, &in->arena, count, size);
}

void *kithi_scratch_for(kithi_reader *in, size_t count, size_t size) {
    return room_in(in, &in->scratch, count, size);
}
