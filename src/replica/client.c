/* The client: it checks packets, takes them into the mirror, and acknowledges those that are in the
 * world. One that fails in any way is not acknowledged, so to the server it was lost. */
#include "replica/mirror.h"

#include <kith/entity.h>
#include <kith/object.h>
#include <kith/queue.h>

enum { DEFAULT_MEMORY_LIMIT = 256 << 20, REPEATED_ACKS = 64 };

/* A split record that is being put together. */
typedef struct assembly {
    uint8_t *bytes; /* the record, then whether each fragment is here; NULL once it is whole */
    uint64_t parcel;
    uint32_t tick, size, step;
    uint32_t missing;
} assembly;

/* A record that has been read, and waits for the rest of its packet. */
typedef struct news {
    kithi_replica *replica;
    uint32_t slot;
    bool reshapes;
} news;

struct kith_client {
    kithi_mirror mirror;
    kithi_sketch sketch;
    kithi_buffer staged, references;
    assembly lanes[KITHI_LANES];
    uint64_t heard;  /* the packet after the latest that was taken */
    uint64_t untold; /* the earliest that is still to be acknowledged; `heard` if none is */
    uint8_t taken[KITH_REPLICA_WINDOW]; /* by number, as a ring that ends at `heard` */
    bool is_receiving;
    char mismatch[256]; /* how the server's types differ, once that is known */
};

/* ---- Records ---- */

static void free_replica(kithi_host *host, kithi_replica *replica) {
    if (replica) host->held -= replica->weight;
    kithi_replica_free(host, replica);
}

static kith_entity note_reference(kith_entity target, void *ctx) {
    kith_client *client = ctx;
    kithi_reference *noted =
        target ? kithi_buffer_add(&client->mirror.host, &client->references, sizeof *noted) : NULL;
    if (noted) *noted = (kithi_reference){.target = target};
    return KITH_NULL;
}

/* Finds the handles of the sketch, and has the `load` hooks check their bytes. */
static bool find_references(kith_client *client) {
    kithi_mirror *mirror = &client->mirror;
    const kithi_replica *replica = &client->sketch.replica;
    client->references.size = 0;
    for (const kithi_part *part = replica->parts; part < replica->parts + replica->part_count;
         part++) {
        const kithi_listed_type *type = kithi_type_of_part(&mirror->schema, part);
        const kith_hooks *hooks = &type->desc->hooks;
        note_reference(part->target, client);
        if (!part->field_count || !(hooks->save || hooks->remap || type->handles.size)) continue;
        void *value = kithi_mirror_value(mirror, type);
        const kithi_wire_in packed = {replica->bytes + part->at, part->size, false};
        if (!kithi_unpack_value(type, packed, NULL, value, note_reference, client))
            return KITHI_HOST_FAIL(&mirror->host, FORMAT, "the load hook of %.80s refuses a value",
                                   type->desc->name);
        if (hooks->drop) hooks->drop(value, 1, hooks->ctx);
    }
    return mirror->host.status == KITH_OK;
}

/* NULL on failure. */
static kithi_replica *read_replica(kith_client *client, kithi_record record,
                                   const kithi_replica *old) {
    kithi_host *host = &client->mirror.host;
    if (!kithi_record_read(host, &client->mirror.schema, record, old, &client->sketch) ||
        !find_references(client))
        return NULL;
    kithi_replica *replica = kithi_replica_keep(host, &client->sketch, client->references.size);
    if (!replica) return NULL;
    kithi_wire_copy(replica->extra, client->references.data, client->references.size);
    if (kithi_host_charge(host, replica->weight)) return replica;
    kithi_replica_free(host, replica);
    return NULL;
}

static bool has_same_name(const kithi_schema *schema, const kithi_replica *a,
                          const kithi_replica *b) {
    const kithi_part *first = kithi_replica_find(a, schema->count << 2, KITH_NULL);
    const kithi_part *second = kithi_replica_find(b, schema->count << 2, KITH_NULL);
    if (!a || !b || !first || !second) return first == second;
    return !strcmp((const char *)a->bytes + first->at, (const char *)b->bytes + second->at);
}

