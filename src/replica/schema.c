#include "replica/schema.h"

#include "library/layout.h"

#include <stdlib.h>

enum { BYTES_FIELD = 4, LONGEST_NAME = 32, LONGEST_ENTRY = 1 + LONGEST_NAME + 4 };

/* ---- Fields ---- */

static uint64_t digest_text(uint64_t digest, const char *text) {
    return kithi_digest_bytes(kithi_digest_word(digest, strlen(text)), text, strlen(text));
}

static bool add_field(kithi_host *host, kithi_listed_type *type, kithi_field_kind kind,
                      size_t offset, size_t size) {
    if (type->is_blob && kind != KITHI_FIELD_BLOB) return true;
    const uint32_t at = (uint32_t)type->packed_size;
    type->packed_size += size;
    if (type->packed_size > KITH_REPLICA_MAX_ENTITY)
        return KITHI_HOST_FAIL(host, LIMIT, "the members of %.80s pass KITH_REPLICA_MAX_ENTITY",
                               type->desc->name);
    kithi_field *field = kithi_buffer_add(host, &type->fields, sizeof *field);
    if (field) *field = (kithi_field){(uint32_t)offset, at, (uint32_t)size, kind};
    return field != NULL;
}

static bool add_bytes(kithi_host *host, kithi_listed_type *type, size_t offset, size_t size) {
    type->layout = kithi_digest_word(type->layout, type->is_blob ? 0 : size);
    for (size_t at = 0; at < size; at += BYTES_FIELD) {
        const size_t piece = size - at < BYTES_FIELD ? size - at : BYTES_FIELD;
        if (!add_field(host, type, KITHI_FIELD_BYTES, offset + at, piece)) return false;
    }
    return true;
}

static bool add_scalar(kithi_host *host, kithi_listed_type *type, kith_kind kind, size_t offset) {
    if (kind == KITH_ENTITY) {
        uint32_t *handle = kithi_buffer_add(host, &type->handles, sizeof *handle);
        if (!handle) return false;
        *handle = (uint32_t)offset;
    }
    return add_field(host, type, kind == KITH_BOOL ? KITHI_FIELD_BOOL : KITHI_FIELD_NUMBER, offset,
                     KITH_KIND_SIZE(kind));
}

/* An enum travels as its number, so both sides must mean the same by it. */
static void add_constants(kithi_listed_type *type, const kith_type_desc *desc) {
    for (size_t i = 0; desc && i < desc->constant_count; i++)
        type->layout = kithi_digest_word(digest_text(type->layout, desc->constants[i].name),
                                         (uint64_t)desc->constants[i].value);
}

/* Adds the fields of a `desc` that lies at `base` in the type's value.
 * NOLINTNEXTLINE(misc-no-recursion): to KITH_MAX_NESTING */
static bool add_struct(kithi_host *host, kithi_listed_type *type, const kith_type_desc *desc,
                       size_t base) {
    if (!desc->member_count) return add_bytes(host, type, base, desc->size);
    bool ok = true;
    for (size_t i = 0; ok && i < desc->member_count; i++) {
        const kith_member *member = &desc->members[i];
        const size_t count = kithi_element_count(member);
        type->layout = kithi_digest_word(digest_text(type->layout, member->name),
                                         (uint64_t)count << 8 | member->kind);
        add_constants(type, kithi_enum_named_by(host->world, member));
        if (member->kind == KITH_CHARS) {
            ok = add_field(host, type, KITHI_FIELD_TEXT, base + member->offset, count);
            continue;
        }
        for (size_t index = 0; ok && index < count; index++) {
            const size_t offset = base + kithi_element_offset(host->world, member, index);
            ok = member->kind == KITH_STRUCT
                     ? add_struct(host, type, kith_type_info(host->world, member->type), offset)
                     : add_scalar(host, type, member->kind, offset);
        }
    }
    return ok;
}

static bool needs_hooks(const kith_type_desc *desc) {
    return desc->size && (desc->hooks.save || desc->hooks.drop);
}

