/* The calls that save. A save is put together in memory, so that a failure writes nothing. */
#include "base/file.h"
#include "base/hash.h"
#include "state/format.h"
#include "state/write.h"
#include "world/report.h"
#include "world/vet.h"

#include <kith/save.h>

typedef struct buffer {
    kithi_sink sink;
    kithi_heap *heap;
} buffer;

static bool grow(kithi_sink *sink, size_t wanted) {
    enum { FIRST_CAPACITY = 4096 };
    kithi_heap *heap = KITHI_OWNER(sink, buffer, sink)->heap;
    const size_t capacity = kithi_max(sink->count + kithi_min(wanted, SIZE_MAX / 2),
                                      kithi_max(sink->capacity * 2, FIRST_CAPACITY));
    unsigned char *bytes =
        kithi_resize(heap, sink->bytes, sink->capacity, capacity, sink->count, KITHI_ALIGN);
    if (!bytes) return false;
    sink->bytes = bytes;
    sink->capacity = capacity;
    return true;
}

static bool put_save(kith_world *world, kithi_sink *sink) {
    kithi_put_bytes(sink, KITHI_MAGIC, KITHI_MAGIC_SIZE);
    kithi_put_u32(sink, KITH_SAVE_VERSION);
    kithi_put_u64(sink, 0); /* for the size */
    if (!kithi_write_body(sink, world->core, &world->fault)) return false;
    if (!sink->has_failed) {
        kithi_write_number(sink->bytes + KITHI_SIZE_OFFSET, sink->count + KITHI_U64_SIZE,
                           KITHI_U64_SIZE);
        kithi_put_u64(sink, kithi_hash_key(sink->bytes, sink->count));
    }
    return kithi_allocated(&world->fault, !sink->has_failed);
}

static bool write_file(const kith_world *world, const char *path, const void *bytes, size_t size) {
    const char *flaw = kithi_replace_file(path, bytes, size);
    return !flaw || KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_FILE, .name = path, .text = flaw);
}

static bool write_stream(kith_world *world, const kith_stream *out, const void *bytes,
                         size_t size) {
    const size_t written = out->write(bytes, size, out->ctx);
    return written == size || KITHI_FAIL(&world->fault, KITHI_FAULT_STREAM, .number = written);
}

/* To the stream if there is one, else to the path. */
static bool save(kith_world *world, const kith_stream *out, const char *path) {
    buffer whole = {.sink = {.make_room = grow}, .heap = world->heap};
    const kithi_sink *sink = &whole.sink;
    const bool succeeded = kithi_vet_idle(world) && put_save(world, &whole.sink) &&
                           (out ? write_stream(world, out, sink->bytes, sink->count)
                                : write_file(world, path, sink->bytes, sink->count));
    kithi_free(whole.heap, sink->bytes, sink->capacity, KITHI_ALIGN);
    return succeeded;
}

kith_status kith_save(const kith_world *world, const kith_stream *out) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(
        world, __func__,
        kithi_vet_given(world, out, "the stream") &&
            kithi_vet_given(world, out->write ? out : NULL, "the stream's write") &&
            save(kithi_unconst(world), out, NULL));
}

kith_status kith_save_file(const kith_world *world, const char *path) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__,
                          kithi_vet_given(world, path, "the path") &&
                              save(kithi_unconst(world), NULL, path));
}

kith_status kith_replace_file(const kith_world *world, const char *path, const void *bytes,
                              size_t size) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__,
                          kithi_vet_given(world, path, "the path") &&
                              kithi_vet_array(world, bytes, size, "bytes") &&
                              write_file(world, path, bytes, size));
}
