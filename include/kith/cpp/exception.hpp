/** @file
 * Carries an exception from a system or an observer to the C++ call that ran it. None passes
 * through C, so every call ends as it would have. It is all private. */
#ifndef KITH_CPP_EXCEPTION_HPP
#define KITH_CPP_EXCEPTION_HPP

#include <kith/kith.h>

#include <atomic>
#include <exception>

/** @cond PRIVATE */
namespace kith::detail {

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)

/* Waits in the world's binding slot, for the length of one call, for the first exception. */
class catcher {
  public:
    explicit catcher(kith_world *world, bool is_playing = false)
        : home(world), slot(kith_binding_slot(world)), ends_play(is_playing) {
        if (slot) outer = std::exchange(*slot, this);
    }
    catcher(const catcher &) = delete;
    catcher &operator=(const catcher &) = delete;
    /* An exception that is left has been overtaken by one of the caller's own. */
    ~catcher() {
        if (slot) *slot = outer;
        if (caught) report(home, caught);
    }

    void rethrow() {
        if (caught) std::rethrow_exception(std::exchange(caught, nullptr));
    }

    /* Runs a user's code. `slot` is that of the world, and not of a work item's view. */
    template <class F> static void run(kith_world *view, void **slot, const void *who, F code) {
        try {
            code();
        } catch (...) {
            keep(view, slot, who);
        }
    }

    /* Whose exception is on its way; null if none is. */
    static const void *thrower_in(void **slot) {
        return *slot ? static_cast<catcher *>(*slot)->thrower.load() : nullptr;
    }

  private:
    /* An exception that cannot be passed on is reported. Those of a parallel run's other items are
     * not, since which one comes first depends on the threads. */
    static void keep(kith_world *view, void **slot, const void *who) {
        auto *const waiting = static_cast<catcher *>(*slot);
        const void *nobody = nullptr;
        if (waiting && waiting->thrower.compare_exchange_strong(nobody, who)) {
            waiting->caught = std::current_exception();
            if (waiting->ends_play) kith_quit(waiting->home);
        } else if (!waiting || kith_binding_slot(view) == slot) {
            report(view, std::current_exception());
        }
    }

    static void report(kith_world *view, const std::exception_ptr &lost) {
        const char *const call = "an exception that no C++ caller could take";
        try {
            std::rethrow_exception(lost);
        } catch (const std::exception &error) {
            kith_report(view, KITH_ERR_ARGUMENT, call, error.what());
        } catch (...) {
            kith_report(view, KITH_ERR_ARGUMENT, call, "it is not a std::exception");
        }
    }

    kith_world *home;
    void **slot;
    bool ends_play;
    void *outer = nullptr;
    std::atomic<const void *> thrower{nullptr};
    std::exception_ptr caught;
};

#else

/* Its own namespace lets one program have files of both kinds. */
inline namespace without_exceptions {
struct catcher {
    explicit catcher(kith_world * /*world*/, bool /*is_playing*/ = false) {
    }
    void rethrow() const {
    }
    template <class F>
    static void run(kith_world * /*view*/, void ** /*slot*/, const void * /*who*/, F code) {
        code();
    }
    static const void *thrower_in(void ** /*slot*/) {
        return nullptr;
    }
};
} // namespace without_exceptions

#endif

/* Makes a C call that may run systems or observers, and throws what they threw. */
template <class Result, class... Parameters, class... Arguments>
Result call(Result (*function)(kith_world *, Parameters...), kith_world *world,
            Arguments... arguments) {
    catcher waiting(world);
    const Result result = function(world, arguments...);
    waiting.rethrow();
    return result;
}

} // namespace kith::detail
/** @endcond */

#endif
