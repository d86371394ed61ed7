/** @file
 * The builder of observers. An observer keeps its function, with the captures, until it is freed or
 * replaced. */
#ifndef KITH_CPP_OBSERVER_HPP
#define KITH_CPP_OBSERVER_HPP

#include <kith/cpp/system.hpp>

namespace kith {

/** For an observer of sets, the value that was overwritten: `kith::old<Health> before`. At any
 * other event it is null. */
template <class T> class old : public value_ref<const T> { using value_ref<const T>::value_ref; };

/** @cond PRIVATE */
namespace detail {

template <class Item> struct is_old : std::false_type {};
template <class T> struct is_old<old<T>> : std::true_type {};
template <class T> struct is_wrapper<old<T>> : std::true_type {};
template <class T> struct term_for<old<T>> : term_from<const T, source::own> {
    static kith_term make(kith_world * /*world*/) {
        static_assert(!is_old<old<T>>::value, "a kith::old is for an observer alone");
        return {};
    }
};

template <class Item> constexpr bool is_component() {
    return is_term<Item>() && !is_old<Item>::value;
}

/* The first component or pair of some items, which is the one that is observed; else void. */
template <class... Items> struct subject_of { using type = void; };
template <class First, class... Rest> struct subject_of<First, Rest...> {
    using type =
        std::conditional_t<is_component<First>(), First, typename subject_of<Rest...>::type>;
};

/* Calls an observer's function. */
template <class Items> struct hearing { static constexpr bool is_valid = false; };

template <class... Items> struct hearing<types<Items...>> {
    using subject = typename subject_of<Items...>::type;

    template <class Item> static constexpr bool is_heard() {
        if constexpr (is_old<Item>::value && std::is_void_v<subject>) {
            return false;
        } else if constexpr (is_old<Item>::value) {
            return std::is_same_v<typename term_for<Item>::value,
                                  const typename term_for<subject>::value>;
        } else if constexpr (is_term<Item>()) {
            using term = term_for<Item>;
            return term::is_optional ? term::from == source::own && !std::is_same_v<Item, subject>
                                     : term::from == source::own || term::from == source::pair;
        } else {
            return !std::is_same_v<Item, delta_time> && !is_var<Item>::value;
        }
    }
    static constexpr bool is_valid = (is_heard<Items>() && ...);
    static constexpr bool wants_old = (is_old<Items>::value || ...);

    /* Passes `take` the term of each component, in order. */
    template <class Take>
    static void make_terms([[maybe_unused]] kith_world *home, [[maybe_unused]] Take take) {
        (make_term<Items>(home, take), ...);
    }

    template <class F, class World = world>
    static void hear(kith_world *view, kith_event event, kith_entity heard, kith_id id, void *ctx) {
        auto &own = *static_cast<closure<F> *>(ctx);
        World borrowed(view);
        catcher::run(view, own.slot, &own,
                     [&] { own.function(argument_for<Items>(borrowed, event, heard, id)...); });
    }

  private:
    template <class Item, class Take>
    static void make_term([[maybe_unused]] kith_world *home, [[maybe_unused]] Take &take) {
        if constexpr (is_component<Item>()) take(term_for<Item>::make(home));
    }

    /* Of a relation that the event does not name, it is the entity's first pair. */
    template <class Term> static kith_id own_id(kith_world *view, kith_entity heard) {
        const kith_id type = id_of<typename Term::value>(view);
        return Term::from == source::pair ? kith_pair(type, kith_target(view, heard, type)) : type;
    }

    template <class Item, class World>
    static decltype(auto) argument_for(World &view, [[maybe_unused]] kith_event event,
                                       [[maybe_unused]] kith_entity heard,
                                       [[maybe_unused]] kith_id id) {
        if constexpr (std::is_same_v<Item, world>) {
            return (view);
        } else if constexpr (std::is_same_v<Item, kith_event>) {
            return kith_event{event};
        } else if constexpr (!is_term<Item>()) {
            return entity(view, handle(heard));
        } else if constexpr (is_old<Item>::value) {
            return Item(static_cast<typename Item::value_type *>(
                event == KITH_ON_SET ? kith_event_value(view) : nullptr));
        } else {
            using term = term_for<Item>;
            constexpr bool is_subject = std::is_same_v<Item, subject>;
            if (!is_subject || !id) id = own_id<term>(view, heard);
            const void *found = &view; /* a tag has no value, so any address will do */
            if constexpr (term::is_a_tag) {
                if (term::is_optional && !kith_has(view, heard, id)) found = nullptr;
            } else if (is_subject && event == KITH_ON_EMIT) {
                found = kith_event_value(view);
            } else {
                found = term::writes ? kith_get_mut(view, heard, id) : kith_get(view, heard, id);
            }
            return argument<Item>(static_cast<typename term::value *>(const_cast<void *>(found)),
                                  [&] { return entity(view, handle(kith_id_target(id))); });
        }
    }
};

/* Runs a function of world::defer_call(). */
template <class F, class World = world> void run_deferred(kith_world *view, void *data) {
    World borrowed(view);
    catcher::run(view, kith_binding_slot(view), data, [&] {
        if constexpr (std::is_invocable_v<F &, World &>) {
            (*static_cast<F *>(data))(borrowed);
        } else {
            (*static_cast<F *>(data))();
        }
    });
}

} // namespace detail
/** @endcond */

/** Builds an observer, from world::observer(). The call that sets it off ends as it would have,
 * with its other events, and then throws the first exception. */
class observer_builder {
  public:
    /** For a C world. The name may be null, and must outlast the builder. */
    observer_builder(kith_world *world, const char *name) : home(world) {
        desc.name = name;
    }

