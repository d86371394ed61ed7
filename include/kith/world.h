/** @file
 * Worlds and their collector. Worlds share nothing, and the library has no global state. */
#ifndef KITH_WORLD_H
#define KITH_WORLD_H

#include <kith/allocator.h>
#include <kith/error.h>

KITH_BEGIN_DECLS

#define KITH_MAX_THREADS 64 /**< A world that is given more uses this many. */

/** An engine's job system: calls `job(arg)` `count` times, on any threads, at once or one after
 * another, and returns when all have returned. */
typedef void kith_dispatch_fn(void (*job)(void *arg), void *arg, uint32_t count, void *ctx);

/** How to make a world. A zero field means the default. */
typedef struct kith_world_desc {
    const char *name;         /**< For messages; copied. Default: "world". */
    kith_allocator allocator; /**< Default: malloc, and mapped pages for large blocks. */
    kith_error_fn *on_error;  /**< Default: one line on stderr. */
    void *error_ctx;          /**< Passed to `on_error`. */
    /** How many threads a parallel run may use, with the caller's, up to KITH_MAX_THREADS; 0 means
     * 1. If some cannot be started, it goes on with fewer. */
    uint32_t threads;
    /** Runs the jobs of a parallel run when `threads` is more than 1. Default: a pool of the
     * world's own, which is started when it is first needed and sleeps in between. Its threads
     * block asynchronous signals, except SIGPROF. A forked child starts a pool of its own. */
    kith_dispatch_fn *dispatch;
    void *dispatch_ctx; /**< Passed to `dispatch`. */
    float fixed_dt;     /**< The step of KITH_PHASE_FIXED, in seconds. Default: 1/60. */
    bool manual_gc;     /**< kith_step() does not collect. */
    void *ctx;          /**< Yours, for code that has only the world: see kith_world_ctx(). */
    /** The bytes of stack for each thread of the world's own pool, rounded up to a multiple of 128
     * KiB. Default: the system's. The caller's thread runs work items too, on the stack it has. */
    size_t thread_stack;
    /** The most times that one step runs KITH_PHASE_FIXED. Default: KITH_MAX_FIXED_STEPS. */
    uint32_t max_fixed_steps;
    /** Optional, for a profiler. It is called with `ctx` where a zone begins and where it ends, on
     * the thread that does the work, so on several at once. A thread's zones nest, unless a longjmp
     * leaves one. It may not call the world, and `name` is good only during the call:
     * - a system's name, or "system" if it has none or has just been freed: a run of it;
     * - "concurrent systems": a run of a group. Each work item is a zone with its system's name;
     * - "work item": one of any other parallel run;
     * - "queue": what a system or a group has queued is applied;
     * - "collector": a slice, or kith_gc(). */
    void (*on_zone)(const char *name, bool begins, void *ctx);
} kith_world_desc;

/** What a world holds. */
typedef struct kith_stats {
    size_t entities;       /**< Those alive, with objects, without KITH_GLOBAL. */
    size_t types;          /**< Those registered, without the built-in ones. */
    size_t tables;         /**< All tables, with the few that every world keeps. */
    size_t empty_tables;   /**< The empty tables that the collector may free. */
    size_t edges;          /**< Cached moves between tables; each serves an add and a remove. */
    size_t queries;        /**< Those made and not freed, with those of systems. */
    size_t bytes_used;     /**< `bytes_reserved` less the spare room for rows and queued calls. */
    size_t bytes_reserved; /**< All that the world holds from its allocator. */
    /** All the time that KITH_PHASE_FIXED has lost to `max_fixed_steps`. It is not state. */
    double dropped_seconds;
} kith_stats;

/** Makes a world; a NULL `desc` means all defaults. Returns NULL, and reports why, if the
 * descriptor is bad or memory runs out. */
KITH_API kith_world *kith_world_new(const kith_world_desc *desc);

/** Drops every value, queued ones too, and frees the world with its queries, observers, systems,
 * snapshots and threads. It allocates nothing. NULL is ignored. Do not call it from one of the
 * world's callbacks. A child that was forked outside any parallel run may free its copy.
 *
 * Children's values are dropped before their parents', then the objects, and KITH_GLOBAL's last. */
KITH_API void kith_world_free(kith_world *world);

/** Destroys every entity and object, and empties KITH_GLOBAL, dropping values in the order of
 * kith_world_free(). Types, queries, observers and systems stay. KITH_ERR_BUSY while changes are
 * queued. */
KITH_API kith_status kith_world_clear(kith_world *world);

/** kith_world_clear(), after which the world forgets the slots that it has used, so that snapshots,
 * hashes and saves no longer pay for them. It then issues handles as a new world does: drop every
 * old one, also where a query or an observer names it. An entity that an observer of the clearing
 * makes lives on with its handle, and the slots below that one stay, as free ones. */
KITH_API kith_status kith_world_reset(kith_world *world);

/** The world's name, good as long as the world. */
KITH_API const char *kith_world_name(const kith_world *world);

/** kith_world_desc::ctx. It is no part of the world's state, so it is a place for queries, ids and
 * whatever else must outlast a restore or a load. */
KITH_API void *kith_world_ctx(const kith_world *world);

/** The world's allocator, or the default one, for a library that is built on kith. What is taken
 * from it this way is not in kith_world_stats(). All zero for a null world. */
KITH_API kith_allocator kith_world_allocator(const kith_world *world);

/** Counts what the world holds. It visits every table, so ask once a frame at most. */
KITH_API kith_stats kith_world_stats(const kith_world *world);

/** Checks every internal invariant, for tests. A broken one, which means a stray write or a bug
 * in kith, is KITH_ERR_FORMAT with a message that names it. It allocates nothing. */
KITH_API kith_status kith_world_validate(const kith_world *world);

/** Gives the collector one slice; kith_step() does so once a frame. It frees tables that have
 * stayed empty for 32 to 64 slices, and shrinks storage that has stayed under a quarter full for as
 * long.
 *
 * `budget` is in units of one table or 16 KB; 0 means 32, and two more for each table that was made
 * since the last slice. Returns true while work remains, even work that is not yet due. While
 * changes are queued it does nothing, and returns false. */
KITH_API bool kith_gc_step(kith_world *world, uint32_t budget);

/** Frees every empty table, and shrinks all that is under half full, now. KITH_ERR_BUSY while
 * changes are queued. KITH_ERR_MEMORY if a smaller block could not be had; the rest is done. */
KITH_API kith_status kith_gc(kith_world *world);

KITH_END_DECLS

#endif
