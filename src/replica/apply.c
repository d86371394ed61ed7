/* Makes a client's world follow its mirror: first those that leave, then those that arrive, and
 * then each entity that may differ. Observers run in between, and may change or destroy anything.
 */
#include "replica/mirror.h"

#include <kith/entity.h>
#include <kith/name.h>
#include <kith/object.h>
#include <kith/observer.h>
#include <kith/relation.h>

static kith_entity map_handle(kith_entity remote, void *mirror) {
    return kithi_mirror_local(mirror, remote);
}

/* ---- Names and pairs, which other entities can be in the way of ---- */

static kith_entity sibling_named(const kith_world *world, kith_entity parent, const char *name) {
    return parent ? kith_find_in(world, parent, name) : kith_find(world, name);
}

/* Takes an entity's name away if that would keep it from moving under `parent`. */
static bool prepare_move(kithi_mirror *mirror, kith_entity entity, kith_entity parent) {
    kith_world *world = mirror->host.world;
    const char *name = kith_name(world, entity);
    return !name || !sibling_named(world, parent, name) ||
           kithi_host_check(&mirror->host, kith_set_name(world, entity, NULL));
}

/* Observers may have removed the id, or destroyed the entity, since it was listed. */
static bool remove_id(kithi_mirror *mirror, kith_entity entity, kith_id id) {
    kith_world *world = mirror->host.world;
    if (!kith_owns(world, entity, id)) return true;
    const bool is_parent = kith_id_type(id) == KITH_CHILD_OF && kith_id_target(id);
    if (is_parent && !prepare_move(mirror, entity, KITH_NULL)) return false;
    return kithi_host_check(&mirror->host, kith_remove(world, entity, id));
}

/* Whether an entity is a root only because its parent is not here. */
static bool is_orphan(const kithi_mirror *mirror, const kithi_mirror_slot *slot) {
    const kithi_replica *replica = slot ? slot->replica : NULL;
    for (uint32_t i = 0; replica && i < replica->part_count; i++)
        if (replica->parts[i].target &&
            kithi_type_of_part(&mirror->schema, &replica->parts[i])->desc->id == KITH_CHILD_OF)
            return !kith_parent(mirror->host.world, slot->local);
    return false;
}

static bool apply_name(kithi_mirror *mirror, kithi_mirror_slot *slot) {
    kith_world *world = mirror->host.world;
    const kithi_part *part = kithi_replica_find(slot->replica, mirror->schema.count << 2, 0);
    const char *name = part ? (const char *)slot->replica->bytes + part->at : NULL;
    const kith_entity holder =
        name ? sibling_named(world, kith_parent(world, slot->local), name) : KITH_NULL;
    if (holder == slot->local || !kith_alive(world, slot->local)) return true;
    kithi_mirror_slot *rival = kithi_mirror_slot_of(mirror, holder);
    if (is_orphan(mirror, rival) && !is_orphan(mirror, slot)) {
        if (!kithi_host_check(&mirror->host, kith_set_name(world, holder, NULL))) return false;
        kithi_mirror_mark(mirror, rival);
    } else if (holder) {
        if (rival && slot->progress == KITHI_APPLIED)
            slot->rival = kithi_mirror_number(mirror, rival) + 1;
        /* No packet says when one of the client's own entities gives a name up. */
        slot->progress = rival ? KITHI_BLOCKED : KITHI_STALE;
        name = NULL;
    }
    return (!name && !kith_name(world, slot->local)) ||
           kithi_host_check(&mirror->host, kith_set_name(world, slot->local, name));
}

/* Sets `*closes` to whether the pair would close a cycle. */
static bool find_cycle(kithi_mirror *mirror, const kith_type_desc *relation, kith_entity source,
                       kith_entity target, bool *closes) {
    kith_world *world = mirror->host.world;
    *closes = source == target;
    if (*closes || !kith_sources(world, source, relation->id, NULL, 0)) return true;
    if (relation->exclusive) {
        while (target && target != source) target = kith_target(world, target, relation->id);
        *closes = target == source;
        return true;
    }
    size_t count;
    if (!KITHI_LIST_INTO(&mirror->host, &mirror->listing, count, kith_descendants, world, source,
                         relation->id) ||
        !count)
        return kithi_host_check(&mirror->host, KITH_ERR_MEMORY);
    for (size_t i = 0; i < count; i++)
        *closes |= ((kith_entity *)mirror->listing.data)[i] == target;
    return true;
}

