#include "state/hash.h"

#include "base/hash.h"
#include "state/element.h"
#include "storage/relations/names.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <kith/snapshot.h>

enum { HASHED_AT_ONCE = 4096 };

/* Makes room in a full sink by replacing its bytes with their hash. */
static bool fold(kithi_sink *sink, size_t wanted) {
    (void)wanted;
    kithi_write_number(sink->bytes, kithi_hash_key(sink->bytes, sink->count), sizeof(uint64_t));
    sink->count = sizeof(uint64_t);
    return true;
}

uint64_t kithi_hash_value(const kithi_types *types, const kithi_type *type, const void *value) {
    if (type->desc.id == KITHI_NAME) return ((const kithi_name *)value)->text_hash;
    unsigned char bytes[HASHED_AT_ONCE];
    kithi_sink sink = {
        .bytes = bytes, .capacity = sizeof bytes, .make_room = fold, .is_for_a_hash = true};
    const kith_hooks *hooks = &type->desc.hooks;
    if (hooks->save) {
        const kith_stream stream = kithi_stream_into(&sink);
        if (!hooks->save(value, &stream, hooks->ctx)) return 0;
    } else {
        kithi_encode(&sink, types, type, value);
    }
    return kithi_hash_key(bytes, sink.count);
}

/* Hashes one fact, such as: of the topic Position, the entity bob has the value with this hash. */
static uint64_t hash_fact(uint64_t topic, uint64_t subject, uint64_t detail) {
    return kithi_mix(kithi_mix(topic + subject) ^ detail);
}

static bool add_strip(const kithi_types *types, const kithi_strip *strip, uint64_t *total,
                      kithi_fault *fault) {
    const kithi_column *values = strip->values;
    const kithi_type *type = values->type;
    const uint64_t of_type = kithi_name_key(type->desc.name) + strip->content;
    /* This is a shortcut to what kithi_hash_value() gives, so it stops where that would fold. */
    const bool is_flat = values->size <= HASHED_AT_ONCE && kithi_is_saved_flat(types, type);
    uint64_t topic = 0;
    uint64_t sum = 0;
    for (uint32_t row = 0; row < strip->count; row++) {
        if (row == 0 || strip->nodes) topic = hash_fact(of_type, 0, kithi_strip_target(strip, row));
        uint64_t detail = 0;
        if (!values->size) {
            detail = kithi_strip_sibling(strip, row);
        } else if (is_flat) {
            detail = kithi_hash_key(kithi_cell(values, row), values->size);
        } else {
            detail = kithi_hash_value(types, type, kithi_cell(values, row));
            if (!detail)
                return KITHI_FAIL(fault, KITHI_FAULT_SAVE_HOOK, .entity = strip->entities[row],
                                  .id = type->desc.id);
        }
        sum += hash_fact(topic, strip->entities[row], detail);
    }
    *total += sum;
    return true;
}

/* Topics that are not types. They lie further apart than any two handles. */
static const uint64_t living_topic = 1ULL << 56, free_topic = 2ULL << 56, clock_topic = 3ULL << 56,
                      timer_topic = 4ULL << 56;

KITHI_NOINLINE uint64_t kithi_hash_timer(const kithi_timer *timer) {
    return hash_fact(hash_fact(timer_topic, 0, timer->key),
                     kithi_load_bits(&timer->since_beat, sizeof(double)),
                     kithi_load_bits(&timer->since_run, sizeof(double)));
}

uint64_t kithi_hash_free_slots(const kithi_entity_index *index) {
    uint64_t sum = hash_fact(free_topic, 0, index->first_free);
    for (uint32_t slot = 0; slot < index->records.count; slot++) {
        const kithi_record *record = &index->records.items[slot];
        if (kithi_record_table(record) >= KITHI_FIRST_TABLE) continue;
        const uint32_t generation = kithi_record_generation(record);
        const bool is_on_stack =
            kithi_record_table(record) == KITHI_FREE_SLOT && generation != KITHI_LAST_GENERATION;
        sum +=
            hash_fact(free_topic, kithi_entity(slot, generation), is_on_stack ? record->row : slot);
    }
    return sum;
}

uint64_t kithi_hash_image(const kith_world *world, const kithi_image *image, const char *call) {
    uint64_t sum = kithi_hash_free_slots(&image->entities) +
                   hash_fact(clock_topic, 0, kithi_load_bits(&image->time_owed, sizeof(double)));
    for (size_t i = 0; i < image->timer_count; i++) sum += kithi_hash_timer(&image->timers[i]);
    kithi_part part;
    for (size_t position = 0; kithi_next_part(image, &position, &part);) {
        for (uint32_t row = 0; part.content == KITHI_TABLE && row < part.count; row++)
            sum += kithi_mix(living_topic + kithi_part_entities(&part)[row]);
        kithi_strip strip;
        for (uint32_t column = 0; kithi_next_strip(&part, &column, &strip);) {
            if (kithi_conclude(world, call,
                               add_strip(&image->store->types, &strip, &sum,
                                         kithi_fault_of(world))) != KITH_OK)
                return 0;
        }
    }
    return sum ? sum : 1;
}

uint64_t kith_world_hash(const kith_world *world) {
    if (!kithi_admits(world, __func__) ||
        kithi_conclude(world, __func__, kithi_check_not_worker(world)) != KITH_OK)
        return 0;
    const kithi_image image = kithi_live_image(world->core);
    return kithi_hash_image(world, &image, __func__);
}
