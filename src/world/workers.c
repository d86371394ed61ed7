#include "world/workers.h"

/* ---- Claiming handles ---- */

/* Makes room for more handles, under the monitor. Other work items are reading the records, so
 * those only get a block to move to later. */
static bool reserve_records(kithi_worker *worker, kithi_parallel_run *run, size_t handle_count) {
    const kithi_entity_index *index = &kithi_store_of(&worker->view)->entities;
    size_t capacity = 0;
    if (!kithi_capacity_for_handles(index, handle_count, &capacity, &worker->view.fault))
        return false;
    if (capacity <= kithi_max(index->records.capacity, run->larger_capacity)) return true;
    capacity = kithi_max(capacity, kithi_min(run->larger_capacity * 2, KITHI_SLOT_LIMIT));
    kithi_record *larger =
        kithi_alloc(&worker->heap, kithi_bytes_for(capacity, sizeof *larger), KITHI_ALIGN);
    if (!kithi_allocated(&worker->view.fault, larger != NULL)) return false;
    kithi_free(&worker->heap, run->larger_index, run->larger_capacity * sizeof *larger,
               KITHI_ALIGN);
    run->larger_index = larger;
    run->larger_capacity = capacity;
    return true;
}

/* The slot at a position of the sequence that the index is going to issue. */
static uint32_t slot_at(const kithi_entity_index *index, const kithi_free_view *view,
                        size_t position) {
    if (position >= index->free_count)
        return (uint32_t)(index->records.count + position - index->free_count);
    size_t known = kithi_min(position, view->handles.count - 1);
    uint32_t slot = kith_entity_slot(view->handles.items[known]);
    for (; known < position; known++) slot = kithi_upcoming_slot(index, slot);
    return slot;
}

static kith_entity upcoming_in(const kithi_entity_index *index, uint32_t slot) {
    return kithi_entity(slot, slot < index->records.count
                                  ? kithi_record_generation(&index->records.items[slot])
                                  : 1);
}

/* Brings the view up to date, with `wanted` handles or all that are free. The free slots are a
 * stack, so below the first handle that the view has at the same depth, nothing has changed. */
static bool refresh_free_view(kithi_heap *heap, const kithi_entity_index *index,
                              kithi_free_view *view, size_t wanted) {
    wanted = kithi_min(wanted, index->free_count);
    if (!KITHI_ARRAY_RESERVE(heap, &view->handles, wanted)) return false;
    kith_entity *handles = view->handles.items;
    const size_t old_count = view->rewrites == index->rewrites ? view->handles.count : 0;
    size_t first_kept = 0;
    size_t kept = 0;
    for (uint32_t slot = KITHI_NONE; first_kept < wanted; first_kept++) {
        slot = kithi_upcoming_slot(index, slot);
        const size_t old_place =
            first_kept + view->free_count - index->free_count; /* it may wrap */
        if (old_place >= old_count || handles[old_place] != upcoming_in(index, slot)) continue;
        kept = kithi_min(old_count - old_place, wanted - first_kept);
        memmove(handles + first_kept, handles + old_place, kept * sizeof *handles);
        break;
    }
    for (size_t i = 0; i < wanted; i++) {
        if (i == first_kept) i += kept;
        if (i < wanted)
            handles[i] =
                upcoming_in(index, kithi_upcoming_slot(index, i ? kith_entity_slot(handles[i - 1])
                                                                : KITHI_NONE));
    }
    view->handles.count = wanted;
    view->free_count = index->free_count;
    view->rewrites = index->rewrites;
    return true;
}

static kith_entity claim_next(const kithi_core *core, kithi_claims *claims) {
    const kithi_entity_index *index = &core->store.entities;
    claims->last_slot = claims->count++ ? kithi_upcoming_slot(index, claims->last_slot)
                                        : slot_at(index, &core->workers.free, claims->start);
    return upcoming_in(index, claims->last_slot);
}

static bool claim_as_worker(kithi_worker *worker, kith_entity *out, size_t count) {
    kithi_workers *workers = &worker->view.core->workers;
    kithi_parallel_run *run = workers->run;
    const kithi_entity_index *index = &kithi_store_of(&worker->view)->entities;
    const size_t from_block = kithi_min(count, worker->block_size - worker->block.count);
    const size_t end_of_blocks = run->overflow.start;
    if (!kithi_allocated(&worker->view.fault,
                         kithi_map_reserve(&worker->heap, &worker->handles, count)))
        return false;

    /* The first claim makes room for every block. */
    if (worker->block.count == 0 || from_block < count) {
        kithi_lock(&workers->monitor);
        while (from_block < count && run->done_count < worker->item) kithi_wait(&workers->monitor);
        if (!run->has_free_view)
            run->has_free_view = refresh_free_view(&worker->heap, index, &workers->free,
                                                   kithi_max(end_of_blocks, 1));
        const bool has_room =
            kithi_allocated(&worker->view.fault, run->has_free_view) &&
            reserve_records(worker, run,
                            end_of_blocks + (from_block < count
                                                 ? run->overflow.count + count - from_block
                                                 : 0));
        kithi_unlock(&workers->monitor);
        if (!has_room) return false;
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = claim_next(worker->view.core, i < from_block ? &worker->block : &run->overflow);
        kithi_map_insert(&worker->handles, out[i]);
    }
    return true;
}

