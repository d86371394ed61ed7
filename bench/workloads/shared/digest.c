#include "workloads/shared/digest.h"

#include "support/memory.h"
#include "support/random.h"

typedef struct running_digest {
    size_t sizes[MAX_TERMS];
    uint64_t sum;
} running_digest;

/* Cheaper than mix(), and like it loses nothing: another word gives another hash. */
static uint64_t stir(uint64_t hash, uint32_t word) {
    return ((hash << 32 | hash >> 32) ^ word) * 0x9E3779B97F4A7C15U;
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    size_t done = 0;
    for (uint32_t word; size - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = stir(hash, word);
    }
    for (; done < size; done++) hash = stir(hash, (unsigned char)bytes[done]);
    return mix(hash);
}

static void digest_batch(const batch *rows, void *context) {
    running_digest *running = context;
    for (size_t i = 0; i < rows->count; i++) {
        uint64_t hash = 1;
        for (size_t term = 0; term < rows->terms; term++) {
            const size_t size = running->sizes[term];
            if (size) hash = hash_bytes(hash, (const char *)rows->columns[term] + i * size, size);
        }
        running->sum += hash;
    }
}

uint64_t digest(const layout *ops, store *world, type_list terms, size_t payload_size) {
    running_digest running = {0};
    for (size_t term = 0; term < terms.count; term++)
        running.sizes[term] = type_size(terms.ids[term], payload_size);
    query matches = open_query(ops, world, terms);
    ops->visit(world, &matches, digest_batch, &running);
    close_query(ops, &matches);
    return running.sum;
}

typedef struct running_pair_digest {
    const layout *ops;
    store *world;
    uint64_t sum;
} running_pair_digest;

static void digest_pair_batch(const pair_batch *pairs, void *context) {
    running_pair_digest *running = context;
    const vec3 *positions = pairs->sources.columns[0];
    const uint64_t target = mix(running->ops->get(running->world, &pairs->target, 1, POSITION));
    for (size_t i = 0; i < pairs->sources.count; i++) {
        const uint64_t ends = hash_bytes(target, (const char *)&positions[i], sizeof(vec3));
        running->sum += hash_bytes(ends, (const char *)&pairs->offsets[i], sizeof(offset));
    }
}

uint64_t digest_pairs(const layout *ops, store *world, relation type) {
    running_pair_digest running = {.ops = ops, .world = world};
    query matches = ops->relations->open_pair_query(world, type, (type_list){1, {POSITION}});
    ops->relations->visit(world, &matches, digest_pair_batch, &running);
    close_query(ops, &matches);
    return running.sum;
}
