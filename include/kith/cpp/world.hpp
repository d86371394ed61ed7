/** @file
 * kith::world and kith::snapshot. */
#ifndef KITH_CPP_WORLD_HPP
#define KITH_CPP_WORLD_HPP

#include <kith/cpp/observer.hpp>

#include <optional>

namespace kith {

/** A pair for world::spawn(), from kith::pair_of(). */
template <class T> struct pair_value {
    handle target; /**< Its target. */
    T value;       /**< Its value, or its tag. */
};

/** The pair (T, target), to spawn with: `kith::pair_of(eve, Owes{23})`, or
 * `kith::pair_of<kith::child_of>(ship)`. */
template <class T> pair_value<T> pair_of(handle target, T value = T()) {
    return {target, std::move(value)};
}

/** What a load does about saved data that today's types have no place for: see kith_load_desc. */
struct load_options {
    bool skip_unknown_types = false; /**< Drops a type that the world lacks. */
    bool refuse_loss = false;        /**< Whatever would be noted is KITH_ERR_TYPE instead. */
    /** Gains a line for each type or member whose saved data is dropped. */
    std::vector<std::string> *losses = nullptr;
};

/** @cond PRIVATE */
namespace detail {

inline kith_load_desc load_desc_of(const load_options &options) {
    kith_load_desc desc = {options.skip_unknown_types, options.refuse_loss, nullptr,
                           options.losses};
    if (options.losses) {
        desc.on_loss = [](const char *note, void *ctx) noexcept {
            static_cast<std::vector<std::string> *>(ctx)->emplace_back(note);
        };
    }
    return desc;
}

inline kith_stream appending_to(std::vector<unsigned char> &bytes) {
    const auto write = [](const void *from, size_t size, void *ctx) noexcept {
        auto &to = *static_cast<std::vector<unsigned char> *>(ctx);
        to.insert(to.end(), static_cast<const unsigned char *>(from),
                  static_cast<const unsigned char *>(from) + size);
        return size;
    };
    return {nullptr, write, &bytes};
}

struct unread_bytes {
    const unsigned char *at;
    size_t left;
};

inline kith_stream reading_from(unread_bytes &bytes) {
    const auto read = [](void *to, size_t size, void *ctx) noexcept {
        auto &[from, left] = *static_cast<unread_bytes *>(ctx);
        size = size < left ? size : left;
        if (size) std::memcpy(to, from, size);
        from += size;
        left -= size;
        return size;
    };
    return {read, nullptr, &bytes};
}

/* One argument of a spawn. */
template <class T> struct spawned {
    using type = T;
    static kith_id id(kith_world *world, const T & /*given*/) {
        return id_of<T>(world);
    }
    static T &value(T &given) {
        return given;
    }
};

template <class T> struct spawned<pair_value<T>> {
    using type = T;
    static kith_id id(kith_world *world, const pair_value<T> &given) {
        return pair_target(given.target).of(id_of<T>(world));
    }
    static T &value(pair_value<T> &given) {
        return given.value;
    }
};

template <class... Values> constexpr bool can_spawn() {
    return (component<typename spawned<Values>::type>::is_valid && ...);
}

inline bool have_ids(const kith_value *values, size_t count) {
    while (count && values[count - 1].id) count--;
    return count == 0;
}

template <class... Types>
kith_entity spawn_moving(kith_world *world, kith_value *values, staged<Types> &&...given) {
    size_t count = 0;
    ((values[count++].data = given.get()), ...);
    catcher waiting(world);
    const kith_entity made = kith_spawn_move(world, values, count);
    (given.note_taken(made != KITH_NULL), ...);
    waiting.rethrow();
    return made;
}

/* Calls an ending of the C interface, however its scope is left. */
class ending {
  public:
    ending(kith_status (*function)(kith_world *), kith_world *of) : end(function), world(of) {
    }
    ending(const ending &) = delete;
    ending &operator=(const ending &) = delete;
    ~ending() {
        if (world) end(world);
    }
    kith_status now() {
        return call(end, std::exchange(world, nullptr));
    }

