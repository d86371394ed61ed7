/** @file
 * An inspector: a page in the browser that shows a running game, edits it and goes back in time.
 * docs/inspector.md is the guide, and gives the JSON-RPC methods that the page uses.
 *
 * This is the separate library kith-inspect, which kith.h leaves out. It starts no thread: the
 * world is touched only inside kith_inspector_poll(). Looking changes nothing that the game can
 * see, and the mistakes of whoever uses the page are not reported to the game. */
#ifndef KITH_INSPECT_H
#define KITH_INSPECT_H

#include <kith/error.h>

/** Marks what kith-inspect exports. */
#if defined(_WIN32) && defined(KITH_INSPECT_BUILDING) && !defined(KITH_STATIC)
#define KITH_INSPECT_API __declspec(dllexport)
#else
#define KITH_INSPECT_API KITH_API
#endif

KITH_BEGIN_DECLS

#define KITH_INSPECT_MAX_HISTORY 65536  /**< The most frames of kith_inspector_desc::history. */
#define KITH_INSPECT_MAX_CONNECTIONS 32 /**< The most that are open at once; others must wait. */
#define KITH_INSPECT_MAX_REQUEST 65536  /**< The most bytes of a request's body. */
#define KITH_INSPECT_MAX_CALLS 4        /**< The most calls that one poll answers. */

/** An inspector. It belongs to one world. */
typedef struct kith_inspector kith_inspector;

/** How to make an inspector. A zero field means the default. */
typedef struct kith_inspector_desc {
    uint16_t port; /**< On 127.0.0.1. Default: any free one. */
    /** Every call that would change the world, pause it or rewind it is refused. */
    bool read_only;
    /** How many frames it keeps to go back to. Each is a snapshot, which the poll takes, in the
     * world's memory. While they cannot be taken, the page says why. Default: none. */
    uint32_t history;
    /** What every request must show: 16 to 64 ASCII letters, digits, `-` or `_`; copied. With this
     * and `port` the URL outlasts a restart of the game, and an open page goes on by itself. Keep
     * it secret. Default: 128 random bits. */
    const char *token;
} kith_inspector_desc;

/** Makes an inspector, which listens from now on; a NULL `desc` means all defaults. NULL on
 * failure: a port that is taken is KITH_ERR_IO. Its own memory comes from malloc. */
KITH_INSPECT_API kith_inspector *kith_inspector_new(kith_world *world,
                                                    const kith_inspector_desc *desc);

/** Closes the connections, and frees the inspector with its history. Call it before the world is
 * freed, and outside a poll. NULL is ignored. */
KITH_INSPECT_API void kith_inspector_free(kith_inspector *inspector);

/** What to open, `http://127.0.0.1:PORT/?token=...`; good as long as the inspector. "" for NULL. */
KITH_INSPECT_API const char *kith_inspector_url(const kith_inspector *inspector);

/** Call it once a frame, between steps. It answers what has arrived, and never waits. Returns
 * whether the game is to step now: false while the page has paused it, and then go on polling.
 *
 * While changes are queued it only reports KITH_ERR_BUSY. Then it is true, as it is for NULL. */
KITH_INSPECT_API bool kith_inspector_poll(kith_inspector *inspector);

KITH_END_DECLS

#endif
