/** @file
 * Types: what entities can have, and how their values are kept. */
#ifndef KITH_TYPE_H
#define KITH_TYPE_H

#include <kith/error.h>
#include <kith/handle.h>

KITH_BEGIN_DECLS

#define KITH_MAX_TYPES 65000      /**< The most types that a world can register. */
#define KITH_MAX_ALIGN 4096       /**< The largest alignment of a type. */
#define KITH_MAX_SIZE 0x40000000U /**< The largest size of a type: 1 GiB. */
#define KITH_MAX_NESTING 32       /**< How deep KITH_STRUCT members can lie in one another. */

/** Where a type's values live. Every call and query works on both; speed and order differ. */
typedef enum kith_storage {
    KITH_STORAGE_TABLE = 0,            /**< In the entity's table: fastest to iterate. */
    KITH_STORAGE_SPARSE,               /**< In a set of its own: fastest to add and remove. */
    KITH_STORAGE_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_storage;

/** What the death of a pair's target does to its sources. */
typedef enum kith_cleanup {
    KITH_CLEANUP_REMOVE = 0,           /**< They lose the pair. */
    KITH_CLEANUP_DESTROY,              /**< They die too. */
    KITH_CLEANUP_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_cleanup;

/** A source or sink of bytes. Each function returns how many bytes it moved; fewer than asked
 * means the end, or a failure. */
typedef struct kith_stream {
    size_t (*read)(void *dst, size_t size, void *ctx);        /**< Fills `dst`. */
    size_t (*write)(const void *src, size_t size, void *ctx); /**< Takes `src`. */
    void *ctx;                                                /**< Passed to both. */
} kith_stream;

/** Gives the handle that takes the place of `entity`, which may be the same. */
typedef kith_entity kith_remap_fn(kith_entity entity, void *ctx);

/** For values that own resources; all are optional. The first four work on `count` adjacent
 * values and cannot fail. No hook may call the world, except that `drop` may free a query.
 *
 * A type with `drop` and no `copy` is move-only: a call that would have to copy one of its values
 * is KITH_ERR_TYPE. Use kith_add_move() or kith_set_move(). */
typedef struct kith_hooks {
    /** Makes initial values in raw memory. Default: zero bytes. */
    void (*init)(void *dst, size_t count, void *ctx);
    /** Copies into raw memory. Default: memcpy. */
    void (*copy)(void *dst, const void *src, size_t count, void *ctx);
    /** Moves into raw memory, leaving `src` raw: it is not dropped. Default: memcpy. */
    void (*move)(void *dst, void *src, size_t count, void *ctx);
    /** Ends values. Every value is dropped exactly once. */
    void (*drop)(void *values, size_t count, void *ctx);
    /** Writes one value, for a saved game and for the hash; false if it cannot. Equal values must
     * give equal bytes. */
    bool (*save)(const void *value, const kith_stream *out, void *ctx);
    /** Makes one value in raw memory, from all that `save` wrote and no more. The bytes may be
     * corrupt: then it returns false, and leaves nothing to drop. */
    bool (*load)(void *dst, const kith_stream *in, void *ctx);
    void *ctx; /**< Passed to every hook. */
    /** Replaces each handle in `count` values that no member describes by `map(handle, map_ctx)`. A
     * clone and kith_copy() call it on their copies. */
    void (*remap)(void *values, size_t count, kith_remap_fn *map, void *map_ctx, void *ctx);
    /** There is no initial value, as of a class without a default constructor: a call that would
     * have to make one is KITH_ERR_TYPE. It needs `drop`. */
    bool no_initial_value;
} kith_hooks;

/** What a member holds. */
typedef enum kith_kind {
    KITH_BOOL = 1, /**< bool */
    KITH_I8,       /**< int8_t */
    KITH_I16,      /**< int16_t */
    KITH_I32,      /**< int32_t */
    KITH_I64,      /**< int64_t */
    KITH_U8,       /**< uint8_t */
    KITH_U16,      /**< uint16_t */
    KITH_U32,      /**< uint32_t */
    KITH_U64,      /**< uint64_t */
    KITH_F32,      /**< float */
    KITH_F64,      /**< double */
    KITH_CHARS,    /**< Text in an array of `count` chars. */
    KITH_ENTITY,   /**< kith_entity */
    KITH_STRUCT,   /**< A value of the type kith_member::type, without its hooks. */
    KITH_KIND_MAX_ENUM = 0x7FFFFFFF /**< Fixes the enum's size. */
} kith_kind;

/** One field of a component's struct. It must lie inside the type. */
typedef struct kith_member {
    const char *name; /**< Not empty, and unique in its type. */
    kith_kind kind;   /**< What it holds. */
    size_t offset;    /**< Where it starts. */
    size_t count;     /**< The length of an array; 0 means one. */
    kith_id type;     /**< The type of a KITH_STRUCT, or an integer's enum; any other is ignored. */
} kith_member;

/** One constant of an enum. */
typedef struct kith_constant {
    const char *name; /**< Not empty, and unique in its enum. */
    int64_t value;    /**< Where several have one value, the first gives it its name. */
} kith_constant;

/** How to register a type. A zero field means the default. */
typedef struct kith_type_desc { /* NOLINT(*.Padding): new fields go at the end */
    const char *name;           /**< Required; copied. */
    size_t size;                /**< 0 makes a tag, which has no value. */
    /** A power of two that divides `size`. Default: the largest such, up to 16. */
    size_t align;
    /** A KITH_TYPE_ID() to pin, so that worlds or processes agree. Default: the lowest free. */
    kith_id id;
    kith_storage storage; /**< Where its values live. */
    bool shared;          /**< Its values are objects (see object.h). It is always stored sparse. */
    bool exclusive;       /**< As a relation: at most one target for each entity. */
    bool acyclic;         /**< As a relation: no entity reaches itself. */
    /** Outside the simulation, like a sprite or a socket. Snapshots, saves and the hash skip it. It
     * is always stored sparse, and cannot be shared or have KITH_CLEANUP_DESTROY. */
    bool transient;
    kith_cleanup on_target_destroyed; /**< As a relation: what a target's death does. */
    kith_hooks hooks;                 /**< For values that own resources. */
    const kith_member *members;       /**< Optional; copied, with their names. */
    size_t member_count;              /**< The length of `members`. */
    /** Optional; copied. The full name of the values' class, such as "door::State", so that another
     * class cannot be taken for it. kith::describe() fills it. No file stores it. */
    const char *class_name;
    /** As a relation: a term whose target is an entity or a variable matches over one hop or more.
     * Wildcards, kith_has() and the listings stay direct. It needs an `acyclic` tag. */
    bool transitive;
    /** As a relation: (R, b) on a and (R, a) on b come and go together: see relation.h. It needs a
     * tag that is neither `acyclic` nor `shared`. */
    bool symmetric;
    /** An entity that lacks the plain component has its base's, through any number of KITH_IS_A:
     * see entity.h. Pairs are never inherited. It cannot be shared. */
    bool inheritable;
    /** Optional; copied, with their names. They make the type an enum, which an integer member can
     * name. Saves, scenes and diffs then go by the constants' names, and the hash by the number.
     * An enum has the size of an integer, and is given one member, "value"; or it has no size. */
    const kith_constant *constants;
    size_t constant_count; /**< The length of `constants`. */
} kith_type_desc;

/** Registers a type and returns its id, or KITH_NULL on failure.
 *
 * Registering a name again gives the same id. If that descriptor has any hook, it replaces them
 * all, as a hot reload needs. It may leave out `align`, `id`, `members`, `class_name` and
 * `constants`, bring members or a class that the type lacked, and append constants; any other
 * difference is KITH_ERR_TYPE. Pinning an id that another type has is KITH_ERR_EXISTS. */
KITH_API kith_id kith_register(kith_world *world, const kith_type_desc *desc);

/** The type with this name; KITH_NULL, in silence, if there is none. */
KITH_API kith_id kith_find_type(const kith_world *world, const char *name);

/** Gives a former name to a type (`member` is NULL), or to its member or constant. Saves and scenes
 * that have that name then load; what is written has today's. The name is copied. One thing may
 * have several, and giving one again does nothing. KITH_ERR_MISSING if there is no such member or
 * constant; KITH_ERR_EXISTS if the name is, or was, that of another. A type that is registered
 * under the name later takes it over. */
KITH_API kith_status kith_alias(kith_world *world, kith_id type, const char *member,
                                const char *former_name);

/** Today's name of the type (`owner` is KITH_NULL), or of the member or constant of `owner`, that
 * has this former name; good as long as the world. NULL, in silence, if there is none. */
KITH_API const char *kith_find_alias(const kith_world *world, kith_id owner,
                                     const char *former_name);

/** The name of an id's type, good as long as the world. An unregistered type is reported, and
 * gives NULL. */
KITH_API const char *kith_type_name(const kith_world *world, kith_id id);

/** The descriptor of an id's type, with `id`, `align` and `storage` resolved; good as long as the
 * world. An unregistered type is reported, and gives NULL. */
KITH_API const kith_type_desc *kith_type_info(const kith_world *world, kith_id id);

/** Lists the registered types by id, without the built-in ones. Like every listing, it fills up
 * to `capacity` items and returns how many there are; `out` may be NULL if `capacity` is 0. */
KITH_API size_t kith_types(const kith_world *world, kith_id *out, size_t capacity);

KITH_END_DECLS

#endif
