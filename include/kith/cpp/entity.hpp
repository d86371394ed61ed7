/** @file
 * kith::entity. */
#ifndef KITH_CPP_ENTITY_HPP
#define KITH_CPP_ENTITY_HPP

#include <kith/cpp/exception.hpp>
#include <kith/cpp/traits.hpp>

namespace kith {

/** The target that makes a call of kith::entity one on a pair. A handle or an entity converts to
 * it. Left out, the call is on the plain component. */
class pair_target {
  public:
    /** @cond PRIVATE */
    pair_target() = default;
    template <class Handle, class = std::enable_if_t<std::is_convertible_v<Handle, handle>>>
    pair_target(Handle given) : target(given), is_given(true) {
    }
    /* A type that could not be had stays null. */
    kith_id of(kith_id type) const {
        return is_given && type ? kith_pair(type, target.id()) : type;
    }
    bool is_left_out() const {
        return !is_given;
    }

  private:
    handle target;
    bool is_given = false;
    /** @endcond */
};

/** @cond PRIVATE */
namespace detail {

/* Where a call takes a value or a target, the target's type is deduced. Braces have none, so
 * `set<Aim>({eve})` gives a value. */
template <class Target>
using if_target = std::enable_if_t<std::is_convertible_v<Target, pair_target>>;

template <class T> void check_initial_value() {
    static_assert(!component<T>::is_valid || std::is_default_constructible_v<T> || is_tag<T>(),
                  "this class has no default constructor, so give the call a value");
}

/* Calls a C listing twice, to count and to fill. */
template <class Item, class List> std::vector<Item> list_all(List list) {
    std::vector<Item> items(list(nullptr, 0));
    if (!items.empty()) list(items.data(), items.size());
    return items;
}

/* Calls a C function that writes as snprintf does. */
template <class Write> std::string text_of(Write write) {
    std::string text(write(nullptr, 0), '\0');
    if (!text.empty()) write(text.data(), text.size() + 1);
    return text;
}

} // namespace detail
/** @endcond */

/** A handle with its world. Each member is the C call of that name, and follows its rules: a
 * failure changes nothing, and goes to the world's `on_error` and to kith_last_error(). Those that
 * change the entity return it, so they chain.
 *
 * One that was got in a work item has that item's view, and is good only there. */
class entity {
  public:
    entity() = default; /**< The null entity, of no world. */
    /** An entity of the C interface, or a handle that was kept. */
    entity(kith_world *of, handle given) : own(given), home(of) {
    }

    /** For the C interface. */
    kith_entity id() const {
        return own.id();
    }
    /** It converts to its handle. */
    operator handle() const {
        return own;
    }
    /** Whether it is not null. It may still be dead. */
    explicit operator bool() const {
        return static_cast<bool>(own);
    }
    /** Its world, borrowed. */
    kith::world world() const;
    /** Another entity of the same world. */
    entity at(handle other) const {
        return {home, other};
    }
    /** Whether it is alive. */
    bool alive() const {
        return kith_alive(home, id());
    }
    /** Destroys it, with all that dies with it. */
    kith_status destroy() const {
        return detail::call(kith_destroy, home, id());
    }
    /** One line for people: `bob (3v1) [Cash, (Owes, eve)]`. */
    std::string describe() const {
        return detail::text_of(
            [this](char *out, size_t room) { return kith_describe(home, id(), out, room); });
    }

    /** Adds a tag or an initial value: `add<Frozen>()`. It must be absent. */
    template <class T> entity add() const {
        return put_initial<T>(kith_add, {});
    }
    /** The same for the pair (T, target): `add<Likes>(eve)`. */
    template <class T, class Target, class = detail::if_target<Target>>
    entity add(Target target) const {
        return put_initial<T>(kith_add, target);
    }
    /** Adds a value. It must be absent. */
    template <class T> entity add(T value) const {
        return put(kith_add, kith_add_move, {}, value);
    }
    /** Adds the pair (T, target) with a value. */
    template <class T> entity add(handle target, T value) const {
        return put(kith_add, kith_add_move, target, value);
    }
    /** Adds or resets a tag or an initial value. */
    template <class T> entity set() const {
        return put_initial<T>(kith_set, {});
    }
    /** The same for the pair (T, target). On an exclusive relation it replaces the target. */
    template <class T, class Target, class = detail::if_target<Target>>
    entity set(Target target) const {
        return put_initial<T>(kith_set, target);
    }
    /** Adds or overwrites a value. */
    template <class T> entity set(T value) const {
        return put(kith_set, kith_set_move, {}, value);
    }
    /** Adds or overwrites the pair (T, target). */
    template <class T> entity set(handle target, T value) const {
        return put(kith_set, kith_set_move, target, value);
    }
    /** Removes a component or a pair, or with kith::any every pair. It must be present. */
    template <class T> entity remove(pair_target target = {}) const {
        return change(kith_remove, target.of(detail::id_of<T>(home)));
    }