  private:
    kith_status (*end)(kith_world *);
    kith_world *world;
};

} // namespace detail
/** @endcond */

/** A world, owned or borrowed. It converts to `kith_world *`, so every C call takes it. All its
 * state is in that C world, so any number of these may stand for one, in any library of a program.
 */
class world {
  public:
    /** Makes a world, which it frees. If that fails it holds null, and its calls do nothing. */
    explicit world(const kith_world_desc &desc) : own(kith_world_new(&desc)), is_owner(true) {
    }
    /** The same, with all the defaults. */
    world() : world(kith_world_desc{}) {
    }
    /** Borrows a world of the C interface, or a work item's view. */
    explicit world(kith_world *borrowed) : own(borrowed), is_owner(false) {
    }
    /** Takes over from `other`. Its entities and queries stay good. */
    world(world &&other) noexcept
        : own(std::exchange(other.own, nullptr)), is_owner(other.is_owner) {
    }
    /** Likewise, and frees the world that it had, if it owned that. */
    world &operator=(world other) noexcept {
        std::swap(own, other.own);
        std::swap(is_owner, other.is_owner);
        return *this;
    }
    /** Frees the world, if it owns it. */
    ~world() {
        if (is_owner) kith_world_free(own);
    }
    /** For the C interface. */
    operator kith_world *() const {
        return own;
    }

    /** The id of a class, which is registered if this is its first use. KITH_NULL on failure. */
    template <class T> kith_id id() const {
        return detail::id_of<T>(own);
    }
    /** Registers classes now: before a load or a scene names them, before a work item uses them,
     * and in each load of a module. False if any fails. */
    template <class... Types> bool use() const {
        const kith_id ids[] = {id<Types>()..., KITH_CHILD_OF};
        bool succeeded = true;
        for (const kith_id each : ids) succeeded = succeeded && each != KITH_NULL;
        return succeeded;
    }

    /** Makes an entity with these components, tags and kith::pair_of() pairs. Null on failure. */
    template <class... Values> kith::entity spawn(Values... values) const {
        kith_value list[] = {{detail::spawned<Values>::id(own, values),
                              std::addressof(detail::spawned<Values>::value(values)), 0}...,
                             {}};
        if (!detail::have_ids(list, sizeof...(values))) return entity({});
        if constexpr (detail::can_spawn<Values...>() &&
                      (detail::staged<typename detail::spawned<Values>::type>::moves || ...)) {
            return entity(
                handle(detail::spawn_moving(own, list,
                                            detail::staged<typename detail::spawned<Values>::type>(
                                                detail::spawned<Values>::value(values))...)));
        } else {
            return entity(handle(detail::call(
                kith_spawn, own, static_cast<const kith_value *>(list), sizeof...(values))));
        }
    }
    /** Makes `count` entities, each with copies of the same values. None on failure. */
    template <class... Values>
    std::vector<handle> spawn_many(size_t count, Values... values) const {
        static_assert(sizeof(handle) == sizeof(kith_entity));
        const kith_value list[] = {{detail::spawned<Values>::id(own, values),
                                    std::addressof(detail::spawned<Values>::value(values)), 0}...,
                                   {}};
        std::vector<handle> made(count);
        if (!detail::have_ids(list, sizeof...(values)) ||
            detail::call(kith_spawn_many, own, static_cast<const kith_value *>(list),
                         sizeof...(values), count,
                         static_cast<kith_entity *>(static_cast<void *>(made.data()))) != KITH_OK)
            made.clear();
        return made;
    }
    /** Makes an object of a shared type, for entity::share() and entity::link(). Null on failure.
     */
    template <class T> kith::entity object(T value) const {
        const kith_id type = id<T>();
        detail::staged<T> given(value);
        const kith_entity made = type ? kith_object_new_move(own, type, given.get()) : KITH_NULL;
        given.note_taken(made != KITH_NULL);
        return entity(handle(made));
    }

    /** The entity that has this handle. */
    kith::entity entity(handle given) const {
        return {own, given};
    }
    /** KITH_GLOBAL, which holds the singletons: `world.global().set(Weather{})`. */
    kith::entity global() const {
        return entity(handle(KITH_GLOBAL));
    }
    /** The entity at a path of names, such as "ship/turret"; null if there is none. */
    kith::entity find(const char *path) const {
        return entity(handle(kith_find(own, path)));
    }

