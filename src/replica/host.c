#include "replica/host.h"

#include <string.h>

enum { BLOCK_ALIGN = 8, SMALLEST_BUFFER = 64 };

kithi_host kithi_host_of(kith_world *world) {
    return (kithi_host){
        .world = world, .allocator = kith_world_allocator(world), .limit = SIZE_MAX};
}

kith_status kithi_host_finish(kithi_host *host, const char *call) {
    const kith_status status = host->status;
    if (status == KITH_OK) return status;
    /* The error callback may call the library again, or free what holds `host`. */
    const kithi_host failed = *host;
    host->status = KITH_OK;
    host->message[0] = '\0';
    return failed.message[0] ? kith_report(failed.world, status, call, failed.message) : status;
}

bool kithi_host_charge(kithi_host *host, size_t size) {
    if (host->held > host->limit || size > host->limit - host->held)
        return KITHI_HOST_FAIL(host, LIMIT, "the packet would pass the memory_limit");
    host->held += size;
    return true;
}

void *kithi_host_alloc(kithi_host *host, size_t size) {
    if (!kithi_host_charge(host, size)) return NULL;
    void *block = host->allocator.alloc(size, BLOCK_ALIGN, host->allocator.ctx);
    if (block) return block;
    host->held -= size;
    (void)KITHI_HOST_FAIL(host, MEMORY, "out of memory");
    return NULL;
}

void kithi_host_free(kithi_host *host, void *block, size_t size) {
    if (!block) return;
    host->held -= size;
    host->allocator.free(block, size, BLOCK_ALIGN, host->allocator.ctx);
}

bool kithi_buffer_reserve(kithi_host *host, kithi_buffer *buffer, size_t capacity) {
    if (capacity <= buffer->capacity) return true;
    const size_t usual = buffer->capacity + buffer->capacity / 2 + SMALLEST_BUFFER;
    if (capacity < usual) capacity = usual;
    void *data = kithi_host_alloc(host, capacity);
    if (!data) return false;
    if (buffer->size) memcpy(data, buffer->data, buffer->size);
    kithi_host_free(host, buffer->data, buffer->capacity);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool kithi_buffer_cover(kithi_host *host, kithi_buffer *buffer, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) return KITHI_HOST_FAIL(host, MEMORY, "out of memory");
    if (count * item_size <= buffer->size) return true;
    const size_t lacking = count * item_size - buffer->size;
    void *tail = kithi_buffer_add(host, buffer, lacking);
    if (tail) memset(tail, 0, lacking);
    return tail != NULL;
}

void kithi_buffer_free(kithi_host *host, kithi_buffer *buffer) {
    kithi_host_free(host, buffer->data, buffer->capacity);
    *buffer = (kithi_buffer){0};
}
