#include "world/events/callback.h"

#include <string.h>

static kithi_callback *callback_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_callback, link);
}

kithi_callback *kithi_callback_named(const kithi_link *list, const char *name) {
    if (!name) return NULL;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list) {
        kithi_callback *callback = callback_at(link);
        if (callback->name && strcmp(callback->name, name) == 0) return callback;
    }
    return NULL;
}

static kithi_callback *add(kithi_core *core, kithi_link *list, size_t size, const char *name) {
    kithi_callback *callback = kithi_alloc_zeroed(&core->store.heap, size);
    if (!callback) return NULL;
    callback->core = core;
    if (name && !(callback->name = kithi_string_copy(&core->store.heap, name))) {
        kithi_free_callback(callback, size);
        return NULL;
    }
    callback->serial = ++core->callback_clock;
    callback->rank.place = callback->serial;
    kithi_list_append(list, &callback->link);
    return callback;
}

void *kithi_obtain_callback(kith_world *world, kithi_link *list, size_t size, const char *name) {
    kithi_core *core = world->core;
    const kithi_origin loading = core->modules.loading;
    kithi_callback *callback = kithi_callback_named(list, name);
    if (callback && loading.load && callback->origin.module != loading.module) {
        KITHI_FAIL(&world->fault, KITHI_FAULT_NOT_ITS_OWN, .name = name);
        return NULL;
    }
    if (!callback) callback = add(core, list, size, name);
    if (!kithi_allocated(&world->fault, callback != NULL)) return NULL;
    if (loading.load && callback->origin.load != loading.load) {
        callback->origin = loading;
        callback->rank = (kithi_rank){kithi_map_find(&core->modules.places, loading.module)->number,
                                      ++core->callback_clock};
    }
    return callback;
}

static kithi_running *run_of(const kithi_callback *callback) {
    kithi_core *core = callback->core;
    if (core->running_system.callback == callback) return &core->running_system;
    return core->running_observer.callback == callback ? &core->running_observer : NULL;
}

void kithi_set_context(kithi_callback *callback, kithi_context context) {
    kithi_context old = callback->context;
    kithi_running *running = run_of(callback);
    callback->context = context;
    if (context.ctx && context.ctx == old.ctx) return;
    if (running && !running->retired.free) {
        running->retired = old;
    } else {
        kithi_end_context(&old);
    }
}

kithi_origin kithi_running_origin(const kithi_core *core) {
    const kithi_callback *callback = core->running_observer.callback;
    if (!callback) callback = core->running_system.callback;
    return callback ? callback->origin : (kithi_origin){0};
}

void kithi_free_callback(kithi_callback *callback, size_t size) {
    kithi_running *running = run_of(callback);
    kithi_set_context(callback, (kithi_context){0});
    if (running) running->callback = NULL;
    kithi_heap *heap = &callback->core->store.heap;
    kithi_unlink(&callback->link);
    kithi_string_free(heap, callback->name);
    kithi_free(heap, callback, size, KITHI_ALIGN);
}

void kithi_free_callbacks(const kithi_link *list, size_t size) {
    while (!kithi_list_is_empty(list)) kithi_free_callback(callback_at(list->next), size);
}