static bool lay_out(kithi_host *host, kithi_listed_type *type) {
    const kith_type_desc *desc = type->desc;
    const kith_hooks *hooks = &desc->hooks;
    type->is_blob = needs_hooks(desc);
    type->has_members = desc->member_count != 0;
    if (type->is_blob && !(hooks->save && hooks->load))
        return KITHI_HOST_FAIL(host, TYPE, "%.80s needs both a save and a load hook", desc->name);
    if (desc->size > KITH_REPLICA_MAX_ENTITY)
        return KITHI_HOST_FAIL(host, LIMIT, "%.80s is larger than KITH_REPLICA_MAX_ENTITY",
                               desc->name);
    const bool rules[] = {type->is_blob, desc->shared,    desc->exclusive,
                          desc->acyclic, desc->symmetric, desc->on_target_destroyed != 0};
    for (size_t i = 0; i < KITHI_COUNT_OF(rules); i++) type->layout |= (uint64_t)rules[i] << i;
    type->layout = kithi_digest_word(0, type->layout);
    return add_struct(host, type, desc, 0) &&
           (!type->is_blob || add_field(host, type, KITHI_FIELD_BLOB, 0, 0));
}

/* ---- The list ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp(((const kithi_listed_type *)a)->desc->name,
                  ((const kithi_listed_type *)b)->desc->name);
}

static bool check_desc(kithi_host *host, const kith_replica_desc *desc) {
    if (!desc) return KITHI_HOST_FAIL(host, ARGUMENT, "the descriptor is null");
    if (!desc->types || !desc->type_count || desc->type_count > UINT16_MAX)
        return KITHI_HOST_FAIL(host, ARGUMENT, "the descriptor needs a list of types");
    if (desc->packet_size && (desc->packet_size < KITH_REPLICA_MIN_PACKET ||
                              desc->packet_size > KITH_REPLICA_MAX_PACKET))
        return KITHI_HOST_FAIL(host, ARGUMENT, "packet_size is %zu, and not from %d to %d",
                               desc->packet_size, KITH_REPLICA_MIN_PACKET, KITH_REPLICA_MAX_PACKET);
    for (size_t i = 0; i < desc->type_count; i++) {
        const kith_id id = desc->types[i];
        if (!id || kith_id_target(id) || id > KITH_IS_A)
            return KITHI_HOST_FAIL(host, ARGUMENT, "types[%zu] is not the plain id of a type", i);
        if (!kith_type_info(host->world, id))
            return kithi_host_check(host, kith_last_error(host->world));
    }
    return true;
}

static bool number_type(kithi_host *host, kithi_schema *schema, uint32_t place) {
    const kith_type_desc *desc = schema->types[place].desc;
    if (kithi_schema_find(schema, desc->id))
        return KITHI_HOST_FAIL(host, EXISTS, "%.80s is listed twice", desc->name);
    const size_t at = kithi_type_index(desc->id);
    if (!kithi_buffer_cover(host, &schema->numbers, at + 1, sizeof place)) return false;
    ((uint32_t *)schema->numbers.data)[at] = place + 1;
    return true;
}

bool kithi_schema_init(kithi_host *host, kithi_schema *schema, const kith_replica_desc *desc) {
    static const kith_type_desc name_desc = {.name = "the name"};
    if (!check_desc(host, desc)) return false;
    schema->packet_size = desc->packet_size ? desc->packet_size : KITH_REPLICA_PACKET;
    schema->types = kithi_host_alloc(host, (desc->type_count + 1) * sizeof *schema->types);
    if (!schema->types) return false;
    schema->count = (uint32_t)desc->type_count;
    for (uint32_t i = 0; i < schema->count; i++)
        schema->types[i] = (kithi_listed_type){.desc = kith_type_info(host->world, desc->types[i])};
    schema->types[schema->count] = (kithi_listed_type){.desc = &name_desc, .is_blob = true};
    qsort(schema->types, schema->count, sizeof *schema->types, compare_names);

    uint64_t digest = 0;
    for (uint32_t i = 0; i < schema->count; i++) {
        kithi_listed_type *type = &schema->types[i];
        if (!number_type(host, schema, i) || !lay_out(host, type)) return false;
        digest = kithi_digest_word(digest_text(digest, type->desc->name), type->layout);
    }
    schema->fingerprint = (uint32_t)digest;
    return add_field(host, &schema->types[schema->count], KITHI_FIELD_BLOB, 0, 0);
}

void kithi_schema_free(kithi_host *host, kithi_schema *schema) {
    for (uint32_t i = 0; schema->types && i <= schema->count; i++) {
        kithi_buffer_free(host, &schema->types[i].fields);
        kithi_buffer_free(host, &schema->types[i].handles);
    }
    kithi_host_free(host, schema->types, (schema->count + 1) * sizeof *schema->types);
    kithi_buffer_free(host, &schema->numbers);
}

bool kithi_schema_is_current(kithi_host *host, const kithi_schema *schema) {
    for (uint32_t i = 0; i < schema->count; i++) {
        const kithi_listed_type *type = &schema->types[i];
        const kith_type_desc *desc = type->desc;
        const bool hooks_fit =
            type->is_blob ? desc->hooks.save && desc->hooks.load : !needs_hooks(desc);
        if (!hooks_fit || type->has_members != (desc->member_count != 0))
            return KITHI_HOST_FAIL(
                host, TYPE, "%.80s has been given other hooks or members since it was listed",
                desc->name);
    }
    return true;
}

/* ---- Naming a difference ---- */

