/* EnTT, through held storages. It has no relations, and needs no queue: a loop may change any
 * type that it does not walk. */
#include "layouts/peers/entt_calls.hpp"
#include "layouts/peers/entt_queries.hpp"
#include "layouts/peers/entt_snapshots.hpp"
#include "layouts/peers/entt_store.hpp"
#include "layouts/peers/entt_systems.hpp"

#include <vector>

namespace {

store *open_registry(store_options /*wanted*/) {
    return new store;
}

void close_registry(store *world) {
    delete world;
}

void declare(store *world, type_id type, size_t size, bool /*studied*/) {
    if (size == 0) {
        world->storages[type] = &world->registry.storage<marker>(type);
        return;
    }
    with_type(type, [&](auto sample) {
        world->storages[type] = &world->registry.storage<decltype(sample)>();
    });
}

/* EnTT's default handle is its quickest, but a release build does not notice when they run out. */
void check_room(store *world, size_t more) {
    constexpr size_t most = entt::entt_traits<entt::entity>::entity_mask;
    if (world->registry.storage<entt::entity>().free_list() + more > most)
        fail("EnTT's 32-bit handles allow only %zu entities", most);
}

FLATTENED void spawn(store *world, const cohort *group, handle *out) {
    check_room(world, group->count);
    for (size_t i = 0; i < group->count; i++) {
        const entt::entity entity = world->registry.create();
        for (size_t column = 0; column < group->types.count; column++) {
            const type_id type = group->types.ids[column];
            const auto put = [&](auto &storage, auto *all) { storage.emplace(entity, all[i]); };
            if (group->sizes[column] == 0) {
                held<marker>(world, type).emplace(entity);
            } else {
                with_storage(world, type, group->values[column], put);
            }
        }
        out[i] = handle_of(entity);
    }
}

FLATTENED void spawn_many(store *world, const cohort *group, handle *out) {
    check_room(world, group->count);
    std::vector<entt::entity> made(group->count);
    world->registry.create(made.begin(), made.end());
    for (size_t column = 0; column < group->types.count; column++)
        with_storage(world, group->types.ids[column], group->values[column],
                     [&](auto &storage, auto *values) {
                         storage.reserve(storage.size() + made.size());
                         storage.insert(made.begin(), made.end(), values);
                     });
    std::transform(made.begin(), made.end(), out, handle_of);
}

void destroy(store *world, const handle *entities, size_t count) {
    for (size_t i = 0; i < count; i++) world->registry.destroy(entity_of(entities[i]));
}

/* As a view does, for types that are known only at run time. */
template <typename Use> void each_match(store *world, const query *matches, Use use) {
    const type_id *first = matches->terms.ids;
    const type_id *last = first + matches->terms.count;
    for (const entt::entity entity : *world->storages[*first]) {
        const auto has = [&](type_id type) { return world->storages[type]->contains(entity); };
        if (std::all_of(first + 1, last, has)) use(entity);
    }
}

void visit(store *world, const query *matches, system_fn *body, void *context) {
    each_match(world, matches, [&](entt::entity entity) {
        const handle named = handle_of(entity);
        batch row{1, matches->terms.count, &named, {}};
        for (size_t term = 0; term < row.terms; term++)
            row.columns[term] = world->storages[matches->terms.ids[term]]->value(entity);
        body(&row, context);
    });
}

FLATTENED void add(store *world, const handle *entities, size_t count, change what) {
    with_storage(world, what.type, what.value, [&](auto &storage, auto *value) {
        for (size_t i = 0; i < count; i++) storage.emplace(entity_of(entities[i]), *value);
    });
}

FLATTENED void take_off(store *world, const handle *entities, size_t count, change what) {
    with_storage(world, what.type, nullptr, [&](auto &storage, auto * /*value*/) {
        for (size_t i = 0; i < count; i++) storage.erase(entity_of(entities[i]));
    });
}

FLATTENED void add_in_loop(store *world, const query *matches, change what) {
    with_storage(world, what.type, what.value, [&](auto &storage, auto *value) {
        each_match(world, matches, [&](entt::entity entity) { storage.emplace(entity, *value); });
    });
}

FLATTENED void remove_in_loop(store *world, const query *matches, change what) {
    with_storage(world, what.type, nullptr, [&](auto &storage, auto * /*value*/) {
        each_match(world, matches, [&](entt::entity entity) { storage.erase(entity); });
    });
}

/* The matches of one term are a range, which a storage takes whole. */
FLATTENED void add_all(store *world, const query *matches, change what) {
    if (matches->terms.count > 1) return add_in_loop(world, matches, what);
    const entt::sparse_set &all = *world->storages[matches->terms.ids[0]];
    with_storage(world, what.type, what.value, [&](auto &storage, auto *value) {
        storage.insert(all.data(), all.data() + all.size(), *value);
    });
}

void remove_all(store *world, const query * /*matches*/, change what) {
    world->storages[what.type]->clear();
}

constexpr layout describe() noexcept {
    layout ops{};
    ops.name = "entt";
    ops.summary = "EnTT, with held storages and groups";
    ops.own_allocator = true;
    ops.open = open_registry;
    ops.close = close_registry;
    ops.declare = declare;
    ops.spawn = spawn;
    ops.spawn_many = spawn_many;
    ops.destroy = ops.destroy_visited = destroy;
    ops.get = get;
    ops.run = run_system;
    ops.visit = visit;
    ops.add = add;
    ops.remove = take_off;
    ops.add_in_loop = add_in_loop;
    ops.remove_in_loop = remove_in_loop;
    ops.add_all = add_all;
    ops.remove_all = remove_all;
    ops.snapshots = &entt_snapshots;
    ops.queries = &entt_queries;
    ops.calls = &entt_calls;
    return ops;
}

} // namespace

extern "C" const layout entt_layouts[] = {describe(), {}};