bool kithi_claim_handles(kith_world *world, kith_entity *out, size_t count) {
    if (world->role == KITHI_WORKER_VIEW)
        return claim_as_worker(kithi_worker_of(world), out, count);
    kithi_store *store = kithi_store_of(world);
    if (!kithi_reserve_handles(&store->heap, &store->entities, count, &world->fault)) return false;
    for (size_t i = 0; i < count; i++)
        out[i] = kithi_issue_handle(&store->entities, KITHI_CLAIMED_SLOT, 0);
    return true;
}

bool kithi_has_claimed(const kith_world *world, kith_entity entity) {
    return world->role == KITHI_WORKER_VIEW && entity &&
           kithi_map_find(&kithi_worker_of(world)->handles, entity);
}

static void move_records(kithi_store *store, const kithi_parallel_run *run) {
    kithi_entity_index *index = &store->entities;
    memcpy(run->larger_index, index->records.items, index->records.count * sizeof(kithi_record));
    kithi_free(&store->heap, index->records.items, index->records.capacity * sizeof(kithi_record),
               KITHI_ALIGN);
    index->records.items = run->larger_index;
    index->records.capacity = run->larger_capacity;
}

/* Puts new slots at the bottom of the free ones, until there are `count`. */
static void extend_free_slots(kithi_entity_index *index, kithi_free_view *view, size_t count) {
    if (count <= index->free_count) return;
    uint32_t last = index->free_count ? slot_at(index, view, index->free_count - 1) : KITHI_NONE;
    for (; index->free_count < count; index->free_count++) {
        const uint32_t slot = (uint32_t)index->records.count++;
        index->records.items[slot] =
            (kithi_record){(uint64_t)1 << KITHI_GENERATION_SHIFT, KITHI_NONE};
        if (last == KITHI_NONE) {
            index->first_free = slot;
        } else {
            index->records.items[last].row = slot;
        }
        last = slot;
    }
}

/* Issues the `count` free slots that follow `before`, or the first ones if that is KITHI_NONE. */
static void issue_after(kithi_entity_index *index, uint32_t before, size_t count) {
    uint32_t next = kithi_upcoming_slot(index, before);
    for (index->free_count -= (uint32_t)count; count > 0; count--) {
        kithi_record *record = &index->records.items[next];
        next = record->row;
        kithi_record_place(record, KITHI_CLAIMED_SLOT, 0);
    }
    if (before == KITHI_NONE) {
        index->first_free = next;
    } else {
        index->records.items[before].row = next;
    }
}

/* The overflow counts as the block of one more item. */
static kithi_claims *block_of(const kithi_workers *workers, size_t item) {
    return item < workers->run->item_count ? &workers->all.items[item]->block
                                           : &workers->run->overflow;
}

/* At the end of a parallel run: has the index issue what the items claimed. What lies between their
 * claims stays free, in its order. It cannot fail. */
static void settle_claims(kithi_core *core) {
    const kithi_parallel_run *run = core->workers.run;
    if (!run->has_free_view) return;
    kithi_entity_index *index = &core->store.entities;
    kithi_free_view *view = &core->workers.free;
    if (run->larger_index) move_records(&core->store, run);

    size_t end = 0;
    for (size_t i = 0; i <= run->item_count; i++) {
        kithi_claims *block = block_of(&core->workers, i);
        if (!block->count) continue;
        block->slot_before = block->start ? slot_at(index, view, block->start - 1) : KITHI_NONE;
        end = block->start + block->count;
    }
    extend_free_slots(index, view, end);
    for (size_t i = run->item_count + 1; i-- > 0;) {
        const kithi_claims *block = block_of(&core->workers, i);
        if (block->count) issue_after(index, block->slot_before, block->count);
    }

    size_t kept = 0;
    for (size_t i = 0, first = 0; i <= run->item_count; i++) {
        const kithi_claims *block = block_of(&core->workers, i);
        const size_t stop = kithi_min(block->start, view->handles.count);
        if (first < stop) {
            memmove(view->handles.items + kept, view->handles.items + first,
                    (stop - first) * sizeof(kith_entity));
            kept += stop - first;
        }
        first = block->start + block->count;
    }
    view->handles.count = kept;
    view->free_count = index->free_count;
}

/* ---- Views and parallel runs ---- */

