/* The components that workloads give their entities. */
#ifndef BENCH_COMPONENTS_H
#define BENCH_COMPONENTS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct quaternion {
    float x, y, z, w;
} quaternion;

typedef struct boost {
    float x, y;
} boost;

typedef struct matrix {
    float rows[4][4];
} matrix;

enum { MAX_FORCES = 7, MAX_TAGS = 32, MAX_PAYLOADS = 32 };

/* Room in a list for all the tags or all the payloads, beside a few other types. */
enum { MAX_LISTED = 36 };

typedef unsigned type_id;
enum {
    POSITION,       /* vec3 */
    VELOCITY,       /* vec3 */
    ROTATION,       /* quaternion */
    BOOST,          /* boost: the one that comes and goes */
    LIFE,           /* float: the frames a particle has left */
    WORLD_POSITION, /* vec3: a node's POSITION plus those of its ancestors */
    DISTANCE,       /* float: what entities are sorted by */
    LOCAL_MATRIX,   /* matrix */
    WORLD_MATRIX,   /* matrix: a node's LOCAL_MATRIX times those of its ancestors */
    SPARK,          /* float: on short-lived entities that no timed query matches */
    FIRST_FORCE,    /* vec3, to widen a query */
    FIRST_TAG = FIRST_FORCE + MAX_FORCES,         /* no value, to make many tables */
    FIRST_PAYLOAD = FIRST_TAG + MAX_TAGS,         /* bytes, as many as the user says */
    TYPE_COUNT = FIRST_PAYLOAD + MAX_PAYLOADS + 1 /* one more payload comes and goes */
};

typedef struct type_list {
    size_t count;
    type_id ids[MAX_LISTED];
} type_list;

static inline size_t type_size(type_id type, size_t payload_size) {
    if (type >= FIRST_PAYLOAD) return payload_size;
    if (type >= FIRST_TAG) return 0;
    switch (type) {
    case ROTATION: return sizeof(quaternion);
    case BOOST: return sizeof(boost);
    case LIFE:
    case DISTANCE:
    case SPARK: return sizeof(float);
    case LOCAL_MATRIX:
    case WORLD_MATRIX: return sizeof(matrix);
    default: return sizeof(vec3);
    }
}

/* The first 32 bits of a value. */
static inline uint32_t bits_at(const void *value) {
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

#endif
