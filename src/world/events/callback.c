#include "world/events/callback.h"

#include "base/hash.h"

#include <string.h>

kithi_callback *kithi_callback_named(const kithi_core *core, const kithi_link *list,
                                     const char *name) {
    const kithi_map *names = &core->callback_names;
    for (const kithi_map_entry *entry = name ? kithi_map_find(names, kithi_name_key(name)) : NULL;
         entry; entry = kithi_map_find_next(names, entry)) {
        kithi_callback *callback = entry->pointer;
        if (callback->list == list && strcmp(callback->name, name) == 0) return callback;
    }
    return NULL;
}

void kithi_unname_callback(kithi_callback *callback) {
    if (!callback->name) return;
    kithi_map_remove_pointer(&callback->core->callback_names, kithi_name_key(callback->name),
                             callback);
    kithi_string_free(&callback->core->store.heap, callback->name);
    callback->name = NULL;
}

static kithi_callback *add(kithi_core *core, kithi_link *list, size_t size, const char *name) {
    kithi_callback *callback = kithi_alloc_zeroed(&core->store.heap, size);
    if (!callback) return NULL;
    callback->core = core;
    if (name && !(kithi_map_reserve(&core->store.heap, &core->callback_names, 1) &&
                  (callback->name = kithi_string_copy(&core->store.heap, name)))) {
        kithi_free_callback(callback, size);
        return NULL;
    }
    if (name) kithi_map_insert(&core->callback_names, kithi_name_key(name))->pointer = callback;
    callback->list = list;
    callback->serial = ++core->callback_clock;
    callback->rank.place = callback->serial;
    kithi_list_append(list, &callback->link);
    return callback;
}

void *kithi_obtain_callback(kith_world *world, kithi_link *list, size_t size, const char *name) {
    kithi_core *core = world->core;
    const kithi_origin loading = core->modules.loading;
    kithi_callback *callback = kithi_callback_named(core, list, name);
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
    kithi_unname_callback(callback);
    kithi_free(heap, callback, size, KITHI_ALIGN);
}

void kithi_free_callbacks(const kithi_link *list, size_t size) {
    while (!kithi_list_is_empty(list)) kithi_free_callback(kithi_callback_at(list->next), size);
}