/* The local target of one of a slot's parts; KITH_NULL if it is not here, or cannot be one. A
 * symmetric pair is there once both ends have it. */
static kith_entity target_for(const kithi_mirror *mirror, const kithi_mirror_slot *slot,
                              const kithi_part *part) {
    const kith_type_desc *desc = kithi_type_of_part(&mirror->schema, part)->desc;
    const kithi_mirror_slot *other = kithi_mirror_at(mirror, kith_entity_slot(part->target));
    const kithi_replica *replica = other ? other->replica : NULL;
    const uint32_t object_code = desc->shared ? part->code | KITHI_FORM_OBJECT : 0;
    if ((replica ? kithi_object_code(replica) : 0) != object_code) return KITH_NULL;
    if (desc->symmetric && !kithi_replica_find(replica, part->code, slot->remote)) return KITH_NULL;
    return kithi_mirror_local(mirror, part->target);
}

/* ---- One entity ---- */

static void drop_value(const kithi_listed_type *type, void *value) {
    if (type->desc->hooks.drop) type->desc->hooks.drop(value, 1, type->desc->hooks.ctx);
}

/* Makes a part's value in the mirror's room for one; NULL on failure. */
static void *make_value(kithi_mirror *mirror, const kithi_replica *replica, const kithi_part *part,
                        const void *old) {
    const kithi_listed_type *type = kithi_type_of_part(&mirror->schema, part);
    const kithi_wire_in packed = {replica->bytes + part->at, part->size, false};
    void *value = kithi_mirror_value(mirror, type);
    if (kithi_unpack_value(type, packed, old, value, map_handle, mirror)) return value;
    /* The hook took these bytes when they arrived. */
    (void)KITHI_HOST_FAIL(&mirror->host, MEMORY, "the load hook of %.80s failed", type->desc->name);
    return NULL;
}

/* Writes only a value that differs, so that observers and `changed` queries hear of no other. */
static bool set_value(kithi_mirror *mirror, const kithi_mirror_slot *slot, const kithi_part *part,
                      kith_id id, bool is_there) {
    kithi_host *host = &mirror->host;
    const kithi_listed_type *type = kithi_type_of_part(&mirror->schema, part);
    const void *old = is_there ? kith_get(host->world, slot->local, id) : NULL;
    void *value = make_value(mirror, slot->replica, part, old);
    if (!value) return false;
    kithi_buffer *packed = &mirror->packed;
    packed->size = 0;
    bool ok = !old || kithi_pack_value(host, type, old, packed);
    const size_t size = packed->size;
    ok = ok && (!old || kithi_pack_value(host, type, value, packed));
    const bool is_same = ok && old && packed->size == 2 * size &&
                         !memcmp(packed->data, (char *)packed->data + size, size);
    if (ok && !is_same &&
        kithi_host_check(host, kith_set_move(host->world, slot->local, id, value)))
        return true;
    drop_value(type, value);
    return is_same;
}

/* Unlike the other calls, kith_share() and kith_link() do not replace what is in their way. */
static bool hold_object(kithi_mirror *mirror, kith_entity entity, const kith_type_desc *desc,
                        kith_id id, kith_entity object) {
    kith_world *world = mirror->host.world;
    const bool is_link = kith_id_target(id) != KITH_NULL;
    if ((!is_link || desc->exclusive) &&
        !remove_id(mirror, entity, is_link ? desc->id | KITH_ANY_OBJECT : id))
        return false;
    return !kith_alive(world, entity) || !kith_alive(world, object) ||
           kithi_host_check(&mirror->host,
                            (is_link ? kith_link : kith_share)(world, entity, object));
}

