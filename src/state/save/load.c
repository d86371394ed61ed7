/* The calls that load. A save is read whole, parsed (contents.h), decoded (decode.h), checked
 * (verify.h) and made an image (arrange.h) before the world is touched (install.h). */
#include "base/file.h"
#include "base/hash.h"
#include "state/install.h"
#include "state/save/arrange.h"
#include "state/save/decode.h"
#include "state/save/format.h"
#include "state/save/verify.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/queue/defer.h"

#include <kith/save.h>

#include <errno.h>
#include <string.h>

/* A save as far as it has been read. Bytes that are the caller's are all there from the start, and
 * have no capacity. */
typedef KITHI_ARRAY(unsigned char) save_bytes;

static bool refuse(kith_world *world, const char *reason) {
    kithi_note_bad_save(&world->fault, reason);
    return false;
}

/* The room grows with what has really come, whatever size the header claims. Its steps are aimed at
 * that size, so that the last one copies only a quarter of the save. Without a stream, nothing more
 * comes. */
static bool read_up_to(kith_world *world, const kith_stream *in, save_bytes *save, uint64_t size) {
    enum { FIRST_READ = 1024, GROWTH = 4 };
    while (save->count < size) {
        if (!in) return refuse(world, save->count ? "it is cut short" : "it is empty");
        uint64_t end = size;
        while (end / GROWTH > kithi_max(save->count, FIRST_READ)) end /= GROWTH;
        const size_t wanted = (size_t)(end < SIZE_MAX ? end : SIZE_MAX) - save->count;
        if (!kithi_allocated(&world->fault,
                             KITHI_ARRAY_RESIZE(world->heap, save, save->count + wanted)))
            return false;
        const size_t got = in->read(save->items + save->count, wanted, in->ctx);
        save->count += got <= wanted ? got : 0;
        if (got != wanted) in = NULL;
    }
    return true;
}

/* What is not a save at all is called that, even if it is shorter than a header. */
static bool read_save(kith_world *world, const kith_stream *in, save_bytes *save) {
    const bool has_header = read_up_to(world, in, save, KITHI_HEADER_SIZE);
    if (!save->items) return false;
    if (memcmp(save->items, KITHI_MAGIC, kithi_min(save->count, KITHI_MAGIC_SIZE)) != 0)
        return refuse(world, "it does not begin as one");
    if (!has_header) return false;

    const uint64_t version = kithi_number_at(save->items + KITHI_MAGIC_SIZE, KITHI_U32_SIZE);
    const uint64_t size = kithi_number_at(save->items + KITHI_SIZE_OFFSET, KITHI_U64_SIZE);
    if (version > KITH_SAVE_VERSION)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_NEWER_SAVE, .number = version);
    if (version == 0 || size < KITHI_HEADER_SIZE + KITHI_U64_SIZE)
        return refuse(world, "its header is corrupt");
    if (!read_up_to(world, in, save, size)) return false;

    save->count = (size_t)size;
    const size_t summed = save->count - KITHI_U64_SIZE;
    return kithi_hash_key(save->items, summed) ==
               kithi_number_at(save->items + summed, KITHI_U64_SIZE) ||
           refuse(world, "its checksum is wrong");
}

static void free_save(kith_world *world, save_bytes *save) {
    if (save->capacity) KITHI_ARRAY_FREE(world->heap, save);
}

