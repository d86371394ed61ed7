#include "replica/record.h"

#include <stdlib.h>

enum { PART_WEIGHT = 32, SLOT_BITS = 28, GENERATION_BITS = 20, MASK_FIELDS = 8 };

/* ---- Replicas ---- */

int kithi_compare_parts(const void *a, const void *b) {
    const kithi_part *first = a;
    const kithi_part *second = b;
    if (first->code != second->code) return first->code < second->code ? -1 : 1;
    return (first->target > second->target) - (first->target < second->target);
}

const kithi_part *kithi_replica_find(const kithi_replica *replica, uint32_t code,
                                     kith_entity target) {
    const kithi_part key = {.target = target, .code = code};
    if (!replica) return NULL;
    return bsearch(&key, replica->parts, replica->part_count, sizeof key, kithi_compare_parts);
}

bool kithi_type_has_form(const kithi_listed_type *type, kithi_form form) {
    const kith_id id = type->desc->id;
    if (type->desc->shared) return form != KITHI_FORM_PLAIN;
    const bool is_relation = id && id != KITH_DISABLED && id != KITH_PREFAB;
    return form == KITHI_FORM_PLAIN || (form == KITHI_FORM_PAIR && is_relation);
}

void kithi_sketch_begin(kithi_sketch *sketch, kith_entity entity) {
    sketch->parts.size = sketch->bytes.size = 0;
    sketch->replica = (kithi_replica){.entity = entity};
}

bool kithi_sketch_add(kithi_host *host, const kithi_schema *schema, kithi_sketch *sketch,
                      uint32_t code, kith_entity target) {
    kithi_part *part = kithi_buffer_add(host, &sketch->parts, sizeof *part);
    if (!part) return false;
    *part = (kithi_part){.target = target, .code = code};
    const kithi_listed_type *type = kithi_type_of_part(schema, part);
    kithi_replica *replica = &sketch->replica;
    if (!type->desc->shared || kithi_form_of(part) == KITHI_FORM_OBJECT)
        part->field_count = (uint32_t)(type->fields.size / sizeof(kithi_field));
    replica->parts = sketch->parts.data;
    replica->part_count++;
    replica->field_count += part->field_count;
    return true;
}

void kithi_sketch_end_value(const kithi_schema *schema, kithi_sketch *sketch, kithi_part *part) {
    kithi_replica *replica = &sketch->replica;
    const size_t packed = sketch->bytes.size - replica->byte_count;
    const size_t size = part->field_count ? kithi_type_of_part(schema, part)->desc->size : 0;
    part->at = replica->byte_count;
    part->size = (uint32_t)packed;
    replica->bytes = sketch->bytes.data;
    replica->byte_count += part->size;
    replica->weight += PART_WEIGHT + (packed > size ? packed : size);
}

void kithi_sketch_free(kithi_host *host, kithi_sketch *sketch) {
    kithi_buffer_free(host, &sketch->parts);
    kithi_buffer_free(host, &sketch->bytes);
}

static size_t block_size(const kithi_replica *replica, size_t extra_size) {
    return sizeof *replica + replica->part_count * sizeof(kithi_part) + extra_size +
           replica->byte_count;
}

kithi_replica *kithi_replica_keep(kithi_host *host, const kithi_sketch *sketch, size_t extra_size) {
    kithi_replica *kept = kithi_host_alloc(host, block_size(&sketch->replica, extra_size));
    if (!kept) return NULL;
    *kept = sketch->replica;
    kept->parts = (kithi_part *)(kept + 1);
    kept->extra = kept->parts + kept->part_count;
    kept->extra_size = extra_size;
    kept->bytes = (uint8_t *)kept->extra + extra_size;
    memcpy(kept->parts, sketch->parts.data, sketch->parts.size);
    kithi_wire_copy(kept->bytes, sketch->bytes.data, sketch->bytes.size);
    return kept;
}

