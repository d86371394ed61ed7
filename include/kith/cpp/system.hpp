/** @file
 * The builder of systems. A system keeps its function, with the captures, until it is freed or
 * replaced. */
#ifndef KITH_CPP_SYSTEM_HPP
#define KITH_CPP_SYSTEM_HPP

#include <kith/cpp/query.hpp>

#include <cstddef>
#include <cstdlib>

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

/* After an exception no other system of the step runs, nor the rest of a serial one. A parallel one
 * runs its other batches, so that the state does not depend on the threads. */
template <class Row, class F> void run_system(kith_iter &it, size_t count, bool is_parallel) {
    auto &own = *static_cast<closure<F> *>(it.ctx);
    const void *const thrower = catcher::thrower_in(own.slot);
    if (thrower && !(is_parallel && thrower == &own)) return;
    catcher::run(it.world, own.slot, &own, [&] { Row::visit(own.function, it, count, own.terms); });
}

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
            made.fn = [](kith_iter *it) { detail::run_system<row, F>(*it, it->count, false); };
            if (made.parallel)
                made.fn = [](kith_iter *it) { detail::run_system<row, F>(*it, it->count, true); };
            return detail::make_with(kith_system_new, asked().world(), made, function, terms);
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
            made.fn = [](kith_iter *it) {
                detail::run_system<detail::row<items>, F>(*it, 1, false);
            };
            return detail::make_with(kith_system_new, asked().world(), made, function, {});
        } else {
            return nullptr;
        }
    }

    /** @cond PRIVATE */
    static void forget() {
    }

  private:
    template <class... Items>
    static constexpr bool visits_nothing(detail::types<Items...> * /*items*/) {
        return ((std::is_same_v<Items, world> || std::is_same_v<Items, delta_time>)&&...);
    }
    static constexpr bool visits_nothing(void * /*no_items*/) {
        return false;
    }

    kith_system_desc desc{};
    /** @endcond */
};

} // namespace kith

#endif
