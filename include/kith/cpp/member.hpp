/** @file
 * The members that kith::traits can describe, and how each kind is saved, loaded and remapped. It
 * is all private. */
#ifndef KITH_CPP_MEMBER_HPP
#define KITH_CPP_MEMBER_HPP

#include <kith/cpp/encoding.hpp>
#include <kith/cpp/handle.hpp>

#include <array>
#include <string_view>
#include <vector>

/** @cond PRIVATE */
/* NOLINTBEGIN(misc-no-recursion): a class may hold a vector of itself */
namespace kith::detail {

/* What is done to each handle in a value. */
struct handle_visit {
    kith_remap_fn *map; /* may be null */
    void *map_ctx;
    kith_world *world; /* what each kith::entity is given */
    size_t entities_seen;
};

/* The operations on one type of member. A flat member is trivially copyable, and is described to
 * the C interface too. Only hooks reach any other. */
struct codec {
    void (*save)(const void *value, encoder &out);
    void (*load)(void *value, decoder &in); /* over a value that is there */
    void (*visit)(void *value, handle_visit &visit);
    bool (*describe)(kith_member &member, kith_world *world); /* null unless it is flat */
};

struct field {
    const char *name;
    size_t offset;
    codec does;
};

/* A constant of an enum; or, with `former`, a former name of a member, of a constant, or of the
 * type if `name` is null. */
struct label {
    const char *name, *former;
    int64_t value;
};

/* A class has no table of its members and labels. Its kith_traits() is called again to walk them.
 */
struct field_sink {
    void (*take)(const field &next, void *ctx);
    void (*take_label)(const label &next, void *ctx);
    void *ctx;
};
using declaration = void (*)(kith_type_desc &desc, field_sink fields);

template <class F> void each_field(declaration declare, F take) {
    kith_type_desc unused{};
    declare(unused,
            {[](const field &next, void *ctx) { (*static_cast<F *>(ctx))(next); }, nullptr, &take});
}

template <class F> void each_label(declaration declare, F take) {
    kith_type_desc unused{};
    declare(unused,
            {nullptr, [](const label &next, void *ctx) { (*static_cast<F *>(ctx))(next); }, &take});
}

/* The first label that passes a test; one without a name if none does. */
template <class F> label find_label(declaration declare, F passes) {
    label found{};
    each_label(declare, [&](const label &next) {
        if (!found.name && next.name && passes(next)) found = next;
    });
    return found;
}

/* Changes a former name of a member or a constant into today's. */
inline void rename(declaration declare, std::string &name) {
    const label alias = find_label(
        declare, [&](const label &next) { return next.former != nullptr && name == next.former; });
    bool is_former = alias.name != nullptr;
    if (is_former)
        each_field(declare, [&](const field &next) { is_former = is_former && name != next.name; });
    if (is_former) name = alias.name;
}

template <class T> void declare(kith_type_desc &desc, field_sink fields);
template <class T> kith_id id_of(kith_world *world);

/* ---- Classes ---- */

inline bool has_fields(declaration declare) {
    bool has_any = false;
    each_field(declare, [&](const field & /*next*/) { has_any = true; });
    return has_any;
}

inline void save_fields(declaration declare, const void *value, encoder &out) {
    out.tagged(KITH_STRUCT);
    if (!out.enter()) return;
    each_field(declare, [&](const field &next) {
        out.counted(KITH_CHARS, next.name, std::strlen(next.name));
        next.does.save(static_cast<const char *>(value) + next.offset, out);
    });
    out.leave();
    out.tagged(0);
}

inline void load_fields(declaration declare, void *value, decoder &in) {
    if (!in.require(in.tag() == KITH_STRUCT) || !in.enter()) return;
    uint64_t seen = 0; /* the first 64 members, by their places: a former name may repeat one */
    for (std::string name; in.next_member(name);) {
        rename(declare, name);
        bool is_known = false;
        uint64_t bit = 1;
        each_field(declare, [&](const field &next) {
            if (!is_known && name == next.name) {
                is_known = true;
                in.within(next.name, 0, [&] {
                    if (seen & bit) in.refuse("more than one saved member");
                    next.does.load(static_cast<char *>(value) + next.offset, in);
                });
                seen |= bit;
            }
            bit <<= 1;
        });
        if (!is_known) in.within(name.c_str(), 0, [&] { in.drop(); });
    }
    in.leave();
}

enum class fields { all, flat, not_flat };

inline void visit_fields(declaration declare, void *value, handle_visit &visit, fields which) {
    each_field(declare, [&](const field &next) {
        if (which == fields::all || (which == fields::flat) == (next.does.describe != nullptr))
            next.does.visit(static_cast<char *>(value) + next.offset, visit);
    });
}

template <class T, class = void> struct has_traits;

/* Whether `Base` lies at one offset in every `T`, which a virtual base does not. */
template <class Base, class T, class = void> struct is_plain_base : std::false_type {};
template <class Base, class T>
struct is_plain_base<Base, T, std::void_t<decltype(static_cast<T *>(std::declval<Base *>()))>>
    : std::is_base_of<Base, T> {};

/* Whether a type's name shows that its bytes hold a handle or an address, as that of
 * std::optional<kith::entity> does. */
template <class T>
struct shows_reference : std::bool_constant<std::is_same_v<T, handle> ||
                                            std::is_same_v<T, entity> || std::is_pointer_v<T>> {};
template <template <class...> class Template, class... Arguments>
struct shows_reference<Template<Arguments...>>
    : std::disjunction<shows_reference<std::remove_cv_t<Arguments>>...> {};
template <class Letter, class Traits>
struct shows_reference<std::basic_string_view<Letter, Traits>> : std::true_type {};

/* A class goes by its described members, or else as bytes. */
template <class T, class = void> struct coding {
    static constexpr bool is_saveable =
        std::is_class_v<T> &&
        (has_traits<T>::value || (std::is_trivially_copyable_v<T> && !shows_reference<T>::value));

    static void save(const T &value, encoder &out) {
        if (has_fields(declare<T>)) {
            save_fields(declare<T>, std::addressof(value), out);
        } else if (out.require(std::is_trivially_copyable_v<T>)) {
            out.counted(bytes_tag, std::addressof(value), is_tag<T>() ? 0 : sizeof value);
        }
    }
    static void load(T &value, decoder &in) {
        const size_t size = is_tag<T>() ? 0 : sizeof value;
        if (has_fields(declare<T>)) {
            load_fields(declare<T>, std::addressof(value), in);
        } else if (in.require(std::is_trivially_copyable_v<T> &&
                              in.count_after(bytes_tag) == size)) {
            in.bytes(std::addressof(value), size);
        }
    }
    static void visit(T &value, handle_visit &visit) {
        visit_fields(declare<T>, std::addressof(value), visit, fields::all);
    }
    static bool describe(kith_member &member, kith_world *world) {
        member.kind = KITH_STRUCT;
        member.type = id_of<T>(world);
        return member.type != KITH_NULL;
    }
};

/* ---- Numbers and handles ---- */

inline bool has_constants(declaration declare) {
    return find_label(declare, [](const label &next) { return next.former == nullptr; }).name !=
           nullptr;
}

/* Reads a number as the bits of a kind that holds it exactly. `declare` is that of an enum. */
inline uint64_t load_number(decoder &in, kith_kind kind, declaration declare) {
    number saved = in.number_after(in.tag());
    if (declare && !saved.constant.empty() && has_constants(declare)) {
        rename(declare, saved.constant);
        const label today = find_label(declare, [&](const label &next) {
            return next.former == nullptr && saved.constant == next.name;
        });
        if (!today.name) in.refuse(saved.constant);
        return static_cast<uint64_t>(today.value);
    }
    if (!kith_convert_number(saved.kind, kind, &saved.bits)) in.refuse(text_of(saved));
    return saved.bits;
}

template <class T>
struct coding<T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>> {
    static constexpr bool is_saveable = sizeof(T) <= sizeof(uint64_t);
    using bits_type =
        std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                           std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

