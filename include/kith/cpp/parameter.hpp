/** @file
 * What a function that is given to `each` can take, and how its parameters become terms.
 *
 * | parameter | gives |
 * |---|---|
 * | `T &` | a component, to write |
 * | `const T &` or `T` | a component, to read |
 * | `T *` or `const T *` | the same, or null where it is absent |
 * | kith::via, kith::singleton, kith::pair | a value from elsewhere |
 * | kith::up, kith::self_or_up, kith::from | the nearest value above, or that of a variable |
 * | kith::entity or kith::handle | who is visited |
 * | kith::var | the entity that a variable stands for |
 * | `kith::world &` | the world, or a work item's view of it |
 * | kith::delta_time | a system's time step |
 * | kith_event | what an observer has heard | */
#ifndef KITH_CPP_PARAMETER_HPP
#define KITH_CPP_PARAMETER_HPP

#include <kith/cpp/entity.hpp>

namespace kith {

/** A system's time step. It converts to `float`. */
class delta_time {
  public:
    /** So many seconds; 0 outside a system. */
    explicit delta_time(float given) : seconds(given) {
    }
    /** The seconds. */
    operator float() const {
        return seconds;
    }

  private:
    float seconds;
};

/** A variable of a query: `using task = kith::var<0>`. In a builder, `task()` is a target or a
 * source. As a parameter, it is the entity that the variable stands for. */
template <size_t number> class var : public entity {
    static_assert(number < KITH_MAX_VARS, "a query has at most KITH_MAX_VARS variables");

  public:
    /** The variable itself. */
    var() : entity(nullptr, handle(KITH_VAR(number))) {
    }

    /** @cond PRIVATE */
    explicit var(entity value) : entity(value) {
    }
    /** @endcond */
};

/** The visited entity, as a target or a source in a builder. */
inline handle visited() {
    return handle(KITH_THIS);
}

/** What kith::via, kith::pair and their like have in common: each points at a value. `T` is a
 * component to write, a `const` one to read, or a pointer to either for one that may be absent. */
template <class T> class value_ref {
  public:
    using value_type = std::remove_pointer_t<T>; /**< The component. */

    /** The value; null if it is absent. */
    value_type *get() const {
        return value;
    }
    /** The value, which is there. */
    value_type &operator*() const {
        return *value;
    }
    /** Likewise. */
    value_type *operator->() const {
        return value;
    }
    /** Whether it is there. */
    explicit operator bool() const {
        return value != nullptr;
    }

    /** @cond PRIVATE */
    explicit value_ref(value_type *given) : value(given) {
    }

  private:
    value_type *value;
    /** @endcond */
};

/** The value of the entity's parent, or of its target of another exclusive relation:
 * `kith::via<const Transform *> parent`. */
template <class T, class Relation = child_of> class via : public value_ref<T> {
    using value_ref<T>::value_ref;
};

/** The value of the nearest entity above that has one, by an exclusive, acyclic relation:
 * `kith::up<const Style> style`. */
template <class T, class Relation = child_of> class up : public value_ref<T> {
    using value_ref<T>::value_ref;
};

/** kith::up, starting with the entity itself. */
template <class T, class Relation = child_of> class self_or_up : public value_ref<T> {
    using value_ref<T>::value_ref;
};

/** The value of the entity that a kith::var stands for: `kith::from<const Health, fan> health`. */
template <class T, class Var> class from : public value_ref<T> { using value_ref<T>::value_ref; };

/** The value of world::global(): `kith::singleton<const Weather> weather`. */
template <class T> class singleton : public value_ref<T> { using value_ref<T>::value_ref; };

/** Each of the entity's pairs of a relation in turn: `kith::pair<Owes> debt`. */
template <class T> class pair : public value_ref<T> {
  public:
    /** The pair's target. */
    entity target() const {
        return other;
    }

    /** @cond PRIVATE */
    pair(std::remove_pointer_t<T> *given, entity to) : value_ref<T>(given), other(to) {
    }

  private:
    entity other;
    /** @endcond */
};

/** @cond PRIVATE */
namespace detail {

/* ---- From a function to its items ---- */

/* An item is a parameter as a query's arguments spell it: `T`, `const T`, a pointer, or one of the
 * classes above. */
template <class T> struct is_wrapper : std::false_type {};
template <class T, class Relation> struct is_wrapper<via<T, Relation>> : std::true_type {};
template <class T, class Relation> struct is_wrapper<up<T, Relation>> : std::true_type {};
template <class T, class Relation> struct is_wrapper<self_or_up<T, Relation>> : std::true_type {};
template <class T, class Var> struct is_wrapper<from<T, Var>> : std::true_type {};
template <class T> struct is_wrapper<singleton<T>> : std::true_type {};
template <class T> struct is_wrapper<pair<T>> : std::true_type {};

template <class T> struct is_var : std::false_type {};
template <size_t number> struct is_var<var<number>> : std::true_type {};

template <class Item> constexpr bool is_term() {
    return !std::is_same_v<Item, entity> && !std::is_same_v<Item, handle> &&
           !std::is_same_v<Item, world> && !std::is_same_v<Item, delta_time> &&
           !std::is_same_v<Item, kith_event> && !is_var<Item>::value;
}

template <class Parameter, class Bare = std::remove_cv_t<std::remove_reference_t<Parameter>>>
using item_for =
    std::conditional_t<!is_term<Bare>() || is_wrapper<Bare>::value || std::is_pointer_v<Bare>, Bare,
                       std::conditional_t<std::is_same_v<Parameter, Bare &>, Bare, const Bare>>;

template <class Parameter, class Item = item_for<Parameter>> constexpr bool can_pass() {
    constexpr bool is_in_place =
        std::is_same_v<Item, world> ||
        (is_term<Item>() && !is_wrapper<Item>::value && !std::is_pointer_v<Item>);
    return !std::is_same_v<const std::remove_pointer_t<Item>, const kith_world> &&
           std::is_convertible_v<std::conditional_t<is_in_place, Item &, Item>, Parameter>;
}

/* As components, these would match nothing where a time step or an entity was meant. */
template <class Parameter> constexpr bool is_mistaken() {
    return std::is_floating_point_v<Parameter> || std::is_same_v<Parameter, kith_entity>;
}

template <class F, class = void> struct parameters_of {
    using items = void; /* it has no single signature */
    static constexpr bool can_be_passed = true, are_mistaken = false;
};
template <class F>
struct parameters_of<F, std::void_t<decltype(&F::operator())>>
    : parameters_of<decltype(&F::operator())> {};
template <class Result, class... Parameters> struct parameters_of<Result (*)(Parameters...)> {
    using items = types<item_for<Parameters>...>;
    static constexpr bool can_be_passed = (can_pass<Parameters>() && ...);
    static constexpr bool are_mistaken = (is_mistaken<Parameters>() || ...);
};
template <class R, class... P>
struct parameters_of<R (*)(P...) noexcept> : parameters_of<R (*)(P...)> {};
template <class R, class F, class... P>
struct parameters_of<R (F::*)(P...)> : parameters_of<R (*)(P...)> {};
template <class R, class F, class... P>
struct parameters_of<R (F::*)(P...) const> : parameters_of<R (*)(P...)> {};
template <class R, class F, class... P>
struct parameters_of<R (F::*)(P...) noexcept> : parameters_of<R (*)(P...)> {};
template <class R, class F, class... P>
struct parameters_of<R (F::*)(P...) const noexcept> : parameters_of<R (*)(P...)> {};

/* ---- From an item to its term ---- */

enum class source { own, pair, via, up, self_or_up, singleton, variable };

/* `Way` is the relation or the variable that leads to the value. */
template <class T, source where, class Way = void> struct term_from {
    using value = std::remove_pointer_t<T>;
    static constexpr source from = where;
    static constexpr bool is_optional = std::is_pointer_v<T>;
    static constexpr bool is_a_tag = is_tag<std::remove_const_t<value>>();
    static constexpr bool writes = !std::is_const_v<value> && !is_a_tag;

    static constexpr bool is_single = from != source::own && from != source::pair;
    static constexpr bool may_inherit = from == source::own && !writes && !is_a_tag;

    /* Its id is null if a type could not be had. */
    static kith_term make(kith_world *world) {
        kith_term term{};
        term.id = id_of<value>(world);
        term.match = is_optional ? KITH_OPTIONAL : KITH_WITH;
        term.access = writes ? KITH_WRITE : KITH_READ;
        if (from == source::pair && term.id) term.id = kith_pair(term.id, KITH_ANY_TARGET);
        if (from == source::singleton) term.from = KITH_GLOBAL;
        if constexpr (from == source::variable) {
            static_assert(is_var<Way>::value, "kith::from takes a kith::var");
            term.from = Way().id();
        } else if constexpr (!std::is_void_v<Way>) {
            term.via = id_of<Way>(world);
            if (!term.via) term.id = KITH_NULL;
            if (from == source::up) term.via = KITH_UP(term.via);
            if (from == source::self_or_up) term.via = KITH_SELF_OR_UP(term.via);
        }
        return term;
    }
};

template <class Item> struct term_for : term_from<Item, source::own> {};
template <class T, class Relation>
struct term_for<via<T, Relation>> : term_from<T, source::via, Relation> {};
template <class T, class Relation>
struct term_for<up<T, Relation>> : term_from<T, source::up, Relation> {};
template <class T, class Relation>
struct term_for<self_or_up<T, Relation>> : term_from<T, source::self_or_up, Relation> {};
template <class T, class Var>
struct term_for<from<T, Var>> : term_from<T, source::variable, Var> {};
template <class T> struct term_for<singleton<T>> : term_from<T, source::singleton> {};
template <class T> struct term_for<pair<T>> : term_from<T, source::pair> {};

/* The argument for an item whose value is at `value`. A tag has none, so any address will do. */
template <class Item, class Target>
decltype(auto) argument(typename term_for<Item>::value *value, [[maybe_unused]] Target target) {
    if constexpr (term_for<Item>::from == source::pair) {
        return Item(value, target());
    } else if constexpr (is_wrapper<Item>::value || std::is_pointer_v<Item>) {
        return static_cast<Item>(value);
    } else {
        return *value;
    }
}

template <class Item>
using argument_type =
    std::conditional_t<is_wrapper<Item>::value || is_var<Item>::value || std::is_pointer_v<Item>,
                       Item, Item &>;

/* ---- From a batch to arguments ---- */

/* What a loop needs to know of its query, whose first terms are those of its items. */
struct layout {
    kith_id ids[KITH_MAX_TERMS];
    uint32_t inheriting; /* the terms that read columns of an inheritable type, as bits */
    bool is_gathered;
};

/* A mixed batch is one of columns in which a term has an inherited value, so a single one. */
enum class shape { columns, mixed, gathered };

/* Gives one item's argument for each entity of a batch. The dense loop sees only a pointer and an
 * index, so that it vectorises. */
template <class Item, shape batch_shape, bool = is_term<Item>()> class cursor {
    static constexpr bool is_gathered = batch_shape == shape::gathered;
    using term = term_for<Item>;
    using value = typename term::value;
    using pointer = std::conditional_t<term::writes, void *, const void *>;

  public:
    cursor(kith_iter &batch, size_t place, const kith_id *ids) : it(batch), index(place) {
        [[maybe_unused]] const kith_id id = ids[place];
        if constexpr (term::is_a_tag) {
            return;
        } else if constexpr (is_gathered && term::writes) {
            pointers = kith_gathered_mut(&it, index, id);
        } else if constexpr (is_gathered) {
            pointers = kith_gathered(&it, index, id);
        } else if constexpr (term::writes) {
            data =
                term::is_single ? kith_single_mut(&it, index, id) : kith_column_mut(&it, index, id);
        } else {
            is_inherited = may_be_inherited && kith_is_single(&it, index);
            data = term::is_single || is_inherited ? kith_single(&it, index, id)
                                                   : kith_column(&it, index, id);
        }
    }

    decltype(auto) at(size_t row) const {
        return argument<Item>(value_at(row), [&] {
            return entity(it.world, handle(kith_id_target(kith_matched_at(&it, index, row))));
        });
    }

  private:
    static constexpr bool may_be_inherited = batch_shape == shape::mixed && term::may_inherit;

    value *value_at([[maybe_unused]] size_t row) const {
        if constexpr (term::is_a_tag) {
            return !term::is_optional || kith_matched_at(&it, index, row)
                       ? static_cast<value *>(static_cast<void *>(&it))
                       : nullptr;
        } else if constexpr (is_gathered) {
            return static_cast<value *>(pointers[row]);
        } else {
            const bool is_one = term::is_single || (may_be_inherited && is_inherited) ||
                                (term::is_optional && !data);
            return static_cast<value *>(data) + (is_one ? 0 : row);
        }
    }

    kith_iter &it;
    size_t index;
    pointer data = nullptr;
    const pointer *pointers = nullptr;
    bool is_inherited = false;
};

template <size_t number, shape batch_shape> class cursor<var<number>, batch_shape, false> {
  public:
    cursor(const kith_iter &batch, size_t /*place*/, const kith_id * /*ids*/) : it(batch) {
    }

    var<number> at(size_t row) const {
        return var<number>(entity(it.world, handle(kith_var(&it, number, row))));
    }

  private:
    const kith_iter &it;
};

/* The other items that are no terms. */
template <class Item, shape batch_shape> class cursor<Item, batch_shape, false> {
  public:
    cursor(const kith_iter &it, size_t /*place*/, const kith_id * /*ids*/)
        : view(it.world), entities(it.entities), dt(it.dt) {
    }

    decltype(auto) at([[maybe_unused]] size_t row) {
        if constexpr (std::is_same_v<Item, world>) {
            return (view);
        } else if constexpr (std::is_same_v<Item, delta_time>) {
            return delta_time{dt};
        } else if constexpr (std::is_same_v<Item, kith_event>) {
            return kith_event{};
        } else {
            return entity(view, handle(entities[row]));
        }
    }

  private:
    std::conditional_t<std::is_same_v<Item, world>, Item, kith_world *> view;
    const kith_entity *entities;
    float dt;
};

template <class F, class... Cursors>
void visit_rows(F &function, size_t count, Cursors... cursors) {
    for (size_t row = 0; row < count; row++) function(cursors.at(row)...);
}

inline bool has_inherited_value(const kith_iter &it, const layout &terms) {
    for (size_t term = 0; terms.inheriting >> term; term++) {
        if ((terms.inheriting >> term & 1) && kith_is_single(&it, term)) return true;
    }
    return false;
}

template <class Item> constexpr bool may_inherit() {
    if constexpr (is_term<Item>()) return term_for<Item>::may_inherit;
    return false;
}

template <class Items> struct row;

template <class... Items> struct row<types<Items...>> {
    static constexpr size_t term_count = (size_t{0} + ... + is_term<Items>());

    static void make_terms([[maybe_unused]] kith_world *world, [[maybe_unused]] kith_term *terms) {
        static_assert(term_count <= KITH_MAX_TERMS,
                      "a query has at most KITH_MAX_TERMS components");
        (make_term<Items>(world, terms), ...);
    }

    template <class F>
    static void visit(F &function, kith_iter &it, size_t count, const layout &terms) {
        static_assert(!(std::is_same_v<Items, kith_event> || ...),
                      "only an observer takes a kith_event");
        visit(function, it, count, terms, std::index_sequence_for<Items...>());
    }

  private:
    template <class Item>
    static void make_term([[maybe_unused]] kith_world *world, [[maybe_unused]] kith_term *&next) {
        if constexpr (is_term<Item>()) *next++ = term_for<Item>::make(world);
    }

    static constexpr size_t term_of(size_t item) {
        const bool are_terms[] = {is_term<Items>()..., false};
        size_t before = 0;
        while (item--) before += are_terms[item];
        return before;
    }

    template <class F, size_t... places>
    static void visit(F &function, [[maybe_unused]] kith_iter &it, size_t count,
                      const layout &terms, std::index_sequence<places...> /*each*/) {
        if constexpr ((may_inherit<Items>() || ...)) {
            if (has_inherited_value(it, terms)) {
                return visit_rows(function, count,
                                  cursor<Items, shape::mixed>(it, term_of(places), terms.ids)...);
            }
        }
        /* NOLINTNEXTLINE(bugprone-branch-clone): they are alike only for no items */
        if (term_count && terms.is_gathered) {
            visit_rows(function, count,
                       cursor<Items, shape::gathered>(it, term_of(places), terms.ids)...);
        } else {
            visit_rows(function, count,
                       cursor<Items, shape::columns>(it, term_of(places), terms.ids)...);
        }
    }
};

/* The items of a function, which must say what they are. */
template <class F> struct function {
    using items = typename parameters_of<F>::items;
    static constexpr bool can_be_called = parameters_of<F>::can_be_passed;
    static constexpr bool is_valid = !std::is_void_v<items> && can_be_called;

    static void check_call() {
        static_assert(can_be_called,
                      "take a component as T &, const T &, a pointer or a copy, the world as "
                      "kith::world &, and anything else by value");
    }
    static void check() {
        static_assert(!std::is_void_v<items>,
                      "the types of the function's parameters give the terms, so name them; "
                      "for auto parameters use world.query<...>().each");
        static_assert(!parameters_of<F>::are_mistaken,
                      "take the time step as kith::delta_time and the entity as kith::entity; take "
                      "a component that is such a number by reference");
        check_call();
    }
};

} // namespace detail
/** @endcond */

} // namespace kith

#endif