static bool stage_records(kith_client *client, kithi_wire_in *in, uint32_t tick) {
    kithi_mirror *mirror = &client->mirror;
    size_t slot_count = 0;
    while (in->left) {
        const kithi_record record = kithi_record_next(in);
        if (in->is_bad) return KITHI_HOST_FAIL(&mirror->host, FORMAT, "a record is cut short");
        const kithi_mirror_slot *slot = kithi_mirror_at(mirror, record.slot);
        if (slot && slot->tick >= tick) continue;
        const kithi_replica *old = slot ? slot->replica : NULL;
        news *item = kithi_buffer_add(&mirror->host, &client->staged, sizeof *item);
        if (!item) return false;
        *item = (news){.slot = record.slot};
        if (record.kind != KITHI_RECORD_GONE) {
            item->replica = read_replica(client, record, old);
            if (!item->replica) return false;
        }
        item->reshapes = record.kind != KITHI_RECORD_FIELDS ||
                         !has_same_name(&mirror->schema, old, item->replica);
        if (record.slot >= slot_count) slot_count = (size_t)record.slot + 1;
    }
    return kithi_buffer_cover(&mirror->host, &mirror->slots, slot_count, sizeof(kithi_mirror_slot));
}

/* Takes records into the mirror, all or none. */
static bool take_records(kith_client *client, kithi_wire_in in, uint32_t tick) {
    kithi_mirror *mirror = &client->mirror;
    client->staged.size = 0;
    const bool is_good = stage_records(client, &in, tick);
    for (size_t i = 0; i < client->staged.size / sizeof(news); i++) {
        const news *item = (const news *)client->staged.data + i;
        kithi_mirror_slot *slot = kithi_mirror_at(mirror, item->slot);
        kithi_replica *unused = item->replica;
        if (is_good && slot->tick < tick) {
            slot->tick = tick;
            unused = kithi_mirror_replace(mirror, item->slot, item->replica);
            mirror->may_unblock |= item->reshapes;
        }
        free_replica(&mirror->host, unused);
    }
    return is_good;
}

/* ---- Fragments ---- */

static uint32_t fragment_count(const assembly *lane) {
    return (lane->size - 1) / lane->step + 1;
}

static void free_assembly(kithi_host *host, assembly *lane) {
    if (lane->bytes) kithi_host_free(host, lane->bytes, (size_t)lane->size + fragment_count(lane));
    lane->bytes = NULL;
}

/* The last fragment counts only if its record is good. */
static bool add_fragment(kith_client *client, assembly *lane, size_t index, kithi_wire_in bytes) {
    if (!lane->bytes || lane->bytes[lane->size + index]) return true;
    memcpy(lane->bytes + index * lane->step, bytes.data, bytes.left);
    if (lane->missing == 1 &&
        !take_records(client, (kithi_wire_in){lane->bytes, lane->size, false}, lane->tick))
        return false;
    lane->bytes[lane->size + index] = true;
    if (--lane->missing == 0) free_assembly(&client->mirror.host, lane);
    return true;
}

static bool take_fragment(kith_client *client, kithi_wire_in in, uint32_t tick) {
    kithi_host *host = &client->mirror.host;
    assembly *lane = &client->lanes[kithi_get_varint(&in, KITHI_LANES - 1)];
    assembly said = {.parcel = kithi_get_varint(&in, UINT64_MAX), .tick = tick};
    said.size = (uint32_t)kithi_get_varint(&in, KITHI_LONGEST_RECORD);
    said.step = (uint32_t)kithi_get_varint(&in, KITH_REPLICA_MAX_PACKET);
    const uint64_t index = kithi_get_varint(&in, UINT32_MAX);
    const uint64_t at = index * said.step;
    if (in.is_bad || at >= said.size ||
        said.step < KITH_REPLICA_MIN_PACKET - KITHI_LONGEST_HEADER ||
        in.left != (said.size - at < said.step ? said.size - at : said.step))
        return KITHI_HOST_FAIL(host, FORMAT, "a fragment does not fit its record");
    /* The server has used the lane again, so it is done with the earlier parcel. */
    if (said.parcel < lane->parcel) return true;
    if (said.parcel == lane->parcel) {
        if (said.size != lane->size || said.step != lane->step || tick != lane->tick)
            return KITHI_HOST_FAIL(host, FORMAT, "a fragment contradicts an earlier one");
        return add_fragment(client, lane, (size_t)index, in);
    }
    said.missing = fragment_count(&said);
    said.bytes = kithi_host_alloc(host, (size_t)said.size + said.missing);
    if (!said.bytes) return false;
    memset(said.bytes + said.size, false, said.missing);
    const bool is_good = add_fragment(client, &said, (size_t)index, in);
    free_assembly(host, is_good ? lane : &said);
    if (is_good) *lane = said;
    return is_good;
}

