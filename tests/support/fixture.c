#include "support/fixture.h"

#include "support/components.h"
#include "support/events.h"
#include "support/heap.h"
#include "support/ledger.h"
#include "support/trace.h"

#include <stdlib.h>

/* In a storage variant, bit 0 makes the even types sparse and bit 1 the odd ones. */
static const char *const storages[] = {"table", "sparse first", "table first", "sparse"};
static const char *const timings[] = {"immediate", "queued"};
static const char *const allocators[] = {"heap", "heap with resize", "default allocator"};
enum { HEAP_WITH_RESIZE = 1, DEFAULT_ALLOCATOR = 2 };

static struct { size_t storage, timing, allocator; } variant;

typedef struct Scratch {
    struct Scratch *next;
    max_align_t memory[];
} Scratch;

static Scratch *scratches;

kith_world *world;

void *scratch(size_t count, size_t size) {
    Scratch *block = calloc(1, sizeof *block + count * size);
    expect(block != NULL);
    block->next = scratches;
    scratches = block;
    return block->memory;
}

static void free_scratches(void) {
    while (scratches) {
        Scratch *block = scratches;
        scratches = block->next;
        free(block);
    }
}

kith_world_desc world_desc(void) {
    kith_world_desc desc = {.name = WORLD_NAME, .on_error = record_report};
    if (variant.allocator != DEFAULT_ALLOCATOR) {
        desc.allocator = heap_allocator(variant.allocator == HEAP_WITH_RESIZE);
    }
    return desc;
}

static void open_world(kith_world_desc desc) {
    heap = (Heap){0};
    world = kith_world_new(&desc);
    expect(world != NULL);
    register_standard_types();
}

static void close_world(void) {
    const size_t requests = heap.requests;
    expect_ok(kith_world_validate(world));
    expect(stats().bytes_used <= stats().bytes_reserved);
    if (variant.allocator != DEFAULT_ALLOCATOR) expect_eq(stats().bytes_reserved, heap.live_bytes);

    kith_world_free(world);
    world = NULL;
    expect_no_reports();
    expect_no_events();
    expect_trace("");
    expect_eq(heap.requests, requests);
    expect_eq(heap.live_bytes, 0);
    ledger_close();
    free_scratches();
}

void restart_world_as(kith_world_desc desc) {
    close_world();
    open_world(desc);
}

void restart_world(void) {
    restart_world_as(world_desc());
}

void fail_each_allocation(bool (*attempt)(size_t grants, Outage outage)) {
    for (Outage outage = FAIL_ONCE; outage <= FAIL_FOR_GOOD; outage++) {
        size_t grants = 0;
        do {
            restart_world();
            note("after %zu grants, failing %s", grants, outage == FAIL_ONCE ? "once" : "for good");
        } while (attempt(grants++, outage));
        expect(grants > 1);
    }
}

static size_t allocators_in(unsigned variants) {
    if (variants & EACH_ALLOCATOR) return COUNT_OF(allocators);
    return variants & EACH_HEAP ? DEFAULT_ALLOCATOR : 1;
}

void run_variants(void (*body)(void), unsigned variants) {
    const size_t storage_count = variants & EACH_STORAGE ? COUNT_OF(storages) : 1;
    const size_t timing_count = variants & EACH_TIMING ? COUNT_OF(timings) : 1;
    for (size_t i = 0; i < storage_count * timing_count * allocators_in(variants); i++) {
        variant.storage = i % storage_count;
        variant.timing = i / storage_count % timing_count;
        variant.allocator = i / storage_count / timing_count;
        note_variant(storages[variant.storage], timings[variant.timing],
                     allocators[variant.allocator % COUNT_OF(allocators)]);
        open_world(world_desc());
        body();
        close_world();
    }
}

kith_storage storage_of_type(size_t ordinal) {
    return variant.storage >> ordinal % 2 & 1 ? KITH_STORAGE_SPARSE : KITH_STORAGE_TABLE;
}

bool timing_is_queued(void) {
    return variant.timing != 0;
}

void begin_changes(void) {
    if (timing_is_queued()) kith_defer_begin(world);
}

kith_status end_changes(void) {
    return timing_is_queued() ? kith_defer_end(world) : KITH_OK;
}

kith_status end_changes_after(kith_status status) {
    const kith_status queue_status = end_changes();
    return status != KITH_OK ? status : queue_status;
}
