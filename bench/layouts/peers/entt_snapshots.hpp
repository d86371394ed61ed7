/* EnTT's own snapshot and loader, with the least that an archive can do: copy bytes in memory. */
#ifndef BENCH_ENTT_SNAPSHOTS_HPP
#define BENCH_ENTT_SNAPSHOTS_HPP

#include "layouts/peers/entt_store.hpp"

#include <entt/entity/snapshot.hpp>

#include <vector>

using archive = std::vector<char>;

/* Calls `use` for each declared type that has values, as with_type() does. */
template <typename Use> static void each_component(store *world, Use use) {
    for (type_id type = 0; type < FIRST_TAG; type++)
        if (world->storages[type] != nullptr)
            with_type(type, [&](auto sample) { use(sample, world->storages[type]->size()); });
}

/* The room is made first, so that writing checks nothing. */
FLATTENED static void take_snapshot(store *world, void *snapshot) {
    constexpr size_t word = sizeof(entt::entity); /* a count is one too */
    size_t size = word * (2 + world->registry.storage<entt::entity>().size());
    each_component(
        world, [&](auto sample, size_t count) { size += word + count * (word + sizeof sample); });
    archive &bytes = *static_cast<archive *>(snapshot);
    bytes.resize(size);

    auto write = [at = bytes.data()](const auto &value) mutable {
        std::memcpy(at, &value, sizeof value);
        at += sizeof value;
    };
    const entt::snapshot source{world->registry};
    source.get<entt::entity>(write);
    each_component(world,
                   [&](auto sample, size_t /*count*/) { source.get<decltype(sample)>(write); });
}

/* The loader needs an empty registry. Clearing each storage keeps its memory. */
FLATTENED static void restore_snapshot(store *world, const void *snapshot) {
    for (auto [name, storage] : world->registry.storage()) storage.clear();
    world->registry.storage<entt::entity>().clear();

    auto read = [at = static_cast<const archive *>(snapshot)->data()](auto &value) mutable {
        std::memcpy(&value, at, sizeof value);
        at += sizeof value;
    };
    entt::snapshot_loader loader{world->registry};
    loader.get<entt::entity>(read);
    each_component(world,
                   [&](auto sample, size_t /*count*/) { loader.get<decltype(sample)>(read); });
}

static void *open_snapshot(store * /*world*/) {
    return new archive;
}

static void close_snapshot(void *snapshot) {
    delete static_cast<archive *>(snapshot);
}

constexpr snapshot_ops entt_snapshots{open_snapshot, close_snapshot, take_snapshot,
                                      restore_snapshot};

#endif
