/** @file
 * kith::traits, and how a class becomes a type of a world at its first use. */
#ifndef KITH_CPP_TRAITS_HPP
#define KITH_CPP_TRAITS_HPP

#include <kith/cpp/member.hpp>

namespace kith {

/** What a class says of itself. Beside the class, in its namespace or as its friend, write:
 *
 *     inline void kith_traits(kith::traits<Health> &type) {
 *         type.sparse().member("now", &Health::now).member("most", &Health::most);
 *     }
 *
 * It is called often, from any thread, so it does nothing else. A class needs none. */
template <class T> class traits {
  public:
    /** The type's name, also in saves and scenes. Default: the class's, with its namespaces. */
    traits &name(const char *literal) {
        own.name = literal;
        return *this;
    }
    /** Gives it KITH_STORAGE_SPARSE. */
    traits &sparse() {
        own.storage = KITH_STORAGE_SPARSE;
        return *this;
    }
    /** Sets kith_type_desc::shared. */
    traits &shared() {
        own.shared = true;
        return *this;
    }
    /** Sets kith_type_desc::exclusive. */
    traits &exclusive() {
        own.exclusive = true;
        return *this;
    }
    /** Sets kith_type_desc::acyclic. */
    traits &acyclic() {
        own.acyclic = true;
        return *this;
    }
    /** Sets kith_type_desc::transitive, and `acyclic`, which that needs. */
    traits &transitive() {
        own.transitive = true;
        own.acyclic = true;
        return *this;
    }
    /** Sets kith_type_desc::symmetric. */
    traits &symmetric() {
        own.symmetric = true;
        return *this;
    }
    /** Sets kith_type_desc::inheritable. */
    traits &inheritable() {
        own.inheritable = true;
        return *this;
    }
    /** Sets kith_type_desc::transient. */
    traits &transient() {
        own.transient = true;
        return *this;
    }
    /** As a relation, gives it KITH_CLEANUP_DESTROY. */
    traits &dies_with_target() {
        own.on_target_destroyed = KITH_CLEANUP_DESTROY;
        return *this;
    }

    /** Describes a member, for saves, the hash and clones. It is a number, an enum, a handle, an
     * entity, a `std::string`, a class that is described or trivially copyable, or an array, a
     * `std::array` or a `std::vector` of any of these. */
    template <class Member, class Owner>
    traits &member(const char *literal, Member Owner::*pointer) {
        constexpr bool is_saveable =
            detail::coding<Member>::is_saveable && !std::is_const_v<Member>;
        static_assert(is_saveable,
                      "kith cannot save this member: it takes numbers, enums, handles, "
                      "std::string, described classes, and arrays and vectors of them");
        constexpr bool has_offset = detail::is_plain_base<Owner, T>::value;
        static_assert(has_offset, "a described member is the class's own, or that of a public base "
                                  "that is not virtual");
        if constexpr (is_saveable && has_offset && !detail::is_tag<Member>()) {
            if (fields.take)
                fields.take({literal, offset_of(pointer), detail::codec_of<Member>()}, fields.ctx);
        }
        return *this;
    }

    /** Names a constant of an enum. Saves, scenes and diffs then go by the names, wherever a member
     * has this enum. Declare its kith_traits() before those of any such class. */
    traits &constant(const char *literal, const T &value) {
        static_assert(std::is_enum_v<T>, "only an enum has constants");
        if constexpr (std::is_enum_v<T>) add({literal, nullptr, static_cast<int64_t>(value)});
        return *this;
    }
    /** Gives the type a former name: see kith_alias(). */
    traits &alias(const char *former_name) {
        return add({nullptr, former_name, 0});
    }
    /** Gives one to a member or a constant. */
    traits &alias(const char *name_today, const char *former_name) {
        return add({name_today, former_name, 0});
    }

    /** The descriptor, for anything else. With a `save` hook or a `ctx` of yours, kith makes no
     * hooks of the members. */
    kith_type_desc &desc() {
        return own;
    }

    /** @cond PRIVATE */
    traits(kith_type_desc &desc, detail::field_sink sink) : own(desc), fields(sink) {
    }

  private:
    traits &add(const detail::label &label) {
        if (fields.take_label) fields.take_label(label, fields.ctx);
        return *this;
    }
    template <class Pointer> static size_t offset_of(Pointer pointer) {
        alignas(T) char room[sizeof(T)];
        const void *at = std::addressof(static_cast<T *>(static_cast<void *>(room))->*pointer);
        return static_cast<size_t>(static_cast<const char *>(at) - room);
    }

    kith_type_desc &own;
    detail::field_sink fields;
    /** @endcond */
};

/** @cond PRIVATE */
namespace detail {

template <class T, class> struct has_traits : std::false_type {};
template <class T>
struct has_traits<T, std::void_t<decltype(kith_traits(std::declval<traits<T> &>()))>>
    : std::true_type {};

template <class T>
void declare([[maybe_unused]] kith_type_desc &desc, [[maybe_unused]] field_sink fields) {
    if constexpr (has_traits<T>::value) {
        traits<T> type(desc, fields);
        kith_traits(type);
    }
}

/* ---- The default name ---- */

template <class... Types> struct types {};

/* The arguments of a class template, as `list`; void for any other type. */
template <class T> struct arguments_of { using list = void; };
template <template <class...> class Template, class... Arguments>
struct arguments_of<Template<Arguments...>> {
    using list = types<Arguments...>;
};
template <class Item> struct arguments_of<std::vector<Item>> { using list = types<Item>; };

/* Compilers differ in which arguments of a template they show, and how. So the arguments are
 * spelled one by one, wherever a template can be taken apart. */
template <class T> struct type_name {
    template <class Name> static constexpr void write(Name &name) {
        if constexpr (std::is_pointer_v<T>) {
            type_name<std::remove_pointer_t<T>>::write(name);
            name.add(std::is_const_v<T> ? "*const" : "*");
        } else if constexpr (std::is_const_v<T>) {
            name.add("const");
            type_name<std::remove_const_t<T>>::write(name);
        } else if constexpr (std::is_same_v<T, std::string>) {
            name.add("std::string");
        } else if constexpr (std::is_void_v<typename arguments_of<T>::list>) {
            name.add_type(type_in(signature<T>()), false);
        } else {
            write_template(name, typename arguments_of<T>::list());
        }
    }

  private:
    template <class Name, class... Arguments>
    static constexpr void write_template(Name &name, types<Arguments...> /*arguments*/) {
        excerpt head = type_in(signature<T>());
        for (int depth = 0; *--head.end != '<' || depth != 1;)
            depth += (*head.end == '>') - (*head.end == '<');
        name.add_type(head, false);
        name.add("<");
        [[maybe_unused]] const char *separator = "";
        ((name.add(separator), type_name<Arguments>::write(name), separator = ","), ...);
        name.add(">");
    }
};

/* ---- Hooks that are made of the members ---- */

template <class T>
bool save_hook(const void *value, const kith_stream *to, void * /*world*/) noexcept {
    encoder out(to);
    coding<T>::save(*static_cast<const T *>(value), out);
    return out.is_good();
}

template <class T> bool load_hook(void *room, const kith_stream *from, void *world) noexcept {
    decoder in(from);
    T *const value = ::new (room) T();
    coding<T>::load(*value, in);
    handle_visit visit = {nullptr, nullptr, static_cast<kith_world *>(world), 0};
    coding<T>::visit(*value, visit);
    if (!in.is_good()) std::destroy_at(value);
    return in.is_good();
}

/* The C interface remaps the flat members, but cannot give the entities among them their world. */
template <class T>
void remap_hook(void *values, size_t count, kith_remap_fn *map, void *map_ctx,
                void *world) noexcept {
    handle_visit visit = {map, map_ctx, static_cast<kith_world *>(world), 0};
    for (T *value = static_cast<T *>(values); count--; value++) {
        if constexpr (has_traits<T>::value) {
            handle_visit world_only = {nullptr, nullptr, visit.world, 0};
            visit_fields(declare<T>, value, world_only, fields::flat);
            visit_fields(declare<T>, value, visit, fields::not_flat);
        } else {
            coding<T>::visit(*value, visit);
        }
    }
}

/* A load or a scene writes flat members over the initial value, so that has the entities' world. */
template <class T> void init_hook(void *values, size_t count, void *world) noexcept {
    handle_visit visit = {nullptr, nullptr, static_cast<kith_world *>(world), 0};
    for (T *value = static_cast<T *>(values); count--; value++) {
        if constexpr (std::is_default_constructible_v<T>) {
            ::new (static_cast<void *>(value)) T();
        } else {
            std::memset(static_cast<void *>(value), 0, sizeof(T));
        }
        visit_fields(declare<T>, value, visit, fields::flat);
    }
}

inline bool has_flat_entities(declaration declare, size_t size, size_t align) {
    std::vector<char> room(size + align);
    void *value = room.data();
    size_t space = room.size();
    handle_visit visit{};
    visit_fields(declare, std::align(align, size, value, space), visit, fields::flat);
    return visit.entities_seen != 0;
}

template <class T> void add_hooks(kith_hooks &hooks, kith_world *world) {
    if (hooks.save || hooks.ctx || (has_traits<T>::value && !has_fields(declare<T>))) return;
    hooks.ctx = world;
    if constexpr (has_traits<T>::value) {
        if (has_flat_entities(declare<T>, sizeof(T), alignof(T))) {
            if (!hooks.no_initial_value) hooks.init = init_hook<T>;
            if (!hooks.remap) hooks.remap = remap_hook<T>;
        }
    }
    if constexpr (!std::is_trivially_copyable_v<T> && coding<T>::is_saveable) {
        hooks.save = save_hook<T>;
        if (!hooks.remap) hooks.remap = remap_hook<T>;
        if constexpr (std::is_default_constructible_v<T>) hooks.load = load_hook<T>;
    }
}

/* ---- Finding and registering ---- */

/* Each way of misusing a class fails one assertion, and `is_valid` keeps the rest from compiling.
 */
template <class T> struct component {
    static constexpr bool is_a_value =
        std::is_object_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>;
    static constexpr bool is_kiths =
        std::is_same_v<T, handle> || std::is_same_v<T, entity> || std::is_same_v<T, world>;
    static constexpr bool can_move = std::is_move_constructible_v<T> && std::is_destructible_v<T>;
    static constexpr bool is_valid = is_a_value && !is_kiths && can_move;

    static void check() {
        static_assert(is_a_value,
                      "a component is not a pointer, a reference or an array: put it in a struct");
        static_assert(!is_kiths,
                      "an entity is not a component: name the relation, or put it in a struct");
        static_assert(
            !is_a_value || is_kiths || can_move,
            "kith moves components between tables, so this class needs a move constructor");
    }
};

template <class T> constexpr kith_id built_in_id() {
    if (std::is_same_v<T, child_of>) return KITH_CHILD_OF;
    if (std::is_same_v<T, is_a>) return KITH_IS_A;
    if (std::is_same_v<T, disabled>) return KITH_DISABLED;
    return std::is_same_v<T, prefab> ? KITH_PREFAB : KITH_NULL;
}

/* FNV-1a. Another compiler gives the class another key, which is bound to the same type. */
template <class T> constexpr uint64_t key_of() {
    uint64_t key = 0xCBF29CE484222325U ^ sizeof(T);
    for (const char *at = signature<T>(); *at; at++)
        key = (key ^ static_cast<unsigned char>(*at)) * 0x100000001B3U;
    return key | 1;
}

template <class T> kith_type_desc desc_of() {
    kith_type_desc desc = describe<T>(spelled<type_name<T>>.text());
    desc.class_name = spelled<class_name<T>>.text();
    declare<T>(desc, {});
    return desc;
}

/* Only the hooks know the members that are not flat, and their former names. */
inline bool give_aliases(kith_world *world, kith_id id, declaration declare) {
    bool succeeded = id != KITH_NULL;
    each_label(declare, [&](const label &alias) {
        bool is_for_c = alias.former != nullptr;
        each_field(declare, [&](const field &next) {
            if (alias.name && !next.does.describe && std::strcmp(alias.name, next.name) == 0)
                is_for_c = false;
        });
        if (succeeded && is_for_c)
            succeeded = kith_alias(world, id, alias.name, alias.former) == KITH_OK;
    });
    return succeeded;
}

inline kith_id bind(kith_world *world, uint64_t key, kith_type_desc desc, declaration declare) {
    std::vector<kith_member> members;
    bool are_described = true;
    each_field(declare, [&](const field &next) {
        if (!next.does.describe) return;
        members.push_back({next.name, KITH_STRUCT, next.offset, 1, KITH_NULL});
        are_described = are_described && next.does.describe(members.back(), world);
    });
    if (!members.empty()) {
        desc.members = members.data();
        desc.member_count = members.size();
    }
    std::vector<kith_constant> constants;
    bool has_aliases = false;
    each_label(declare, [&](const label &next) {
        if (!next.former) constants.push_back({next.name, next.value});
        has_aliases = has_aliases || next.former != nullptr;
    });
    if (!constants.empty()) {
        desc.constants = constants.data();
        desc.constant_count = constants.size();
    }
    /* A class is bound to its own key, which is odd, only once it has all its aliases. */
    if (are_described && has_aliases)
        are_described = give_aliases(world, kith_bind_type(world, key - 1, &desc), declare);
    return are_described ? kith_bind_type(world, key, &desc) : KITH_NULL;
}

template <class T> kith_id first_use(kith_world *world, uint64_t key, bool registers) {
    kith_type_desc desc = desc_of<T>();
    if (!registers && !kith_find_type(world, desc.name)) return KITH_NULL;
    add_hooks<T>(desc.hooks, world);
    return bind(world, key, desc, declare<T>);
}

template <class Given>
kith_id look_up([[maybe_unused]] kith_world *world, [[maybe_unused]] bool registers) {
    using T = std::remove_cv_t<Given>;
    component<T>::check();
    if constexpr (built_in_id<T>() != KITH_NULL || !component<T>::is_valid) {
        return built_in_id<T>();
    } else {
        constexpr uint64_t key = key_of<T>();
        if (const kith_lookup *lookup = kith_key_lookup(world, key)) return lookup->id;
        const kith_id id = kith_find_key(world, key);
        return KITH_LIKELY(id != KITH_NULL) ? id : first_use<T>(world, key, registers);
    }
}

/* The id of a class, which is registered if need be. KITH_NULL if that fails, which is reported. */
template <class T> kith_id id_of(kith_world *world) {
    return look_up<T>(world, true);
}

/* KITH_NULL if it is not registered. The order of registration is part of what makes two worlds run
 * alike, so merely asking about a class must not register it. */
template <class T> kith_id known_id(kith_world *world) {
    return look_up<T>(world, false);
}

} // namespace detail
/** @endcond */

} // namespace kith

#endif
