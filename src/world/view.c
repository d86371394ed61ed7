#include "world/view.h"

void kithi_view_init(kith_world *view, kithi_core *core, kithi_heap *heap) {
    view->core = core;
    view->heap = heap;
    kithi_set_role(view, KITHI_OWNER_VIEW);
    kithi_queue_reset(heap, &view->queue);
}

void kithi_view_free(kith_world *view) {
    kithi_queue_free(view->heap, &kithi_store_of(view)->types, &view->queue);
    kithi_arena_free(view->heap, &view->scratch);
    for (size_t i = 0; i < view->cursors.count; i++) {
        KITHI_ARRAY_FREE(view->heap, &view->cursors.items[i]->lanes);
        kithi_arena_free(view->heap, &view->cursors.items[i]->walker.arena);
        kithi_arena_free(view->heap, &view->cursors.items[i]->walker.memo);
        kithi_free(view->heap, view->cursors.items[i], sizeof(kithi_cursor), KITHI_ALIGN);
    }
    KITHI_ARRAY_FREE(view->heap, &view->cursors);
}

void *kithi_take(kith_world *world, kithi_arena *arena, size_t size, size_t align) {
    void *piece = kithi_arena_take_inline(world->heap, arena, size, align);
    return kithi_allocated(&world->fault, piece != NULL) ? piece : NULL;
}

void kithi_note_trespass(const kith_world *world, const char *call) {
    kithi_workers *workers = &world->core->workers;
    /* The first in the alphabet is kept, so that the message does not depend on the threads. */
    for (;;) {
        const uintptr_t kept = kithi_atomic_load(&workers->trespassing_call);
        if (kept && strcmp(call, kithi_address_at(NULL, kept)) >= 0) break;
        if (kithi_atomic_replace(&workers->trespassing_call, kept, (uintptr_t)call)) break;
    }
    kithi_atomic_increment(&workers->trespasses);
}
