#include "bytes.h"

#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t read_tape(void *dst, size_t size, void *ctx) {
    Tape *tape = ctx;
    size = least(size, tape->bytes.size - tape->read);
    if (size > 0) memcpy(dst, tape->bytes.data + tape->read, size);
    tape->read += size;
    return size;
}

static size_t write_tape(const void *src, size_t size, void *ctx) {
    Tape *tape = ctx;
    Bytes *bytes = &tape->bytes;
    if (tape->limit) size = least(size, tape->limit - bytes->size);
    if (bytes->size + size > tape->capacity) {
        tape->capacity = 2 * (bytes->size + size);
        uint8_t *room = scratch(tape->capacity, 1);
        if (bytes->size > 0) memcpy(room, bytes->data, bytes->size);
        bytes->data = room;
    }
    if (size > 0) memcpy(bytes->data + bytes->size, src, size);
    bytes->size += size;
    return size;
}

kith_stream stream_on(Tape *tape) {
    return (kith_stream){read_tape, write_tape, tape};
}

kith_status save_to(Tape *tape) {
    return kith_save(world, &(kith_stream){.write = write_tape, .ctx = tape});
}

kith_status load_from(Tape *tape) {
    return kith_load(world, &(kith_stream){.read = read_tape, .ctx = tape});
}

Bytes saved(void) {
    Tape tape = {0};
    expect_ok(save_to(&tape));
    return tape.bytes;
}

kith_status load(Bytes save) {
    return load_from(&(Tape){.bytes = save});
}

Bytes saved_before_restart(void) {
    const Bytes save = saved();
    uint8_t *kept = malloc(save.size);
    expect(kept != NULL);
    memcpy(kept, save.data, save.size);
    restart_world();
    const Bytes copy = copy_of((Bytes){kept, save.size});
    free(kept);
    return copy;
}

Bytes copy_of(Bytes bytes) {
    return (Bytes){memcpy(scratch(bytes.size, 1), bytes.data, bytes.size), bytes.size};
}

bool same_bytes(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

Bytes contents_of(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_at(HERE, "cannot open %s", path);
    Tape tape = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        write_tape(block, size, &tape);
    }
    fclose(file);
    return tape.bytes;
}
