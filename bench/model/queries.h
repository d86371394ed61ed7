/* What a layout offers for the workloads about demanding queries, and the bodies of their timed
 * loops. As in model/layout.h, each operation covers many entities. */
#ifndef BENCH_QUERIES_H
#define BENCH_QUERIES_H

#include "model/layout.h"

/* The types of the joins, which all hold a vec3. */
enum { FIRST_SET = FIRST_FORCE, SECOND_SET, THIRD_SET, EXCLUDED_SET };

typedef enum join_id {
    JOIN_MIXED,   /* POSITION, SECOND_SET */
    JOIN_TWO,     /* FIRST_SET, SECOND_SET */
    JOIN_THREE,   /* the same, and THIRD_SET */
    JOIN_OPTIONAL /* the same, but THIRD_SET is optional, and no match has EXCLUDED_SET */
} join_id;

/* What a pass in sorted order saw. Layouts break ties differently, which changes neither sum. */
typedef struct drawing {
    uint64_t order; /* of the distances, in the order of the visits */
    uint64_t pairs; /* of each distance with its entity's position, in any order */
} drawing;

typedef struct query_ops {
    /* Makes one entity a prefab and disables another. They keep their values, but no query
     * visits them. It ends the set-up, so a layout may also tidy up here. */
    void (*set_aside)(store *world, handle prefab, handle disabled);
    /* Makes an observer that counts in `seen` each entity that gains SPARK. */
    void (*observe_sparks)(store *world, size_t *seen);

    /* The rest are optional, each group as a whole. */

    query (*open_join)(store *world, join_id join);
    /* Runs join_values() on each match. */
    void (*run_join)(store *world, const query *matches, join_id join);

    /* Makes a query, runs it once, and frees it. Returns sum_column() of its first term. */
    uint64_t (*run_once)(store *world, const type_list *terms);

    /* Its matches have DISTANCE and POSITION. The store is `described`. */
    query (*open_sorted)(store *world);
    /* Writes each entity's DISTANCE through a pointer. */
    void (*write_distances)(store *world, const handle *entities, const float *distances,
                            size_t count);
    /* Runs draw() on each match, by rising DISTANCE. */
    drawing (*run_sorted)(store *world, const query *matches);
} query_ops;

static inline bool has_joins(const layout *contestant) {
    return contestant->queries != NULL && contestant->queries->run_join != NULL;
}

static inline bool can_run_once(const layout *contestant) {
    return contestant->queries != NULL && contestant->queries->run_once != NULL;
}

static inline bool can_sort(const layout *contestant) {
    return contestant->queries != NULL && contestant->queries->run_sorted != NULL;
}

/* The type of a join's first term, which is the one that it writes. */
static inline type_id written_by(join_id join) {
    return join == JOIN_MIXED ? (type_id)POSITION : (type_id)FIRST_SET;
}

static inline bool reads_third(join_id join) {
    return join == JOIN_THREE || join == JOIN_OPTIONAL;
}

/* `third` is NULL where the join or the entity has none. */
static inline void join_values(vec3 *first, const vec3 *second, const vec3 *third) {
    vec3 step = *second;
    if (third != NULL) {
        step.x += third->x;
        step.y += third->y;
        step.z += third->z;
    }
    first->x += step.x;
    first->y += step.y;
    first->z += step.z;
}

/* The sum of the bits of a column of floats: a body that hides little of the query's own cost. */
static inline uint64_t sum_column(const void *column, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += bits_at((const float *)column + i);
    return sum;
}

static inline void draw(drawing *seen, const float *distance, const vec3 *at) {
    seen->order = 3 * seen->order + bits_at(distance);
    seen->pairs += (uint64_t)bits_at(distance) * bits_at(at);
}

#endif
