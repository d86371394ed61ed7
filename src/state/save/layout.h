/* A type as a save describes it, matched with the type of that name today, and the decoding
 * of its values. */
#ifndef KITHI_STATE_SAVE_LAYOUT_H
#define KITHI_STATE_SAVE_LAYOUT_H

#include "state/save/format.h"
#include "state/save/reader.h"

typedef struct kithi_layout {
    kithi_form form;
    size_t size; /* of one value in the save; of a hooked one, the least */
    uint32_t field_count;
    struct kithi_field *fields;
    bool is_flat; /* its values lie in the save just as today's do in memory */
} kithi_layout;

/* A member as it was saved. */
typedef struct kithi_field {
    kith_kind kind;
    uint32_t length;
    kithi_layout element;      /* only a struct's has more than a size */
    const kith_member *member; /* today's; NULL if it is lost */
    size_t stride;             /* between today's elements */
} kithi_field;

typedef struct kithi_saved_type {
    kithi_type *type; /* NULL if it has become transient, and is to be skipped */
    unsigned rules;
    kithi_layout layout;
} kithi_saved_type;

/* Reads a saved type. False, with the fault, if the type is malformed or cannot be loaded into
 * today's. */
bool kithi_read_type(kithi_reader *in, kithi_saved_type *saved);

/* Makes `count` of today's values in raw memory from saved ones, or reads past those if the type is
 * skipped. False, with the fault, on failure; then it has left none to drop. */
bool kithi_decode(kithi_reader *in, const kithi_saved_type *saved, char *values, uint32_t count);

/* Makes a value by its `load` hook, from just the next `size` bytes. Gives what is wrong with them,
 * and then leaves nothing to drop; else NULL. */
const char *kithi_load_by_hook(const kithi_type *type, void *raw, const kith_stream *in,
                               uint64_t size);

#endif
