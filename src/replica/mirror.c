#include "replica/mirror.h"

#include <kith/entity.h>

static void append(kithi_mirror *mirror, kithi_mirror_slot *slot) {
    const uint32_t number = kithi_mirror_number(mirror, slot) + 1;
    slot->next = 0;
    *(mirror->first ? &kithi_mirror_listed(mirror, mirror->last)->next : &mirror->first) = number;
    mirror->last = number;
}

void kithi_mirror_mark(kithi_mirror *mirror, kithi_mirror_slot *slot) {
    if (!slot->is_listed) append(mirror, slot);
    slot->is_listed = true;
    slot->progress = KITHI_STALE;
}

void kithi_mirror_unlist_applied(kithi_mirror *mirror) {
    kithi_mirror_slot *slot = kithi_mirror_listed(mirror, mirror->first);
    for (mirror->first = 0; slot;) {
        kithi_mirror_slot *next = kithi_mirror_listed(mirror, slot->next);
        slot->is_listed = slot->progress != KITHI_APPLIED;
        if (slot->is_listed) append(mirror, slot);
        slot = next;
    }
}

static kithi_reference **chain_of(kithi_mirror *mirror, kith_entity target) {
    return &mirror->chains[kith_entity_slot(target) % KITHI_REFERENCE_CHAINS];
}

void kithi_mirror_mark_sources(kithi_mirror *mirror, kith_entity target) {
    for (const kithi_reference *at = *chain_of(mirror, target); at; at = at->next)
        if (at->target == target) kithi_mirror_mark(mirror, kithi_mirror_at(mirror, at->source));
}

kithi_replica *kithi_mirror_replace(kithi_mirror *mirror, uint32_t slot, kithi_replica *replica) {
    kithi_mirror_slot *place = kithi_mirror_at(mirror, slot);
    kithi_replica *old = place->replica;
    for (size_t i = 0; old && i < old->extra_size / sizeof(kithi_reference); i++) {
        const kithi_reference *reference = (kithi_reference *)old->extra + i;
        *reference->link = reference->next;
        if (reference->next) reference->next->link = reference->link;
    }
    for (size_t i = 0; replica && i < replica->extra_size / sizeof(kithi_reference); i++) {
        kithi_reference *reference = (kithi_reference *)replica->extra + i;
        kithi_reference **chain = chain_of(mirror, reference->target);
        *reference = (kithi_reference){reference->target, *chain, chain, slot};
        if (*chain) (*chain)->link = &reference->next;
        *chain = reference;
    }
    place->replica = replica;
    place->has_left |= place->local && slot && !kithi_is_same_entity(old, replica);
    kithi_mirror_mark(mirror, place);
    return old;
}

kith_entity kithi_mirror_local(const kithi_mirror *mirror, kith_entity remote) {
    if (remote == KITH_GLOBAL) return KITH_GLOBAL;
    const kithi_mirror_slot *slot = kithi_mirror_at(mirror, kith_entity_slot(remote));
    const bool is_here =
        slot && slot->remote == remote && kith_alive(mirror->host.world, slot->local);
    return is_here ? slot->local : KITH_NULL;
}

kithi_mirror_slot *kithi_mirror_slot_of(const kithi_mirror *mirror, kith_entity local) {
    const uint32_t *numbers = mirror->remote_slots.data;
    if (kith_entity_slot(local) >= mirror->remote_slots.size / sizeof *numbers) return NULL;
    kithi_mirror_slot *slot = kithi_mirror_at(mirror, numbers[kith_entity_slot(local)]);
    return slot && slot->local == local && kith_alive(mirror->host.world, local) ? slot : NULL;
}

kith_entity kithi_mirror_remote(const kithi_mirror *mirror, kith_entity local) {
    const kithi_mirror_slot *slot = kithi_mirror_slot_of(mirror, local);
    if (local == KITH_GLOBAL) return KITH_GLOBAL;
    return slot ? slot->remote : KITH_NULL;
}