    static void save(const T &value, encoder &out) {
        if constexpr (std::is_enum_v<T>) {
            out.constant(find_label(declare<T>, [&](const label &next) {
                             return next.former == nullptr &&
                                    next.value == static_cast<int64_t>(value);
                         }).name);
        }
        bits_type bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        out.tagged(kind_of<T>(), bits, sizeof bits);
    }
    static void load(T &value, decoder &in) {
        declaration of_enum = nullptr;
        if constexpr (std::is_enum_v<T>) of_enum = declare<T>;
        const auto bits = static_cast<bits_type>(load_number(in, kind_of<T>(), of_enum));
        if (in.is_good()) std::memcpy(&value, &bits, sizeof value);
    }
    static void visit(const T & /*value*/, handle_visit & /*visit*/) {
    }
    static bool describe(kith_member &member, [[maybe_unused]] kith_world *world) {
        member.kind = kind_of<T>();
        if constexpr (std::is_enum_v<T>) {
            if (member.kind != KITH_BOOL && has_constants(declare<T>)) {
                member.type = id_of<T>(world);
                return member.type != KITH_NULL;
            }
        }
        return true;
    }
};

/* An entity's world is not saved. The visit that follows a load gives it one. */
template <class T>
struct coding<T, std::enable_if_t<std::is_same_v<T, handle> || std::is_same_v<T, entity>>> {
    static constexpr bool is_saveable = true;

    static void save(const T &value, encoder &out) {
        out.tagged(KITH_ENTITY, value.id(), sizeof(kith_entity));
    }
    static void load(T &value, decoder &in) {
        assign(value, in.count_after(KITH_ENTITY), nullptr);
    }
    static void visit(T &value, handle_visit &visit) {
        assign(value, visit.map ? visit.map(value.id(), visit.map_ctx) : value.id(), visit.world);
        visit.entities_seen += std::is_same_v<T, entity>;
    }
    /* The handles in an array of entities are not side by side, so each is a struct. */
    static bool describe(kith_member &member, kith_world *world) {
        const bool is_spaced = std::is_same_v<T, entity> && member.count > 1;
        member.kind = is_spaced ? KITH_STRUCT : KITH_ENTITY;
        if (!is_spaced) return true;
        const kith_member inner = {"id", KITH_ENTITY, 0, 1, KITH_NULL};
        kith_type_desc desc{};
        desc.name = "kith::entity";
        desc.size = sizeof(T);
        desc.members = &inner;
        desc.member_count = 1;
        member.type = kith_find_type(world, desc.name);
        if (!member.type) member.type = kith_register(world, &desc);
        return member.type != KITH_NULL;
    }

