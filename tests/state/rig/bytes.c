#include "bytes.h"

#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t *with_room(Bytes bytes, size_t capacity) {
    uint8_t *room = scratch(capacity, 1);
    return bytes.size > 0 ? memcpy(room, bytes.data, bytes.size) : room;
}

kith_status save_to(Tape *tape) {
    return kith_save(world, &(kith_stream){.write = write_tape, .ctx = tape});
}

kith_status load_from(Tape *tape) {
    return kith_load(world, &(kith_stream){.read = read_tape, .ctx = tape});
}

Bytes saved(void) {
    kith_buffer buffer = {0};
    expect_ok(kith_save_memory(world, &buffer));
    const Bytes save = copy_of((Bytes){buffer.bytes, buffer.size});
    kith_buffer_free(&buffer);
    return save;
}

kith_status load(Bytes save) {
    return kith_load_memory(world, save.data, save.size, NULL);
}

static void keep_note(const char *note, void *ctx) {
    write_tape(note, strlen(note), ctx);
    write_tape("\n", 1, ctx);
}

kith_status load_noting(Bytes save, kith_load_desc desc, const char **notes) {
    Tape lines = {0};
    desc.on_loss = keep_note;
    desc.ctx = &lines;
    const kith_stream in = stream_on(&(Tape){.bytes = save});
    const kith_status status = kith_load_with(world, &in, &desc);
    *notes = (const char *)with_room(lines.bytes, lines.bytes.size + 1);
    return status;
}

Bytes saved_before_restart(void) {
    const Bytes save = saved();
    expect(save.size > 0);
    uint8_t *kept = malloc(save.size);
    expect(kept != NULL);
    memcpy(kept, save.data, save.size);
    restart_world();
    const Bytes copy = copy_of((Bytes){kept, save.size});
    free(kept);
    return copy;
}

Bytes copy_of(Bytes bytes) {
    return (Bytes){with_room(bytes, bytes.size), bytes.size};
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
