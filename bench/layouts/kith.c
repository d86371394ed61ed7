/* kith, through its public interface, once with each storage for the studied types. Statuses go
 * unread because every failure reaches on_error, which ends the measurement. */
#include "layouts/kith.h"

#include "layouts/kith_calls.h"
#include "layouts/kith_graph.h"
#include "layouts/kith_queries.h"
#include "layouts/kith_relations.h"
#include "layouts/shared/change_loops.h"
#include "layouts/shared/kith_terms.h"
#include "model/snapshots.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

struct store {
    kith_world *kith;
    bool described, gathered, inherits;
    memory_meter meter;
};

kith_world *kith_world_of(store *world) {
    return world->kith;
}

bool is_gathered(const store *world) {
    return world->gathered;
}

memory_meter *meter_of(store *world) {
    return &world->meter;
}

static void fail_on_error(kith_status status, const char *message, void *context) {
    (void)context;
    fail("%s: %s", kith_status_name(status), message);
}

static void note_resize(memory_meter *meter, size_t old_size, size_t size) {
    meter->held = meter->held - old_size + size;
    if (meter->held > meter->peak) meter->peak = meter->held;
}

static void *counted_alloc(size_t size, size_t align, void *meter) {
    note_resize(meter, 0, size);
    return allocate_aligned(size, align);
}

static void counted_free(void *block, size_t size, size_t align, void *meter) {
    (void)align;
    note_resize(meter, size, 0);
    free(block);
}

/* It counts as one block throughout, as kith's own allocator remaps a large one without a copy. */
static void *counted_resize(void *block, size_t old_size, size_t size, size_t align, void *meter) {
    void *moved = memcpy(allocate_aligned(size, align), block, size < old_size ? size : old_size);
    note_resize(meter, old_size, size);
    free(block);
    return moved;
}

static store *open_world(store_options wanted) {
    store *world = allocate_zeroed(1, sizeof(store));
    kith_world_desc desc = {.name = "bench", .on_error = fail_on_error, .threads = wanted.threads};
    if (wanted.counted)
        desc.allocator = (kith_allocator){.alloc = counted_alloc,
                                          .free = counted_free,
                                          .resize = counted_resize,
                                          .ctx = &world->meter};
    world->kith = kith_world_new(&desc);
    world->described = wanted.described;
    world->gathered = wanted.gathered;
    world->inherits = wanted.inherits;
    return world;
}

static void close_world(store *world) {
    kith_world_free(world->kith);
    free(world);
}

static void declare(store *world, type_id type, size_t size, kith_storage storage) {
    /* Every smaller component is the start of this one. */
    static const kith_member floats[] = {KITH_MEMBER(quaternion, x), KITH_MEMBER(quaternion, y),
                                         KITH_MEMBER(quaternion, z), KITH_MEMBER(quaternion, w)};
    char name[32];
    snprintf(name, sizeof name, "type%u", type);
    kith_type_desc desc = {.name = name, .size = size, .id = kith_id_of(type), .storage = storage};
    desc.inheritable = world->inherits && is_inheritable(type);
    if (world->described && size <= sizeof(quaternion)) {
        desc.members = floats;
        desc.member_count = size / sizeof(float);
    }
    kith_register(world->kith, &desc);
}

static void declare_in_tables(store *world, type_id type, size_t size, bool studied) {
    (void)studied;
    declare(world, type, size, KITH_STORAGE_TABLE);
}

static void declare_sparse(store *world, type_id type, size_t size, bool studied) {
    declare(world, type, size, studied ? KITH_STORAGE_SPARSE : KITH_STORAGE_TABLE);
}

static void prepare_query(store *world, query *matches) {
    const kith_query_desc desc = describe_query(&matches->terms);
    matches->prepared = kith_query_new(world->kith, &desc);
}

static void release_query(query *matches) {
    kith_query_free(matches->prepared);
}

ALWAYS_INLINE const void *find(store *world, handle entity, type_id type) {
    return kith_get(world->kith, entity, kith_id_of(type));
}

ALWAYS_INLINE void each(store *world, const query *matches, size_t terms, system_fn *body,
                        void *context) {
    batch rows = {.terms = terms};
    kith_iter it = kith_query_iter(world->kith, matches->prepared);
    while (kith_next(&it)) {
        bind_batch(&rows, &it, matches);
        body(&rows, context);
    }
}

ALWAYS_INLINE handle spawn_one(store *world, const cohort *group, size_t index) {
    kith_value values[COUNT_OF(group->values)];
    return kith_spawn(world->kith, describe_values(group, index, values), group->types.count);
}

ALWAYS_INLINE void destroy_one(store *world, handle entity) {
    kith_destroy(world->kith, entity);
}

ALWAYS_INLINE void add_one(store *world, handle entity, change what) {
    kith_add(world->kith, entity, kith_id_of(what.type), what.value);
}

ALWAYS_INLINE void remove_one(store *world, handle entity, type_id type) {
    kith_remove(world->kith, entity, kith_id_of(type));
}

static void spawn_many(store *world, const cohort *group, handle *out) {
    kith_value values[COUNT_OF(group->values)];
    kith_spawn_many(world->kith, describe_values(group, 0, values), group->types.count,
                    group->count, out);
}

static void destroy_many(store *world, const handle *entities, size_t count) {
    kith_destroy_many(world->kith, entities, count);
}

static void add_all(store *world, const query *matches, change what) {
    kith_add_all(world->kith, matches->prepared, kith_id_of(what.type), what.value);
}

static void remove_all(store *world, const query *matches, change what) {
    kith_remove_all(world->kith, matches->prepared, kith_id_of(what.type));
}

static void step(store *world) {
    kith_step(world->kith, 1.0F / 60);
}

static bool collect(store *world) {
    return kith_gc_step(world->kith, 0);
}

static size_t table_count(store *world) {
    return kith_world_stats(world->kith).tables;
}

static void *open_snapshot(store *world) {
    return kith_snapshot_new(world->kith);
}

static void close_snapshot(void *snapshot) {
    kith_snapshot_free(snapshot);
}

static void take_snapshot(store *world, void *snapshot) {
    (void)world;
    kith_snapshot_take(snapshot);
}

static void restore_snapshot(store *world, const void *snapshot) {
    (void)world;
    kith_snapshot_restore(snapshot);
}

static const snapshot_ops snapshots = {open_snapshot, close_snapshot, take_snapshot,
                                       restore_snapshot};

#define EITHER_STORAGE \
    .open = open_world, .close = close_world, .prepare_query = prepare_query, \
    .release_query = release_query, .spawn_many = spawn_many, .destroy_visited = destroy_many, \
    .add_all = add_all, .remove_all = remove_all, .step = step, .collect = collect, \
    .snapshots = &snapshots, .queries = &kith_queries, .calls = &kith_calls, READ_LOOPS, \
    CHANGE_LOOPS

const layout kith_layouts[] = {
    {.name = "archetype",
     .summary = "kith, with every component in tables",
     .declare = declare_in_tables,
     .table_count = table_count,
     .relations = &table_relations,
     .graph = &table_graph,
     EITHER_STORAGE},
    {.name = "sparse",
     .summary = "kith, with the components that the workload studies in sparse storage",
     .declare = declare_sparse,
     .relations = &sparse_relations,
     .graph = &sparse_graph,
     EITHER_STORAGE},
    {0},
};

bool is_kith(const layout *contestant) {
    return contestant->close == close_world;
}
