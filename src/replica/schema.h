/* The listed types, numbered by name so that both sides agree, and their values in packed form.
 *
 * A value is a row of **fields**, each of which is sent whole or not at all: a number, a handle, a
 * text, four bytes of a type without members, or all that a `save` hook writes. Packed, the fields
 * lie side by side and little-endian, and equal values have equal bytes. */
#ifndef KITHI_REPLICA_SCHEMA_H
#define KITHI_REPLICA_SCHEMA_H

#include "replica/wire.h"

#include <kith/replica.h>
#include <kith/type.h>

typedef enum kithi_field_kind {
    KITHI_FIELD_NUMBER,
    KITHI_FIELD_BYTES,
    KITHI_FIELD_BOOL,
    KITHI_FIELD_TEXT,
    KITHI_FIELD_BLOB /* of any length, and its value's only field */
} kithi_field_kind;

typedef struct kithi_field {
    uint32_t offset, at; /* in the value, and in its packed form */
    uint32_t size;
    kithi_field_kind kind;
} kithi_field;

typedef struct kithi_listed_type {
    const kith_type_desc *desc;
    kithi_buffer fields;
    kithi_buffer handles; /* the uint32_t offsets of its KITH_ENTITY members */
    size_t packed_size;   /* without a blob */
    uint64_t layout;      /* a digest of all that the two sides must agree on, but the name */
    bool is_blob, has_members;
} kithi_listed_type;

typedef struct kithi_schema {
    /* An entity's name is the value of one more type, at `types[count]`. */
    kithi_listed_type *types;
    uint32_t count;
    kithi_buffer numbers; /* by the number of a type's id: its uint32_t place in `types`, plus 1 */
    uint32_t fingerprint;
    size_t packet_size;
} kithi_schema;

/* Checks the descriptor. After a failure too, the schema is to be freed. */
bool kithi_schema_init(kithi_host *host, kithi_schema *schema, const kith_replica_desc *desc);
void kithi_schema_free(kithi_host *host, kithi_schema *schema);

/* Whether each type still travels as it was laid out. Registering one again, as a hot reload does,
 * can give it members, and give or take hooks. */
bool kithi_schema_is_current(kithi_host *host, const kithi_schema *schema);

/* Where an id's type is in `numbers`. The built-in types wrap round to the front. */
static inline size_t kithi_type_index(kith_id id) {
    return (uint16_t)((id >> 48) + 0x100);
}

/* The listed type of an id, or NULL. */
static inline const kithi_listed_type *kithi_schema_find(const kithi_schema *schema, kith_id id) {
    const uint32_t *numbers = schema->numbers.data;
    const size_t at = kithi_type_index(id);
    if (at >= schema->numbers.size / sizeof *numbers || !numbers[at]) return NULL;
    return &schema->types[numbers[at] - 1];
}

/* Writes a page of the list of types, from `first` on, and returns where the next page starts. */
uint32_t kithi_schema_write_page(const kithi_schema *schema, uint32_t first, kithi_wire_out *out);

/* Reads such a page. If it shows how the server's list differs, that is noted, and it is false. */
bool kithi_schema_read_page(kithi_host *host, const kithi_schema *schema, kithi_wire_in *in);

/* Appends a value in packed form. */
bool kithi_pack_value(kithi_host *host, const kithi_listed_type *type, const void *value,
                      kithi_buffer *packed);

/* Makes a value in raw memory, with its handles put through `map`. What no field covers is as in
 * `old`, or is initial if that is NULL. False, with nothing noted, if the `load` hook refuses. */
bool kithi_unpack_value(const kithi_listed_type *type, kithi_wire_in packed, const void *old,
                        void *raw, kith_remap_fn *map, void *map_ctx);

#endif
