#include "threads/rig/values.h"

#include "support/expect.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 64 };

static atomic_size_t tokens;

static void init_tokens(void *dst, size_t count, void *ctx) {
    (void)ctx;
    memset(dst, 0, count * sizeof(uint64_t));
    atomic_fetch_add_explicit(&tokens, count, memory_order_relaxed);
}

static void copy_tokens(void *dst, const void *src, size_t count, void *ctx) {
    init_tokens(dst, count, ctx);
    memcpy(dst, src, count * sizeof(uint64_t));
}

static void drop_tokens(void *values, size_t count, void *ctx) {
    (void)ctx;
    memset(values, 0xDD, count * sizeof(uint64_t));
    atomic_fetch_sub_explicit(&tokens, count, memory_order_relaxed);
}

size_t live_tokens(void) {
    return tokens;
}

void register_types(kith_world *world) {
    static const kith_member handle = {.name = "entity", .kind = KITH_ENTITY};
    static const kith_type_desc types[] = {
        {"Number", .id = NUMBER},
        {"Heat", .id = HEAT},
        {"Friend", .id = FRIEND, .members = &handle, .member_count = 1},
        {"Token", .id = TOKEN, .hooks = {init_tokens, copy_tokens, .drop = drop_tokens}},
        {"Charge", .id = CHARGE, .storage = KITH_STORAGE_SPARSE},
        {"Owes", .id = OWES},
        {"Likes", .id = LIKES, .storage = KITH_STORAGE_SPARSE},
        {"Inside", .id = INSIDE, .exclusive = true, .acyclic = true},
        {"Paint", .id = PAINT, .shared = true},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        kith_type_desc desc = types[i];
        desc.size = sizeof(uint64_t);
        expect_eq(kith_register(world, &desc), desc.id);
    }
}

void spawn_numbered(kith_world *world, size_t count, kith_entity *out) {
    uint64_t *counting = calloc(2 * count, sizeof *counting);
    expect(counting != NULL);
    for (size_t i = 0; i < 2 * count; i++) counting[i] = i;
    const kith_value values[] = {
        {NUMBER, counting, sizeof *counting},
        {HEAT, counting, 2 * sizeof *counting},
    };
    expect_eq(kith_spawn_many(world, values, COUNT_OF(values), count, out), KITH_OK);
    free(counting);
}

uint64_t value_of(const kith_world *world, kith_entity entity, kith_id id) {
    const uint64_t *value = kith_get(world, entity, id);
    expect(value != NULL);
    return *value;
}

uint64_t mix(uint64_t digest, uint64_t word) {
    const uint64_t product = (digest * 31 + word + 1) * 0x9E3779B97F4A7C15U;
    return product ^ product >> 29;
}

static uint64_t mix_entity(uint64_t digest, const kith_world *world, kith_entity entity) {
    uint64_t listed[MAX_LISTED];
    const size_t ids = kith_ids(world, entity, listed, MAX_LISTED);
    expect(ids <= MAX_LISTED);
    for (size_t i = 0; i < ids; i++) {
        const uint64_t *value = kith_get(world, entity, listed[i]);
        digest = mix(mix(digest, listed[i]), value ? *value : 0);
    }
    const size_t children = kith_children(world, entity, listed, MAX_LISTED);
    for (size_t i = 0; i < children && i < MAX_LISTED; i++) digest = mix(digest, listed[i]);
    return digest;
}

/* With no id it visits every entity, and digests what each has. */
static uint64_t mix_matches(uint64_t digest, kith_world *world, kith_id id) {
    kith_query_desc desc = {0};
    if (id) desc.terms[0] = (kith_term){id, .access = KITH_READ};
    kith_query *query = kith_query_new(world, &desc);
    expect(query != NULL);
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++) {
            digest = mix(digest, it.entities[i]);
            if (!id) digest = mix_entity(digest, world, it.entities[i]);
        }
    }
    kith_query_free(query);
    return digest;
}

uint64_t digest_of(kith_world *world) {
    const kith_id ids[] = {KITH_NULL, CHARGE, KITH_PAIR(LIKES, KITH_ANY_TARGET)};
    uint64_t digest = kith_world_stats(world).entities;
    for (size_t i = 0; i < COUNT_OF(ids); i++) digest = mix_matches(digest, world, ids[i]);
    return digest;
}