static bool apply_part(kithi_mirror *mirror, kithi_mirror_slot *slot, const kithi_part *part) {
    kith_world *world = mirror->host.world;
    const kith_type_desc *desc = kithi_type_of_part(&mirror->schema, part)->desc;
    const kithi_form form = kithi_form_of(part);
    const kith_entity entity = slot->local;
    const kith_entity target = part->target ? target_for(mirror, slot, part) : KITH_NULL;
    if (!desc->id || (part->target && !target) || !kith_alive(world, entity)) return true;
    const kith_id id = form == KITHI_FORM_PAIR ? desc->id | target : desc->id;
    const bool is_there = form == KITHI_FORM_SHARE
                              ? kith_shared_object(world, entity, id) == target
                              : form == KITHI_FORM_OBJECT || kith_owns(world, entity, id);
    if (is_there) return !part->field_count || set_value(mirror, slot, part, id, true);

    /* A symmetric pair changes its target too, whose observers must not be muted. */
    bool must_wait = form == KITHI_FORM_PAIR && desc->symmetric && slot->is_new;
    if (form == KITHI_FORM_PAIR && desc->acyclic &&
        !find_cycle(mirror, desc, entity, target, &must_wait))
        return false;
    if (must_wait) {
        slot->progress = KITHI_BLOCKED;
        return true;
    }
    if (slot->is_new) {
        kith_addition *addition =
            kithi_buffer_add(&mirror->host, &mirror->additions, sizeof *addition);
        if (!addition) return false;
        *addition = (kith_addition){entity, id};
    }
    if (desc->id == KITH_CHILD_OF && target && !prepare_move(mirror, entity, target)) return false;
    if (desc->shared) return hold_object(mirror, entity, desc, id, target);
    return part->field_count ? set_value(mirror, slot, part, id, false)
                             : kithi_host_check(&mirror->host, kith_set(world, entity, id, NULL));
}

/* Whether an entity has an id that is the server's to give, and that the replica does not. */
static bool is_surplus(const kithi_mirror *mirror, const kithi_mirror_slot *slot, kith_id id) {
    const kithi_listed_type *type = kithi_schema_find(&mirror->schema, id);
    if (!type) return false;
    kith_entity target = kith_id_target(id);
    kithi_form form = target ? KITHI_FORM_PAIR : KITHI_FORM_PLAIN;
    if (!target && type->desc->shared) {
        target = kith_shared_object(mirror->host.world, slot->local, id);
        form = KITHI_FORM_SHARE;
    }
    const kith_entity remote = target ? kithi_mirror_remote(mirror, target) : KITH_NULL;
    if (form != KITHI_FORM_PLAIN && !remote) return false;
    return !kithi_replica_find(slot->replica, kithi_part_code(&mirror->schema, type, form), remote);
}

static bool apply_entity(kithi_mirror *mirror, kithi_mirror_slot *slot) {
    kith_world *world = mirror->host.world;
    const kithi_replica *replica = slot->replica;
    for (uint32_t i = 0; replica && i < replica->part_count; i++)
        if (!apply_part(mirror, slot, &replica->parts[i])) return false;
    if (!kith_alive(world, slot->local) || (replica && kithi_object_code(replica))) return true;
    size_t count;
    if (!KITHI_LIST_INTO(&mirror->host, &mirror->listing, count, kith_ids, world, slot->local))
        return false;
    const kith_id *ids = mirror->listing.data;
    for (size_t i = 0; i < count; i++)
        if (is_surplus(mirror, slot, ids[i]) && !remove_id(mirror, slot->local, ids[i]))
            return false;
    return apply_name(mirror, slot);
}

static bool apply_slot(kithi_mirror *mirror, kithi_mirror_slot *slot) {
    slot->progress = KITHI_APPLIED;
    slot->rival = 0;
    if (apply_entity(mirror, slot)) return true;
    slot->progress = KITHI_STALE;
    return false;
}

/* ---- Leaving and arriving ---- */

/* An entity may leave the client's interest alone, so only the server says who dies with it. */
static bool spare_sources(kithi_mirror *mirror, kith_entity target, kith_id relation) {
    size_t count;
    if (!KITHI_LIST_INTO(&mirror->host, &mirror->listing, count, kith_sources, mirror->host.world,
                         target, relation))
        return false;
    for (size_t i = 0; i < count; i++) {
        kithi_mirror_slot *source =
            kithi_mirror_slot_of(mirror, ((const kith_entity *)mirror->listing.data)[i]);
        if (!source || source->has_left) continue;
        kithi_mirror_mark(mirror, source);
        if (!remove_id(mirror, source->local, relation | target)) return false;
    }
    return true;
}

static bool remove_departed(kithi_mirror *mirror) {
    kith_world *world = mirror->host.world;
    KITHI_EACH_UNAPPLIED (slot, mirror) {
        for (uint32_t i = 0; slot->has_left && i < mirror->schema.count; i++) {
            const kith_type_desc *desc = mirror->schema.types[i].desc;
            if (desc->on_target_destroyed && !spare_sources(mirror, slot->local, desc->id))
                return false;
        }
    }
    KITHI_EACH_UNAPPLIED (slot, mirror) {
        if (!slot->has_left) continue;
        if (kith_alive(world, slot->local) &&
            !kithi_host_check(&mirror->host, kith_destroy(world, slot->local)))
            return false;
        kithi_mirror_mark_sources(mirror, slot->remote);
        slot->local = slot->remote = KITH_NULL;
        slot->has_left = false;
    }
    return true;
}

