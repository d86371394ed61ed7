/** @file
 * The builder of systems. A system keeps its function, with the captures, until it is freed or
 * replaced. */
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

} // namespace kith

#endif
