/** @file
 * The builders of systems and observers. Each keeps its function, with the captures, until the
 * system or the observer is freed or replaced. */
#ifndef KITH_CPP_SYSTEM_HPP
#define KITH_CPP_SYSTEM_HPP

#include <kith/cpp/query.hpp>

#include <cstddef>
#include <cstdlib>
#include <functional>

namespace kith {

/** @cond PRIVATE */
namespace detail {

template <class F> struct closure {
    F function;
    void **slot;
    layout terms;
};

/* Makes a system or an observer that owns a closure. One that needs no destructor is freed by the C
 * library, which a hot reload does not unload. */
template <class Made, class Desc, class F>
Made *make_with(Made *(*make)(kith_world *, const Desc *), kith_world *world, Desc &desc,
                F &function, const layout &terms) {
    using kept = closure<F>;
    void **const slot = kith_binding_slot(world);
    if constexpr (std::is_trivially_copyable_v<F> && alignof(kept) <= alignof(std::max_align_t)) {
        void *const room = std::malloc(sizeof(kept));
        desc.ctx = room ? ::new (room) kept{std::move(function), slot, terms} : nullptr;
        desc.free_ctx = ::free;
    } else {
        desc.ctx = new (std::nothrow) kept{std::move(function), slot, terms};
        desc.free_ctx = [](void *ctx) { delete static_cast<kept *>(ctx); };
    }
    if (!desc.ctx)
        kith_report(world, KITH_ERR_MEMORY, "kith::world", "no memory for a function's captures");
    Made *const made = desc.ctx ? make(world, &desc) : nullptr;
    if (!made) desc.free_ctx(desc.ctx);
    return made;
}

/* A system's function, and how it fares with exceptions. After one, no other system of the step
 * runs, nor the rest of a serial one. So that the state does not depend on the threads, a parallel
 * one runs its other batches, and a concurrent one heeds only those from before its `begin`. */
template <class F> struct routine {
    F function;
    bool is_parallel, is_concurrent;
    bool is_cut_off; /* for the rest of its run */
};

template <class F> closure<routine<F>> &routine_at(void *ctx) {
    return *static_cast<closure<routine<F>> *>(ctx);
}

template <class Row, class F> void run_system(kith_iter &it, size_t count) {
    auto &own = routine_at<F>(it.ctx);
    routine<F> &system = own.function;
    const void *const thrower = system.is_concurrent ? nullptr : catcher::thrower_in(own.slot);
    if (system.is_cut_off || (thrower && !(system.is_parallel && thrower == &own))) return;
    const bool is_one_item = system.is_concurrent && !system.is_parallel;
    catcher::run(it.world, own.slot, &own, [&] {
        if (is_one_item) system.is_cut_off = true;
        Row::visit(system.function, it, count, own.terms);
        if (is_one_item) system.is_cut_off = false;
    });
}

template <class F> void begin_system(kith_world * /*view*/, void *ctx) {
    auto &own = routine_at<F>(ctx);
    own.function.is_cut_off = catcher::thrower_in(own.slot) != nullptr;
}

/* What a system calls around its function. */
struct moments {
    std::function<bool(kith_world *)> when;
    std::function<void(kith_world *)> begin, end;
    bool has_begun = false; /* `end` is owed */
};

/* Calls a function that takes the world, or nothing. */
template <class World, class F> auto taking_a_view(F function) {
    static_assert(std::is_invocable_v<F &> || std::is_invocable_v<F &, World &>,
                  "when(), begin() and end() take a function of nothing, or of the kith::world");
    return [kept = std::move(function)]([[maybe_unused]] kith_world *view) mutable {
        if constexpr (std::is_invocable_v<F &, World &>) {
            World borrowed(view);
            return kept(borrowed);
        } else {
            return kept();
        }
    };
}

/* The context of a system that has moments. */
template <class F> struct surrounded : closure<routine<F>> {
    moments around;

    static kith_system *make(kith_world *world, kith_system_desc &desc, routine<F> &system,
                             const layout &terms, const moments &given) {
        closure<routine<F>> *const kept = new (std::nothrow)
            surrounded{{std::move(system), kith_binding_slot(world), terms}, given};
        if (!kept) {
            kith_report(world, KITH_ERR_MEMORY, "kith::world",
                        "no memory for a function's captures");
            return nullptr;
        }
        desc.ctx = kept;
        desc.free_ctx = [](void *ctx) { delete &at(ctx); };
        if (given.when) desc.when = ask;
        if (given.begin || given.end) desc.begin = begin;
        if (given.end) desc.end = end;
        kith_system *const made = kith_system_new(world, &desc);
        if (!made) desc.free_ctx(kept);
        return made;
    }

  private:
    static surrounded &at(void *ctx) {
        return static_cast<surrounded &>(routine_at<F>(ctx));
    }
    static bool ask(const kith_world *world, void *ctx) {
        surrounded &own = at(ctx);
        auto *const view = const_cast<kith_world *>(world); /* it is given out as const */
        bool is_wanted = false;
        if (!catcher::thrower_in(own.slot))
            catcher::run(view, own.slot, ctx, [&] { is_wanted = own.around.when(view); });
        return is_wanted;
    }
    static void begin(kith_world *view, void *ctx) {
        surrounded &own = at(ctx);
        own.around.has_begun = false;
        if (!catcher::thrower_in(own.slot))
            catcher::run(view, own.slot, ctx, [&] {
                if (own.around.begin) own.around.begin(view);
                own.around.has_begun = true;
            });
        own.function.is_cut_off = !own.around.has_begun;
    }
    static void end(kith_world *view, void *ctx) {
        surrounded &own = at(ctx);
        if (own.around.has_begun) catcher::run(view, own.slot, ctx, [&] { own.around.end(view); });
    }
};

} // namespace detail
/** @endcond */

/** Builds a system, from world::system(). An exception from it ends the step's C++ systems, and is
 * thrown by world::step() once the step has ended. */
class system_builder : public filters<system_builder> {
  public:
    /** For a C world. The name may be null, and must outlast the builder. */
    system_builder(kith_world *world, const char *name) : filters(world) {
        desc.name = name;
    }

