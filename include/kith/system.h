/** @file
 * Systems: functions that the world runs over a query in each step.
 *
 * They run by phase, then in the order in which they were made (see module.h), except as `before`
 * and `after` ask. Each one's queue is applied before the next runs, and what it left open
 * (iterations, kith_defer_begin()) is closed. One that is made during a step first runs in the
 * next.
 *
 * `concurrent` systems that follow each other in a phase form a **group**, which runs side by side.
 * A system begins a new group if it conflicts with one of the last (see kith_system_conflict()), or
 * if `before` or `after` orders the two. Threads, and who is enabled or due, play no part in that.
 * A group's `when` and `begin` functions are called first and its `end` functions last, in order,
 * on the caller's thread. Then its queues are applied, in order. */
#ifndef KITH_SYSTEM_H
#define KITH_SYSTEM_H

#include <kith/iter.h>

KITH_BEGIN_DECLS

#define KITH_MAX_FIXED_STEPS 16 /**< The default of kith_world_desc::max_fixed_steps. */

/** A system. It belongs to one world. */
typedef struct kith_system kith_system;

/** When in a step a system runs. Any other number is a phase too, and runs once in each step. */
typedef enum kith_phase {
    KITH_PHASE_START = -300, /**< Once, in the first step after the system was made. */
    KITH_PHASE_INPUT = -200, /**< Before the simulation. */
    KITH_PHASE_FIXED = -100, /**< Zero or more times a step, with kith_world_desc::fixed_dt. */
    KITH_PHASE_UPDATE = 0,   /**< The default. */
    KITH_PHASE_LATE = 100,   /**< After the simulation. */
    KITH_PHASE_RENDER = 200, /**< Last. */
    KITH_PHASE_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_phase;

/** How to make a system. A zero field means the default. */
typedef struct kith_system_desc { /* NOLINT(*.Padding): new fields go at the end */
    /** Optional; copied. Making a name again replaces that system, in its place, as a hot reload
     * needs. It stays enabled or disabled, and a KITH_PHASE_START system never runs twice. */
    const char *name;
    kith_query_desc query; /**< With no terms or text, `fn` is called once, with a count of 0. */
    kith_batch_fn *fn;     /**< Required. It finds the time step in kith_iter::dt. */
    void *ctx;             /**< Passed as kith_iter::ctx. */
    int phase;             /**< A kith_phase, or any other number. */
    bool parallel;         /**< Run it as kith_query_run_parallel() does. */
    bool immediate;        /**< Only without terms: its changes are not queued. */
    /** Optional. Called with `ctx` when the system is freed, or replaced with another `ctx`, but
     * not before its current run has ended; never if making it fails. That run's queue, with any
     * kith_defer_call(), may be applied later. It may free queries and snapshots, and make no other
     * call on the world. For a module's, see kith_module_release(). */
    void (*free_ctx)(void *ctx);
    /** Optional; copied. The name of a system that this one runs before; if it must, this one moves
     * up. The name counts while a system of the same phase has it, which may be made later. Making
     * the system that would close a cycle is KITH_ERR_CYCLE. */
    const char *before;
    /** Likewise, one that this one runs after; if it must, this one moves down. */
    const char *after;
    /** Optional. Asked with `ctx` whenever the system's turn comes. If it says no, that step passes
     * the system by, as if it were disabled. */
    bool (*when)(const kith_world *world, void *ctx);
    /** Seconds between runs, and before the first; 0 runs it each time. kith_iter::dt is then the
     * time since its last run. It keeps to its beat, but runs at most once in a turn. Its timer
     * stands still while it is disabled, or `when` says no.
     *
     * The timer is state (see snapshot.h), and goes by the system's name. Systems without one take
     * theirs in the order in which they were made. A restore or a load may come before the system
     * is made. Replacing the system keeps its timer; freeing it, or its interval, ends that. */
    float interval;
    /** Optional. Called with `ctx` before each run, even if nothing matches, on the caller's
     * thread. Its changes are queued with those of the run. */
    void (*begin)(kith_world *world, void *ctx);
    /** Likewise after each run, before the queue is applied. A concurrent system that is freed or
     * replaced during its group's run takes no more part in that, and goes without this call. */
    void (*end)(kith_world *world, void *ctx);
    /** It runs on the world's threads, beside the others of its group. It is one work item, or many
     * if it is also `parallel`, with all the rules of parallel.h. To read a type that another of
     * the group writes is KITH_ERR_BUSY, on any number of threads. Not with `immediate`. */
    bool concurrent;
} kith_system_desc;

/** What a system is and has cost, for a profiler. */
typedef struct kith_system_stats {
    const char *name; /**< Good until the system is freed; NULL if it has none. */
    int phase;        /**< When it runs. */
    bool enabled;     /**< Whether it does. */
    uint64_t runs;    /**< How often it has run, whether or not anything matched. */
    /** Its latest run, with `begin`, `end` and its queue; 0 if it had nothing to do. For a
     * concurrent system it is the sum of its work items alone. */
    double last_seconds;
    double total_seconds; /**< All its runs. */
    const char *before;   /**< As it was given; good until the system is freed or replaced. */
    const char *after;    /**< Likewise. */
    float interval;       /**< As it was given. */
    bool parallel;        /**< As it was given. */
    bool concurrent;      /**< As it was given. */
} kith_system_stats;

/** Makes a system, enabled, or returns the one of that name, replaced. NULL on failure. */
KITH_API kith_system *kith_system_new(kith_world *world, const kith_system_desc *desc);

/** Frees a system; the world frees those that are left. It may be freed from its own function,
 * and then finishes that run. NULL is ignored. */
KITH_API void kith_system_free(kith_system *system);

/** Says whether steps run the system. NULL is ignored. */
KITH_API void kith_system_enable(kith_system *system, bool enabled);

/** A system's figures; all zero for NULL. From the first such call on, every run in the world is
 * timed. Before it, a system that takes a few microseconds is timed in one run of 32, which stands
 * for the rest. */
KITH_API kith_system_stats kith_system_info(const kith_system *system);

/** A system's query, for kith_query_text() and the like; good until the system is freed or
 * replaced. NULL if it has no terms, and for NULL. */
KITH_API const kith_query *kith_system_query(const kith_system *system);

/** The system with this name; NULL, in silence, if there is none. */
KITH_API kith_system *kith_find_system(const kith_world *world, const char *name);

/** Lists the systems in the order in which they run. It fills up to `capacity` items and returns
 * how many there are. */
KITH_API size_t kith_systems(const kith_world *world, kith_system **out, size_t capacity);

/** Lists the systems that run together with this one, in their order and with itself: just that,
 * unless it is concurrent. It fills up to `capacity` items and returns how many there are; 0 on
 * failure, and for NULL. */
KITH_API size_t kith_system_group(const kith_system *system, kith_system **out, size_t capacity);

/** A type that keeps two systems from running side by side: one writes it, and the other reads or
 * writes it, on whichever entity. A term reads if it gives values, or is `changed`. KITH_NULL if
 * there is none, and on failure. Systems of two worlds are KITH_ERR_ARGUMENT. */
KITH_API kith_id kith_system_conflict(const kith_system *first, const kith_system *second);

/** Runs one frame of `dt` seconds, then gives the collector a slice unless the world has
 * `manual_gc`. KITH_PHASE_FIXED runs once for each `fixed_dt` that is owed; past
 * `max_fixed_steps` the rest of that time is dropped, and added to kith_stats::dropped_seconds.
 *
 * Every system runs, and the first failure of their queues is returned. A negative or non-finite
 * `dt` is KITH_ERR_ARGUMENT. Inside a system, or while changes are queued, it is KITH_ERR_BUSY. */
KITH_API kith_status kith_step(kith_world *world, float dt);

/** How much of the next fixed step has passed, from 0 to 1: for drawing between the last two. */
KITH_API float kith_fixed_fraction(const kith_world *world);

/** For an engine that owns the loop: runs the phases from `first` to `last`, each once, with this
 * `dt`. It leaves the clock and the collector alone; otherwise it is as kith_step(). `first`
 * after `last` is KITH_ERR_ARGUMENT. */
KITH_API kith_status kith_run_phases(kith_world *world, int first, int last, float dt);

/** Steps with the time that has really passed, and sleeps to `target_fps` in between (0: it does
 * not sleep), until kith_quit(). It goes on after a step has failed, and returns the first such
 * failure. */
KITH_API kith_status kith_play(kith_world *world, float target_fps);

/** Makes the kith_play() that is running return after its current step. Any thread may call it. */
KITH_API void kith_quit(kith_world *world);

KITH_END_DECLS

#endif
