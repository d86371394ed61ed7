/* What a server or a client has of its world: memory, and a way to report. A failure is noted where
 * it is found, and the first one is reported as the public call ends. */
#ifndef KITHI_REPLICA_HOST_H
#define KITHI_REPLICA_HOST_H

#include "base/address.h"

#include <kith/world.h>

#include <stdio.h>

typedef struct kithi_host {
    kith_world *world;
    kith_allocator allocator;
    size_t held, limit; /* bytes */
    kith_status status;
    char message[256]; /* empty if the world has reported the failure already */
} kithi_host;

kithi_host kithi_host_of(kith_world *world);

/* Notes a failure, unless there is one already, and is false:
 * `return KITHI_HOST_FAIL(host, FORMAT, "slot %u is empty", slot);` */
#define KITHI_HOST_FAIL(host, error, ...) \
    ((host)->status == KITH_OK \
         ? (void)((host)->status = KITH_ERR_##error, \
                  snprintf((host)->message, sizeof(host)->message, __VA_ARGS__)) \
         : (void)0, \
     false)

/* Whether one of kith's calls succeeded. A failure is noted, and not reported again. */
static inline bool kithi_host_check(kithi_host *host, kith_status status) {
    if (host->status == KITH_OK) host->status = status;
    return status == KITH_OK;
}

/* Reports and forgets the call's failure, and returns its status. */
kith_status kithi_host_finish(kithi_host *host, const char *call);

/* Counts bytes against the limit. False if they would pass it. */
bool kithi_host_charge(kithi_host *host, size_t size);

/* A block for integers and pointers, not zeroed; NULL on failure. */
void *kithi_host_alloc(kithi_host *host, size_t size);

/* Ignores NULL. */
void kithi_host_free(kithi_host *host, void *block, size_t size);

/* A growable array of any plain items. One that is all zero is empty. */
typedef struct kithi_buffer {
    void *data;
    size_t size, capacity; /* bytes */
} kithi_buffer;

bool kithi_buffer_reserve(kithi_host *host, kithi_buffer *buffer, size_t capacity);

/* Appends `size` bytes for the caller to fill, and returns them; NULL on failure. */
static inline void *kithi_buffer_add(kithi_host *host, kithi_buffer *buffer, size_t size) {
    if (size >= buffer->capacity - buffer->size &&
        !kithi_buffer_reserve(host, buffer, buffer->size + size + 1))
        return NULL;
    buffer->size += size;
    return (char *)buffer->data + buffer->size - size;
}

/* Appends zeros until there are `count` items. */
bool kithi_buffer_cover(kithi_host *host, kithi_buffer *buffer, size_t count, size_t item_size);

void kithi_buffer_free(kithi_host *host, kithi_buffer *buffer);

/* Fills `buffer` by one of kith's listings, whose last two arguments it supplies, and sets `count`.
 * False on failure. */
#define KITHI_LIST_INTO(host, buffer, count, listing, ...) \
    (((count) = listing(__VA_ARGS__, (buffer)->data, (buffer)->capacity / 8)) <= \
         (buffer)->capacity / 8 || \
     (kithi_buffer_reserve(host, buffer, (count)*8) && \
      listing(__VA_ARGS__, (buffer)->data, count) == (count)))

#endif