    /** Gives it a kith_phase, or any other number. */
    system_builder &phase(int when) {
        desc.phase = when;
        return *this;
    }
    /** Runs it on the world's threads, by the rules of parallel.h. */
    system_builder &parallel() {
        desc.parallel = true;
        return *this;
    }
    /** Runs it beside its concurrent neighbours, by the rules of system.h. */
    system_builder &concurrent() {
        desc.concurrent = true;
        return *this;
    }
    /** Runs it before the system of this name, which must outlast the builder. */
    system_builder &before(const char *name) {
        desc.before = name;
        return *this;
    }
    /** Runs it after the system of this name, which must outlast the builder. */
    system_builder &after(const char *name) {
        desc.after = name;
        return *this;
    }
    /** Runs it every so many seconds: see kith_system_desc::interval. */
    system_builder &interval(float seconds) {
        desc.interval = seconds;
        return *this;
    }
    /** Runs it only while `condition` is true, which may take a `const kith::world &`. This
     * function and the next two are copied, and count as captures with a destructor. */
    template <class F, class World = const world> system_builder &when(F condition) {
        around.when = detail::taking_a_view<World>(std::move(condition));
        return *this;
    }
    /** Calls `function` before each run, even if nothing matches. It may take a `kith::world &`. */
    template <class F, class World = world> system_builder &begin(F function) {
        around.begin = detail::taking_a_view<World>(std::move(function));
        return *this;
    }
    /** Likewise after each run that has begun, even if that has thrown. */
    template <class F, class World = world> system_builder &end(F function) {
        around.end = detail::taking_a_view<World>(std::move(function));
        return *this;
    }
    /** For run(): its changes are not queued. */
    system_builder &immediate() {
        desc.immediate = true;
        return *this;
    }

    /** Makes a system that calls `function` for each match. Its parameters give the terms: see
     * parameter.hpp. Null on failure. */
    template <class F> kith_system *each([[maybe_unused]] F function) const {
        detail::function<F>::check();
        if constexpr (detail::function<F>::is_valid) {
            using row = detail::row<typename detail::function<F>::items>;
            kith_system_desc made = desc;
            detail::layout terms{};
            std::string text;
            if (!asked().describe<row>(made.query, terms, text)) return nullptr;
            /* With no term at all, it would be called once. */
            if (!made.query.terms[0].id && !made.query.text)
                made.query.terms[0] = {KITH_DISABLED, KITH_WITHOUT, KITH_ACCESS_DEFAULT,
                                       KITH_NULL,     KITH_NULL,    false};
            made.fn = [](kith_iter *it) { detail::run_system<row, F>(*it, it->count); };
            return make(made, function, terms);
        } else {
            return nullptr;
        }
    }