uint32_t kithi_schema_write_page(const kithi_schema *schema, uint32_t first, kithi_wire_out *out) {
    /* The smallest packet has room for two entries. */
    const size_t room = 2 + (out->capacity - KITH_REPLICA_MIN_PACKET / 2) / 2 / LONGEST_ENTRY;
    const uint32_t end = schema->count - first < room ? schema->count : first + (uint32_t)room;
    kithi_put_varint(out, schema->count);
    kithi_put_varint(out, first);
    kithi_put_varint(out, end - first);
    for (uint32_t i = first; i < end; i++) {
        const char *name = schema->types[i].desc->name;
        const size_t length = strlen(name) < LONGEST_NAME ? strlen(name) : LONGEST_NAME;
        kithi_put_varint(out, length);
        kithi_put_bytes(out, name, length);
        kithi_put_fixed32(out, (uint32_t)schema->types[i].layout);
    }
    /* Pages overlap, so that every two neighbours are seen together. */
    return end == schema->count ? 0 : end - 1;
}

static bool note_unlisted(kithi_host *host, const kithi_schema *schema, uint32_t place) {
    return KITHI_HOST_FAIL(host, TYPE, "the client lists %.80s, and the server does not",
                           schema->types[place].desc->name);
}

static bool is_named(const kithi_schema *schema, uint32_t place, const char *name) {
    return place < schema->count && !strncmp(schema->types[place].desc->name, name, LONGEST_NAME);
}

/* `next` is the client's type that should be the server's next one, or is past all if unknown. */
static bool read_entry(kithi_host *host, const kithi_schema *schema, kithi_wire_in *in,
                       uint32_t *next) {
    char name[LONGEST_NAME + 1] = "";
    const size_t length = (size_t)kithi_get_varint(in, LONGEST_NAME);
    const uint8_t *bytes = kithi_get_bytes(in, length);
    const uint32_t layout = kithi_get_fixed32(in);
    if (in->is_bad) return true;
    memcpy(name, bytes, length);

    uint32_t place = is_named(schema, *next, name) ? *next : 0;
    while (place < schema->count && !is_named(schema, place, name)) place++;
    if (place == schema->count) {
        for (size_t i = 0; i < length; i++)
            if ((uint8_t)name[i] < ' ') name[i] = '?';
        return KITHI_HOST_FAIL(host, TYPE, "the server lists %s, and the client does not", name);
    }
    if (place > *next) return note_unlisted(host, schema, *next);
    /* Names that were cut may be alike, and then the first entry of a later page is a guess. */
    const bool is_sure = place == *next || length < LONGEST_NAME;
    *next = is_sure ? place + 1 : UINT32_MAX;
    return !is_sure || layout == (uint32_t)schema->types[place].layout ||
           KITHI_HOST_FAIL(host, TYPE, "%.80s has other members or rules on the server",
                           schema->types[place].desc->name);
}

bool kithi_schema_read_page(kithi_host *host, const kithi_schema *schema, kithi_wire_in *in) {
    const uint64_t total = kithi_get_varint(in, UINT16_MAX);
    const uint64_t first = kithi_get_varint(in, total);
    const uint64_t count = kithi_get_varint(in, total - first);
    uint32_t next = first ? UINT32_MAX : 0;
    for (uint64_t i = 0; i < count && !in->is_bad; i++)
        if (!read_entry(host, schema, in, &next)) return false;
    return in->is_bad || first + count < total || next >= schema->count ||
           note_unlisted(host, schema, next);
}

