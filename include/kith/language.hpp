/** @file
 * The templates behind the C++ forms in language.h. It is all private. */
#ifndef KITH_LANGUAGE_HPP
#define KITH_LANGUAGE_HPP

#include <kith/cpp.hpp>
#include <kith/entity.h>
#include <kith/query.h>
#include <kith/type.h>

/** @cond PRIVATE */
extern "C++" {

#include <array>
#include <memory>
#include <type_traits>
#include <utility>

namespace kith {
class entity;
class handle;
} // namespace kith

namespace kith::detail {

/* A temporary array. It does not convert to a pointer, which would outlive it in a descriptor. */
template <class T> struct listed { const T *items; };

template <class T, size_t count> listed<T> list(const T (&items)[count]) {
    return {items};
}

template <class T, size_t count> size_t count_of(const T (&/*items*/)[count]) {
    return count;
}

inline kith_id register_type(kith_world *world, const kith_type_desc &desc) {
    return kith_register(world, &desc);
}

/* A descriptor whose lists take such an array too, for as long as one expression. */
/* NOLINTBEGIN(misc-non-private-member-variables-in-classes): the macros assign them */
template <class T> struct list_field {
    const T *items = nullptr;
    list_field &operator=(const T *given) {
        items = given;
        return *this;
    }
    list_field &operator=(listed<T> given) {
        items = given.items;
        return *this;
    }
};

struct type_fields : kith_type_desc {
    list_field<kith_member> members{};
    list_field<kith_constant> constants{};

    static void none() {
    }
    kith_id register_in(kith_world *world) {
        kith_type_desc::members = members.items;
        kith_type_desc::constants = constants.items;
        return kith_register(world, this);
    }
};
/* NOLINTEND(misc-non-private-member-variables-in-classes) */

/* It does not convert to a kith_value, which would outlive it in an array. */
template <class T> struct held {
    kith_id id;
    T value;
};

inline kith_value value_of(const kith_value &value) {
    return value;
}

template <class T> kith_value value_of(const held<T> &given) {
    static_assert(std::is_copy_constructible_v<T>, "a spawn copies; use KITH_ADD to move a value");
    return {given.id, std::addressof(given.value), 0};
}

inline bool suits_its_id(const kith_world * /*world*/, const kith_value & /*given*/) {
    return true;
}

template <class T> bool suits_its_id(const kith_world *world, const held<T> &given) {
    return check_class<T>(world, given.id) == KITH_OK;
}

template <class... Values> kith_entity spawn(kith_world *world, const Values &...given) {
    if (!(suits_its_id(world, given) && ...)) return KITH_NULL;
    const kith_value values[] = {value_of(given)...};
    return kith_spawn(world, values, sizeof...(given));
}

inline kith_query *query_new(kith_world *world, const kith_query_desc &desc) {
    return kith_query_new(world, &desc);
}

constexpr kith_kind kind_of_size(size_t size, kith_kind of_one_byte) {
    int kind = of_one_byte;
    for (; size > 1; size /= 2) kind++;
    return static_cast<kith_kind>(kind);
}

/* The C array that a field is laid out as, or else the field's own type. */
template <class Field> struct as_in_c { using type = Field; };
template <class Item, size_t count> struct as_in_c<std::array<Item, count>> {
    using type = Item[count];
};

/* KITH_MEMBER_AS() would take a kith::entity's world for a second handle. */
template <class Field> struct described {
    using type = typename as_in_c<std::remove_cv_t<std::remove_reference_t<Field>>>::type;
    static_assert(!std::is_same_v<std::remove_all_extents_t<type>, entity>,
                  "describe a kith::entity with kith::traits, or keep a kith::handle");
};

template <class Field> constexpr kith_kind kind_of() {
    using T = std::remove_cv_t<std::remove_extent_t<Field>>;
    if constexpr (std::is_same_v<T, handle> || std::is_same_v<T, entity>) {
        return KITH_ENTITY;
    } else if constexpr (std::is_enum_v<T>) {
        return kind_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return KITH_BOOL;
    } else if constexpr (std::is_same_v<T, char>) {
        return std::is_array_v<Field> ? KITH_CHARS : KITH_I8;
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return std::is_same_v<T, float> ? KITH_F32 : KITH_F64;
    } else {
        static_assert(std::is_integral_v<T> && sizeof(T) <= sizeof(uint64_t),
                      "KITH_MEMBER takes a number, a bool, an enum, or an array of them");
        return kind_of_size(sizeof(T), std::is_signed_v<T> ? KITH_I8 : KITH_U8);
    }
}

} // namespace kith::detail
}
/** @endcond */

#endif
