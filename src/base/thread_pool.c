#include "base/thread_pool.h"

#include "base/thread.h"

struct kithi_thread_pool {
    kithi_monitor monitor; /* guards the next five */
    void (*job)(void *arg);
    void *arg;
    uint32_t vacancies, busy;
    bool is_closing;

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

kithi_thread_pool *kithi_thread_pool_new(kithi_heap *heap, uint32_t helpers) {
    kithi_thread_pool *pool = kithi_alloc_zeroed(heap, size_of_pool(helpers));
    if (!pool || !kithi_monitor_init(&pool->monitor)) {
        kithi_free(heap, pool, size_of_pool(helpers), KITHI_ALIGN);
        return NULL;
    }
    for (pool->capacity = helpers; pool->started < helpers; pool->started++) {
        pool->threads[pool->started] = (kithi_thread){.run = help, .arg = pool};
        if (!kithi_thread_start(&pool->threads[pool->started])) break;
    }
    return pool;
}

void kithi_thread_pool_free(kithi_heap *heap, kithi_thread_pool *pool) {
    if (!pool) return;
    kithi_lock(&pool->monitor);
    pool->is_closing = true;
    kithi_wake_all(&pool->monitor);
    kithi_unlock(&pool->monitor);
    for (uint32_t i = 0; i < pool->started; i++) kithi_thread_join(&pool->threads[i]);
    kithi_monitor_free(&pool->monitor);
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