    /** Begins a query: `world.query<Position, const Velocity>().without<Frozen>()`. */
    template <class... Items> kith::query<Items...> query() const {
        return kith::query<Items...>(own);
    }
    /** Calls `function` for each entity that has what its parameters name: see parameter.hpp. */
    template <class F> kith_status each(F function) const {
        return query<>().each(std::move(function));
    }
    /** Begins a system. Making a name again replaces that system. */
    system_builder system(const char *name = nullptr) const {
        return {own, name};
    }
    /** Begins an observer. Making a name again replaces that observer. */
    observer_builder observer(const char *name = nullptr) const {
        return {own, name};
    }

    /** kith_step(). */
    kith_status step(float dt) const {
        return detail::call(kith_step, own, dt);
    }
    /** kith_run_phases(). */
    kith_status run_phases(int first, int last, float dt) const {
        return detail::call(kith_run_phases, own, first, last, dt);
    }
    /** kith_play(), which an exception ends too. */
    kith_status play(float target_fps) const {
        detail::catcher waiting(own, true);
        const kith_status status = kith_play(own, target_fps);
        waiting.rethrow();
        return status;
    }
    /** kith_quit(). */
    void quit() const {
        kith_quit(own);
    }
    /** kith_world_clear(). */
    kith_status clear() const {
        return detail::call(kith_world_clear, own);
    }
    /** kith_world_reset(). */
    kith_status reset() const {
        return detail::call(kith_world_reset, own);
    }

    /** Calls `function` between kith_defer_begin() and kith_defer_end(), even if it throws. */
    template <class F> kith_status defer(F function) const {
        kith_defer_begin(own);
        detail::ending end(kith_defer_end, own);
        function();
        return end.now();
    }
    /** kith_defer_call(), of a function that takes a `kith::world &` or nothing. It is copied as
     * bytes, so it can capture entities, pointers and references, but no string or container. */
    template <class F> kith_status defer_call(F function) const {
        static_assert(
            std::is_trivially_copyable_v<F>,
            "a deferred function is copied as bytes; to pass a string or a container, emit "
            "it as an event");
        return detail::call(kith_defer_call, own, detail::run_deferred<F>, std::addressof(function),
                            sizeof function);
    }
    /** Calls `function` between kith_module_begin() and kith_module_end(), even if it throws. */
    template <class F> kith_status load_module(const char *name, F function) const {
        if (const kith_status refusal = kith_module_begin(own, name); refusal != KITH_OK)
            return refusal;
        detail::ending end(kith_module_end, own);
        function();
        return end.now();
    }
    /** Makes a C call that takes the world first, and throws what the systems or observers that it
     * ran have thrown: `world.call(kith_scene_read_file, KITH_NULL, "level.json")`. */
    template <class Function, class... Arguments>
    auto call(Function *function, Arguments... arguments) const {
        return detail::call(function, own, arguments...);
    }

