/** @file
 * For a binding to another language, such as kith.hpp: what it needs to find its types in any
 * world, and to carry its exceptions past C, with no global state. */
#ifndef KITH_BINDING_H
#define KITH_BINDING_H

#include <kith/error.h>
#include <kith/lookup.h>
#include <kith/type.h>

KITH_BEGIN_DECLS

/** The type that kith_bind_type() has bound to a key; KITH_NULL, in silence, if there is none.
 * kith_module_begin() forgets all keys, so that a new build binds its types again. */
KITH_API kith_id kith_find_key(const kith_world *world, uint64_t key);

/** @cond PRIVATE */

struct kith_bound {
    uint64_t key;
    kith_lookup lookup;
};

enum { KITH_BOUND_PLACES = 256 };

/* The types that were bound last, by the high bits of their keys. */
struct kith_bound_types {
    const struct kith_bound *places[KITH_BOUND_PLACES];
};

/* How a world begins. */
struct KITH_MAY_ALIAS kith_world_twin {
    const struct kith_bound_types *bound; /* NULL where a call needs more checks */
};

KITH_INLINE size_t kith_bound_place(uint64_t key) {
    return KITH_CAST(uint8_t, key * UINT64_C(0x9E3779B97F4A7C15) >> 56);
}

/** @endcond */

/** The look-up of the type that is bound to a key, if that can be had inline; it is good as
 * long as the world. NULL, in silence, proves nothing: ask kith_find_key(). */
KITH_INLINE const kith_lookup *kith_key_lookup(const kith_world *world, uint64_t key) {
    const void *start = world;
    const struct kith_bound_types *types =
        world ? KITH_CAST(const struct kith_world_twin *, start)->bound : KITH_NULL_POINTER;
    const struct kith_bound *bound =
        types ? types->places[kith_bound_place(key)] : KITH_NULL_POINTER;
    return KITH_LIKELY(bound && bound->key == key) ? &bound->lookup : KITH_NULL_POINTER;
}

/** kith_register() at a class's first use, which also binds `key` to the type. The key is not zero,
 * and stands for that class alone.
 *
 * A type that exists keeps its storage and its rules if `desc` gives none, and keeps its hooks
 * unless a module's load replaces a module's. Hooks that are given in a module's system or observer
 * are that module's. In a work item it only finds a type that exists, and binds nothing. */
KITH_API kith_id kith_bind_type(kith_world *world, uint64_t key, const kith_type_desc *desc);

/** Checks the class of a value, before that is passed with this id. It is
 * KITH_ERR_TYPE if the id's type has another size or another `class_name`. A null `class_name` is
 * an empty class, which also suits a tag. An id without a type is left for that next call to find.
 */
KITH_API kith_status kith_check_class(const kith_world *world, kith_id id, const char *class_name,
                                      size_t size);

/** Whether a `save` hook was given this stream for a hash, which goes by an enum's number where a
 * save has its name too. False for NULL. */
KITH_API bool kith_is_hashing(const kith_stream *out);

/** Converts a bool or a number to another kind as a load does, for a `load` hook. `bits` has the
 * element in its low bytes, and the rest zero. False, in silence, unless the new kind holds the
 * value exactly; `bits` then stays as it was. */
KITH_API bool kith_convert_number(kith_kind from, kith_kind to, uint64_t *bits);

/** A pointer that is the binding's to set, and is NULL at first. The world and each work item's
 * view have their own, which stays in its place until the world is freed. NULL on failure. */
KITH_API void **kith_binding_slot(kith_world *world);

KITH_END_DECLS

#endif
