/* The timed loops on EnTT. A system's first pass makes its group, and so is slow; no workload
 * times it. A workload that runs no system has no group to keep up to date. */
#ifndef BENCH_ENTT_SYSTEMS_HPP
#define BENCH_ENTT_SYSTEMS_HPP

#include "layouts/peers/entt_store.hpp"

#include <algorithm>

/* A group that owns its types keeps its members at the front of their storages, in one order. So
 * a page of each is a batch, which vectorises where the group's own each() does not. */
template <system_fn *Body, typename... Owned> static void each_page(store *world) {
    constexpr size_t page_size = ENTT_PACKED_PAGE;
    const auto group = world->registry.group<Owned...>();
    for (size_t first = 0; first < group.size(); first += page_size) {
        const batch rows{std::min(page_size, group.size() - first),
                         sizeof...(Owned),
                         nullptr,
                         {group.template storage<Owned>()->raw()[first / page_size]...}};
        Body(&rows, nullptr);
    }
}

FLATTENED static void age(store *world, void *context) {
    for (auto [entity, left] : held<life>(world, LIFE).each()) {
        const handle named = handle_of(entity);
        const batch row{1, 1, &named, {&left}};
        age_system(&row, context);
    }
}

/* A view: only one group can own Position, and a group would slow every change of Boost. */
FLATTENED static void apply_boosts(store *world) {
    world->registry.view<booster, position>().each([](booster &extra, position &at) {
        const batch row{1, 2, nullptr, {&at, &extra}};
        boost_system(&row, nullptr);
    });
}

/* Adds forces to the group until it has as many as the query. */
template <typename... Forces> static void push(store *world, size_t forces) {
    if constexpr (sizeof...(Forces) < MAX_FORCES) {
        if (sizeof...(Forces) < forces)
            return push<Forces..., force<sizeof...(Forces)>>(world, forces);
    }
    each_page<push_system, position, Forces...>(world);
}

static void run_system(store *world, const query *matches, system_id system, void *context) {
    switch (system) {
    case SYSTEM_MOVE: return each_page<move_system, position, velocity>(world);
    case SYSTEM_PUSH: return push<>(world, matches->terms.count - 1);
    case SYSTEM_AGE: return age(world, context);
    case SYSTEM_BOOST: return apply_boosts(world);
    case SYSTEM_TOUCH: fail("EnTT has no components whose size is chosen at run time");
    }
}

#endif
