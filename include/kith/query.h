/** @file
 * Queries: which entities to visit, and what to read and write there. iter.h runs them. */
#ifndef KITH_QUERY_H
#define KITH_QUERY_H

#include <kith/handle.h>

KITH_BEGIN_DECLS

#define KITH_MAX_TERMS 16 /**< The most terms of a query. */

/** A cached query. It belongs to one world, and is the same whenever it was made. */
typedef struct kith_query kith_query;

/** What a term asks of an entity. */
typedef enum kith_match {
    KITH_WITH = 0, /**< It has the id. */
    KITH_WITHOUT,  /**< It lacks the id. */
    KITH_OPTIONAL, /**< Either; an absent term gives NULL. */
    KITH_ANY_OF,   /**< Adjacent such terms form a group, of which it has at least one. */
    KITH_MATCH_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_match;

/** What a loop does with a term's values. */
typedef enum kith_access {
    KITH_ACCESS_DEFAULT = 0,          /**< Writes a column; reads a single value. */
    KITH_READ,                        /**< Reads. */
    KITH_WRITE,                       /**< Reads and writes. */
    KITH_FILTER,                      /**< Nothing: the term only selects. */
    KITH_ACCESS_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_access;

/** One condition of a query. */
typedef struct kith_term {
    kith_id id;         /**< What to look for. */
    kith_match match;   /**< Whether it must be there. */
    kith_access access; /**< What the loop does with it. */
    kith_id via;        /**< Reserved: must be zero. */
    /** Look on this one entity, and give a single value. While it is dead the term is absent. */
    kith_entity from;
    bool changed; /**< Reserved: must be false. */
} kith_term;

/** How to make a query. With no terms it matches every entity. */
typedef struct kith_query_desc {
    kith_term terms[KITH_MAX_TERMS]; /**< They end at the first zero id; all after it is zero. */
    kith_id order_by_depth;          /**< Reserved: must be zero. */
    const char *name;                /**< For messages; copied. */
} kith_query_desc;

/** Makes a query. NULL on failure. */
KITH_API kith_query *kith_query_new(kith_world *world, const kith_query_desc *desc);

/** Frees a query; the world frees those that are left. While changes are queued, loops and calls
 * that already use the query finish first. NULL is ignored. */
KITH_API void kith_query_free(kith_query *query);

/** How many entities match, each counted once. 0 on failure. */
KITH_API size_t kith_query_count(kith_world *world, kith_query *query);

KITH_END_DECLS

#endif
