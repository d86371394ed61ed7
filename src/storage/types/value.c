#include "storage/types/value.h"

#include "base/arithmetic.h"

void kithi_init_values(const kithi_type *type, void *dst, size_t count) {
    const kith_hooks *hooks = &type->desc.hooks;
    if (hooks->init) {
        hooks->init(dst, count, hooks->ctx);
    } else {
        memset(dst, 0, count * type->desc.size);
    }
}

void kithi_copy_values(const kithi_type *type, void *dst, const void *src, size_t count) {
    const kith_hooks *hooks = &type->desc.hooks;
    if (hooks->copy) {
        hooks->copy(dst, src, count, hooks->ctx);
    } else {
        kithi_copy_bytes(dst, src, count * type->desc.size);
    }
}

void kithi_move_values(const kithi_type *type, void *dst, void *src, size_t count) {
    const kith_hooks *hooks = &type->desc.hooks;
    if (hooks->move) {
        hooks->move(dst, src, count, hooks->ctx);
    } else {
        kithi_copy_bytes(dst, src, count * type->desc.size);
    }
}

void kithi_make_any_value(const kithi_type *type, void *dst, const void *data, bool is_owned) {
    if (!data) {
        kithi_init_values(type, dst, 1);
    } else if (is_owned) {
        kithi_move_values(type, dst, kithi_unconst(data), 1);
    } else {
        kithi_copy_values(type, dst, data, 1);
    }
}

void kithi_place_value(kithi_value *value, void *dst) {
    const void *data = value->data;
    const bool is_owned = value->is_owned;
    if (data && is_owned) {
        value->data = dst;
        value->is_owned = false;
    }
    kithi_make_value(value->type, dst, data, is_owned);
}

/* Copies the first value over the rest, in blocks that double while they stay in the cache. */
static void repeat_first(const kithi_type *type, char *values, size_t count) {
    enum { LARGEST_BLOCK = 8 * 1024 };
    const size_t size = type->desc.size;
    size_t block = 1;
    for (size_t made = 1; made < count;) {
        const size_t now = kithi_min(block, count - made);
        kithi_copy_values(type, values + made * size, values, now);
        made += now;
        if (made * size <= LARGEST_BLOCK) block = made;
    }
}

void kithi_place_values(kithi_value *value, void *dst, size_t count) {
    const kithi_type *type = value->type;
    const size_t size = type->desc.size;
    if (!value->data) {
        kithi_init_values(type, dst, count);
    } else if (value->stride == 0) {
        kithi_place_value(value, dst);
        repeat_first(type, dst, count);
    } else if (value->is_owned) {
        kithi_move_values(type, dst, kithi_unconst(value->data), count);
        value->is_owned = false;
    } else if (value->stride == size) {
        kithi_copy_values(type, dst, value->data, count);
    } else {
        for (size_t i = 0; i < count; i++) {
            kithi_copy_values(type, (char *)dst + i * size,
                              (const char *)value->data + i * value->stride, 1);
        }
    }
}

void kithi_discard_values(kithi_value *value, size_t count) {
    if (value->is_owned && value->data)
        kithi_drop_values(value->type, kithi_unconst(value->data), count);
    value->is_owned = false;
}
