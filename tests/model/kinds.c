#include "model/kinds.h"

#include "support/support.h"

#include <string.h>

enum { MAX_KINDS = 32, BUILT_INS = 4, LATE_SIZE = 24, RUBBLE = 0xDD };

kith_id Byte_id, Brick_id, Slab_id, Late_id, Aura_id;
kith_id Armour_id, Flying_id, Speed_id;
int64_t late_balance;

static const kith_type_desc *known[BUILT_INS + MAX_KINDS];

void register_kinds(void) {
    const kith_id digit =
        TYPE(.name = "Digit", KITH_CONSTANTS({"ONE", 1}, {"TWO", 2}, {"NONE", 0}));
    Byte_id = TYPE(.name = "Byte", .size = 1, KITH_MEMBERS({"number", KITH_U8, 0, 1, digit}));
    /* A name of today comes before a former one, so this must never take effect. */
    expect_ok(kith_alias(world, Byte_id, NULL, "Brick"));
    Brick_id = TYPE(.name = "Brick", .size = 24,
                    KITH_MEMBERS({"number", KITH_I32, 0, 1, KITH_NULL},
                                 {"rest", KITH_U8, 4, 20, KITH_NULL}));
    Slab_id = TYPE(.name = "Slab", .size = 100);
    Late_id = TYPE(.name = "Late", .size = LATE_SIZE);
    Aura_id = OWNING_TYPE(.name = "Aura", .transient = true);
}

void register_inheritables(void) {
    Armour_id = OWNING_TYPE(.name = "Armour", .inheritable = true);
    Flying_id = TYPE(.name = "Flying", .inheritable = true);
    Speed_id = TYPE(.name = "Speed", .size = sizeof(int32_t), .inheritable = true,
                    KITH_MEMBERS({"number", KITH_I32, 0, 1, KITH_NULL}));
}

static size_t place_of(kith_id id) {
    return (size_t)(id >= KITH_CHILD_OF && id < KITH_IS_A + KITH_TYPE_ID(1)
                        ? (id - KITH_CHILD_OF) >> 48
                        : BUILT_INS + (id >> 48));
}

void learn_traits(void) {
    kith_id ids[BUILT_INS + MAX_KINDS] = {KITH_CHILD_OF, KITH_DISABLED, KITH_PREFAB, KITH_IS_A};
    const size_t count = kith_types(world, ids + BUILT_INS, MAX_KINDS);
    expect(count < MAX_KINDS);
    memset(known, 0, sizeof known);
    for (size_t i = 0; i < BUILT_INS + count; i++) {
        known[place_of(ids[i])] = kith_type_info(world, ids[i]);
    }
}

const kith_type_desc *traits(kith_id id) {
    return place_of(id) < COUNT_OF(known) ? known[place_of(id)] : NULL;
}

static bool is_owned(const kith_type_desc *type) {
    return type->hooks.ctx != NULL;
}

static uint8_t byte_of(int32_t number, size_t index) {
    return (uint8_t)((uint32_t)number * (2 * index + 1) >> index % 3);
}

int32_t stored_number(kith_id id, int32_t number) {
    const kith_type_desc *type = traits(id);
    if (type->size <= 1) return type->size == 1 ? number & 0xFF : 0;
    return number == 0 && type->hooks.init ? INITIAL_NUMBER : number;
}

void write_value(void *value, kith_id id, int32_t number) {
    const kith_type_desc *type = traits(id);
    uint8_t *bytes = value;
    for (size_t i = 0; !is_owned(type) && i < type->size; i++) bytes[i] = byte_of(number, i);
    if (type->size >= sizeof number) memcpy(value, &number, sizeof number);
}

int32_t read_value(const void *value, kith_id id) {
    const kith_type_desc *type = traits(id);
    expect_eq(value != NULL, type->size > 0);
    if (!value) return 0;
    expect(is_aligned(value, type->align));
    const uint8_t *bytes = value;
    if (type->size == 1) return *bytes;
    const int32_t number = *(const int32_t *)value;
    if (is_owned(type)) expect_intact(value);
    for (size_t i = sizeof number; !is_owned(type) && i < type->size; i++) {
        expect(bytes[i] == byte_of(number, i));
    }
    return number;
}

static int compare_bytes(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return rank_of(*(const uint8_t *)a) - rank_of(*(const uint8_t *)b);
}

static int compare_numbers(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return rank_of(*(const int32_t *)a) - rank_of(*(const int32_t *)b);
}

Comparison *comparison_for(kith_id id) {
    return traits(id)->size == 1 ? compare_bytes : compare_numbers;
}

static void init_late(void *dst, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) {
        write_value((char *)dst + i * LATE_SIZE, Late_id, INITIAL_NUMBER);
    }
    late_balance += (int64_t)count;
}

static void copy_late(void *dst, const void *src, size_t count, void *ctx) {
    (void)ctx;
    memcpy(dst, src, count * LATE_SIZE);
    late_balance += (int64_t)count;
}

static void move_late(void *dst, void *src, size_t count, void *ctx) {
    (void)ctx;
    memcpy(dst, src, count * LATE_SIZE);
    memset(src, RUBBLE, count * LATE_SIZE);
}

static void drop_late(void *values, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) expect(((int32_t *)values)[i * LATE_SIZE / 4] >= 0);
    memset(values, RUBBLE, count * LATE_SIZE);
    late_balance -= (int64_t)count;
}

static bool save_late(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    return out->write(value, LATE_SIZE, out->ctx) == LATE_SIZE;
}

static bool load_late(void *dst, const kith_stream *in, void *ctx) {
    (void)ctx;
    late_balance++;
    return in->read(dst, LATE_SIZE, in->ctx) == LATE_SIZE;
}

void bring_late_hooks(void) {
    kith_type_desc desc = *traits(Late_id);
    desc.hooks =
        (kith_hooks){init_late, copy_late, move_late, drop_late, save_late, .load = load_late};
    expect_eq(kith_register(world, &desc), Late_id);
    expect(traits(Late_id)->hooks.drop == drop_late);
}
