/* What most workloads share: a store, seeded values for its entities, a stopwatch and a checksum.
 *
 * A scene's own arrays are resident before its store is opened, so they never count as the
 * layout's memory. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "model/workload.h"
#include "support/random.h"

#define TYPES(...) ((type_list){sizeof((type_id[]){__VA_ARGS__}) / sizeof(type_id), {__VA_ARGS__}})
/* The usual entity, of 40 bytes. */
#define BODY TYPES(POSITION, VELOCITY, ROTATION)

/* The studied types are the changing ones; where there are none, the steady ones. */
typedef struct scene_plan {
    type_list steady;      /* every entity has these */
    type_list changing;    /* some have these, or have them at times */
    bool studies_relation; /* then none of the components is studied */
    store_options options;
} scene_plan;

typedef struct scene {
    const layout *ops;
    store *world;
    scene_plan plan;
    size_t payload_size;
    rng random;

    cohort group;     /* all the entities, with their steady types */
    handle *entities; /* room for their handles */
    void *spare;      /* a value that serves for any type */

    double started_ns, elapsed_ns;
    double resident_before;
    size_t sparks_seen; /* by the observer of living.h, which lasts as long as the store */
    uint64_t checksum;
} scene;

/* Opens a store with the plan's types and no entities. */
scene scene_open(const trial *task, scene_plan plan);

/* scene_open(), and spawns all the entities. */
scene scene_populated(const trial *task, scene_plan plan);

/* Entities beside the scene's own. `values` has room for `count` of the largest type, and serves
 * for each. */
cohort scene_cohort(const scene *stage, type_list types, size_t count, void *values);

/* Digests the first steady type, which is the one that systems write, and frees everything. */
outcome scene_close(scene *stage, double figure);

/* Adds to the checksum which entities have the type, and with what values. */
void scene_digest(scene *stage, type_id type);

/* Adds a digest to the checksum. */
void scene_record(scene *stage, uint64_t sum);

/* Puts scene::entities in random order. */
void scene_shuffle(scene *stage);

/* The bytes that the layout holds in RAM. */
double scene_resident(const scene *stage);

/* The time between these two adds up in scene::elapsed_ns. In a process that counts
 * instructions, each of those stands for a nanosecond. */
void scene_start_clock(scene *stage);
void scene_stop_clock(scene *stage);

/* Destroys entities one at a time, on the clock. */
void scene_time_destroy(scene *stage, const handle *entities, size_t count);

/* Ends so many frames on the clock, after one that warms the caches and starts any threads. */
void scene_time_frames(scene *stage, size_t frames);

/* Runs the collector until it is done, and returns its longest step. It resets the clock. */
double scene_longest_collection(scene *stage);

/* The elapsed time for each entity, in each of `passes` over them all. */
double scene_ns_each(const scene *stage, size_t passes);

/* The untimed passes of a query. The peers cache a query as it is made, and kith at its second run.
 */
enum { WARM_UP_PASSES = 2 };

/* How often to repeat a pass over so many entities, for it to be long enough to time. */
size_t passes_over(size_t entities);

/* Arrays whose pages are in RAM already. Give them back with free(). */
void *random_values(rng *random, size_t count, size_t size);
handle *resident_handles(size_t count);

/* Appends `count` consecutive types to a list. */
type_list with_types(type_list list, type_id first, size_t count);

#endif
