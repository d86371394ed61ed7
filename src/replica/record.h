/* A **replica** is an entity as bytes: its **parts**, which are its listed ids and its name, and
 * their packed values. Both sides keep one for each slot. A **record** carries one in a packet.
 *
 * The server stamps each field with the tick at which it last changed, and a record has the fields
 * whose stamp is after the tick that the client has acknowledged. The others have been the same
 * ever since. So the record turns any version from that tick on into the present one, whichever
 * packets the client has had meanwhile, also where a value has changed and changed back. */
#ifndef KITHI_REPLICA_RECORD_H
#define KITHI_REPLICA_RECORD_H

#include "replica/schema.h"

typedef enum kithi_form {
    KITHI_FORM_PLAIN,
    KITHI_FORM_PAIR,  /* of a shared type, a link */
    KITHI_FORM_SHARE, /* the target is the object */
    KITHI_FORM_OBJECT /* an object's own value, which is its only part */
} kithi_form;

typedef struct kithi_part {
    kith_entity target;   /* the server's handle, or KITH_NULL */
    uint32_t code;        /* the type's place in the schema << 2 | the form */
    uint32_t at, size;    /* of its packed value */
    uint32_t field_count; /* 0 if it has no value */
} kithi_part;

/* A kept one is a single block. Its parts are sorted by code, then by target. */
typedef struct kithi_replica {
    kith_entity entity;
    kithi_part *parts;
    uint8_t *bytes;
    void *extra; /* the server's stamps, or the client's references */
    uint32_t part_count, field_count, byte_count;
    uint32_t shaped_at; /* the server's stamp of the list of parts */
    size_t extra_size;
    size_t weight; /* as KITH_REPLICA_MAX_ENTITY counts */
} kithi_replica;

static inline kithi_form kithi_form_of(const kithi_part *part) {
    return (kithi_form)(part->code & 3);
}

static inline const kithi_listed_type *kithi_type_of_part(const kithi_schema *schema,
                                                          const kithi_part *part) {
    return &schema->types[part->code >> 2];
}

static inline uint32_t kithi_part_code(const kithi_schema *schema, const kithi_listed_type *type,
                                       kithi_form form) {
    return (uint32_t)(type - schema->types) << 2 | form;
}

/* The code of an object's part; 0 for any other entity. */
static inline uint32_t kithi_object_code(const kithi_replica *replica) {
    return kithi_form_of(replica->parts) == KITHI_FORM_OBJECT ? replica->parts->code : 0;
}

/* Whether both are versions of one entity. After a restore, a handle alone does not say. */
static inline bool kithi_is_same_entity(const kithi_replica *a, const kithi_replica *b) {
    return a && b && a->entity == b->entity && kithi_object_code(a) == kithi_object_code(b);
}

/* For qsort(), in the order of a replica. */
int kithi_compare_parts(const void *a, const void *b);

/* NULL if the replica lacks it, or is NULL. */
const kithi_part *kithi_replica_find(const kithi_replica *replica, uint32_t code,
                                     kith_entity target);

/* Whether an entity can have a part of this type in this form. */
bool kithi_type_has_form(const kithi_listed_type *type, kithi_form form);

/* A replica that is being put together. Its memory serves one after another. */
typedef struct kithi_sketch {
    kithi_buffer parts, bytes;
    kithi_replica replica;
} kithi_sketch;

void kithi_sketch_begin(kithi_sketch *sketch, kith_entity entity);
/* Its value is to be appended to `bytes` once all parts are there, and in their order. */
bool kithi_sketch_add(kithi_host *host, const kithi_schema *schema, kithi_sketch *sketch,
                      uint32_t code, kith_entity target);
/* Ends a part's value, which is all that was appended since the last. */
void kithi_sketch_end_value(const kithi_schema *schema, kithi_sketch *sketch, kithi_part *part);
void kithi_sketch_free(kithi_host *host, kithi_sketch *sketch);

/* Copies a sketch into a block of its own, with `extra_size` bytes to fill; NULL on failure. */
kithi_replica *kithi_replica_keep(kithi_host *host, const kithi_sketch *sketch, size_t extra_size);
void kithi_replica_free(kithi_host *host, kithi_replica *replica);

typedef enum kithi_record_kind {
    KITHI_RECORD_FIELDS, /* those that have changed */
    KITHI_RECORD_PARTS,  /* the same, after the new list of parts */
    KITHI_RECORD_WHOLE,
    KITHI_RECORD_GONE
} kithi_record_kind;

/* No record is longer: a field adds at most a length and a mask to its bytes. */
#define KITHI_LONGEST_RECORD (UINT64_C(3) * KITH_REPLICA_MAX_ENTITY)

/* Writes what is new since the tick `acked`, or all for 0. A null replica is gone. */
void kithi_record_write(const kithi_schema *schema, uint32_t slot, const kithi_replica *replica,
                        uint32_t acked, kithi_wire_out *out);

typedef struct kithi_record {
    uint32_t slot;
    kithi_record_kind kind;
    kithi_wire_in body;
} kithi_record;

kithi_record kithi_record_next(kithi_wire_in *in);

/* Sketches what a record, which is not KITHI_RECORD_GONE, makes of `old`, which may be NULL. */
bool kithi_record_read(kithi_host *host, const kithi_schema *schema, kithi_record record,
                       const kithi_replica *old, kithi_sketch *sketch);

#endif
