/** @file
 * Errors. A call that fails changes nothing, returns a status or a null result, and reports once
 * to the world's kith_error_fn. A null world has nobody to report to, and only fails.
 *
 * Faults are found in this order: arguments and liveness, TYPE, EXISTS, CYCLE. */
#ifndef KITH_ERROR_H
#define KITH_ERROR_H

#include <kith/handle.h>

KITH_BEGIN_DECLS

/** How a call ended. */
typedef enum kith_status {
    KITH_OK = 0,       /**< It succeeded, or had nothing to do. */
    KITH_ERR_ARGUMENT, /**< A null pointer or id, a bad descriptor, an entity and id swapped. */
    KITH_ERR_DEAD,     /**< The entity or the target is not alive. */
    KITH_ERR_TYPE,     /**< The type is not registered, or cannot be used this way. */
    KITH_ERR_EXISTS,   /**< It is there already. */
    KITH_ERR_MISSING,  /**< It is not there. */
    KITH_ERR_CYCLE,    /**< A cycle in an acyclic relation, or in the order of systems. */
    KITH_ERR_BUSY,     /**< Not allowed while changes are queued, or in a parallel run. */
    KITH_ERR_LIMIT,    /**< It would pass one of the library's limits. */
    KITH_ERR_MEMORY,   /**< The allocator returned NULL. */
    KITH_ERR_FORMAT,   /**< Stored data is not valid. */
    KITH_ERR_IO,       /**< A stream failed. */
    KITH_STATUS_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_status;

/** Receives each failure, as one line that names the world, the call and the cause. `message` is
 * good until it returns. It may use the world, but not free it. */
typedef void kith_error_fn(kith_status status, const char *message, void *ctx);

/** The status as it is spelled in C, such as "KITH_ERR_DEAD". Never NULL. */
KITH_API const char *kith_status_name(kith_status status);

/** The latest failure of any call, or KITH_OK if there was none. Success leaves it alone. */
KITH_API kith_status kith_last_error(const kith_world *world);

/** The message of kith_last_error(), good until the next failure; "" if there was none, or in a
 * work item that had no memory to keep it. Never NULL. */
KITH_API const char *kith_last_message(const kith_world *world);

/** kith_last_error(), which is KITH_OK again afterwards: so it tells whether anything has failed
 * since it was last asked. */
KITH_API kith_status kith_take_error(kith_world *world);

/** For a library that is built on kith: reports a failure of its own `call` as kith does, and
 * returns `status`, which is one of the errors. `message` is one line, and is cut at 800 bytes. */
KITH_API kith_status kith_report(const kith_world *world, kith_status status, const char *call,
                                 const char *message);

KITH_END_DECLS

#endif
