/* The server's replica of each slot, and how a tick brings those up to date.
 *
 * A tick sweeps the listed types and sums a digest of all that each entity has. Only an entity
 * whose sum differs from that of its replica is packed again, and compared field by field. Nothing
 * is learned from events, so it does not matter how the world came to be as it is, and the game's
 * own calls keep their fast paths. */
#ifndef KITHI_REPLICA_CENSUS_H
#define KITHI_REPLICA_CENSUS_H

#include "base/arithmetic.h"
#include "replica/record.h"

enum { KITHI_GROUP_SLOTS = 64 };

/* What every peer asks about a slot lies here, so that few of them need touch the replica. */
typedef struct kithi_census_slot {
    kithi_replica *replica;              /* NULL if there is none */
    uint32_t changed_at, changed_before; /* the ticks of its last two changes */
    uint32_t record_at, record_size;     /* of the last change, in `records`; else the size is 0 */
} kithi_census_slot;

/* Consecutive slots. Each mask has a bit for each. */
typedef struct kithi_slot_group {
    uint64_t present; /* it has a replica */
    uint64_t holders; /* that holds an object */
    uint64_t changed; /* in this tick */
    uint64_t born;    /* in this tick: it is of another entity than the last */
} kithi_slot_group;

typedef struct kithi_census {
    kithi_schema schema;
    uint32_t tick;
    kithi_buffer queries; /* one for each listed type */
    kithi_buffer slots, groups;
    kithi_buffer sums, swept; /* by slot: the digest of the replica, and of the world; 0 for none */
    kithi_buffer records;     /* of this tick's changes, as far as they have been written */
    kithi_buffer suspects, listing, packed;
    kithi_sketch sketch;
} kithi_census;

/* After a failure too, the census is to be freed. */
bool kithi_census_init(kithi_host *host, kithi_census *census, const kith_replica_desc *desc);
void kithi_census_free(kithi_host *host, kithi_census *census);

static inline size_t kithi_census_group_count(const kithi_census *census) {
    return census->groups.size / sizeof(kithi_slot_group);
}

static inline kithi_census_slot *kithi_census_entry(const kithi_census *census, uint32_t slot) {
    return (kithi_census_slot *)census->slots.data + slot;
}

/* The slot of the lowest bit, which is taken out of a group's mask. */
static inline uint32_t kithi_take_slot(size_t group, uint64_t *mask) {
    const uint32_t bit = kithi_lowest_bit(*mask);
    *mask &= *mask - 1;
    return (uint32_t)group * KITHI_GROUP_SLOTS + bit;
}

/* The first half of a tick, which changes no replica, and adds groups for the slots that it met. */
bool kithi_census_sweep(kithi_host *host, kithi_census *census);

/* The second half. An entity that fails is noted, and keeps its replica. */
void kithi_census_update(kithi_host *host, kithi_census *census);

/* Writes a slot's record for a peer. Most lack only this tick's change, which is written once. */
bool kithi_census_write(kithi_host *host, kithi_census *census, uint32_t slot, bool is_visible,
                        uint32_t acked, kithi_wire_out *out);

#endif
