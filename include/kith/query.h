/** @file
 * Queries: which entities to visit, and what to read and write there. iter.h runs them. */
#ifndef KITH_QUERY_H
#define KITH_QUERY_H

#include <kith/handle.h>

KITH_BEGIN_DECLS

#define KITH_MAX_TERMS 16 /**< The most terms of a query. */

#define KITH_MAX_VARS 8 /**< The most variables of a query. */

#define KITH_MAX_QUERY_TEXT 32768 /**< The most bytes of kith_query_desc::text. */

/** Variable number `n`, from 0 to 7, as a pair's target or a term's `from`. */
#define KITH_VAR(n) (UINT64_C(0xFFFFFFFFFF00) + KITH_CAST(kith_entity, n))
/** The visited entity, as a pair's target. */
#define KITH_THIS UINT64_C(0xFFFFFFFFFEFF)
/** For kith_term::via: the nearest entity above that has the id, by an exclusive, acyclic
 * relation. */
#define KITH_UP(relation) KITH_PAIR(relation, UINT64_C(0xFFFFFFFFFE00))
/** KITH_UP(), starting with the entity itself. */
#define KITH_SELF_OR_UP(relation) KITH_PAIR(relation, UINT64_C(0xFFFFFFFFFE01))
/** Built-in relation, for terms alone, from every entity to itself. With KITH_WITHOUT it means
 * "differs from". */
#define KITH_EQUALS KITH_TYPE_ID(0xFFF4)

/** A query. It belongs to one world, and is the same whenever it was made. One that is run once is
 * cheap to make and free; from its second use on, it keeps a cache of its tables. */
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
 * value for the whole batch. So does an inherited value, which a term sees unless it writes: see
 * kith_is_single(). A transitive relation to an entity or a variable holds over one hop or more.
 *
 * A pair's target and `from` may be a KITH_VAR(). A query visits each combination of its entity and
 * its variables for which the terms hold, once, in whatever order those are written. A variable
 * that no required term binds is KITH_ERR_ARGUMENT. One that is the source of a required pair, or
 * the target of none, skips disabled entities and prefabs, unless a term about it names that tag.
 */
typedef struct kith_term {
    kith_id id;         /**< What to look for: a component, a pair or a wildcard. */
    kith_match match;   /**< Whether it must be there. */
    kith_access access; /**< What the loop does with it. */
    /** Look on the entity's target of this exclusive relation, even if that is disabled. It is one
     * hop, unless it is KITH_UP() or KITH_SELF_OR_UP(). With no target the term is absent. */
    kith_id via;
    /** Look on this one entity, or on a variable's. While it is dead the term is absent. Only a
     * variable goes together with `via`. */
    kith_entity from;
    /** Visit only where the value may have been written since the query last ran to its end. That
     * never misses an entity that newly matches, a `set`, a kith_get_mut(), a kith_ensure() or a
     * writing visit by another query. It may include other entities, unless the query is `exact`.
     * Several such terms mean any of them. With `via`, the query's own writes count too, and in
     * order of depth they reach the sources in the same run.
     *
     * It does not go with KITH_WITHOUT, KITH_ANY_TYPE, or a wildcard that has `via` or `from`. The
     * `_all` calls and kith_query_count() refuse such a query, with KITH_ERR_ARGUMENT. */
    bool changed;
} kith_term;

/** The order of a sorted query: by one term's values, with either `member` or `compare`. Ties go by
 * kith_entity_slot(). Each run reads the keys as it starts, however they were written; a run inside
 * another of the same query keeps the order of that one. All zero means unsorted. */
typedef struct kith_sort {
    size_t term; /**< A required term that gives values, and has no wildcard or variable. */
    /** A described number or bool of the term's type, or a path to one such as "at.z" or "v[2]". A
     * NaN comes last, in either direction. */
    const char *member;
    /** Or else: negative if the value `a` comes before `b`, 0 for a tie, positive if after. It must
     * not call the world, and may run on any thread of a parallel run. If it contradicts itself,
     * each match is still visited, in some order. */
    int (*compare)(const void *a, const void *b, void *ctx);
    void *ctx;       /**< Passed to `compare`. */
    bool descending; /**< Reverses the order of the values, but not of ties. */
} kith_sort;

