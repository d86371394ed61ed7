/* The bodies of the timed loops. Every layout inlines these same functions, so that only the way
 * to the data differs. A system writes its first column and reads the others. */
#ifndef BENCH_SYSTEMS_H
#define BENCH_SYSTEMS_H

#include "model/components.h"

#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { MAX_TERMS = 1 + MAX_FORCES };

/* An entity, as its layout names it. */
typedef uint64_t handle;

/* Entities whose values lie side by side: a whole table in some layouts, one entity in others. */
typedef struct batch {
    size_t count;
    size_t terms;
    const handle *entities; /* NULL where an entity is only its row */
    void *columns[MAX_TERMS];
} batch;

typedef void system_fn(const batch *rows, void *context);

typedef enum system_id {
    SYSTEM_MOVE,
    SYSTEM_BOOST,
    SYSTEM_PUSH,
    SYSTEM_AGE,
    SYSTEM_TOUCH
} system_id;

/* POSITION, VELOCITY. The step is a power of two, so a fused multiply-add rounds no differently. */
static inline void move_system(const batch *rows, void *context) {
    const float step = 1.0F / 64;
    vec3 *position = (vec3 *)rows->columns[0];
    const vec3 *velocity = (const vec3 *)rows->columns[1];
    (void)context;
    for (size_t i = 0; i < rows->count; i++) {
        position[i].x += velocity[i].x * step;
        position[i].y += velocity[i].y * step;
        position[i].z += velocity[i].z * step;
    }
}

/* POSITION, BOOST. */
static inline void boost_system(const batch *rows, void *context) {
    vec3 *position = (vec3 *)rows->columns[0];
    const boost *extra = (const boost *)rows->columns[1];
    (void)context;
    for (size_t i = 0; i < rows->count; i++) {
        position[i].x += extra[i].x;
        position[i].y += extra[i].y;
    }
}

/* POSITION and any number of forces. */
static inline void push_system(const batch *rows, void *context) {
    vec3 *position = (vec3 *)rows->columns[0];
    (void)context;
    for (size_t i = 0; i < rows->count; i++) {
        vec3 total = {1, 2, 3};
        for (size_t term = 1; term < rows->terms; term++) {
            const vec3 *force = (const vec3 *)rows->columns[term] + i;
            total.x += force->x;
            total.y += force->y;
            total.z += force->z;
        }
        position[i].x += total.x;
        position[i].y += total.y;
        position[i].z += total.z;
    }
}

typedef struct handle_list {
    handle *items;
    size_t count;
} handle_list;

/* LIFE. The context is a handle_list with room for all, which receives those whose time is up. */
static inline void age_system(const batch *rows, void *context) {
    float *life = (float *)rows->columns[0];
    handle_list *expired = (handle_list *)context;
    for (size_t i = 0; i < rows->count; i++) {
        life[i] -= 1;
        if (life[i] <= 0)
            expired->items[expired->count++] = rows->entities != NULL ? rows->entities[i] : i;
    }
}

/* Two payloads, of which it uses the first bytes. The context points to their size. */
static inline void touch_system(const batch *rows, void *context) {
    const size_t size = *(const size_t *)context;
    uint8_t *target = (uint8_t *)rows->columns[0];
    const uint8_t *source = (const uint8_t *)rows->columns[1];
    for (size_t i = 0; i < rows->count; i++) target[i * size] += source[i * size] | 1U;
}

#endif