void kithi_replica_free(kithi_host *host, kithi_replica *replica) {
    if (replica) kithi_host_free(host, replica, block_size(replica, replica->extra_size));
}

/* ---- Writing ---- */

static bool has_target(uint32_t code) {
    return (code & 3) == KITHI_FORM_PAIR || (code & 3) == KITHI_FORM_SHARE;
}

static void write_parts(const kithi_replica *replica, kithi_wire_out *out) {
    kithi_put_varint(out, replica->part_count);
    for (uint32_t i = 0; i < replica->part_count; i++) {
        kithi_put_varint(out, replica->parts[i].code);
        if (has_target(replica->parts[i].code)) kithi_put_varint(out, replica->parts[i].target);
    }
}

static void write_field(const kithi_field *field, const uint8_t *bytes, size_t part_size,
                        kithi_wire_out *out) {
    size_t size = field->size;
    if (field->kind >= KITHI_FIELD_TEXT) {
        const uint8_t *end = memchr(bytes, 0, size);
        if (end) size = (size_t)(end - bytes);
        if (field->kind == KITHI_FIELD_BLOB) size = part_size;
        kithi_put_varint(out, size);
    }
    kithi_put_bytes(out, bytes, size);
}

/* Each eight fields are announced by a mask. A run of empty masks is a zero and their number. */
typedef struct masker {
    uint32_t count; /* of the masks so far, the empty ones too */
    size_t at;      /* where the last one lies */
} masker;

static void announce(masker *masks, uint32_t field, kithi_wire_out *out) {
    const uint32_t mask = field / MASK_FIELDS;
    if (mask > masks->count) {
        kithi_put_byte(out, 0);
        kithi_put_varint(out, mask - masks->count);
    }
    if (mask >= masks->count) {
        *masks = (masker){mask + 1, out->size};
        kithi_put_byte(out, 0);
    }
    if (masks->at < out->capacity) out->data[masks->at] |= (uint8_t)(1U << field % MASK_FIELDS);
}

static void write_fields(const kithi_schema *schema, const kithi_replica *replica, uint32_t acked,
                         kithi_wire_out *out) {
    const uint32_t *stamps = replica->extra;
    const kithi_part *part = replica->parts;
    uint32_t first = 0; /* the number of the part's first field */
    masker masks = {0};
    for (uint32_t number = 0; number < replica->field_count; number++) {
        if (stamps[number] <= acked) continue;
        while (number - first >= part->field_count) first += part++->field_count;
        const kithi_field *fields = kithi_type_of_part(schema, part)->fields.data;
        const kithi_field *field = &fields[number - first];
        if (acked) announce(&masks, number, out);
        write_field(field, replica->bytes + part->at + field->at, part->size, out);
    }
}

/* Puts the length of a body in the one byte that was left before it, or makes room for more. */
static void write_length(kithi_wire_out *out, size_t body_at) {
    const size_t length = out->size - body_at;
    uint8_t bytes[10];
    kithi_wire_out number = {bytes, 0, sizeof bytes};
    kithi_put_varint(&number, length);
    out->size += number.size - 1;
    if (out->size > out->capacity) return;
    if (number.size > 1) memmove(out->data + out->size - length, out->data + body_at, length);
    for (size_t i = 0; i < number.size; i++) out->data[body_at - 1 + i] = bytes[i];
}

void kithi_record_write(const kithi_schema *schema, uint32_t slot, const kithi_replica *replica,
                        uint32_t acked, kithi_wire_out *out) {
    if (!replica) {
        kithi_put_varint(out, slot << 2 | KITHI_RECORD_GONE);
        return;
    }
    const kithi_record_kind change =
        replica->shaped_at > acked ? KITHI_RECORD_PARTS : KITHI_RECORD_FIELDS;
    const kithi_record_kind kind = acked ? change : KITHI_RECORD_WHOLE;
    kithi_wire_out own = *out; /* which the bytes that it writes cannot alias */
    kithi_put_varint(&own, slot << 2 | kind);
    const size_t body_at = ++own.size;
    if (kind == KITHI_RECORD_WHOLE) kithi_put_varint(&own, replica->entity >> SLOT_BITS);
    if (kind != KITHI_RECORD_FIELDS) write_parts(replica, &own);
    write_fields(schema, replica, acked, &own);
    write_length(&own, body_at);
    out->size = own.size;
}

