#include "state/slots.h"

/* It marks a record as that of an entity, whose table is not known yet. */
enum { ANY_TABLE = KITHI_OBJECT_TABLE + 1 };

/* A count, and that many numbers. */
static const unsigned char *read_numbers(kithi_reader *in, uint32_t *count) {
    return kithi_read_u32(in, count) ? kithi_read_bytes(in, *count, KITHI_U32_SIZE) : NULL;
}

/* Each slot that is not retired is marked as claimed, until it is listed as free or as living. */
static bool read_generations(kithi_reader *in, kithi_entity_index *index, uint32_t *claimed) {
    uint32_t count = 0;
    const unsigned char *generations = read_numbers(in, &count);
    if (!generations ||
        !kithi_require(in, count && count <= KITHI_SLOT_LIMIT, "it has no slots, or too many"))
        return false;
    index->records.items = kithi_room_for(in, count, sizeof(kithi_record));
    if (!index->records.items) return false;
    index->records.count = count;
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint64_t generation = kithi_u32_at(generations, slot);
        if (!kithi_require(in, generation && generation <= KITHI_LAST_GENERATION,
                           "a generation is out of range"))
            return false;
        const bool is_usable = generation < KITHI_LAST_GENERATION;
        index->records.items[slot].word = generation << KITHI_GENERATION_SHIFT |
                                          (is_usable ? KITHI_CLAIMED_SLOT : KITHI_FREE_SLOT);
        *claimed += is_usable;
    }
    return true;
}

static bool settle_slot(const kithi_reader *in, kithi_entity_index *index, uint32_t slot,
                        uint32_t table, uint32_t row) {
    if (!kithi_require(in,
                       slot < index->records.count &&
                           kithi_record_table(&index->records.items[slot]) == KITHI_CLAIMED_SLOT,
                       "an entity or a free slot is listed twice, or does not exist"))
        return false;
    kithi_record_place(&index->records.items[slot], table, row);
    return true;
}

bool kithi_read_slots(kithi_reader *in, kithi_contents *contents) {
    kithi_entity_index *index = &contents->image.entities;
    uint32_t claimed = 0;
    const unsigned char *free_slots =
        read_generations(in, index, &claimed) ? read_numbers(in, &index->free_count) : NULL;
    const unsigned char *living = free_slots ? read_numbers(in, &contents->living_count) : NULL;
    contents->living =
        living ? kithi_room_for(in, contents->living_count, sizeof(kith_entity)) : NULL;
    if (!contents->living) return false;

    index->first_free = KITHI_NONE;
    for (uint32_t i = index->free_count; i-- > 0; index->first_free = kithi_u32_at(free_slots, i)) {
        if (!settle_slot(in, index, kithi_u32_at(free_slots, i), KITHI_FREE_SLOT,
                         index->first_free))
            return false;
    }
    for (uint32_t i = 0; i < contents->living_count; i++) {
        if (!settle_slot(in, index, kithi_u32_at(living, i), ANY_TABLE, 0)) return false;
        contents->living[i] = kithi_entity_in_slot(index, kithi_u32_at(living, i));
    }
    return kithi_require(in, index->free_count + contents->living_count == claimed,
                         "a slot is neither free nor in use") &&
           kithi_require(in, kithi_living_record(index, KITH_GLOBAL), "it lacks KITH_GLOBAL");
}
