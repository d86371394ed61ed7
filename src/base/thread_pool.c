#include "base/thread_pool.h"

#include "base/arithmetic.h"
#include "base/thread.h"

struct kithi_thread_pool {
    kithi_monitor monitor; /* guards the next five */
    void (*job)(void *arg);
    void *arg;
    uint32_t vacancies, busy;
    bool is_closing;

    long process; /* the one that has the threads */
    uint32_t capacity, started;
    kithi_thread threads[];
};

static size_t size_of_pool(uint32_t capacity) {
    return sizeof(kithi_thread_pool) + capacity * sizeof(kithi_thread);
}

static void help(void *arg) {
    kithi_thread_pool *pool = arg;
    kithi_lock(&pool->monitor);
    while (!pool->is_closing) {
        if (pool->vacancies == 0) {
            kithi_wait(&pool->monitor);
            continue;
        }
        pool->vacancies--;
        pool->busy++;
        kithi_unlock(&pool->monitor);
        pool->job(pool->arg);
        kithi_lock(&pool->monitor);
        if (--pool->busy == 0) kithi_wake_all(&pool->monitor);
    }
    kithi_unlock(&pool->monitor);
}

/* A forked child has a copy of the pool, but none of its threads. They may have held the monitor or
 * waited on it, so the child must not touch that either. Each run asks the system: a handler for
 * forks would need global state, and the call is cheap beside the waking of a thread. */
static bool is_inherited(const kithi_thread_pool *pool) {
    return pool->process != kithi_process_id();
}

static size_t round_stack(size_t bytes) {
    const size_t unit = KITHI_STACK_UNIT;
    return (kithi_min(bytes, SIZE_MAX / 2) + unit - 1) / unit * unit;
}

static kithi_thread_pool *new_pool(kithi_heap *heap, uint32_t helpers, size_t stack) {
    kithi_thread_pool *pool = kithi_alloc_zeroed(heap, size_of_pool(helpers));
    if (!pool || !kithi_monitor_init(&pool->monitor)) {
        kithi_free(heap, pool, size_of_pool(helpers), KITHI_ALIGN);
        return NULL;
    }
    pool->process = kithi_process_id();
    for (pool->capacity = helpers; pool->started < helpers; pool->started++) {
        pool->threads[pool->started] = (kithi_thread){.run = help, .arg = pool};
        if (!kithi_thread_start(&pool->threads[pool->started], round_stack(stack))) break;
    }
    return pool;
}

kithi_thread_pool *kithi_thread_pool_ensure(kithi_heap *heap, kithi_thread_pool *pool,
                                            uint32_t helpers, size_t stack) {
    if (pool && !is_inherited(pool)) return pool;
    kithi_thread_pool_free(heap, pool);
    return new_pool(heap, helpers, stack);
}

static void end_threads(kithi_thread_pool *pool) {
    kithi_lock(&pool->monitor);
    pool->is_closing = true;
    kithi_wake_all(&pool->monitor);
    kithi_unlock(&pool->monitor);
    for (uint32_t i = 0; i < pool->started; i++) kithi_thread_join(&pool->threads[i]);
    kithi_monitor_free(&pool->monitor);
}

void kithi_thread_pool_free(kithi_heap *heap, kithi_thread_pool *pool) {
    if (!pool) return;
    if (!is_inherited(pool)) end_threads(pool);
    kithi_free(heap, pool, size_of_pool(pool->capacity), KITHI_ALIGN);
}

void kithi_thread_pool_share(kithi_thread_pool *pool, void (*job)(void *arg), void *arg,
                             uint32_t count) {
    kithi_lock(&pool->monitor);
    pool->job = job;
    pool->arg = arg;
    pool->vacancies = count - 1;
    kithi_wake_all(&pool->monitor);
    kithi_unlock(&pool->monitor);

    job(arg);

    kithi_lock(&pool->monitor);
    pool->vacancies = 0;
    while (pool->busy) kithi_wait(&pool->monitor);
    kithi_unlock(&pool->monitor);
}
