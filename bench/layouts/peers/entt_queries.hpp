/* EnTT's side of model/queries.h. Its joins are views over held storages. An owning group would
 * put its storages in one order, and so be a table and no join. */
#ifndef BENCH_ENTT_QUERIES_HPP
#define BENCH_ENTT_QUERIES_HPP

#include "layouts/peers/entt_store.hpp"

#include <entt/core/algorithm.hpp>

#include <tuple>

/* EnTT has neither prefabs nor disabled entities. Their values go to a second storage of each
 * type, which costs a view nothing, where a tag to exclude would cost a probe for each entity. */
static void set_aside(store *world, handle prefab, handle disabled) {
    for (const entt::entity entity : {entity_of(prefab), entity_of(disabled)}) {
        for (type_id type = 0; type < FIRST_TAG; type++) {
            if (world->storages[type] == nullptr || !world->storages[type]->contains(entity))
                continue;
            with_type(type, [&](auto sample) {
                auto &aside = world->registry.storage<decltype(sample)>(type);
                aside.push(entity, world->storages[type]->value(entity));
            });
            world->storages[type]->erase(entity);
        }
    }
}

static void count_event(size_t &seen) {
    seen++;
}

static void observe_sparks(store *world, size_t *seen) {
    held<spark>(world, SPARK).on_construct().connect<&count_event>(*seen);
}

/* A view is a few pointers, so each run makes its own. */
static query open_join(store * /*world*/, join_id /*join*/) {
    return {};
}

template <type_id Set> static auto &held_set(store *world) {
    return held<force<Set - FIRST_FORCE>>(world, Set);
}

FLATTENED static void run_join(store *world, const query * /*matches*/, join_id join) {
    auto &first = held_set<FIRST_SET>(world);
    auto &second = held_set<SECOND_SET>(world);
    auto &third = held_set<THIRD_SET>(world);
    const auto of_two = [](auto &a, auto &b) { join_values(&a.value, &b.value, nullptr); };
    const auto of_three = [](auto &a, auto &b, auto &c) {
        join_values(&a.value, &b.value, &c.value);
    };
    const auto with_optional = [&](entt::entity entity, auto &a, auto &b) {
        join_values(&a.value, &b.value,
                    third.contains(entity) ? &third.get(entity).value : nullptr);
    };
    switch (join) {
    case JOIN_MIXED: return entt::basic_view{held<position>(world, POSITION), second}.each(of_two);
    case JOIN_TWO: return entt::basic_view{first, second}.each(of_two);
    case JOIN_THREE: return entt::basic_view{first, second, third}.each(of_three);
    case JOIN_OPTIONAL:
        return entt::basic_view{std::tie(first, second), std::tie(held_set<EXCLUDED_SET>(world))}
            .each(with_optional);
    }
}

static query open_sorted(store * /*world*/) {
    return {};
}

FLATTENED static void write_distances(store *world, const handle *entities, const float *distances,
                                      size_t count) {
    auto &storage = held<distance>(world, DISTANCE);
    for (size_t i = 0; i < count; i++) storage.get(entity_of(entities[i])).value = distances[i];
}

/* A float's bits, changed so that they order as it does. */
static uint32_t radix_key(float value) {
    const uint32_t bits = bits_at(&value);
    return bits ^ (bits >> 31 != 0 ? UINT32_MAX : 1U << 31);
}

/* The radix sort is the quickest of EnTT's three: the changed keys move too far for insertion. */
FLATTENED static drawing run_sorted(store *world, const query * /*matches*/) {
    auto &distances = held<distance>(world, DISTANCE);
    const auto &positions = held<position>(world, POSITION);
    const auto key = [&](entt::entity entity) { return radix_key(distances.get(entity).value); };
    /* Wide digits halve the passes, which pays for their buckets only with many entities. */
    if (distances.size() >= 16384) {
        distances.sort(key, entt::radix_sort<16, 32>{});
    } else {
        distances.sort(key, entt::radix_sort<8, 32>{});
    }
    drawing seen{};
    for (auto [entity, away] : distances.each())
        draw(&seen, &away.value, &positions.get(entity).value);
    return seen;
}

constexpr query_ops describe_queries() noexcept {
    query_ops ops{};
    ops.set_aside = set_aside;
    ops.observe_sparks = observe_sparks;
    ops.open_join = open_join;
    ops.run_join = run_join;
    ops.open_sorted = open_sorted;
    ops.write_distances = write_distances;
    ops.run_sorted = run_sorted;
    return ops;
}

constexpr query_ops entt_queries = describe_queries();

#endif