  private:
    static void assign(T &value, kith_entity id, [[maybe_unused]] kith_world *world) {
        if constexpr (std::is_same_v<T, entity>) {
            value = T(world, handle(id));
        } else {
            value = T(id);
        }
    }
};

/* ---- Text and sequences ---- */

template <> struct coding<std::string> {
    static constexpr bool is_saveable = true;

    static void save(const std::string &value, encoder &out) {
        out.counted(KITH_CHARS, value.data(), value.size());
    }
    static void load(std::string &value, decoder &in) {
        in.text(value, in.count_after(KITH_CHARS));
    }
    static void visit(const std::string & /*value*/, handle_visit & /*visit*/) {
    }
};

template <class Item, class Items> void save_items(const Items &items, size_t count, encoder &out) {
    out.tagged(sequence_tag, count, sizeof(uint64_t));
    if (!out.enter()) return;
    for (const Item &item : items) coding<Item>::save(item, out);
    out.leave();
}

template <class Item, class Items>
void visit_items(Items &items, [[maybe_unused]] handle_visit &visit) {
    if constexpr (!std::is_scalar_v<Item>) {
        for (Item &item : items) coding<Item>::visit(item, visit);
    }
}

template <class Item, class Allocator> struct coding<std::vector<Item, Allocator>> {
    static constexpr bool is_saveable =
        coding<Item>::is_saveable && std::is_default_constructible_v<Item>;
    using vector = std::vector<Item, Allocator>;

    static void save(const vector &value, encoder &out) {
        save_items<Item>(value, value.size(), out);
    }
    /* It grows as the items arrive, so a false count takes no memory. */
    static void load(vector &value, decoder &in) {
        value.clear();
        uint64_t left = in.count_after(sequence_tag);
        for (in.enter(); left && in.is_good(); left--) {
            Item item = Item();
            in.within(nullptr, value.size(), [&] { coding<Item>::load(item, in); });
            value.push_back(std::move(item));
        }
        in.leave();
    }
    static void visit(vector &value, handle_visit &visit) {
        visit_items<Item>(value, visit);
    }
};

/* An array of `char` is text, which ends at its first NUL. */
template <class Array, class Item, size_t count> struct array_coding {
    static constexpr bool is_saveable = coding<Item>::is_saveable && count > 0;

    static void save(const Array &value, encoder &out) {
        if constexpr (std::is_same_v<Item, char>) {
            size_t length = 0;
            while (length < count && value[length]) length++;
            out.counted(KITH_CHARS, &value[0], length);
        } else {
            save_items<Item>(value, count, out);
        }
    }
    static void load(Array &value, decoder &in) {
        if constexpr (std::is_same_v<Item, char>) {
            std::string text;
            in.text(text, in.count_after(KITH_CHARS));
            if (text.size() > count) in.refuse('"' + text + '"');
            std::memset(&value[0], 0, count);
            text.copy(&value[0], count);
        } else {
            const uint64_t length = in.count_after(sequence_tag);
            in.enter();
            for (size_t i = 0; i < length && in.is_good(); i++) {
                in.within(nullptr, i,
                          [&] { i < count ? coding<Item>::load(value[i], in) : in.skip(true); });
            }
            in.leave();
        }
    }
    static void visit(Array &value, handle_visit &visit) {
        visit_items<Item>(value, visit);
    }
    static bool describe(kith_member &member, kith_world *world) {
        const bool is_text = std::is_same_v<Item, char> && member.count == 1;
        member.count *= count;
        const bool is_described = coding<Item>::describe(member, world);
        if (is_text) member.kind = KITH_CHARS;
        return is_described;
    }
};

template <class Item, size_t count>
struct coding<Item[count]> : array_coding<Item[count], Item, count> {};
template <class Item, size_t count>
struct coding<std::array<Item, count>> : array_coding<std::array<Item, count>, Item, count> {};

template <class T> codec codec_of() {
    codec made = {
        [](const void *value, encoder &out) {
            coding<T>::save(*static_cast<const T *>(value), out);
        },
        [](void *value, decoder &in) { coding<T>::load(*static_cast<T *>(value), in); },
        [](void *value, handle_visit &visit) { coding<T>::visit(*static_cast<T *>(value), visit); },
        nullptr};
    if constexpr (std::is_trivially_copyable_v<T>) made.describe = coding<T>::describe;
    return made;
}

} // namespace kith::detail
/* NOLINTEND(misc-no-recursion) */
/** @endcond */

#endif