/* The save's bytes, and then the scratch, are freed before the next step takes more. */
static bool load(kith_world *world, save_bytes *save, const kith_load_desc *desc, char *line) {
    kithi_store *store = kithi_store_of(world);
    kithi_reader in = {.at = save->items + KITHI_HEADER_SIZE,
                       .end = save->items + save->count - KITHI_U64_SIZE,
                       .version = kithi_u32_at(save->items + KITHI_MAGIC_SIZE, 0),
                       .store = store,
                       .arena.is_used_once = true,
                       .scratch.is_used_once = true,
                       .fault = &world->fault};
    in.line = line;
    if (desc) in.desc = *desc;
    kithi_contents contents = {0};
    bool succeeded = kithi_read_contents(&in, &contents) && kithi_decode_contents(&in, &contents);
    free_save(world, save);
    kithi_map_free(&store->heap, &in.noted);
    succeeded = succeeded && kithi_verify_contents(&in, &contents);
    if (succeeded) kithi_free_skipped_objects(&contents);
    succeeded = succeeded && kithi_arrange(&in, &contents);
    kithi_arena_free(&store->heap, &in.scratch);
    succeeded = succeeded && kithi_install(world, &contents.image, KITHI_LOAD);
    if (succeeded) kithi_fill_tables(store, &contents);
    kithi_drop_contents(&store->heap, &contents, succeeded);
    for (const kithi_loss *loss = in.first_loss; succeeded && loss; loss = loss->next)
        in.desc.on_loss(loss->note, in.desc.ctx);
    kithi_arena_free(&store->heap, &in.arena);
    return succeeded;
}

static kith_status load_if_read(kith_world *world, const char *call, bool was_read,
                                save_bytes *save, const kith_load_desc *desc) {
    char line[KITHI_LINE_SIZE];
    const bool succeeded = was_read && load(world, save, desc, line);
    free_save(world, save);
    const kith_status status = kithi_conclude_reset(world, call, succeeded);
    world->fault.name = NULL; /* it may point into this frame */
    return status;
}

static kith_status load_stream(kith_world *world, const char *call, const kith_stream *in,
                               const kith_load_desc *desc) {
    if (!kithi_admits(world, call)) return kithi_refusal(world);
    if (!kithi_check_given(world, in, "the stream") ||
        !kithi_check_given(world, in->read ? in : NULL, "the stream's read") ||
        !kithi_check_idle(world))
        return kithi_report(world, call);
    save_bytes save = {0};
    return load_if_read(world, call, read_save(world, in, &save), &save, desc);
}

kith_status kith_load(kith_world *world, const kith_stream *in) {
    return load_stream(world, __func__, in, NULL);
}

kith_status kith_load_with(kith_world *world, const kith_stream *in, const kith_load_desc *desc) {
    return load_stream(world, __func__, in, desc);
}

kith_status kith_load_memory(kith_world *world, const void *bytes, size_t size,
                             const kith_load_desc *desc) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_array(world, bytes, size, "bytes") || !kithi_check_idle(world))
        return kithi_report(world, __func__);
    save_bytes save = {.items = kithi_unconst(bytes), .count = size};
    return load_if_read(world, __func__, read_save(world, NULL, &save), &save, desc);
}

static size_t read_from_file(void *out, size_t size, void *file) {
    return fread(out, 1, size, file);
}

static bool read_file(kith_world *world, const char *path, save_bytes *save) {
    FILE *file = kithi_open_to_read(path);
    bool succeeded = file &&
                     read_save(world, &(kith_stream){.read = read_from_file, .ctx = file}, save) &&
                     (fgetc(file) == EOF || refuse(world, "the file goes on after it"));
    if (!file || ferror(file))
        succeeded =
            KITHI_FAIL(&world->fault, KITHI_FAULT_FILE, .name = path, .text = strerror(errno));
    if (file) (void)fclose(file);
    return succeeded;
}

static kith_status load_file(kith_world *world, const char *call, const char *path,
                             const kith_load_desc *desc) {
    if (!kithi_admits(world, call)) return kithi_refusal(world);
    if (!kithi_check_given(world, path, "the path") || !kithi_check_idle(world))
        return kithi_report(world, call);
    save_bytes save = {0};
    return load_if_read(world, call, read_file(world, path, &save), &save, desc);
}

kith_status kith_load_file(kith_world *world, const char *path) {
    return load_file(world, __func__, path, NULL);
}

kith_status kith_load_file_with(kith_world *world, const char *path, const kith_load_desc *desc) {
    return load_file(world, __func__, path, desc);
}