static kith_entity make_local(kithi_mirror *mirror, const kithi_replica *replica) {
    kith_world *world = mirror->host.world;
    if (replica->entity == KITH_GLOBAL) return KITH_GLOBAL;
    if (!kithi_object_code(replica)) return kith_create(world);
    const kithi_listed_type *type = kithi_type_of_part(&mirror->schema, replica->parts);
    if (!type->desc->size) return kith_object_new(world, type->desc->id, NULL);
    void *value = make_value(mirror, replica, replica->parts, NULL);
    const kith_entity object = value ? kith_object_new_move(world, type->desc->id, value) : 0;
    if (value && !object) drop_value(type, value);
    return object;
}

static bool admit(kithi_mirror *mirror, kithi_mirror_slot *slot) {
    kithi_host *host = &mirror->host;
    const kith_entity local = make_local(mirror, slot->replica);
    if (!local)
        return host->status == KITH_OK && kithi_host_check(host, kith_last_error(host->world));
    const size_t at = kith_entity_slot(local);
    if (!kithi_buffer_cover(host, &mirror->remote_slots, at + 1, sizeof(uint32_t))) {
        if (local != KITH_GLOBAL) kith_destroy(host->world, local);
        return false;
    }
    ((uint32_t *)mirror->remote_slots.data)[at] = kithi_mirror_number(mirror, slot);
    slot->local = local;
    slot->remote = slot->replica->entity;
    slot->is_object = kithi_object_code(slot->replica) != 0;
    slot->is_new = local != KITH_GLOBAL;
    kithi_mirror_mark_sources(mirror, slot->remote);
    return true;
}

static bool is_arriving(const kithi_mirror *mirror, const kithi_mirror_slot *slot) {
    return slot->replica && slot->progress == KITHI_STALE &&
           !kith_alive(mirror->host.world, slot->local);
}

/* New entities are all made before any is filled, so that they find one another, and observers see
 * them whole. After a failure they are destroyed unobserved. */
static bool add_arrivals(kithi_mirror *mirror) {
    kith_world *world = mirror->host.world;
    bool has_any = false;
    KITHI_EACH_UNAPPLIED (slot, mirror) has_any = has_any || is_arriving(mirror, slot);
    if (!has_any) return true;
    if (!kithi_host_check(&mirror->host, kith_mute_begin(world))) return false;
    bool ok = true;
    mirror->additions.size = 0;
    KITHI_EACH_UNAPPLIED (slot, mirror)
        ok = ok && (!is_arriving(mirror, slot) || admit(mirror, slot));
    KITHI_EACH_UNAPPLIED (slot, mirror) ok = ok && (!slot->is_new || apply_slot(mirror, slot));
    KITHI_EACH_UNAPPLIED (slot, mirror) {
        if (slot->is_new && !ok) {
            slot->progress = KITHI_STALE;
            if (kith_alive(world, slot->local)) kith_destroy(world, slot->local);
        }
        slot->is_new = false;
    }
    mirror->may_unblock = true;
    const size_t count = mirror->additions.size / sizeof(kith_addition);
    return kithi_host_check(&mirror->host, kith_mute_end(world, mirror->additions.data, count)) &&
           ok;
}

/* Whether what kept an entity from being applied may have ended with this packet. */
static bool is_worth_retrying(const kithi_mirror *mirror, const kithi_mirror_slot *slot) {
    if (slot->progress != KITHI_BLOCKED) return slot->progress == KITHI_STALE;
    return !slot->rival || kithi_mirror_listed(mirror, slot->rival)->is_listed;
}

bool kithi_mirror_apply(kithi_mirror *mirror) {
    if (!remove_departed(mirror) || !add_arrivals(mirror)) return false;
    /* This pass removes all that is surplus, so the first retry adds every pair that can be added.
     * A new parent may free a name, which is what the second is for. */
    KITHI_EACH_UNAPPLIED (slot, mirror)
        if (slot->progress == KITHI_STALE && !apply_slot(mirror, slot)) return false;
    for (int retry = 0; retry < 2 && mirror->may_unblock; retry++) {
        KITHI_EACH_UNAPPLIED (slot, mirror)
            if (is_worth_retrying(mirror, slot) && !apply_slot(mirror, slot)) return false;
    }
    mirror->may_unblock = false;
    kithi_mirror_unlist_applied(mirror);
    return true;
}