    /** It hears KITH_ON_ADD, which is also the event of a first value. */
    observer_builder &on_add() {
        return on(KITH_ON_ADD);
    }
    /** It hears KITH_ON_SET. */
    observer_builder &on_set() {
        return on(KITH_ON_SET);
    }
    /** It hears KITH_ON_REMOVE. */
    observer_builder &on_remove() {
        return on(KITH_ON_REMOVE);
    }
    /** It hears entity::emit(), and its function's first component is the event. */
    observer_builder &on_emit() {
        return on(KITH_ON_EMIT);
    }
    /** It hears of an entity that has begun to match its function's components and its filters. */
    observer_builder &on_enter() {
        return on(KITH_ON_ENTER);
    }
    /** It hears of one that is about to stop matching them, or to die. */
    observer_builder &on_exit() {
        return on(KITH_ON_EXIT);
    }
    /** It hears of a restore or a load. There is no entity, so its function takes no component. */
    observer_builder &on_reset() {
        return on(KITH_ON_RESET);
    }

    /** Needs the entity's own component, or pair: `with<Enemy>()`, `with<Likes>(bob)`. */
    template <class T> observer_builder &with(pair_target target = {}) {
        return add(target.of(detail::id_of<T>(home)), KITH_WITH);
    }
    /** Excludes a component, or a pair. */
    template <class T> observer_builder &without(pair_target target = {}) {
        return add(target.of(detail::id_of<T>(home)), KITH_WITHOUT);
    }
    /** Needs at least one of these components. */
    template <class... Types> observer_builder &any_of() {
        /* Adjacent groups would be one, so a term that says nothing parts them. */
        if (count && terms[count - 1].match == KITH_ANY_OF) add(terms[count - 1].id, KITH_OPTIONAL);
        (add(detail::id_of<Types>(home), KITH_ANY_OF), ...);
        return *this;
    }
    /** Lets entities with kith::disabled or kith::prefab match, which otherwise do not. */
    template <class Tag> observer_builder &including() {
        return add(detail::id_of<Tag>(home), KITH_OPTIONAL);
    }
    /** Any term that kith_observer_desc::terms can have. */
    observer_builder &term(const kith_term &given) {
        has_failed = has_failed || given.id == KITH_NULL;
        if (count <= KITH_MAX_TERMS) terms[count++] = given;
        return *this;
    }

    /** Makes the observer. The function's first component, tag or kith::pair is what is added, set,
     * removed or emitted. The entity must have the others, but for pointers. It may also take the
     * entity, the world, the kith_event, and a kith::old of the first. Null on failure. */
    template <class F> kith_observer *each([[maybe_unused]] F function) const {
        using hearing = detail::hearing<typename detail::function<F>::items>;
        static_assert(hearing::is_valid,
                      "an observer's function takes the entity's own components or kith::pair, a "
                      "kith::old of the first, a kith::entity, a kith::world & and a kith_event");
        detail::function<F>::check_call();
        if constexpr (hearing::is_valid && detail::function<F>::is_valid) {
            observer_builder whole = *this;
            hearing::make_terms(home, [&](const kith_term &given) { whole.add_parameter(given); });
            if (whole.desc.id && (desc.events & KITH_ON_RESET)) {
                kith_report(home, KITH_ERR_ARGUMENT, "kith::observer_builder::on_reset",
                            "a reset has no entity, so the function can take no component");
                return nullptr;
            }
            whole.desc.terms = whole.terms;
            whole.desc.term_count = whole.count;
            whole.desc.old_value = hearing::wants_old;
            whole.desc.fn = hearing::template hear<F>;
            return whole.has_failed
                       ? nullptr
                       : detail::make_with(kith_observer_new, home, whole.desc, function, {});
        } else {
            return nullptr;
        }
    }

    /** @cond PRIVATE */
  private:
    observer_builder &on(kith_event event) {
        desc.events |= static_cast<unsigned>(event);
        return *this;
    }
    observer_builder &add(kith_id id, kith_match match) {
        return term({id, match, KITH_ACCESS_DEFAULT, KITH_NULL, KITH_NULL, false});
    }
    /* An optional one must not become the only term, which would hide disabled entities. */
    void add_parameter(const kith_term &given) {
        has_failed = has_failed || given.id == KITH_NULL;
        const bool is_first = desc.id == KITH_NULL;
        if (is_first) desc.id = given.id;
        if (given.match != KITH_OPTIONAL &&
            (!is_first || (desc.events & (KITH_ON_ENTER | KITH_ON_EXIT))))
            term(given);
    }

    kith_world *home;
    kith_observer_desc desc{};
    kith_term terms[KITH_MAX_TERMS + 1]{}; /* with one too many, for the C call to refuse */
    size_t count = 0;
    bool has_failed = false; /* a type could not be had, which has been reported */
    /** @endcond */
};

} // namespace kith

#endif