/** How to make a query. With no terms it matches every entity. */
typedef struct kith_query_desc {     /* NOLINT(*.Padding): new fields go at the end */
    kith_term terms[KITH_MAX_TERMS]; /**< They end at the first zero id; all after it is zero. */
    /** An exclusive, acyclic relation: visit by depth, so targets before their sources, and within
     * a depth by slot, though a batch may be repeated for its wildcards. No batch spans two depths.
     * The order is kept between runs, and repaired where the tree has changed. */
    kith_id order_by_depth;
    /** For messages; copied. Default: its terms, such as "Health, not Frozen". */
    const char *name;
    /** Yield gathered batches, for kith_gathered(), in place of columns. In one, an entity comes
     * once for each match of its wildcards and variables, side by side. */
    bool gather;
    kith_sort sort; /**< With `order_by_depth`, it sorts within each depth. */
    /** In place of `terms`: the terms as text, such as "Position, !Frozen, (Likes, $x),
     * Health($x)", in the common part of flecs' query language. Names are looked up once, when the
     * query is made. Terms and variables are numbered as they first appear.
     *
     * A mistake names its column. An unknown type is KITH_ERR_TYPE and an unknown entity
     * KITH_ERR_MISSING, each with the nearest known name. Too much text, a name of more than 255
     * bytes, a variable's of more than 63, or too many terms or variables are KITH_ERR_LIMIT. */
    const char *text;
    /** Its `changed` terms visit an entity only if it newly matches, or if their values' bytes
     * differ from those that this query last saw or wrote itself. A value with hooks counts once it
     * was written. An entity with several matches is visited for all, if any came, went or changed.
     * Unless the query has an order, the visits go by kith_entity_slot(). After a restore or a
     * load, a query that writes through a term that is not `changed` visits all, to write that
     * again.
     *
     * Such a query cannot run inside a loop over itself, which is KITH_ERR_BUSY; nor can one with a
     * `changed` term that has `via`, `from` or a shared type. */
    bool exact;
} kith_query_desc;

/** Makes a query. NULL on failure. */
KITH_API kith_query *kith_query_new(kith_world *world, const kith_query_desc *desc);

/** Frees a query; the world frees those that are left. While changes are queued, loops and calls
 * that already use the query finish first. NULL is ignored. */
KITH_API void kith_query_free(kith_query *query);

/** How many entities match, each counted once. 0 on failure. */
KITH_API size_t kith_query_count(kith_world *world, kith_query *query);

/** Whether an entity matches now, whatever its `changed` terms would say. A dead one does not, in
 * silence. False on failure. */
KITH_API bool kith_query_matches(kith_world *world, kith_query *query, kith_entity entity);

/** Says for people why an entity does not match, as in `bob (3v1) lacks Velocity, and has Frozen`,
 * or else `bob (3v1) matches`. It writes as snprintf does, and returns the whole length; `out` may
 * be NULL if `capacity` is 0. 0 on failure. */
KITH_API size_t kith_query_explain(kith_world *world, kith_query *query, kith_entity entity,
                                   char *out, size_t capacity);

/** The number of the variable that a query's text calls `name`, which is given without its `$`.
 * KITH_MAX_VARS if there is none, in silence, and on failure. A work item may ask. */
KITH_API size_t kith_query_var(const kith_query *query, const char *name);

/** Writes the terms of any query as text that makes the same terms again in its world. It writes
 * as snprintf does, and returns the whole length; `out` may be NULL if `capacity` is 0. 0 on
 * failure. A work item may ask. */
KITH_API size_t kith_query_text(const kith_query *query, char *out, size_t capacity);

KITH_END_DECLS

#endif
