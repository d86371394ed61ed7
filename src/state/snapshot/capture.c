#include "state/snapshot/capture.h"

#include "storage/relations/names.h"

#include <string.h>

/* A block that has been mostly unused for this many takes is given back. */
enum { GRACE_TAKES = 32 };

static bool check_copies(const kithi_part *part, kithi_fault *fault) {
    for (uint32_t i = kithi_first_value_column(part); i < part->column_count; i++) {
        if (kithi_is_move_only(part->columns[i].type))
            return KITHI_FAIL(fault, KITHI_FAULT_NOT_COPYABLE, .id = part->columns[i].id);
    }
    return true;
}

/* What an image needs of a block, in whichever order its parts are laid there. */
typedef struct needs {
    size_t size, align, part_count;
} needs;

/* Counts each piece that copy_image() will carve, with the most padding that it can need. False,
 * with the fault, if a value cannot be copied. */
static bool measure(const kithi_image *live, needs *needed, kithi_fault *fault) {
    *needed = (needs){.size = kithi_size_of_order(live->store) +
                              live->entities.records.count * sizeof(kithi_record) +
                              live->timer_count * sizeof(kithi_timer) + 2 * (size_t)KITHI_ALIGN,
                      .align = KITHI_CACHE_LINE};
    kithi_part part;
    for (size_t position = 0; kithi_next_part(live, &position, &part); needed->part_count++) {
        if (!check_copies(&part, fault)) return false;
        needed->size += sizeof part + part.width * (sizeof(kithi_column) + sizeof(kith_id)) +
                        3 * (size_t)KITHI_ALIGN;
        for (uint32_t i = 0; i < part.column_count; i++) {
            const size_t align = part.columns[i].type->desc.align;
            needed->size += (size_t)part.count * part.columns[i].size + align;
            needed->align = kithi_max(needed->align, align);
        }
    }
    return true;
}

/* The arena is over a block that has been measured, so every piece fits. */
static KITHI_NOINLINE void *carve(kithi_arena *room, size_t size, size_t align) {
    void *piece = kithi_arena_try_take(room, size, align);
    assert(piece);
    return piece;
}

/* Moves a live part over to copies of its columns. */
static void copy_part(const kithi_store *store, kithi_part *part, kithi_arena *room) {
    const size_t size = part->width * sizeof(kithi_column);
    kithi_column *columns = memcpy(carve(room, size, KITHI_ALIGN), part->columns, size);
    if (part->content == KITHI_TABLE) {
        kith_id *ids = carve(room, part->width * sizeof *ids, KITHI_ALIGN);
        kithi_table_write_signature(kithi_table_numbered(store, part->number), ids);
        part->signature = (kithi_signature){ids, part->width - 1};
    }
    for (uint32_t i = 0; i < part->column_count; i++) {
        const kithi_type *type = columns[i].type;
        columns[i].data = carve(room, part->count * type->desc.size, type->desc.align);
        kithi_copy_values(type, columns[i].data, part->columns[i].data, part->count);
    }
    part->columns = columns;
    if (part->content == KITHI_NAMES)
        kithi_retain_names((const void *)columns[1].data, part->count);
}

static void copy_image(kithi_capture *capture, kithi_image *live, size_t part_count) {
    kithi_arena room = {.at = {.next = capture->block, .room = capture->size}};
    const size_t size = live->entities.records.count * sizeof(kithi_record);
    kithi_record *records =
        memcpy(carve(&room, size, KITHI_ALIGN), live->entities.records.items, size);
    const size_t timers_size = live->timer_count * sizeof(kithi_timer);
    if (timers_size)
        live->timers = memcpy(carve(&room, timers_size, KITHI_ALIGN), live->timers, timers_size);
    kithi_order_tables(live, carve(&room, kithi_size_of_order(live->store), KITHI_ALIGN));
    kithi_part *parts = carve(&room, part_count * sizeof *parts, KITHI_ALIGN);
    for (size_t i = 0, position = 0; i < part_count; i++) {
        kithi_next_part(live, &position, &parts[i]);
        copy_part(live->store, &parts[i], &room);
    }

    kithi_image *copy = &capture->image;
    *copy = *live;
    copy->is_live = false;
    copy->entities.records.items = records;
    copy->parts = parts;
    copy->part_count = part_count;
}

static void drop_image(kithi_heap *heap, const kithi_image *image) {
    for (size_t at = 0; at < image->part_count; at++) {
        const kithi_part *part = &image->parts[at];
        if (part->content == KITHI_NAMES)
            kithi_release_names(heap, (const void *)part->columns[1].data, part->count);
        for (uint32_t i = kithi_first_value_column(part); i < part->column_count; i++)
            kithi_drop_values(part->columns[i].type, part->columns[i].data, part->count);
    }
}

bool kithi_capture_take(kithi_capture *capture, kithi_core *core, kithi_fault *fault) {
    kithi_heap *heap = &core->store.heap;
    kithi_image live = kithi_live_image(core);
    needs needed;
    if (!measure(&live, &needed, fault)) return false;

    /* A block that is too large will do if no smaller one can be had. */
    const bool fits = needed.size <= capture->size && needed.align <= capture->align;
    capture->small_takes = needed.size < capture->size / 4 ? capture->small_takes + 1 : 0;
    const size_t roomy = kithi_bytes_for(needed.size / 2, 3);
    char *block =
        !fits || capture->small_takes > GRACE_TAKES ? kithi_alloc(heap, roomy, needed.align) : NULL;
    if (!kithi_allocated(fault, fits || block)) return false;

    drop_image(heap, &capture->image);
    if (block) {
        kithi_free(heap, capture->block, capture->size, capture->align);
        capture->block = block;
        capture->size = roomy;
        capture->align = needed.align;
    }
    copy_image(capture, &live, needed.part_count);
    return true;
}

bool kithi_check_capture(const kithi_capture *capture, kithi_fault *fault) {
    for (size_t i = 0; i < capture->image.part_count; i++) {
        if (!check_copies(&capture->image.parts[i], fault)) return false;
    }
    return true;
}

void kithi_capture_free(kithi_heap *heap, kithi_capture *capture) {
    drop_image(heap, &capture->image);
    kithi_free(heap, capture->block, capture->size, capture->align);
}
