/* The calls that write and read one value as a save holds it. They take no memory. */
#include "state/element.h"
#include "state/save/decode.h"
#include "storage/types/members.h"
#include "storage/types/value.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <kith/save.h>

/* The type, if a save can hold its values; else NULL, with the fault. */
static const kithi_type *savable_type(const kith_world *world, kith_id id, const void *value) {
    const kithi_store *store = kithi_store_of(world);
    if (!kithi_check_id(store, id, KITHI_PLAIN_IDS, kithi_fault_of(world))) return NULL;
    const kithi_type *type = kithi_known_type(&store->types, id);
    return kithi_is_tag(type) || (kithi_check_given(world, value, "the value") &&
                                  kithi_check_savable(type, kithi_fault_of(world)))
               ? type
               : NULL;
}

/* ---- Writing ---- */

typedef struct encoder {
    kithi_sink sink;
    const kith_stream *stream; /* where the sink is emptied to; NULL while measuring */
    uint64_t passed;           /* how many bytes have left the sink */
} encoder;

static bool flush(kithi_sink *sink, size_t wanted) {
    (void)wanted;
    encoder *out = KITHI_OWNER(sink, encoder, sink);
    const size_t count = sink->count;
    const size_t taken =
        out->stream && count ? out->stream->write(sink->bytes, count, out->stream->ctx) : count;
    out->passed += taken;
    sink->count = 0;
    return taken == count;
}

/* Leaves the length and what the hook wrote in the sink, and gives the sink its stream. The length
 * comes first, so a value that overflows the sink is only measured, and then written again. */
static bool put_hooked(encoder *out, const kith_stream *stream, const kith_hooks *hooks,
                       const void *value) {
    kithi_sink *sink = &out->sink;
    const kith_stream into_sink = kithi_stream_into(sink);
    sink->count = KITHI_U64_SIZE;
    if (!hooks->save(value, &into_sink, hooks->ctx)) return false;
    kithi_write_number(sink->bytes, out->passed + sink->count - KITHI_U64_SIZE, KITHI_U64_SIZE);
    out->stream = stream;
    if (!out->passed) return true;
    out->passed = 0;
    sink->count = KITHI_U64_SIZE;
    return hooks->save(value, &into_sink, hooks->ctx) || sink->has_failed;
}

static bool encode(const kith_world *world, const kithi_type *type, const void *value,
                   const kith_stream *stream) {
    unsigned char buffer[1024];
    encoder out = {.sink = {.bytes = buffer, .capacity = sizeof buffer, .make_room = flush}};
    if (kithi_is_tag(type)) return true;
    if (!type->desc.hooks.save) {
        out.stream = stream;
        kithi_encode(&out.sink, &kithi_store_of(world)->types, type, value);
    } else if (!put_hooked(&out, stream, &type->desc.hooks, value)) {
        return KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_ENCODE_HOOK, .id = type->desc.id);
    }
    return (!out.sink.has_failed && flush(&out.sink, 0)) ||
           KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_STREAM, .number = out.passed);
}

kith_status kith_encode(const kith_world *world, kith_id type, const void *value,
                        const kith_stream *out) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const kithi_type *known =
        kithi_check_given(world, out, "the stream") &&
                kithi_check_given(world, out->write ? out : NULL, "the stream's write")
            ? savable_type(world, type, value)
            : NULL;
    return kithi_conclude(world, __func__, known && encode(world, known, value, out));
}

/* ---- Reading ---- */

static bool take(const kith_stream *in, void *out, size_t size) {
    return in->read(out, size, in->ctx) == size;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool take_members(const kith_stream *in, const kithi_types *types, const kithi_type *type,
                         char *value) {
    if (kithi_is_flat(types, type)) return take(in, value, type->desc.size);
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        const size_t size = kithi_element_size(types, member);
        char *element = value + member->offset;
        for (size_t at = 0; at < kithi_length_of(member); at++, element += size) {
            unsigned char bytes[KITHI_U64_SIZE];
            if (member->kind == KITH_STRUCT) {
                if (!take_members(in, types, kithi_known_type(types, member->type), element))
                    return false;
                continue;
            }
            if (!take(in, bytes, size)) return false;
            const uint64_t bits = kithi_number_at(bytes, size);
            kithi_store_bits(element, member->kind == KITH_BOOL ? bits != 0 : bits, size);
        }
    }
    return true;
}

/* What is wrong with the bytes; NULL if they have made a value. */
static const char *take_value(const kith_stream *in, const kithi_types *types,
                              const kithi_type *type, char *raw) {
    if (kithi_is_tag(type)) return NULL;
    if (!type->desc.hooks.save) {
        kithi_init_values(type, raw, 1); /* it has no drop hook */
        return take_members(in, types, type, raw) ? NULL : "has a value that is cut short";
    }
    unsigned char length[KITHI_U64_SIZE];
    return take(in, length, sizeof length)
               ? kithi_load_by_hook(type, raw, in, kithi_number_at(length, sizeof length))
               : "has a value that is cut short";
}

kith_status kith_decode(const kith_world *world, kith_id type, void *raw, const kith_stream *in) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const kithi_type *known =
        kithi_check_given(world, in, "the stream") &&
                kithi_check_given(world, in->read ? in : NULL, "the stream's read")
            ? savable_type(world, type, raw)
            : NULL;
    if (!known) return kithi_report(world, __func__);
    const char *flaw = take_value(in, &kithi_store_of(world)->types, known, raw);
    return kithi_conclude(world, __func__,
                          !flaw || KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_BAD_VALUE,
                                              .id = type, .text = flaw));
}