    /** Makes a system that calls `function` once in each run. It may take a `kith::world &` and a
     * kith::delta_time. Null on failure; with any filter it is KITH_ERR_ARGUMENT. */
    template <class F> kith_system *run([[maybe_unused]] F function) const {
        using items = typename detail::function<F>::items;
        static_assert(visits_nothing(static_cast<items *>(nullptr)),
                      "run() takes a function of kith::world & and kith::delta_time alone; use "
                      "each() to visit entities");
        detail::function<F>::check_call();
        if constexpr (visits_nothing(static_cast<items *>(nullptr)) &&
                      detail::function<F>::is_valid) {
            if (!asked().is_empty()) {
                kith_report(asked().world(), KITH_ERR_ARGUMENT, "kith::system_builder::run",
                            "it visits no entities, so it takes no filters; use each()");
                return nullptr;
            }
            kith_system_desc made = desc;
            made.fn = [](kith_iter *it) { detail::run_system<detail::row<items>, F>(*it, 1); };
            return make(made, function, {});
        } else {
            return nullptr;
        }
    }

    /** @cond PRIVATE */
    static void forget() {
    }

  private:
    template <class F>
    kith_system *make(kith_system_desc &made, F &function, const detail::layout &terms) const {
        detail::routine<F> system{std::move(function), made.parallel, made.concurrent, false};
        if (made.concurrent) made.begin = detail::begin_system<F>;
        if (around.when || around.begin || around.end)
            return detail::surrounded<F>::make(asked().world(), made, system, terms, around);
        return detail::make_with(kith_system_new, asked().world(), made, system, terms);
    }

    template <class... Items>
    static constexpr bool visits_nothing(detail::types<Items...> * /*items*/) {
        return ((std::is_same_v<Items, world> || std::is_same_v<Items, delta_time>)&&...);
    }
    static constexpr bool visits_nothing(void * /*no_items*/) {
        return false;
    }

    kith_system_desc desc{};
    detail::moments around;
    /** @endcond */
};

/** @cond PRIVATE */
namespace detail {

/* Calls an observer's function. */
template <class Items> struct hearing { static constexpr bool is_valid = false; };

template <class... Items> struct hearing<types<Items...>> {
    template <class Item> static constexpr bool is_heard() {
        if constexpr (is_term<Item>()) {
            using term = term_for<Item>;
            return !term::is_optional && (term::from == source::own || term::from == source::pair);
        } else {
            return !std::is_same_v<Item, delta_time> && !is_var<Item>::value;
        }
    }
    static constexpr bool is_valid =
        row<types<Items...>>::term_count == 1 && (is_heard<Items>() && ...);

    template <class F, class World = world>
    static void hear(kith_world *view, kith_event event, kith_entity heard, kith_id id, void *ctx) {
        auto &own = *static_cast<closure<F> *>(ctx);
        World borrowed(view);
        catcher::run(view, own.slot, &own,
                     [&] { own.function(argument_for<Items>(borrowed, event, heard, id)...); });
    }

  private:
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
        } else {
            using term = term_for<Item>;
            typename term::value *value = nullptr;
            if constexpr (term::is_a_tag) {
                value = static_cast<decltype(value)>(static_cast<void *>(&view));
            } else if constexpr (term::writes) {
                value = static_cast<decltype(value)>(kith_get_mut(view, heard, id));
            } else {
                value = static_cast<decltype(value)>(kith_get(view, heard, id));
            }
            return argument<Item>(value, [&] { return entity(view, handle(kith_id_target(id))); });
        }
    }
};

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
        desc.events |= KITH_ON_ADD;
        return *this;
    }
    /** It hears KITH_ON_SET. */
    observer_builder &on_set() {
        desc.events |= KITH_ON_SET;
        return *this;
    }
    /** It hears KITH_ON_REMOVE. */
    observer_builder &on_remove() {
        desc.events |= KITH_ON_REMOVE;
        return *this;
    }

    /** Makes the observer. Of the function's parameters, one is the component, the tag or the
     * kith::pair to observe. It may also take the entity, the world and the kith_event. Null on
     * failure. */
    template <class F> kith_observer *each([[maybe_unused]] F function) const {
        using items = typename detail::function<F>::items;
        static_assert(detail::hearing<items>::is_valid,
                      "an observer's function takes one component or kith::pair, and may take a "
                      "kith::entity, a kith::world & and a kith_event");
        detail::function<F>::check_call();
        if constexpr (detail::hearing<items>::is_valid && detail::function<F>::is_valid) {
            kith_term term{};
            detail::row<items>::make_terms(home, &term);
            kith_observer_desc made = desc;
            made.id = term.id;
            made.fn = detail::hearing<items>::template hear<F>;
            return made.id ? detail::make_with(kith_observer_new, home, made, function, {})
                           : nullptr;
        } else {
            return nullptr;
        }
    }

  private:
    kith_world *home;
    kith_observer_desc desc{};
};

} // namespace kith

#endif