/* ---- Packets ---- */

static uint64_t window_start(const kith_client *client) {
    return client->heard > KITH_REPLICA_WINDOW ? client->heard - KITH_REPLICA_WINDOW : 0;
}

static void note_taken(kith_client *client, uint64_t number) {
    for (uint64_t i = client->heard; i < number && i < client->heard + KITH_REPLICA_WINDOW; i++)
        client->taken[i % KITH_REPLICA_WINDOW] = false;
    if (number >= client->heard) client->heard = number + 1;
    if (number < window_start(client)) return;
    client->taken[number % KITH_REPLICA_WINDOW] = true;
    if (number < client->untold) client->untold = number;
}

/* Only a greeting names the difference, so the client remembers it for the other packets. */
static bool check_types(kith_client *client, kithi_packet *packet) {
    kithi_host *host = &client->mirror.host;
    const kithi_schema *schema = &client->mirror.schema;
    if (packet->kind == KITHI_PACKET_GREETING &&
        !kithi_schema_read_page(host, schema, &packet->body)) {
        memcpy(client->mismatch, host->message, sizeof client->mismatch);
        return false;
    }
    if (packet->body.is_bad) return KITHI_HOST_FAIL(host, FORMAT, "the packet's header is bad");
    return packet->fingerprint == schema->fingerprint ||
           KITHI_HOST_FAIL(host, TYPE, "%s",
                           client->mismatch[0] ? client->mismatch : "the server has other types");
}

static bool take_packet(kith_client *client, const void *bytes, size_t size) {
    kithi_host *host = &client->mirror.host;
    kithi_packet packet;
    if (!kithi_packet_open(host, bytes, size, &packet) ||
        !kithi_schema_is_current(host, &client->mirror.schema))
        return false;
    if (packet.kind == KITHI_PACKET_ACKS)
        return KITHI_HOST_FAIL(host, FORMAT, "the packet is not from a server");
    const uint64_t number = kithi_get_varint(&packet.body, UINT64_MAX);
    const uint32_t tick = (uint32_t)kithi_get_varint(&packet.body, UINT32_MAX);
    if (!check_types(client, &packet) ||
        !(packet.kind == KITHI_PACKET_FRAGMENT ? take_fragment : take_records)(client, packet.body,
                                                                               tick))
        return false;
    /* The mirror has the packet now, so the world must follow, whatever the limit. */
    const size_t limit = host->limit;
    host->limit = SIZE_MAX;
    const bool is_applied = kithi_mirror_apply(&client->mirror);
    host->limit = limit;
    if (is_applied) note_taken(client, number);
    return is_applied;
}

kith_status kith_client_receive(kith_client *client, const void *packet, size_t size) {
    if (!client) return KITH_ERR_ARGUMENT;
    kithi_host *host = &client->mirror.host;
    if (client->is_receiving || kith_is_queueing(host->world))
        return kith_report(host->world, KITH_ERR_BUSY, __func__,
                           "not allowed while changes are queued, or inside itself");
    client->is_receiving = true;
    take_packet(client, packet, size);
    client->is_receiving = false;
    return kithi_host_finish(host, __func__);
}