/* ---- Reading ---- */

kithi_record kithi_record_next(kithi_wire_in *in) {
    const uint64_t head = kithi_get_varint(in, (1U << SLOT_BITS << 2) - 1);
    kithi_record record = {.slot = (uint32_t)head >> 2, .kind = (kithi_record_kind)(head & 3)};
    if (record.kind == KITHI_RECORD_GONE) return record;
    record.body.left = (size_t)kithi_get_varint(in, in->left);
    record.body.data = kithi_get_bytes(in, record.body.left);
    return record;
}

typedef struct reader {
    kithi_host *host;
    const kithi_schema *schema;
    kithi_sketch *sketch;
    kithi_record record;
    uint32_t field_count; /* those passed */
    unsigned mask;        /* shifted to the next field */
    uint64_t empty_masks; /* still to come */
} reader;

static bool refuse(const reader *from, const char *fault) {
    return KITHI_HOST_FAIL(from->host, FORMAT, "the record of slot %lu %s",
                           (unsigned long)from->record.slot, fault);
}

/* Whether a world could hold `part` after the parts so far. */
static bool can_follow(const reader *from, const kithi_part *part, uint64_t part_count) {
    const kithi_replica *replica = &from->sketch->replica;
    const kithi_part *last = replica->part_count ? &replica->parts[replica->part_count - 1] : NULL;
    const kithi_listed_type *type = kithi_type_of_part(from->schema, part);
    const kithi_form form = kithi_form_of(part);
    const bool is_global = replica->entity == KITH_GLOBAL;
    if (!kithi_type_has_form(type, form)) return false;
    if (form == KITHI_FORM_OBJECT) return part_count == 1 && !is_global;
    if (has_target(part->code) && part->target < KITH_GLOBAL) return false;
    if (form == KITHI_FORM_PAIR && is_global && type->desc->on_target_destroyed) return false;
    if (!last) return true;
    const bool is_single = form != KITHI_FORM_PAIR || type->desc->exclusive;
    return is_single ? last->code < part->code : kithi_compare_parts(last, part) < 0;
}

static bool read_parts(reader *from) {
    kithi_wire_in *in = &from->record.body;
    const uint64_t count = kithi_get_varint(in, KITH_REPLICA_MAX_ENTITY / PART_WEIGHT);
    if (!count) return refuse(from, "has no parts");
    for (uint64_t i = 0; i < count; i++) {
        kithi_part part = {.code = (uint32_t)kithi_get_varint(in, from->schema->count << 2)};
        if (has_target(part.code)) part.target = kithi_get_varint(in, KITH_ANY);
        if (in->is_bad || !can_follow(from, &part, count))
            return refuse(from, "has a part that no entity can have");
        if (!kithi_sketch_add(from->host, from->schema, from->sketch, part.code, part.target))
            return false;
    }
    return true;
}

static bool copy_parts(const reader *from, const kithi_replica *old) {
    for (const kithi_part *part = old->parts; part < old->parts + old->part_count; part++)
        if (!kithi_sketch_add(from->host, from->schema, from->sketch, part->code, part->target))
            return false;
    return true;
}

static bool has_next_field(reader *from) {
    kithi_wire_in *in = &from->record.body;
    if (from->record.kind == KITHI_RECORD_WHOLE) return true;
    if (from->field_count++ % MASK_FIELDS == 0) {
        if (!from->empty_masks && in->left) {
            from->mask = kithi_get_byte(in);
            if (!from->mask) from->empty_masks = kithi_get_varint(in, UINT32_MAX);
        }
        from->empty_masks -= from->empty_masks > 0;
    }
    const bool is_there = from->mask & 1;
    from->mask >>= 1;
    return is_there;
}

