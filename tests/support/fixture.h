/* A fresh world for each test, and the variants that a test runs in.
 *
 *     WorldTest(component, a_removed_component_is_absent, EACH_STORAGE | EACH_TIMING) {
 *         const kith_entity entity = SPAWN(7, Position_id);
 *         apply(kith_remove(world, entity, Position_id));
 *         expect_eq(number_of(entity, Position_id), ABSENT);
 *     }
 *
 * After each variant the world must be valid, and every report, event and trace claimed. Freeing it
 * must allocate nothing, give back every byte and drop every value. Criterion gives each test a
 * process of its own, so the fixture's globals are never shared. */
#ifndef KITH_TESTS_FIXTURE_H
#define KITH_TESTS_FIXTURE_H

#include "support/heap.h"
#include "support/reports.h"

#include <kith/kith.h>

#include <criterion/criterion.h>

#define WORLD_NAME "city"

/* A test runs in every combination of those that it names. */
enum {
    ONCE = 0,           /* table storage, immediate calls, and the heap without `resize` */
    EACH_STORAGE = 1,   /* table, sparse, and two mixes in which the types alternate */
    EACH_TIMING = 2,    /* what apply() and begin_changes() enclose is immediate, or queued */
    EACH_HEAP = 4,      /* the heap without `resize`, and with it */
    EACH_ALLOCATOR = 8, /* those two, and the default allocator, which the heap does not see */
};

#define WorldTest(suite, name, variants) \
    static void suite##_##name(void); \
    Test(suite, name) { \
        run_variants(suite##_##name, variants); \
    } \
    static void suite##_##name(void)

/* Makes a call in the variant's timing, and gives its failure or the queue's. */
#define APPLIED(call) (begin_changes(), end_changes_after(call))
/* The same, for a call that must succeed. */
#define apply(call) expect_ok_at(HERE, #call, APPLIED(call))

extern kith_world *world;

void run_variants(void (*body)(void), unsigned variants);

/* Ends the world, with all the checks, and makes another in the same variant. */
void restart_world(void);
/* The same, with a descriptor that began as world_desc(). */
void restart_world_as(kith_world_desc desc);

/* Runs `attempt` in a fresh world with its first allocation failing, then its second, and so on,
 * until one runs to its end. An attempt starts the outage itself, and says if it met it. */
void fail_each_allocation(bool (*attempt)(size_t grants, Outage outage));

/* How the variant's world is made, for a test that needs a second one. */
kith_world_desc world_desc(void);

kith_storage storage_of_type(size_t ordinal);
bool timing_is_queued(void);

void begin_changes(void);
kith_status end_changes(void);
kith_status end_changes_after(kith_status status);

/* Zeroed memory that is good until the world ends. */
void *scratch(size_t count, size_t size);

static inline kith_stats stats(void) {
    return kith_world_stats(world);
}

#endif