    /** Emits an event that is a tag, or has its initial value: `emit<Died>()`. */
    template <class T> entity emit() const {
        return put_initial<T>(kith_emit, {});
    }
    /** The same for the pair (T, target). */
    template <class T, class Target, class = detail::if_target<Target>>
    entity emit(Target target) const {
        return put_initial<T>(kith_emit, target);
    }
    /** Emits an event with a value: `emit(Damage{5})`. */
    template <class T> entity emit(T value) const {
        return put(kith_emit, kith_emit_move, {}, value);
    }
    /** Emits the pair (T, target) with a value. */
    template <class T> entity emit(handle target, T value) const {
        return put(kith_emit, kith_emit_move, target, value);
    }

    /** Whether it has or inherits the component, or has the pair. */
    template <class T> KITH_ALWAYS bool has(pair_target target = {}) const {
        if (const kith_lookup *lookup = inline_way<T>(target)) return kith_lookup_has(lookup, id());
        const kith_id wanted = asked<T>(target);
        return wanted && kith_has(home, id(), wanted);
    }
    /** The same, without what it inherits. */
    template <class T> bool owns(pair_target target = {}) const {
        const kith_id wanted = asked<T>(target);
        return wanted && kith_owns(home, id(), wanted);
    }
    /** Its own or inherited value, to read; null if it is absent. */
    template <class T> KITH_ALWAYS const T *get(pair_target target = {}) const {
        if (const kith_lookup *lookup = inline_way<T>(target))
            return static_cast<const T *>(kith_lookup_get(lookup, id()));
        const kith_id wanted = valued<T>(asked<T>(target));
        return static_cast<const T *>(wanted ? kith_get(home, id(), wanted) : nullptr);
    }
    /** Its own value, to write, which marks it changed; null if it is absent or inherited. */
    template <class T> T *get_mut(pair_target target = {}) const {
        const kith_id wanted = valued<T>(asked<T>(target));
        return static_cast<T *>(wanted ? kith_get_mut(home, id(), wanted) : nullptr);
    }
    /** Its own value, to write, which starts as the inherited or the initial one; null on failure.
     */
    template <class T> T *ensure(pair_target target = {}) const {
        detail::check_initial_value<T>();
        const kith_id wanted = valued<T>(target.of(detail::id_of<T>(home)));
        return static_cast<T *>(wanted ? detail::call(kith_ensure, home, id(), wanted) : nullptr);
    }

    /** Its first target of a relation; null if it has none. */
    template <class Relation> entity target() const {
        const kith_id relation = detail::known_id<Relation>(home);
        return at(handle(relation ? kith_target(home, id(), relation) : KITH_NULL));
    }
    /** All its targets of a relation. */
    template <class Relation> std::vector<entity> targets() const {
        return related(kith_targets, detail::known_id<Relation>(home));
    }
    /** All whose target of a relation it is. */
    template <class Relation> std::vector<entity> sources() const {
        return related(kith_sources, detail::known_id<Relation>(home));
    }
    /** All that reach it through a relation, nearer ones first: see kith_descendants(). */
    template <class Relation = child_of> std::vector<entity> descendants() const {
        return related(kith_descendants, detail::known_id<Relation>(home));
    }

