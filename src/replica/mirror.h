/* The client's **mirror**: the latest replica that it has had of each of the server's slots.
 *
 * A packet changes the mirror, all or nothing, and only with records that are newer than their
 * slot. A slot keeps its tick when its entity has gone, so no late packet brings that back. The
 * world then follows the mirror (apply.c). That step compares before it writes, so it can be
 * repeated: when a target arrives, when a conflict ends, and after a failure. */
#ifndef KITHI_REPLICA_MIRROR_H
#define KITHI_REPLICA_MIRROR_H

#include "replica/record.h"

/* A handle in a replica, which has these as its `extra`. They are chained by their targets. */
typedef struct kithi_reference {
    kith_entity target;
    struct kithi_reference *next, **link; /* `link` is what points at this one */
    uint32_t source;                      /* a slot */
} kithi_reference;

typedef enum kithi_progress {
    KITHI_APPLIED,
    KITHI_STALE,   /* the world may differ from the replica */
    KITHI_BLOCKED, /* it does, in a name or a pair that another entity is in the way of */
} kithi_progress;

typedef struct kithi_mirror_slot {
    kithi_replica *replica;    /* NULL if there is none */
    kith_entity local, remote; /* the entity in the world, and the one that it stands for */
    uint32_t tick;
    uint32_t next;  /* in the list of those that are not applied: the next slot + 1, or 0 */
    uint32_t rival; /* as `next`: who has its name, if it is blocked in nothing else */
    uint8_t progress;
    bool is_listed, is_object;
    bool has_left; /* `local` stands for an earlier entity than the replica's */
    bool is_new;   /* `local` has been made, and not yet filled */
} kithi_mirror_slot;

enum { KITHI_REFERENCE_CHAINS = 4096 };

typedef struct kithi_mirror {
    kithi_host host;
    kithi_schema schema;
    kithi_buffer slots;
    kithi_buffer remote_slots; /* by local slot */
    uint32_t first, last;      /* of the list of slots that are not applied, as `next` */
    bool may_unblock;          /* more than values have changed since the last attempt */
    kithi_buffer value;        /* room for one value of any type, however it is aligned */
    kithi_buffer listing, packed, additions;
    kithi_reference *chains[KITHI_REFERENCE_CHAINS];
} kithi_mirror;

/* NULL if no packet has named the slot or a higher one. */
static inline kithi_mirror_slot *kithi_mirror_at(const kithi_mirror *mirror, uint32_t slot) {
    kithi_mirror_slot *slots = mirror->slots.data;
    return slot < mirror->slots.size / sizeof *slots ? &slots[slot] : NULL;
}

static inline void *kithi_mirror_value(const kithi_mirror *mirror, const kithi_listed_type *type) {
    const size_t excess = (uintptr_t)mirror->value.data % type->desc->align;
    return (char *)mirror->value.data + (excess ? type->desc->align - excess : 0);
}

static inline kithi_mirror_slot *kithi_mirror_listed(const kithi_mirror *mirror, uint32_t number) {
    return number ? kithi_mirror_at(mirror, number - 1) : NULL;
}

/* Also visits the slots that are listed meanwhile. */
#define KITHI_EACH_UNAPPLIED(slot, mirror) \
    for (kithi_mirror_slot * (slot) = kithi_mirror_listed(mirror, (mirror)->first); (slot); \
         (slot) = kithi_mirror_listed(mirror, (slot)->next))

static inline uint32_t kithi_mirror_number(const kithi_mirror *mirror,
                                           const kithi_mirror_slot *slot) {
    return (uint32_t)(slot - (const kithi_mirror_slot *)mirror->slots.data);
}

/* Lists a slot as KITHI_STALE; or all those whose replicas refer to `target`. */
void kithi_mirror_mark(kithi_mirror *mirror, kithi_mirror_slot *slot);
void kithi_mirror_mark_sources(kithi_mirror *mirror, kith_entity target);

void kithi_mirror_unlist_applied(kithi_mirror *mirror);

/* The living local entity for a handle of the server's, or KITH_NULL. */
kith_entity kithi_mirror_local(const kithi_mirror *mirror, kith_entity remote);

/* The reverse. */
kith_entity kithi_mirror_remote(const kithi_mirror *mirror, kith_entity local);

/* The slot of a living local entity that stands for one of the server's, or NULL. */
kithi_mirror_slot *kithi_mirror_slot_of(const kithi_mirror *mirror, kith_entity local);

/* Puts a replica, or NULL, in a slot that exists, and returns the one that was there. */
kithi_replica *kithi_mirror_replace(kithi_mirror *mirror, uint32_t slot, kithi_replica *replica);

/* Makes the world follow the mirror. After a failure, the next call goes on. */
bool kithi_mirror_apply(kithi_mirror *mirror);

#endif
