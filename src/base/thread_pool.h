/* Threads that sleep until they are given a job to share with the caller. */
#ifndef KITHI_BASE_THREAD_POOL_H
#define KITHI_BASE_THREAD_POOL_H

#include "base/heap.h"

#include <stdint.h>

typedef struct kithi_thread_pool kithi_thread_pool;

/* Returns `pool`, unless it is NULL or was inherited through fork(). Then it is replaced by a new
 * one, with as many of `helpers` threads as can be started, which may be none. Each has at least
 * `stack` bytes of stack; 0 means the system's default. NULL if memory runs out. */
kithi_thread_pool *kithi_thread_pool_ensure(kithi_heap *heap, kithi_thread_pool *pool,
                                            uint32_t helpers, size_t stack);

/* Ignores NULL. It works in a forked child too. */
void kithi_thread_pool_free(kithi_heap *heap, kithi_thread_pool *pool);

/* Calls `job(arg)` on the caller's thread, and on up to `count - 1` others that wake before that
 * call has returned. So a job must not return while there is work that nobody has taken. */
void kithi_thread_pool_share(kithi_thread_pool *pool, void (*job)(void *arg), void *arg,
                             uint32_t count);

#endif
