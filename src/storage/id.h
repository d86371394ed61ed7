/* The bits of handles and ids.
 *
 *   entity:  | 0 (16)    | generation (20) | slot (28) |
 *   id:      | type (16) | target, or 0 (48)           |
 *
 * Generations start at 1, so no entity is null, and the last is kept for the wildcards and
 * the variables of queries. */
#ifndef KITHI_STORAGE_ID_H
#define KITHI_STORAGE_ID_H

#include <kith/handle.h>

enum {
    KITHI_SLOT_BITS = 28,
    KITHI_TYPE_SHIFT = 48,
    KITHI_MAX_SLOTS = 1 << KITHI_SLOT_BITS,
    KITHI_LAST_GENERATION = 0xFFFFF,
    KITHI_FIRST_BUILT_IN = 0xFF00
};

/* How many slots, with KITH_GLOBAL's, and tables there can be. A test build lowers these. */
#ifndef KITHI_SLOT_LIMIT
#define KITHI_SLOT_LIMIT KITHI_MAX_SLOTS
#endif
#ifndef KITHI_TABLE_LIMIT
#define KITHI_TABLE_LIMIT (KITHI_LAST_TABLE + 1 - KITHI_FIRST_TABLE)
#endif

/* No slot, row or position. */
#define KITHI_NONE UINT32_MAX

/* A handle that is never alive: its slot is KITH_GLOBAL's for good. */
#define KITHI_NOBODY (KITH_GLOBAL * 2)

/* Hidden types, which no caller can name. A table with one matches no query. */
#define KITHI_IS_GLOBAL KITH_TYPE_ID(0xFFF0) /* a tag that gives KITH_GLOBAL tables of its own */
#define KITHI_IS_OBJECT KITH_TYPE_ID(0xFFF1) /* a tag that does so for objects */
#define KITHI_UNRELEASED \
    KITH_TYPE_ID(0xFFF2)                /* a sparse tag: an object's maker still references it */
#define KITHI_NAME KITH_TYPE_ID(0xFFF3) /* KITH_EQUALS comes next, which only a term can name */

/* A hidden wildcard: every id of an entity, with the built-in ones. */
#define KITHI_EVERY_ID KITH_PAIR(KITH_TYPE_ID(0xFFFD), KITH_ANY)

static inline kith_entity kithi_entity(uint32_t slot, uint32_t generation) {
    return (kith_entity)generation << KITHI_SLOT_BITS | slot;
}

/* Of a number that is not an entity, this is larger than any generation. */
static inline uint64_t kithi_generation(kith_entity entity) {
    return entity >> KITHI_SLOT_BITS;
}

static inline uint16_t kithi_type_number(kith_id id) {
    return (uint16_t)(id >> KITHI_TYPE_SHIFT);
}

/* The bit of an id's type in a mask that sums up a set of types. Types share bits, so a mask can
 * only rule a type out. The lowest bit is no type's, and the built-in types have the highest. */
static inline uint64_t kithi_type_bit(kith_id id) {
    const unsigned number = kithi_type_number(id);
    return (uint64_t)1 << (number < KITHI_FIRST_BUILT_IN ? 1 + number % 62 : 63);
}

/* Whether a number could be an entity, living or dead, or is null. */
static inline bool kithi_is_handle(uint64_t number) {
    return kithi_generation(number) < KITHI_LAST_GENERATION;
}

static inline bool kithi_is_pair(kith_id id) {
    return kith_id_target(id) != KITH_NULL;
}

static inline bool kithi_is_hidden(kith_id id) {
    return id >= KITHI_IS_GLOBAL;
}

static inline bool kithi_spans_types(kith_id pattern) {
    return pattern >= kith_id_type(KITHI_EVERY_ID);
}

static inline bool kithi_is_wildcard(kith_id id) {
    return kithi_spans_types(id) || !kithi_is_handle(kith_id_target(id));
}

/* Whether a pattern could match ids of this type. */
static inline bool kithi_covers_type(kith_id pattern, kith_id type) {
    if (!kithi_spans_types(pattern)) return kith_id_type(pattern) == type;
    return pattern == KITHI_EVERY_ID ? !kithi_is_hidden(type)
                                     : kithi_type_number(type) < KITHI_FIRST_BUILT_IN;
}

#endif
