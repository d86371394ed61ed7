#include "world/crew.h"

#include "world/claims.h"
#include "world/report.h"

/* Views are written by different threads, so no two share a cache line. */
enum { WORKER_ALIGN = 128 };

static const size_t worker_size =
    (sizeof(kithi_worker) + WORKER_ALIGN - 1) / WORKER_ALIGN * WORKER_ALIGN;

bool kithi_crew_reserve(kithi_core *core, size_t item_count) {
    kithi_crew *crew = &core->crew;
    kithi_heap *heap = &core->store.heap;
    if (!KITHI_ARRAY_RESERVE(heap, &crew->workers, item_count)) return false;
    while (crew->workers.count < item_count) {
        kithi_worker *worker = kithi_alloc(heap, worker_size, WORKER_ALIGN);
        if (!worker) return false;
        *worker = (kithi_worker){.heap = *heap, .item = crew->workers.count};
        worker->heap.bytes = 0;
        kithi_view_init(&worker->view, core, &worker->heap);
        worker->view.role = KITHI_WORKER_VIEW;
        worker->view.is_queueing = worker->view.is_held_firmly = true;
        crew->workers.items[crew->workers.count++] = worker;
    }
    return true;
}

void kithi_begin_shift(kith_world *world, kithi_shift *shift) {
    kithi_crew *crew = &world->core->crew;
    for (size_t i = 0; i < shift->item_count; i++) {
        kithi_worker *worker = crew->workers.items[i];
        worker->is_done = false;
        worker->block.count = 0;
        worker->errors = (kithi_held_errors){0};
        worker->view.last_error = KITH_OK;
        worker->view.queue.may_remove_anything = true; /* which makes every kith_set() wait */
    }
    crew->shift = shift;
    crew->queue_uses_their_memory = true;
    world->role = KITHI_LENT_VIEW;
    world->epoch++; /* so that the owner's open loops notice */
}

void kithi_finish_item(kithi_worker *worker) {
    kithi_crew *crew = &worker->view.core->crew;
    kithi_shift *shift = crew->shift;
    kithi_map_clear(&worker->heap, &worker->handles);
    kithi_lock(&crew->monitor);
    worker->is_done = true;
    while (shift->done_count < shift->item_count && crew->workers.items[shift->done_count]->is_done)
        shift->done_count++;
    kithi_wake_all(&crew->monitor);
    kithi_unlock(&crew->monitor);
}

static void append_errors(kithi_held_errors *errors, kithi_held_errors more) {
    errors->lost += more.lost;
    if (!more.first) return;
    *(errors->last ? &errors->last->next : &errors->first) = more.first;
    errors->last = more.last;
}

static void take_queue(kithi_queue *queue, kithi_queue *theirs) {
    if (!theirs->first) return;
    *queue->end = theirs->first;
    queue->end = theirs->end;
    queue->may_remove_anything = true; /* a kith_set() must not overtake theirs */
    theirs->first = NULL;
    theirs->end = &theirs->first;
}

void kithi_end_shift(kith_world *world, kithi_held_errors *errors) {
    kithi_crew *crew = &world->core->crew;
    for (size_t i = 0; i < crew->shift->item_count; i++) {
        kithi_worker *worker = crew->workers.items[i];
        take_queue(&world->queue, &worker->view.queue);
        append_errors(errors, worker->errors);
        world->heap->bytes += worker->heap.bytes;
        worker->heap.bytes = 0;
    }
    kithi_settle_claims(world->core);
    crew->shift = NULL;
    world->role = KITHI_OWNER_VIEW;
}

void kithi_hold_error(kithi_worker *worker, kith_status status, const char *message) {
    const size_t size = strlen(message) + 1;
    kithi_held_error *error = kithi_arena_take(&worker->heap, &worker->view.queue.arena,
                                               sizeof *error + size, KITHI_ALIGN);
    if (error) {
        error->next = NULL;
        error->status = status;
        memcpy(error->message, message, size);
    }
    append_errors(&worker->errors, (kithi_held_errors){error, error, error == NULL});
}

void kithi_deliver_errors(kith_world *world, const kithi_held_errors *errors, const char *call) {
    kithi_crew *crew = &world->core->crew;
    const char *trespassing_call =
        kithi_address_at(NULL, kithi_atomic_swap(&crew->trespassing_call, 0));
    const size_t trespasses = kithi_atomic_swap(&crew->trespasses, 0);
    for (const kithi_held_error *error = errors->first; error; error = error->next)
        kithi_deliver(world, error->status, error->message);
    for (size_t i = 0; i < errors->lost; i++)
        kithi_conclude(world, call, KITHI_FAIL(&world->fault, KITHI_FAULT_LOST_ERROR));
    for (size_t i = 0; i < trespasses; i++)
        kithi_conclude(world, call,
                       KITHI_FAIL(&world->fault, KITHI_FAULT_TRESPASS, .text = trespassing_call));
}

void kithi_crew_rewind(kithi_crew *crew) {
    for (size_t i = 0; i < crew->workers.count; i++) {
        kithi_arena *arena = &crew->workers.items[i]->view.queue.arena;
        kithi_arena_rewind(arena, arena->start);
    }
    crew->queue_uses_their_memory = false;
}

void kithi_crew_dismiss(kithi_core *core) {
    kithi_heap *heap = &core->store.heap;
    for (size_t i = 0; i < core->crew.workers.count; i++) {
        kithi_worker *worker = core->crew.workers.items[i];
        worker->view.heap = heap;
        kithi_view_free(&worker->view);
        kithi_map_free(heap, &worker->handles);
        kithi_free(heap, worker, worker_size, WORKER_ALIGN);
    }
    KITHI_ARRAY_FREE(heap, &core->crew.workers);
}
