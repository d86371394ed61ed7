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

/** One condition of a query.
 *
 * A plain id matches the plain component only. A wildcard visits an entity once for each id that
 * it matches, and several wildcards once for each combination; with KITH_FILTER or KITH_WITHOUT,
 * or when absent, it visits once. KITH_ANY_TYPE, and a wildcard with KITH_ANY_OF, `via` or `from`,
 * need KITH_FILTER or KITH_WITHOUT. A pair may name a dead target, and then matches nothing.
 *
 * A term gives a column, unless it has `via` or `from` or a shared type: those give a single
 * value for the whole batch. */
typedef struct kith_term {
    kith_id id;         /**< What to look for: a component, a pair or a wildcard. */
    kith_match match;   /**< Whether it must be there. */
    kith_access access; /**< What the loop does with it. */
    /** Look on the entity's target of this exclusive relation, even if that is disabled. It is one
     * hop. With no target the term is absent. */
    kith_id via;
    /** Look on this one entity. While it is dead the term is absent. Not together with `via`. */
    kith_entity from;
    /** Visit only where the value may have been written since the query last ran to its end. That
     * never misses an entity that newly matches, a `set`, a kith_get_mut(), a kith_ensure() or a
     * writing visit by another query; it may include other entities of the same table, and in a
     * query with `via` or KITH_ANY_TYPE all of them after any change of structure. Several
     * such terms mean any of them. It is for the entity's own value: not with `via`, `from`,
     * KITH_WITHOUT, KITH_ANY_TYPE or a shared type. The `_all` calls and kith_query_count() refuse
     * such a query, with KITH_ERR_ARGUMENT. */
    bool changed;
} kith_term;

/** How to make a query. With no terms it matches every entity. */
typedef struct kith_query_desc {
    kith_term terms[KITH_MAX_TERMS]; /**< They end at the first zero id; all after it is zero. */
    /** An exclusive, acyclic relation: visit by depth, so targets before their sources. The order
     * is kept between runs, and sorted again after any change of structure. */
    kith_id order_by_depth;
    /** For messages; copied. Default: its terms, such as "Health, not Frozen". */
    const char *name;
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
