#include "support/ledger.h"

#include "support/expect.h"

enum { MAX_LINES = 1 << 22 };

Ledger ledger;

static bool is_live[MAX_LINES];
static uint32_t last_line;

void owned_make(Owned *value, int32_t number) {
    expect(++last_line < MAX_LINES);
    is_live[last_line] = true;
    ledger.live++;
    *value = (Owned){.number = number, .line = last_line, .self = value};
}

void owned_drop(Owned *value) {
    expect_intact(value);
    is_live[value->line] = false;
    ledger.live--;
}

void expect_intact(const Owned *value) {
    expect(value != NULL);
    expect(value->line <= last_line && is_live[value->line]);
    expect(value->self == value);
}

void ledger_close(void) {
    expect_eq(ledger.live, 0);
    ledger = (Ledger){0};
    last_line = 0;
}

static size_t offset_of(const void *values, size_t index, const void *ctx) {
    const size_t size = *(const size_t *)ctx;
    expect(is_aligned(values, size == sizeof(Owned) ? _Alignof(Owned) : size));
    return index * size;
}

static Owned *value_at(void *values, size_t index, const void *ctx) {
    return (void *)((char *)values + offset_of(values, index, ctx));
}

static void init_values(void *dst, size_t count, void *ctx) {
    for (size_t i = 0; i < count; i++) owned_make(value_at(dst, i, ctx), INITIAL_NUMBER);
    ledger.inits += count;
}

static void copy_values(void *dst, const void *src, size_t count, void *ctx) {
    for (size_t i = 0; i < count; i++) {
        const Owned *original = (const void *)((const char *)src + offset_of(src, i, ctx));
        if (original->line != 0) expect_intact(original);
        owned_make(value_at(dst, i, ctx), original->number);
    }
    ledger.copies += count;
}

static void move_values(void *dst, void *src, size_t count, void *ctx) {
    for (size_t i = 0; i < count; i++) {
        Owned *from = value_at(src, i, ctx);
        Owned *to = value_at(dst, i, ctx);
        expect_intact(from);
        expect(from != to);
        *to = (Owned){.number = from->number, .line = from->line, .self = to};
        from->self = NULL;
    }
    ledger.moves += count;
}

static void drop_values(void *values, size_t count, void *ctx) {
    for (size_t i = 0; i < count; i++) owned_drop(value_at(values, i, ctx));
    ledger.drops += count;
}

static bool save_value(const void *value, const kith_stream *out, void *ctx) {
    const Owned *owned = (const void *)((const char *)value + offset_of(value, 0, ctx));
    expect_intact(owned);
    uint8_t bytes[4];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)((uint32_t)owned->number >> 8 * i);
    return out->write(bytes, sizeof bytes, out->ctx) == sizeof bytes;
}

static bool load_value(void *dst, const kith_stream *in, void *ctx) {
    uint8_t bytes[4];
    if (in->read(bytes, sizeof bytes, in->ctx) != sizeof bytes) return false;
    uint32_t number = 0;
    for (size_t i = 0; i < sizeof bytes; i++) number |= (uint32_t)bytes[i] << 8 * i;
    owned_make(value_at(dst, 0, ctx), (int32_t)number);
    ledger.loads++;
    return true;
}

kith_hooks ledger_hooks(size_t *size) {
    return (kith_hooks){.init = init_values,
                        .copy = copy_values,
                        .move = move_values,
                        .drop = drop_values,
                        .save = save_value,
                        .load = load_value,
                        .ctx = size};
}
