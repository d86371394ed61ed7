/* The bits of handles and ids.
 *
 *   entity:  | 0 (16)    | generation (20) | slot (28) |
 *   id:      | type (16) | target, or 0 (48)           |
 *
 * Generations start at 1, so no entity is null, and the last is kept for the wildcards. */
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

/* No slot, row or position. */
#define KITHI_NONE UINT32_MAX

/* A hidden tag that keeps KITH_GLOBAL in tables of its own, which no query matches. */
#define KITHI_IS_GLOBAL KITH_TYPE_ID(0xFFF0)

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

/* Whether it could be an entity, living or dead, or is null. */
static inline bool kithi_is_handle(uint64_t number) {
    return kithi_generation(number) < KITHI_LAST_GENERATION;
}

static inline bool kithi_is_pair(kith_id id) {
    return kith_id_target(id) != KITH_NULL;
}

static inline bool kithi_is_hidden(kith_id id) {
    return id >= KITHI_IS_GLOBAL;
}

#endif