    /** Makes it the last child of `parent`, or a root if that is null. */
    entity set_parent(handle parent) const {
        detail::call(kith_set_parent, home, id(), parent.id());
        return *this;
    }
    /** Its parent; null if it has none. */
    entity parent() const {
        return target<child_of>();
    }
    /** Its children, in the order in which they were attached. */
    std::vector<entity> children() const {
        return sources<child_of>();
    }
    /** Names it; null takes its name away. */
    entity set_name(const char *name) const {
        kith_set_name(home, id(), name);
        return *this;
    }
    /** Its name, good until it is renamed or dies; null if it has none. */
    const char *name() const {
        return kith_name(home, id());
    }
    /** The descendant at a path such as "turret/gun"; null if there is none. */
    entity find(const char *path) const {
        return at(handle(kith_find_in(home, id(), path)));
    }
    /** Enables or disables it, with its descendants. */
    entity enable(bool enabled = true) const {
        detail::call(kith_enable, home, id(), enabled);
        return *this;
    }
    /** Makes it and its descendants a template to clone or to instantiate. */
    entity make_prefab() const {
        detail::call(kith_make_prefab, home, id());
        return *this;
    }
    /** Copies it with its descendants, and returns the copy; null on failure. */
    entity clone() const {
        return at(handle(detail::call(kith_clone, home, id())));
    }
    /** Makes an instance of it and its descendants under `parent`, and returns that; null on
     * failure. */
    entity instantiate(handle parent = {}) const {
        return at(handle(detail::call(kith_instantiate, home, id(), parent.id())));
    }

    /** Gives it an object of world::object() as a component. */
    entity share(handle object) const {
        detail::call(kith_share, home, id(), object.id());
        return *this;
    }
    /** Gives it the pair (the object's type, object). */
    entity link(handle object) const {
        detail::call(kith_link, home, id(), object.id());
        return *this;
    }
    /** The object that it shares for a type; null if there is none. */
    template <class T> entity shared() const {
        const kith_id type = detail::known_id<T>(home);
        return at(handle(type ? kith_shared_object(home, id(), type) : KITH_NULL));
    }
    /** For an object: gives up its maker's reference. */
    kith_status release() const {
        return kith_object_release(home, id());
    }

    /** @cond PRIVATE */
  private:
    template <class Function, class... Arguments>
    entity change(Function function, kith_id changed, Arguments... arguments) const {
        if (changed) detail::call(function, home, id(), changed, arguments...);
        return *this;
    }

    template <class T> entity put_initial(decltype(kith_set) *function, pair_target target) const {
        detail::check_initial_value<T>();
        return change(function, target.of(detail::id_of<T>(home)), nullptr);
    }

    template <class T>
    entity put([[maybe_unused]] decltype(kith_set) *copy,
               [[maybe_unused]] decltype(kith_set_move) *move, pair_target target,
               [[maybe_unused]] T &value) const {
        [[maybe_unused]] const kith_id changed = target.of(detail::id_of<T>(home));
        if constexpr (!detail::component<T>::is_valid) {
            return *this;
        } else if constexpr (!detail::staged<T>::moves) {
            return change(copy, changed, static_cast<const void *>(std::addressof(value)));
        } else {
            detail::staged<T> given(value);
            detail::catcher waiting(home);
            given.note_taken(changed && move(home, id(), changed, given.get()) == KITH_OK);
            waiting.rethrow();
            return *this;
        }
    }

    /* Null if it takes the C call, which also reports a number that cannot be an entity. */
    template <class T> const kith_lookup *inline_way(pair_target target) const {
        constexpr uint64_t key = detail::key_of<std::remove_cv_t<T>>();
        const bool is_handle = id() < KITH_ANY / KITH_GLOBAL * KITH_GLOBAL;
        return KITH_LIKELY(target.is_left_out() && is_handle) ? kith_key_lookup(home, key)
                                                              : nullptr;
    }

    /* Nothing has a pair with a null target, which is no mistake to ask about. */
    template <class T> kith_id asked(pair_target target) const {
        const kith_id wanted = target.of(detail::known_id<T>(home));
        return wanted == KITH_BAD_PAIR ? KITH_NULL : wanted;
    }

    template <class T> static kith_id valued(kith_id wanted) {
        static_assert(!detail::is_tag<T>(),
                      "an empty class is a tag, which has no value: use has<T>() or set<T>()");
        return wanted;
    }

    std::vector<entity> related(decltype(kith_targets) *listing, kith_id relation) const {
        const auto list = [&](kith_entity *out, size_t room) {
            return relation ? listing(home, id(), relation, out, room) : 0;
        };
        std::vector<entity> entities;
        for (const kith_entity each : detail::list_all<kith_entity>(list))
            entities.push_back(at(handle(each)));
        return entities;
    }

    handle own; /* first, since a described entity is a KITH_ENTITY at its own offset */
    kith_world *home = nullptr;
    /** @endcond */
};

} // namespace kith

#endif
