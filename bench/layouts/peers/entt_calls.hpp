/* EnTT's side of model/calls.h, through held storages. */
#ifndef BENCH_ENTT_CALLS_HPP
#define BENCH_ENTT_CALLS_HPP

#include "layouts/peers/entt_store.hpp"

FLATTENED static uint64_t get(store *world, const handle *entities, size_t count, type_id type) {
    uint64_t sum = 0;
    with_storage(world, type, nullptr, [&](auto &storage, auto * /*values*/) {
        for (size_t i = 0; i < count; i++) {
            uint32_t bits = 0;
            std::memcpy(&bits, &storage.get(entity_of(entities[i])), sizeof bits);
            sum += bits;
        }
    });
    return sum;
}

FLATTENED static uint64_t has(store *world, const handle *entities, size_t count, type_id type) {
    const entt::sparse_set &storage = *world->storages[type];
    uint64_t holders = 0;
    for (size_t i = 0; i < count; i++)
        holders += static_cast<uint64_t>(storage.contains(entity_of(entities[i])));
    return holders;
}

FLATTENED static void set(store *world, const handle *entities, size_t count, change what) {
    with_storage(world, what.type, what.value, [&](auto &storage, auto *value) {
        for (size_t i = 0; i < count; i++)
            storage.patch(entity_of(entities[i]), [&](auto &old) { old = *value; });
    });
}

static void count_one(uint64_t &seen) {
    seen++;
}

static void observe(store *world, event_counts *seen) {
    auto &storage = held<force<OBSERVED - FIRST_FORCE>>(world, OBSERVED);
    storage.on_construct().connect<&count_one>(seen->added);
    storage.on_update().connect<&count_one>(seen->overwritten);
    storage.on_destroy().connect<&count_one>(seen->removed);
}

FLATTENED static void add_types(store *world, handle_list entities, const type_list *types,
                                const void * /*value*/) {
    for (size_t i = 0; i < entities.count; i++)
        for (size_t type = 0; type < types->count; type++)
            held<marker>(world, types->ids[type]).emplace(entity_of(entities.items[i]));
}

FLATTENED static void remove_types(store *world, handle_list entities, const type_list *types) {
    for (size_t i = 0; i < entities.count; i++)
        for (size_t type = 0; type < types->count; type++)
            held<marker>(world, types->ids[type]).erase(entity_of(entities.items[i]));
}

constexpr call_ops describe_calls() noexcept {
    call_ops ops{};
    ops.has = ops.has_held = has;
    ops.get_held = get;
    ops.set = set;
    ops.observe = observe;
    ops.add_types = add_types;
    ops.remove_types = remove_types;
    return ops;
}

constexpr call_ops entt_calls = describe_calls();

#endif
