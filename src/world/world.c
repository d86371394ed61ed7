/* The calls that make, clear and free a world. */
#include "storage/table_index.h"
#include "world/report.h"
#include "world/vet.h"

static kith_world_desc with_defaults(const kith_world_desc *given) {
    kith_world_desc desc = given ? *given : (kith_world_desc){0};
    if (!desc.name) desc.name = "world";
    if (!desc.on_error) desc.on_error = kithi_print_error;
    return desc;
}

static bool check_allocator(const kith_allocator *allocator, kithi_fault *fault) {
    const bool is_whole = allocator->alloc && allocator->free;
    const bool is_absent = !allocator->alloc && !allocator->free && !allocator->resize;
    return is_whole || is_absent ||
           KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                      .text = "an allocator needs both alloc and free");
}

static kithi_core *new_core(const kith_world_desc *desc, kithi_fault *fault) {
    kithi_heap first_heap = kithi_heap_on(&desc->allocator);
    kithi_core *core = kithi_alloc_zeroed(&first_heap, sizeof *core);
    if (!kithi_allocated(fault, core != NULL)) return NULL;
    core->store.heap = first_heap;
    core->on_error = desc->on_error;
    core->error_ctx = desc->error_ctx;
    core->view.core = core;
    kithi_queue_reset(&core->store.heap, &core->view.queue);
    kithi_queries_init(&core->queries);

    kithi_heap *heap = &core->store.heap;
    core->name = kithi_string_copy(heap, desc->name);
    /* With room for a few loops, a plain iteration never needs memory. */
    if (kithi_allocated(fault, core->name && KITHI_ARRAY_RESERVE(heap, &core->view.loops, 1)) &&
        kithi_store_init(&core->store, fault))
        return core;
    kith_world_free(&core->view);
    return NULL;
}

kith_world *kith_world_new(const kith_world_desc *desc) {
    const kith_world_desc resolved = with_defaults(desc);
    kithi_fault fault;
    kithi_core *core =
        check_allocator(&resolved.allocator, &fault) ? new_core(&resolved, &fault) : NULL;
    if (core) return &core->view;
    kithi_report_unborn(&resolved, &fault, __func__);
    return NULL;
}

void kith_world_free(kith_world *world) {
    if (!world) return;
    kithi_core *core = world->core;
    kithi_store *store = &core->store;
    kithi_queue_free(store, &world->queue);
    kithi_arena_free(&store->heap, &world->scratch);
    KITHI_ARRAY_FREE(&store->heap, &world->loops);
    kithi_queries_free(store, &core->queries);
    kithi_map_free(&store->heap, &core->copy_of);
    kithi_map_free(&store->heap, &core->original_of);
    kithi_store_free(store);
    kithi_string_free(&store->heap, core->name);
    kithi_heap last_heap = store->heap;
    kithi_free(&last_heap, core, sizeof *core, KITHI_ALIGN);
}

kith_status kith_world_clear(kith_world *world) {
    if (!world) return KITH_ERR_ARGUMENT;
    if (!kithi_vet_idle(world)) return kithi_report(world, __func__);
    kithi_store *store = kithi_store_of(world);
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));) {
        if (table->has_pairs) kithi_queries_forget(&store->heap, table);
    }
    kithi_commit_clear(store);
    return KITH_OK;
}

const char *kith_world_name(const kith_world *world) {
    return world ? world->core->name : NULL;
}
