#include "robust/rig/props.h"

#include "robust/rig/cast.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static kith_iter loop;
static char path[32];

kith_iter *prepared(kith_world *view, kith_query *query) {
    loop = kith_query_iter(view, query);
    return &loop;
}

kith_iter *started(kith_world *view, kith_query *query) {
    const Heap before = heap;
    heap_recover();
    kith_next(prepared(view, query));
    heap.requests = before.requests;
    heap.refusals_left = before.refusals_left;
    return &loop;
}

const kith_stream *stream_of(Bytes bytes) {
    static Tape tape;
    static kith_stream stream;
    tape = (Tape){.bytes = bytes};
    stream = stream_on(&tape);
    return &stream;
}

const char *file_of(Bytes bytes) {
    snprintf(path, sizeof path, "kith-robust-XXXXXX");
    const int file = mkstemp(path);
    expect(file >= 0);
    if (bytes.size > 0) expect_eq(write(file, bytes.data, bytes.size), bytes.size);
    expect_eq(close(file), 0);
    return path;
}

Bytes scene_text(void) {
    static char text[] =
        "{\"global\": {\"Health\": {}}, \"entities\": ["
        " {\"name\": \"cart\", \"Owned\": {}, \"pairs\": {\"Frozen\": \"cart/wheel\"},"
        "  \"children\": [{\"name\": \"wheel\", \"Position\": {}}]},"
        " {\"instance_of\": \"cart\", \"disabled\": true}]}";
    return (Bytes){(uint8_t *)text, strlen(text)};
}

void put_props_away(void) {
    if (loop.world) kith_iter_stop(&loop);
    loop.world = NULL;
    if (*path) expect_eq(remove(path), 0);
    *path = '\0';
}

void ignore_data(kith_world *view, void *data) {
    (void)view, (void)data;
}

void do_nothing(kith_iter *it) {
    (void)it;
}

kith_status save_and_free(kith_world *view, kith_buffer *buffer) {
    const kith_status status = kith_save_memory(view, buffer);
    kith_buffer_free(buffer);
    return status;
}

kith_status defer_and_end(kith_world *view) {
    kith_defer_begin(view);
    return kith_defer_end(view);
}

kith_status mute_and_end(kith_world *view, const kith_addition *addition) {
    kith_status status = kith_mute_begin(view);
    if (status != KITH_OK) return status;
    status = kith_mute_end(view, addition, 1);
    if (status != KITH_OK) kith_mute_end(view, NULL, 0);
    return status;
}

kith_status load_nothing(kith_world *view, const char *module) {
    const kith_status status = kith_module_begin(view, module);
    return status == KITH_OK ? kith_module_end(view) : status;
}

kith_status end_a_load(kith_world *view) {
    kith_module_begin(view, "game");
    return kith_module_end(view);
}

kith_status move_a_value(Mover *move, kith_world *view, kith_entity entity, kith_id id) {
    Owned value;
    owned_make(&value, 11);
    const kith_status status = move(view, entity, id, &value);
    if (status != KITH_OK) owned_drop(&value);
    return status;
}

kith_entity spawn_with_a_move(kith_world *view, kith_id id) {
    Owned value;
    owned_make(&value, 11);
    const kith_entity made = kith_spawn_move(view, &(kith_value){id, &value, 0}, 1);
    if (!made) owned_drop(&value);
    return made;
}

kith_entity object_by_a_move(kith_world *view, kith_id type) {
    Owned value;
    owned_make(&value, 11);
    const kith_entity made = kith_object_new_move(view, type, &value);
    if (!made) owned_drop(&value);
    return made;
}

bool make_a_world(void) {
    kith_world *made = kith_world_new(
        &(kith_world_desc){.allocator = heap_allocator(false), .on_error = hear, .threads = 4});
    kith_world_free(made);
    return made != NULL;
}