/* `old` is the part's earlier value, and has no data if there was none. */
static bool read_field(reader *from, const kithi_field *field, kithi_wire_in old) {
    kithi_wire_in *in = &from->record.body;
    const bool is_blob = field->kind == KITHI_FIELD_BLOB;
    size_t size = field->size;
    const uint8_t *bytes;
    if (has_next_field(from)) {
        if (field->kind >= KITHI_FIELD_TEXT)
            size = (size_t)kithi_get_varint(in, is_blob ? KITH_REPLICA_MAX_ENTITY : size);
        bytes = kithi_get_bytes(in, size);
        if (!bytes) return refuse(from, "is cut short");
        if (field->kind == KITHI_FIELD_BOOL && *bytes > 1) return refuse(from, "has a bad bool");
    } else {
        if (!old.data) return refuse(from, "lacks a field of a new part");
        if (is_blob) size = old.left;
        bytes = old.data + field->at;
    }
    const size_t room = is_blob ? size : field->size;
    uint8_t *to = kithi_buffer_add(from->host, &from->sketch->bytes, room);
    if (!to) return false;
    kithi_wire_copy(to, bytes, size);
    if (room > size) memset(to + size, 0, room - size);
    return true;
}

/* A name is kept with its NUL. */
static bool is_name(const kithi_replica *replica, const kithi_part *part) {
    if (part->size < 2) return false;
    const uint8_t *name = replica->bytes + part->at;
    return memchr(name, 0, part->size) == name + part->size - 1 && !memchr(name, '/', part->size);
}

static bool read_value(reader *from, kithi_part *part, const kithi_replica *old) {
    const kithi_part *was = kithi_replica_find(old, part->code, part->target);
    const kithi_wire_in earlier = {was ? old->bytes + was->at : NULL, was ? was->size : 0, false};
    const kithi_field *fields = kithi_type_of_part(from->schema, part)->fields.data;
    for (uint32_t i = 0; i < part->field_count; i++)
        if (!read_field(from, &fields[i], earlier)) return false;
    kithi_sketch_end_value(from->schema, from->sketch, part);
    const kithi_replica *replica = &from->sketch->replica;
    if (replica->weight > KITH_REPLICA_MAX_ENTITY)
        return refuse(from, "is larger than KITH_REPLICA_MAX_ENTITY");
    return part->code >> 2 < from->schema->count || is_name(replica, part) ||
           refuse(from, "has a bad name");
}

bool kithi_record_read(kithi_host *host, const kithi_schema *schema, kithi_record record,
                       const kithi_replica *old, kithi_sketch *sketch) {
    reader from = {.host = host, .schema = schema, .sketch = sketch, .record = record};
    kithi_wire_in *in = &from.record.body;
    if (record.kind == KITHI_RECORD_WHOLE) {
        const uint64_t most = record.slot ? (1U << GENERATION_BITS) - 1 : KITH_GLOBAL >> SLOT_BITS;
        const uint64_t generation = kithi_get_varint(in, most);
        if (!generation) return refuse(&from, "has a bad handle");
        kithi_sketch_begin(sketch, generation << SLOT_BITS | record.slot);
        old = NULL;
    } else if (old) {
        kithi_sketch_begin(sketch, old->entity);
    } else {
        return refuse(&from, "changes an entity that was never sent");
    }
    if (!(record.kind == KITHI_RECORD_FIELDS ? copy_parts(&from, old) : read_parts(&from)))
        return false;
    for (uint32_t i = 0; i < sketch->replica.part_count; i++)
        if (!read_value(&from, &sketch->replica.parts[i], old)) return false;
    return !(in->is_bad || in->left || from.mask || from.empty_masks) ||
           refuse(&from, "has more fields than its parts");
}