/* Views are written by different threads, so no two share a cache line. */
enum { WORKER_ALIGN = 128 };

static const size_t worker_size =
    (sizeof(kithi_worker) + WORKER_ALIGN - 1) / WORKER_ALIGN * WORKER_ALIGN;

bool kithi_reserve_workers(kithi_core *core, size_t item_count) {
    kithi_workers *workers = &core->workers;
    kithi_heap *heap = &core->store.heap;
    if (!KITHI_ARRAY_RESERVE(heap, &workers->all, item_count)) return false;
    while (workers->all.count < item_count) {
        kithi_worker *worker = kithi_alloc(heap, worker_size, WORKER_ALIGN);
        if (!worker) return false;
        *worker = (kithi_worker){.heap = *heap, .item = workers->all.count};
        worker->heap.bytes = 0;
        kithi_view_init(&worker->view, core, &worker->heap);
        kithi_set_role(&worker->view, KITHI_LENT_VIEW);
        worker->view.is_queueing = worker->view.is_force_deferred = true;
        workers->all.items[workers->all.count++] = worker;
    }
    return true;
}

void kithi_begin_parallel_run(kith_world *world, kithi_parallel_run *run) {
    kithi_workers *workers = &world->core->workers;
    for (size_t i = 0; i < run->item_count; i++) {
        kithi_worker *worker = workers->all.items[i];
        worker->is_done = false;
        worker->errors = (kithi_pending_errors){0};
        worker->view.last_error = KITH_OK;
        kithi_set_role(&worker->view, KITHI_WORKER_VIEW);
    }
    workers->run = run;
    workers->queue_uses_their_memory = true;
    kithi_set_role(world, KITHI_LENT_VIEW);
    workers->runs++;
    kithi_pause_loops(world);
}

void kithi_finish_item(kithi_worker *worker) {
    kithi_workers *workers = &worker->view.core->workers;
    kithi_parallel_run *run = workers->run;
    kithi_map_clear(&worker->heap, &worker->handles);
    kithi_lock(&workers->monitor);
    worker->is_done = true;
    while (run->done_count < run->item_count && workers->all.items[run->done_count]->is_done)
        run->done_count++;
    kithi_wake_all(&workers->monitor);
    kithi_unlock(&workers->monitor);
}

static void append_errors(kithi_pending_errors *errors, kithi_pending_errors more) {
    errors->lost += more.lost;
    if (!more.first) return;
    *(errors->last ? &errors->last->next : &errors->first) = more.first;
    errors->last = more.last;
}

static void take_queue(kithi_queue *queue, kithi_queue *theirs) {
    if (!theirs->first) return;
    *queue->end = theirs->first;
    queue->end = theirs->end;
    theirs->first = NULL;
    theirs->end = &theirs->first;
}

void kithi_end_parallel_run(kith_world *world, kithi_pending_errors *errors) {
    kithi_workers *workers = &world->core->workers;
    for (size_t i = 0; i < workers->run->item_count; i++) {
        kithi_worker *worker = workers->all.items[i];
        take_queue(&world->queue, &worker->view.queue);
        append_errors(errors, worker->errors);
        world->heap->bytes += worker->heap.bytes;
        worker->heap.bytes = 0;
        kithi_set_role(&worker->view, KITHI_LENT_VIEW);
    }
    settle_claims(world->core);
    workers->run = NULL;
    kithi_set_role(world, KITHI_OWNER_VIEW);
}

void kithi_keep_error(kithi_worker *worker, kith_status status, const char *message) {
    const size_t size = strlen(message) + 1;
    kithi_pending_error *error = kithi_arena_take(&worker->heap, &worker->view.queue.arena,
                                                  sizeof *error + size, KITHI_ALIGN);
    if (error) {
        error->next = NULL;
        error->status = status;
        memcpy(error->message, message, size);
    }
    append_errors(&worker->errors, (kithi_pending_errors){error, error, error == NULL});
}

void kithi_rewind_workers(kithi_workers *workers) {
    for (size_t i = 0; i < workers->all.count; i++) {
        kithi_arena *arena = &workers->all.items[i]->view.queue.arena;
        kithi_arena_rewind(arena, arena->start);
    }
    workers->queue_uses_their_memory = false;
}

void kithi_free_workers(kithi_core *core) {
    kithi_heap *heap = &core->store.heap;
    for (size_t i = 0; i < core->workers.all.count; i++) {
        kithi_worker *worker = core->workers.all.items[i];
        worker->view.heap = heap;
        kithi_view_free(&worker->view);
        kithi_map_free(heap, &worker->handles);
        kithi_free(heap, worker, worker_size, WORKER_ALIGN);
    }
    KITHI_ARRAY_FREE(heap, &core->workers.all);
    KITHI_ARRAY_FREE(heap, &core->workers.free.handles);
}
