#include "state/snapshot.h"

#include "state/install.h"
#include "storage/names.h"
#include "world/report.h"
#include "world/vet.h"

#include <string.h>

/* A block that has been mostly unused for this many takes is given back. */
enum { GRACE_TAKES = 32 };

static bool vet_copies(const kithi_image *image, kithi_fault *fault) {
    kithi_part part;
    for (size_t position = 0; kithi_next_part(image, &position, &part);) {
        for (uint32_t i = kithi_structure_of(&part); i < part.column_count; i++) {
            if (kithi_is_move_only(part.columns[i].type))
                return KITHI_FAIL(fault, KITHI_FAULT_NOT_COPYABLE, .id = part.columns[i].id);
        }
    }
    return true;
}

/* What an image needs of a block, in whichever order its parts are laid there. */
typedef struct needs {
    size_t size, align, part_count;
} needs;

static needs measure(const kithi_image *live) {
    needs needed = {.size = kithi_size_of_order(live->store) +
                            live->entities.records.count * sizeof(kithi_record) + KITHI_ALIGN,
                    .align = KITHI_CACHE_LINE};
    kithi_part part;
    for (size_t position = 0; kithi_next_part(live, &position, &part); needed.part_count++) {
        needed.size += sizeof part + part.width * (sizeof(kithi_column) + sizeof(kith_id)) +
                       3 * (size_t)KITHI_ALIGN;
        for (uint32_t i = 0; i < part.column_count; i++) {
            const size_t align = part.columns[i].type->desc.align;
            needed.size += (size_t)part.count * part.columns[i].size + align;
            needed.align = kithi_max(needed.align, align);
        }
    }
    return needed;
}

static void *carve(char **next, size_t size, size_t align) {
    char *piece = *next + ((0 - (uintptr_t)*next) & (align - 1));
    *next = piece + size;
    return piece;
}

static void copy_part(const kithi_store *store, kithi_part *part, char **next) {
    const size_t size = part->width * sizeof(kithi_column);
    kithi_column *columns = memcpy(carve(next, size, KITHI_ALIGN), part->columns, size);
    if (part->content == KITHI_TABLE) {
        kith_id *ids = carve(next, part->width * sizeof *ids, KITHI_ALIGN);
        kithi_table_write_signature(kithi_table_numbered(store, part->number), ids);
        part->signature = (kithi_signature){ids, part->width - 1};
    }
    for (uint32_t i = 0; i < part->column_count; i++) {
        const kithi_type *type = columns[i].type;
        columns[i].data = carve(next, part->count * type->desc.size, type->desc.align);
        kithi_copy_values(type, columns[i].data, part->columns[i].data, part->count);
    }
    part->columns = columns;
    if (part->content == KITHI_NAMES) kithi_hold_names((const void *)columns[1].data, part->count);
}

static kithi_image copy_image(const kithi_image *live, size_t part_count, char *next) {
    kithi_image copy = *live;
    copy.is_live = false;
    const size_t size = live->entities.records.count * sizeof(kithi_record);
    copy.entities.records.items =
        memcpy(carve(&next, size, KITHI_ALIGN), live->entities.records.items, size);
    uint64_t *order = carve(&next, kithi_size_of_order(live->store), KITHI_ALIGN);
    copy.parts = carve(&next, part_count * sizeof(kithi_part), KITHI_ALIGN);
    for (size_t position = 0; copy.part_count < part_count; copy.part_count++) {
        kithi_part *part = &copy.parts[copy.part_count];
        kithi_next_part_in_order(live, order, &position, part);
        copy_part(live->store, part, &next);
        copy.table_count += part->content == KITHI_TABLE;
    }
    return copy;
}

static void drop_image(kithi_heap *heap, const kithi_image *image) {
    for (size_t at = 0; at < image->part_count; at++) {
        const kithi_part *part = &image->parts[at];
        if (part->content == KITHI_NAMES)
            kithi_release_names(heap, (const void *)part->columns[1].data, part->count);
        for (uint32_t i = kithi_structure_of(part); i < part->column_count; i++)
            kithi_drop_values(part->columns[i].type, part->columns[i].data, part->count);
    }
}

static bool take(kith_snapshot *snapshot, kithi_fault *fault) {
    kithi_heap *heap = &snapshot->core->store.heap;
    const kithi_image live = kithi_live_image(snapshot->core);
    if (!vet_copies(&live, fault)) return false;

    const needs needed = measure(&live);
    const bool fits = needed.size <= snapshot->size && needed.align <= snapshot->align;
    snapshot->small_takes = needed.size < snapshot->size / 4 ? snapshot->small_takes + 1 : 0;
    const size_t roomy = needed.size + needed.size / 2;
    char *block = !fits || snapshot->small_takes > GRACE_TAKES
                      ? kithi_alloc(heap, roomy, needed.align)
                      : NULL;
    if (!kithi_allocated(fault, fits || block)) return false;

    drop_image(heap, &snapshot->image);
    if (block) {
        kithi_free(heap, snapshot->block, snapshot->size, snapshot->align);
        snapshot->block = block;
        snapshot->size = roomy;
        snapshot->align = needed.align;
    }
    snapshot->image = copy_image(&live, needed.part_count, snapshot->block);
    return true;
}

static void free_snapshot(kithi_heap *heap, kith_snapshot *snapshot) {
    drop_image(heap, &snapshot->image);
    kithi_unlink(&snapshot->link);
    kithi_free(heap, snapshot->block, snapshot->size, snapshot->align);
    kithi_free(heap, snapshot, sizeof *snapshot, KITHI_ALIGN);
}

static void free_snapshots(kithi_core *core) {
    while (!kithi_list_is_empty(&core->snapshots))
        free_snapshot(&core->store.heap, KITHI_OWNER(core->snapshots.next, kith_snapshot, link));
}

kith_snapshot *kith_snapshot_new(kith_world *world) {
    if (!kithi_admits(world, __func__) ||
        kithi_conclude(world, __func__, kithi_vet_not_worker(world)) != KITH_OK)
        return NULL;
    kith_snapshot *snapshot = kithi_alloc_zeroed(kithi_heap_of(world), sizeof *snapshot);
    if (snapshot) {
        snapshot->core = world->core;
        kithi_list_append(&world->core->snapshots, &snapshot->link);
        world->core->free_snapshots = free_snapshots;
    }
    kithi_conclude(world, __func__, kithi_allocated(&world->fault, snapshot != NULL));
    return snapshot;
}

void kith_snapshot_free(kith_snapshot *snapshot) {
    if (snapshot && kithi_admits(&snapshot->core->view, __func__))
        free_snapshot(&snapshot->core->store.heap, snapshot);
}

kith_status kith_snapshot_take(kith_snapshot *snapshot) {
    kith_world *world = snapshot ? &snapshot->core->view : NULL;
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__, kithi_vet_idle(world) && take(snapshot, &world->fault));
}

kith_status kith_snapshot_restore(const kith_snapshot *snapshot) {
    kith_world *world = snapshot ? &snapshot->core->view : NULL;
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    /* A type may have got other hooks since the take. */
    return kithi_conclude(world, __func__,
                          kithi_vet_idle(world) && kithi_vet_taken(snapshot, &world->fault) &&
                              vet_copies(&snapshot->image, &world->fault) &&
                              kithi_install(world, &snapshot->image, KITHI_RESTORE));
}