size_t kith_client_send(kith_client *client, void *packet) {
    if (!client) return 0;
    const kithi_schema *schema = &client->mirror.schema;
    if (!packet)
        kith_report(client->mirror.host.world, KITH_ERR_ARGUMENT, __func__, "the packet is null");
    if (!packet || client->untold >= client->heard) return 0;
    /* Earlier ones are told again, in case that packet was lost. */
    uint64_t number = client->untold > REPEATED_ACKS ? client->untold - REPEATED_ACKS : 0;
    if (number < window_start(client)) number = window_start(client);
    kithi_wire_out out =
        kithi_packet_begin(packet, schema->packet_size, KITHI_PACKET_ACKS, schema->fingerprint);
    kithi_put_varint(&out, number);
    while (number < client->heard && out.size < out.capacity) {
        unsigned mask = 0;
        for (unsigned bit = 0; bit < 8 && number < client->heard; bit++)
            mask |= (unsigned)client->taken[number++ % KITH_REPLICA_WINDOW] << bit;
        kithi_put_byte(&out, (uint8_t)mask);
    }
    client->untold = number;
    return kithi_packet_seal(packet, out.size);
}

/* ---- The rest of the interface ---- */

kith_entity kith_client_local(const kith_client *client, kith_entity remote) {
    return client ? kithi_mirror_local(&client->mirror, remote) : KITH_NULL;
}

kith_entity kith_client_remote(const kith_client *client, kith_entity local) {
    return client ? kithi_mirror_remote(&client->mirror, local) : KITH_NULL;
}

uint64_t kith_client_tick(const kith_client *client, kith_entity local) {
    const kithi_mirror_slot *slot = client ? kithi_mirror_slot_of(&client->mirror, local) : NULL;
    return slot ? slot->tick : 0;
}

static bool set_up(kithi_mirror *mirror, const kith_replica_desc *desc) {
    kithi_host *host = &mirror->host;
    if (!kithi_schema_init(host, &mirror->schema, desc)) return false;
    for (uint32_t i = 0; i < mirror->schema.count; i++) {
        const kith_type_desc *type = mirror->schema.types[i].desc;
        if (!kithi_buffer_reserve(host, &mirror->value, type->size + type->align)) return false;
    }
    const size_t limit = desc->memory_limit ? desc->memory_limit : DEFAULT_MEMORY_LIMIT;
    host->limit = limit < SIZE_MAX - host->held ? host->held + limit : SIZE_MAX;
    return true;
}

kith_client *kith_client_new(kith_world *world, const kith_replica_desc *desc) {
    if (!world) return NULL;
    kithi_host host = kithi_host_of(world);
    kith_client *client = kithi_host_alloc(&host, sizeof *client);
    if (client) {
        memset(client, 0, sizeof *client);
        client->mirror.host = host;
        if (set_up(&client->mirror, desc)) return client;
        host = client->mirror.host;
        kith_client_free(client);
    }
    kithi_host_finish(&host, __func__);
    return NULL;
}

void kith_client_free(kith_client *client) {
    if (!client) return;
    kithi_mirror *mirror = &client->mirror;
    kithi_host host = mirror->host;
    const kithi_mirror_slot *slot;
    for (uint32_t i = 0; (slot = kithi_mirror_at(mirror, i)) != NULL; i++) {
        if (slot->is_object && kith_alive(host.world, slot->local))
            kith_object_release(host.world, slot->local);
        kithi_replica_free(&host, slot->replica);
    }
    for (size_t i = 0; i < KITHI_LANES; i++) free_assembly(&host, &client->lanes[i]);
    kithi_buffer *buffers[] = {&mirror->slots,   &mirror->remote_slots, &mirror->value,
                               &mirror->listing, &mirror->packed,       &mirror->additions,
                               &client->staged,  &client->references};
    for (size_t i = 0; i < KITHI_COUNT_OF(buffers); i++) kithi_buffer_free(&host, buffers[i]);
    kithi_sketch_free(&host, &client->sketch);
    kithi_schema_free(&host, &mirror->schema);
    kithi_host_free(&host, client, sizeof *client);
}
