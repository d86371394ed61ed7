/* EnTT's registry, and the way from the model's numbered types to the C++ types that it needs. */
#ifndef BENCH_ENTT_STORE_HPP
#define BENCH_ENTT_STORE_HPP

#include <entt/entity/registry.hpp>

#include <array>
#include <cstring>
#include <utility>

extern "C" {
#include "model/calls.h"
#include "model/queries.h"
#include "model/snapshots.h"
#include "support/fail.h"
}

/* Inlines all of EnTT into a timed loop, as a compiler does unasked in a program of few types. It
 * halves the time of an add and a remove. */
#define FLATTENED __attribute__((flatten))

/* Groups tell components apart by their C++ type, so each has its own. */
template <type_id Type, typename Value> struct distinct { Value value; };
using position = distinct<POSITION, vec3>;
using velocity = distinct<VELOCITY, vec3>;
using rotation = distinct<ROTATION, quaternion>;
using booster = distinct<BOOST, boost>;
using life = distinct<LIFE, float>;
using distance = distinct<DISTANCE, float>;
using spark = distinct<SPARK, float>;
template <size_t Index> using force = distinct<FIRST_FORCE + Index, vec3>;
/* All tags are this type, each in a storage that is named by its number. */
struct marker {};

/* Signals double the cost of an add and a remove, so a type that no group owns goes without. The
 * storage is final so that its virtual calls can be inlined. */
template <typename Type> struct without_signals {
    struct type final : entt::storage<Type> {
        using entt::basic_storage<Type>::basic_storage;
    };
};
template <> struct entt::storage_type<rotation> : without_signals<rotation> {};
template <> struct entt::storage_type<booster> : without_signals<booster> {};
template <> struct entt::storage_type<life> : without_signals<life> {};
template <> struct entt::storage_type<::distance> : without_signals<::distance> {};
template <> struct entt::storage_type<marker> : without_signals<marker> {};

struct store {
    entt::registry registry;
    /* Held, because the registry would look a storage up by hash on every call. */
    std::array<entt::sparse_set *, TYPE_COUNT> storages{};
};

template <typename Type> auto &held(store *world, type_id type) {
    return static_cast<entt::storage_for_t<Type> &>(*world->storages[type]);
}

/* Calls `use` with a value of the C++ type, which stands for that type. Not for tags. */
template <typename Use> void with_type(type_id type, Use use) {
    switch (type) {
    case POSITION: return use(position{});
    case VELOCITY: return use(velocity{});
    case ROTATION: return use(rotation{});
    case BOOST: return use(booster{});
    case LIFE: return use(life{});
    case DISTANCE: return use(distance{});
    case SPARK: return use(spark{});
    case FIRST_FORCE + 0: return use(force<0>{});
    case FIRST_FORCE + 1: return use(force<1>{});
    case FIRST_FORCE + 2: return use(force<2>{});
    case FIRST_FORCE + 3: return use(force<3>{});
    case FIRST_FORCE + 4: return use(force<4>{});
    case FIRST_FORCE + 5: return use(force<5>{});
    case FIRST_FORCE + 6: return use(force<6>{});
    default: fail("EnTT has no component %u", type);
    }
}

/* Calls `use` with the type's storage, and with `values` as a pointer to the C++ type. */
template <typename Use> void with_storage(store *world, type_id type, const void *values, Use use) {
    with_type(type, [&](auto sample) {
        using component = decltype(sample);
        use(held<component>(world, type), static_cast<const component *>(values));
    });
}

inline entt::entity entity_of(handle named) {
    return static_cast<entt::entity>(named);
}

inline handle handle_of(entt::entity entity) {
    return entt::to_integral(entity);
}

#endif
