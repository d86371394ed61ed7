/** @file
 * The C interface from C++17: classes as components, and loops that end themselves. kith.h includes
 * it. The shorthands of typed.h are built on it, and so is kith.hpp. */
#ifndef KITH_CPP_HPP
#define KITH_CPP_HPP

#include <kith/binding.h>
#include <kith/cpp/name.hpp>
#include <kith/entity.h>
#include <kith/iter.h>
#include <kith/type.h>

extern "C++" {

#include <memory>
#include <new>
#include <type_traits>
#include <utility>

/** What C++ adds to the C interface. */
namespace kith {

/** The hooks that construct, copy, move and destroy a `T`; none that plain bytes can stand in for.
 * A class that cannot be copied is move-only, and one without a default constructor has no initial
 * value. Hooks cannot fail, so an exception from one ends the program. `save` and `load` are left
 * for you to fill. */
template <class T> kith_hooks hooks_of() {
    constexpr bool is_bytes = std::is_trivially_copyable_v<T>;
    constexpr bool can_copy = std::is_copy_constructible_v<T>;
    static_assert(!std::is_array_v<T>, "put the array in a struct");
    static_assert(std::is_move_constructible_v<T>, "kith moves values between tables");
    kith_hooks hooks{};
    hooks.no_initial_value = !is_bytes && !std::is_default_constructible_v<T>;
    if constexpr (std::is_default_constructible_v<T> &&
                  !(is_bytes && std::is_trivially_default_constructible_v<T>)) {
        hooks.init = [](void *dst, size_t count, void *) noexcept {
            std::uninitialized_value_construct_n(static_cast<T *>(dst), count);
        };
    }
    if constexpr (!is_bytes && can_copy) {
        hooks.copy = [](void *dst, const void *src, size_t count, void *) noexcept {
            std::uninitialized_copy_n(static_cast<const T *>(src), count, static_cast<T *>(dst));
        };
    }
    if constexpr (!is_bytes) {
        hooks.move = [](void *dst, void *src, size_t count, void *) noexcept {
            std::uninitialized_move_n(static_cast<T *>(src), count, static_cast<T *>(dst));
            std::destroy_n(static_cast<T *>(src), count);
        };
    }
    if constexpr (!is_bytes || !can_copy) {
        hooks.drop = [](void *values, size_t count, void *) noexcept {
            std::destroy_n(static_cast<T *>(values), count);
        };
    }
    return hooks;
}

/** @cond PRIVATE */
namespace detail {

template <class T> constexpr bool is_tag() {
    return std::is_empty_v<T> && std::is_trivially_copyable_v<T>;
}

template <class T> const char *class_of() {
    return is_tag<T>() ? nullptr : spelled<class_name<std::remove_cv_t<T>>>.text();
}

template <class T> kith_status check_class(const kith_world *world, kith_id id) {
    return kith_check_class(world, id, class_of<T>(), sizeof(T));
}

/* `T`, which must be named: deduced, it would take a pointer for a value. */
template <class T> using named = std::enable_if_t<true, T>;

/* A value on its way into the world. Once the world has moved from it, no destructor may see it. */
template <class T> class staged {
  public:
    static constexpr bool moves =
        !std::is_trivially_copyable_v<T> || !std::is_copy_constructible_v<T>;

    explicit staged(T &given) : value(::new (static_cast<void *>(room)) T(std::move(given))) {
    }
    staged(const staged &) = delete;
    staged &operator=(const staged &) = delete;
    ~staged() {
        if (value) std::destroy_at(value);
    }
    T *get() const {
        return value;
    }
    void note_taken(bool is_taken) {
        if (is_taken) value = nullptr;
    }

  private:
    alignas(T) unsigned char room[sizeof(T)];
    T *value;
};

template <class T, class Copy, class Move>
kith_status put(Copy copy, Move move, kith_world *world, kith_entity entity, kith_id id, T &value) {
    if (const kith_status refusal = check_class<T>(world, id); refusal != KITH_OK) return refusal;
    if constexpr (!staged<T>::moves) {
        return copy(world, entity, id, std::addressof(value));
    } else {
        staged<T> given(value);
        const kith_status status = move(world, entity, id, given.get());
        given.note_taken(status == KITH_OK);
        return status;
    }
}

} // namespace detail
/** @endcond */

/** The descriptor of `T`, with its size, its alignment, its class's name and hooks_of(), for
 * kith_register(). An empty struct is a tag. */
template <class T> kith_type_desc describe(const char *name) {
    kith_type_desc desc{};
    desc.name = name;
    if constexpr (!detail::is_tag<T>()) {
        desc.size = sizeof(T);
        desc.align = alignof(T);
        desc.hooks = hooks_of<T>();
        desc.class_name = detail::class_of<T>();
    }
    return desc;
}

/** kith_add() that moves a class into the world: `kith::add<Brain>(world, e, id,
 * std::move(brain))`. On failure the value is destroyed. `T` is the id's type, registered with
 * hooks_of(); another class is KITH_ERR_TYPE. */
template <class T>
kith_status add(kith_world *world, kith_entity entity, kith_id id, detail::named<T> value) {
    return detail::put(kith_add, kith_add_move, world, entity, id, value);
}

/** kith_set(), in the same way. */
template <class T>
kith_status set(kith_world *world, kith_entity entity, kith_id id, detail::named<T> value) {
    return detail::put(kith_set, kith_set_move, world, entity, id, value);
}

/** A query's descriptor with these terms: `kith::terms({KITH_IN(Position), KITH_NOT(Frozen)})`. */
template <size_t count> kith_query_desc terms(const kith_term (&given)[count]) {
    static_assert(count <= KITH_MAX_TERMS, "too many terms");
    kith_query_desc desc{};
    for (size_t i = 0; i < count; i++) desc.terms[i] = given[i];
    return desc;
}

/** The batches of a query, for one loop: `for (kith_iter &it : kith::batches(world, query))`. It
 * calls kith_iter_stop() however the loop is left, by `break`, `return` or an exception. */
class batches {
  public:
    /** Prepares the iteration, as kith_query_iter() does. */
    batches(kith_world *world, kith_query *query) : it(kith_query_iter(world, query)) {
    }
    batches(const batches &) = delete;            /**< An iteration has no copies. */
    batches &operator=(const batches &) = delete; /**< Nor is it assigned. */
    ~batches() = default;                         /**< It does not touch the world. */

    /** The iteration: for kith_iter_set_target() before the loop, and its `status` after. */
    kith_iter &iter() {
        return it;
    }

    /** @cond PRIVATE */
    class position {
      public:
        explicit position(kith_iter &iteration) : it(iteration), has_batch(kith_next(&it)) {
        }
        position(const position &) = delete;
        position &operator=(const position &) = delete;
        ~position() {
            kith_iter_stop(&it);
        }
        kith_iter &operator*() const {
            return it;
        }
        position &operator++() {
            has_batch = kith_next(&it);
            return *this;
        }
        bool operator!=(std::nullptr_t) const {
            return has_batch;
        }

      private:
        kith_iter &it;
        bool has_batch;
    };
    position begin() {
        return position(it);
    }
    static std::nullptr_t end() {
        return nullptr;
    }

  private:
    kith_iter it;
    /** @endcond */
};

} // namespace kith
}

#endif