/* ---- Values ---- */

typedef struct packer {
    kithi_host *host;
    kithi_buffer *packed;
    bool has_failed;
} packer;

static size_t write_packed(const void *from, size_t size, void *ctx) {
    packer *to = ctx;
    void *room = kithi_buffer_add(to->host, to->packed, size);
    if (room) kithi_wire_copy(room, from, size);
    to->has_failed |= !room;
    return room ? size : 0;
}

static size_t read_packed(void *to, size_t size, void *ctx) {
    kithi_wire_in *packed = ctx;
    if (size > packed->left) size = packed->left;
    if (size) memcpy(to, kithi_get_bytes(packed, size), size);
    return size;
}

/* Packing and unpacking are the same copy. A bool comes out as 0 or 1, and a text ends in zeros. */
static void copy_field(const kithi_field *field, uint8_t *to, const uint8_t *from) {
    switch (field->kind) {
    case KITHI_FIELD_NUMBER: kithi_copy_number(to, from, field->size); break;
    case KITHI_FIELD_BOOL: *to = *from != 0; break;
    case KITHI_FIELD_TEXT: strncpy((char *)to, (const char *)from, field->size); break;
    default: kithi_wire_copy(to, from, field->size);
    }
}

bool kithi_pack_value(kithi_host *host, const kithi_listed_type *type, const void *value,
                      kithi_buffer *packed) {
    uint8_t *to = kithi_buffer_add(host, packed, type->packed_size);
    if (!to) return false;
    if (type->is_blob) {
        const kith_hooks *hooks = &type->desc->hooks;
        packer sink = {host, packed, false};
        const kith_stream out = {.write = write_packed, .ctx = &sink};
        return (hooks->save(value, &out, hooks->ctx) && !sink.has_failed) ||
               KITHI_HOST_FAIL(host, IO, "the save hook of %.80s failed", type->desc->name);
    }
    const kithi_field *fields = type->fields.data;
    const size_t count = type->fields.size / sizeof *fields;
    for (size_t i = 0; i < count; i++)
        copy_field(&fields[i], to + fields[i].at, (const uint8_t *)value + fields[i].offset);
    return true;
}

static bool load_blob(const kith_hooks *hooks, kithi_wire_in packed, void *raw) {
    if (!hooks->load(raw, &(kith_stream){.read = read_packed, .ctx = &packed}, hooks->ctx))
        return false;
    if (packed.left && hooks->drop) hooks->drop(raw, 1, hooks->ctx);
    return !packed.left;
}

static void unpack_fields(const kithi_listed_type *type, const uint8_t *from, const void *old,
                          uint8_t *raw) {
    const kith_hooks *hooks = &type->desc->hooks;
    if (old && hooks->copy) {
        hooks->copy(raw, old, 1, hooks->ctx);
    } else if (old) {
        memcpy(raw, old, type->desc->size);
    } else if (hooks->init) {
        hooks->init(raw, 1, hooks->ctx);
    } else {
        memset(raw, 0, type->desc->size);
    }
    const kithi_field *fields = type->fields.data;
    for (size_t i = 0; i < type->fields.size / sizeof *fields; i++)
        copy_field(&fields[i], raw + fields[i].offset, from + fields[i].at);
}

bool kithi_unpack_value(const kithi_listed_type *type, kithi_wire_in packed, const void *old,
                        void *raw, kith_remap_fn *map, void *map_ctx) {
    const kith_hooks *hooks = &type->desc->hooks;
    if (!type->is_blob) {
        unpack_fields(type, packed.data, old, raw);
    } else if (!load_blob(hooks, packed, raw)) {
        return false;
    }
    const uint32_t *handles = type->handles.data;
    for (size_t i = 0; i < type->handles.size / sizeof *handles; i++) {
        kith_entity handle;
        memcpy(&handle, (char *)raw + handles[i], sizeof handle);
        handle = map(handle, map_ctx);
        memcpy((char *)raw + handles[i], &handle, sizeof handle);
    }
    /* Of a value that goes by its members, the hook's handles have not travelled. */
    if (hooks->remap && (type->is_blob || !type->has_members))
        hooks->remap(raw, 1, map, map_ctx, hooks->ctx);
    return true;
}
