/* The life of a value: made, copied, moved and dropped, by its type's hooks or as plain bytes. */
#ifndef KITHI_STORAGE_TYPES_VALUE_H
#define KITHI_STORAGE_TYPES_VALUE_H

#include "base/address.h"
#include "storage/types/type.h"

#include <string.h>

/* Where the values of an id that is being added come from. */
typedef struct kithi_value {
    kith_id id;
    kithi_type *type;
    const void *data; /* NULL for the initial value, and always for a tag */
    size_t stride;    /* from one entity's value to the next; 0: one serves all */
    bool is_owned;    /* `data` is moved from, not copied; it is cleared when that has happened */
    bool is_share;    /* `id` is (type, object), and stands for the plain component by reference */
    uint32_t turn;    /* in a spawn: where its caller listed it */
} kithi_value;

/* The id as its entity has it. */
static inline kith_id kithi_stored_id(const kithi_value *value) {
    return value->is_share ? kith_id_type(value->id) : value->id;
}

/* Copies `width` to twice `width` bytes with two moves, which may overlap. `dst` may be `src`. */
KITHI_HOT void kithi_copy_ends(char *dst, const char *src, size_t size, size_t width) {
    char head[16];
    char tail[16];
    memcpy(head, src, width);
    memcpy(tail, src + size - width, width);
    memcpy(dst, head, width);
    memcpy(dst + size - width, tail, width);
}

/* Most components are a few words, which need no call. `dst` may be `src`. */
KITHI_HOT void kithi_copy_bytes(void *dst, const void *src, size_t size) {
    if (!KITHI_UNLIKELY(size < 8 || size > 16)) {
        kithi_copy_ends(dst, src, size, 8);
    } else if (size >= 4 && size < 8) {
        kithi_copy_ends(dst, src, size, 4);
    } else if (size > 16 && size <= 32) {
        kithi_copy_ends(dst, src, size, 16);
    } else {
        memmove(dst, src, size);
    }
}

/* These take one or more values of a type that is not a tag. `dst` is raw memory. */

void kithi_copy_values(const kithi_type *type, void *dst, const void *src, size_t count);
void kithi_move_values(const kithi_type *type, void *dst, void *src, size_t count);

KITHI_HOT void kithi_drop_values(const kithi_type *type, void *values, size_t count) {
    const kith_hooks *hooks = &type->desc.hooks;
    if (KITHI_UNLIKELY(type->has_hooks) && hooks->drop) hooks->drop(values, count, hooks->ctx);
}

void kithi_init_values(const kithi_type *type, void *dst, size_t count);

void kithi_make_any_value(const kithi_type *type, void *dst, const void *data, bool is_owned);

/* Makes one value at `dst`: the initial one if `data` is NULL; else by a move if that `is_owned`,
 * or by a copy, which the type allows. */
KITHI_HOT void kithi_make_value(const kithi_type *type, void *dst, const void *data,
                                bool is_owned) {
    if (KITHI_UNLIKELY(!data || type->has_hooks)) {
        kithi_make_any_value(type, dst, data, is_owned);
    } else {
        kithi_copy_bytes(dst, data, type->desc.size);
    }
}

/* kithi_make_value(), from a kithi_value. An owned value serves later entities from there, as a
 * copy. */
void kithi_place_value(kithi_value *value, void *dst);

/* Makes `count` adjacent values at `dst`. Owned values with a stride are adjacent too. */
void kithi_place_values(kithi_value *value, void *dst, size_t count);

/* Makes the value at `room` for now, and owns it there. */
KITHI_HOT void kithi_stage_value(kithi_value *value, void *room) {
    kithi_place_value(value, room);
    value->data = room;
    value->is_owned = true;
}

/* Drops `count` owned values that nobody took. */
void kithi_discard_values(kithi_value *value, size_t count);

#endif