    /** kith_world_hash(). */
    uint64_t hash() const {
        return kith_world_hash(own);
    }
    /** kith_copy() of all of another world, under `parent`. Its types must be registered here: see
     * use(). */
    kith_status copy_all(const world &from, handle parent = {}) const {
        const kith_copy_desc desc = {parent.id(), nullptr, nullptr};
        return detail::call(kith_copy, own, from.own, nullptr, size_t{0}, &desc, nullptr);
    }
    /** kith_copy() of some trees. It returns their roots' copies, and none on failure. `outside`
     * takes an entity of `from`, gives one of this world or a null handle, and must not throw. */
    template <class Outside = handle (*)(kith::entity)>
    std::vector<kith::entity> copy(
        const world &from, const std::vector<kith::entity> &roots, handle parent = {},
        Outside outside = [](kith::entity) { return handle(); }) const {
        std::pair<kith_world *, Outside *> context(from.own, &outside);
        const auto map = [](kith_entity left, void *ctx) noexcept {
            const auto &[source, function] = *static_cast<decltype(context) *>(ctx);
            return handle((*function)(kith::entity(source, handle(left)))).id();
        };
        const kith_copy_desc desc = {parent.id(), map, &context};
        std::vector<kith_entity> ids;
        ids.reserve(roots.size());
        for (const kith::entity &root : roots) ids.push_back(root.id());
        std::vector<kith::entity> copies;
        if (!ids.empty() && detail::call(kith_copy, own, from.own, ids.data(), ids.size(), &desc,
                                         ids.data()) == KITH_OK) {
            for (const kith_entity id : ids) copies.emplace_back(own, handle(id));
        }
        return copies;
    }
    /** kith_save_file(). */
    kith_status save(const char *path) const {
        return kith_save_file(own, path);
    }
    /** kith_load_file_with(). The save's types must be registered: see use(). */
    kith_status load(const char *path, const load_options &options = {}) const {
        const kith_load_desc desc = detail::load_desc_of(options);
        return detail::call(kith_load_file_with, own, path, &desc);
    }
    /** kith_save(), which appends to `bytes`. */
    kith_status save(std::vector<unsigned char> &bytes) const {
        const kith_stream out = detail::appending_to(bytes);
        return kith_save(own, &out);
    }
    /** kith_load_memory(). */
    kith_status load_memory(const void *bytes, size_t size,
                            const load_options &options = {}) const {
        const kith_load_desc desc = detail::load_desc_of(options);
        return detail::call(kith_load_memory, own, bytes, size, &desc);
    }
    /** The same, from what save() gave. */
    kith_status load(const std::vector<unsigned char> &bytes,
                     const load_options &options = {}) const {
        return load_memory(bytes.data(), bytes.size(), options);
    }
    /** kith_encode(), which appends to `bytes`. */
    template <class T> kith_status encode(const T &value, std::vector<unsigned char> &bytes) const {
        const kith_stream out = detail::appending_to(bytes);
        const kith_id type = id<T>();
        return type ? kith_encode(own, type, std::addressof(value), &out) : kith_last_error(own);
    }
    /** kith_decode(), from bytes that begin with a value. Empty on failure. */
    template <class T> std::optional<T> decode(const void *bytes, size_t size) const {
        detail::unread_bytes unread = {static_cast<const unsigned char *>(bytes), size};
        const kith_stream in = detail::reading_from(unread);
        const kith_id type = id<T>();
        alignas(T) unsigned char room[sizeof(T)] = {};
        if (!type || kith_decode(own, type, room, &in) != KITH_OK) return std::nullopt;
        const auto end = [](T *value) { std::destroy_at(value); };
        const std::unique_ptr<T, decltype(end)> made(static_cast<T *>(static_cast<void *>(room)),
                                                     end);
        return std::move(*made);
    }
    /** kith_world_diff(): what makes the hashes of two worlds differ. */
    std::vector<kith_difference> diff(const kith_world *second) const {
        return detail::list_all<kith_difference>([&](kith_difference *out, size_t room) {
            size_t count = 0;
            kith_world_diff(own, second, out, room, &count);
            return count;
        });
    }

  private:
    kith_world *own;
    bool is_owner;
};

inline kith::world entity::world() const {
    return kith::world(home);
}

/** A kith_snapshot, which it frees. It must not outlast its world. */
class snapshot {
  public:
    /** A snapshot that holds nothing yet. */
    explicit snapshot(kith_world *world)
        : own(kith_snapshot_new(world), kith_snapshot_free), home(world) {
    }
    /** kith_snapshot_take(). */
    kith_status take() {
        return kith_snapshot_take(own.get());
    }
    /** kith_snapshot_restore(). */
    kith_status restore() const {
        detail::catcher waiting(home);
        const kith_status status = kith_snapshot_restore(own.get());
        waiting.rethrow();
        return status;
    }
    /** kith_snapshot_hash(). */
    uint64_t hash() const {
        return kith_snapshot_hash(own.get());
    }
    /** For the C interface. */
    kith_snapshot *get() const {
        return own.get();
    }

  private:
    std::unique_ptr<kith_snapshot, void (*)(kith_snapshot *)> own;
    kith_world *home;
};

} // namespace kith

#endif
