/* A type as a save describes it, matched with today's type of that name or former name. */
#ifndef KITHI_STATE_SAVE_LAYOUT_H
#define KITHI_STATE_SAVE_LAYOUT_H

#include "state/save/format.h"
#include "state/save/reader.h"

typedef struct kithi_layout {
    kithi_form form;
    size_t size; /* of one value in the save; of a hooked one, the least */
    uint32_t field_count;
    struct kithi_field *fields;
    struct kithi_field *outer; /* the field whose elements have this layout; NULL for a type's */
    bool is_flat;              /* its values lie in the save just as today's do in memory */
} kithi_layout;

/* A constant as it was saved. One without a name marks a number that a constant has moved to: a
 * value that had that number, and no constant, would pass for the constant. */
typedef struct kithi_saved_constant {
    uint64_t value;
    const char *name;
    const kith_constant *today; /* NULL if it is lost */
    uint32_t rank;              /* its place in the save */
} kithi_saved_constant;

/* A member as it was saved. */
typedef struct kithi_field {
    const char *name;
    kith_kind kind;
    uint32_t length;
    kithi_layout element;      /* only a struct's has more than a size */
    kithi_layout *within;      /* the layout that lists it */
    struct kithi_field *next;  /* in the order of the save, through all its types and structs */
    const kith_member *member; /* today's; NULL if it is lost */
    size_t stride;             /* between today's elements */
    /* Sorted by value. There are none unless both members name an enum, and the numbers differ. */
    const kithi_saved_constant *constants;
    size_t constant_count;
} kithi_field;

typedef struct kithi_saved_type {
    kithi_type *type; /* NULL if it is to be skipped */
    unsigned rules;
    kithi_layout layout;
} kithi_saved_type;

typedef struct kithi_saved_types {
    kithi_saved_type *items;
    uint32_t count;
    kithi_field *first_field;
} kithi_saved_types;

/* These are false, with the fault, if what they read is malformed, or cannot be loaded today. */

bool kithi_read_types(kithi_reader *in, kithi_saved_types *types);

/* Reads the section of enums, up to the reader's end, and gives the fields their constants. */
bool kithi_read_enums(kithi_reader *in, const kithi_saved_types *types);

/* Passes over values. */
bool kithi_skip_values(kithi_reader *in, const kithi_layout *layout, uint32_t count);

/* Notes that a type has lost the member at this path, or refuses that. */
bool kithi_note_lost_member(kithi_reader *in, const kithi_type *type, const char *path);

/* The entry for a field's saved integer; NULL if that keeps its number. */
const kithi_saved_constant *kithi_find_saved_constant(const kithi_field *field, uint64_t bits);

#endif
