/* The calls that save. A save is gone through twice. The first pass only measures it, and does all
 * that can fail, so that a failure writes nothing. The second streams it through a small buffer. */
#include "base/file.h"
#include "base/hash.h"
#include "state/element.h"
#include "state/image.h"
#include "state/save/format.h"
#include "storage/relations/names.h"
#include "storage/types/enums.h"
#include "storage/types/members.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <kith/save.h>

#include <stdlib.h>

typedef struct ranked_strip {
    kithi_strip strip;
    size_t rank;                     /* its place among all, before they are sorted */
    size_t first_hooked, hooked_end; /* its range of the writer's `hooked` */
} ranked_strip;

/* A sink that keeps all its bytes, for what the first pass gathers. */
typedef struct gathering {
    kithi_sink sink;
    kithi_heap *heap;
} gathering;

typedef struct writer {
    kithi_sink sink;           /* the buffer */
    const kith_stream *stream; /* where that is emptied to; NULL while measuring */
    uint64_t passed;           /* how many bytes have left the buffer, or gone by it */
    uint64_t size;             /* of the whole save, once it is measured */
    kithi_hasher *checksum;

    kithi_heap *heap;
    const kithi_types *types;
    kithi_fault *fault;
    kithi_image live;
    KITHI_ARRAY(ranked_strip) strips;
    gathering hooked;    /* what the `save` hooks wrote: each runs only once */
    gathering enums;     /* the body of their section */
    size_t member_count; /* how many members the layouts have listed */
} writer;

/* A range of the sorted strips. */
typedef struct group {
    size_t first, end;
} group;

/* ---- Where the bytes go ---- */

static bool empty_buffer(kithi_sink *sink, size_t wanted) {
    (void)wanted;
    writer *out = KITHI_OWNER(sink, writer, sink);
    size_t taken = sink->count;
    if (out->stream) {
        kithi_hasher_add(out->checksum, sink->bytes, sink->count);
        taken = out->stream->write(sink->bytes, sink->count, out->stream->ctx);
    }
    out->passed += taken;
    if (taken != sink->count) return false;
    sink->count = 0;
    return true;
}

static bool grow(kithi_sink *sink, size_t wanted) {
    enum { FIRST_CAPACITY = 4096 };
    kithi_heap *heap = KITHI_OWNER(sink, gathering, sink)->heap;
    const size_t capacity = kithi_max(sink->count + kithi_min(wanted, SIZE_MAX / 2),
                                      kithi_max(sink->capacity * 2, FIRST_CAPACITY));
    unsigned char *bytes =
        kithi_resize(heap, sink->bytes, sink->capacity, capacity, sink->count, KITHI_ALIGN);
    if (!bytes) return false;
    sink->bytes = bytes;
    sink->capacity = capacity;
    return true;
}

/* While measuring, counts these bytes so that they need not be made. False in the second pass. */
static bool skip(writer *out, size_t count, size_t size) {
    if (!out->stream) out->passed += (uint64_t)count * size;
    return !out->stream;
}

static void put_slots(writer *out, const kith_entity *entities, size_t count) {
    if (skip(out, count, KITHI_U32_SIZE)) return;
    for (size_t i = 0; i < count; i++)
        kithi_put_number(&out->sink, kith_entity_slot(entities[i]), KITHI_U32_SIZE);
}

/* ---- Types ---- */

static void put_constants(kithi_sink *sink, size_t member, const kith_type_desc *desc) {
    kithi_put_u32(sink, member);
    kithi_put_u32(sink, desc->constant_count);
    for (size_t i = 0; i < desc->constant_count; i++) {
        kithi_put_string(sink, desc->constants[i].name);
        kithi_put_u64(sink, (uint64_t)desc->constants[i].value);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static void put_layout(writer *out, const kithi_type *type) {
    kithi_sink *sink = &out->sink;
    const kith_type_desc *desc = &type->desc;
    kithi_put_u8(sink, desc->member_count ? KITHI_AS_MEMBERS : KITHI_AS_BYTES);
    kithi_put_u32(sink, desc->member_count ? desc->member_count : desc->size);
    for (size_t i = 0; i < desc->member_count; i++) {
        const kith_member *member = &desc->members[i];
        const kithi_type *its_enum = out->stream ? NULL : kithi_enum_of(out->types, member);
        kithi_put_string(sink, member->name);
        kithi_put_u8(sink, (unsigned)member->kind);
        kithi_put_u32(sink, kithi_length_of(member));
        if (its_enum) put_constants(&out->enums.sink, out->member_count, &its_enum->desc);
        out->member_count++;
        if (member->kind == KITH_STRUCT)
            put_layout(out, kithi_known_type(out->types, member->type));
    }
}

static bool put_type(writer *out, const kithi_type *type) {
    kithi_put_string(&out->sink, type->desc.name);
    kithi_put_u8(&out->sink, kithi_rules_of(type));
    if (kithi_is_tag(type) || type->desc.hooks.save) {
        kithi_put_u8(&out->sink, kithi_is_tag(type) ? KITHI_AS_TAG : KITHI_AS_HOOKED);
    } else {
        put_layout(out, type);
    }
    return kithi_allocated(out->fault, !out->enums.sink.has_failed) &&
           (kithi_is_tag(type) || kithi_check_savable(type, out->fault));
}

/* ---- What entities have of one type ---- */

static const kithi_strip *strip_at(const writer *out, size_t position) {
    return &out->strips.items[position].strip;
}

static bool run_hook(writer *out, const kithi_strip *strip, uint32_t row) {
    kithi_sink *sink = &out->hooked.sink;
    const kith_type_desc *desc = &strip->values->type->desc;
    const kith_stream stream = kithi_stream_into(sink);
    kithi_put_u64(sink, 0); /* for its length */
    const size_t start = sink->count;
    const bool succeeded =
        desc->hooks.save(kithi_cell(strip->values, row), &stream, desc->hooks.ctx);
    if (!kithi_allocated(out->fault, !sink->has_failed)) return false;
    kithi_write_number(sink->bytes + start - KITHI_U64_SIZE, sink->count - start, KITHI_U64_SIZE);
    return succeeded || KITHI_FAIL(out->fault, KITHI_FAULT_SAVE_HOOK,
                                   .entity = strip->entities[row], .id = desc->id);
}

static bool put_hooked_values(writer *out, ranked_strip *ranked) {
    if (!out->stream) {
        ranked->first_hooked = out->hooked.sink.count;
        for (uint32_t row = 0; row < ranked->strip.count; row++) {
            if (!run_hook(out, &ranked->strip, row)) return false;
        }
        ranked->hooked_end = out->hooked.sink.count;
    }
    kithi_put_bytes(&out->sink, out->hooked.sink.bytes + ranked->first_hooked,
                    ranked->hooked_end - ranked->first_hooked);
    return true;
}

static bool put_values(writer *out, ranked_strip *ranked) {
    const kithi_strip *strip = &ranked->strip;
    const kithi_column *values = strip->values;
    const kithi_type *type = values->type;
    if (!values->size) return true;
    if (type->desc.hooks.save) return put_hooked_values(out, ranked);
    if (kithi_is_saved_flat(out->types, type)) {
        if (!skip(out, strip->count, values->size))
            kithi_put_bytes(&out->sink, values->data, (size_t)strip->count * values->size);
        return true;
    }
    const bool are_names = strip->content == KITHI_NAMES;
    if (!are_names && skip(out, strip->count, kithi_encoded_size(out->types, type))) return true;
    for (uint32_t row = 0; row < strip->count && !out->sink.has_failed; row++) {
        const void *value = kithi_cell(values, row);
        if (are_names) {
            kithi_put_string(&out->sink, ((const kithi_name *)value)->text);
        } else {
            kithi_encode(&out->sink, out->types, type, value);
        }
    }
    return true;
}

/* The order of the pairs by source or by target: every row once, list after list. Pairs in tables
 * have no nodes, and go in the order of their rows. */
static void put_order(kithi_sink *sink, const kithi_pair_node *nodes, kithi_side side,
                      size_t count) {
    for (uint32_t first = 0; first < count; first++) {
        if (nodes && !kithi_begins_list(nodes, side, first)) continue;
        for (uint32_t row = first; row != KITHI_NONE;
             row = nodes ? nodes[row].links[side].next : KITHI_NONE)
            kithi_put_u32(sink, row);
    }
}

/* Writes, as one list, the strips with this content at the start of `left`, and takes them off. */
static bool put_list(writer *out, group *left, kithi_content content) {
    const size_t first = left->first;
    size_t count = 0;
    for (; left->first < left->end && strip_at(out, left->first)->content == content; left->first++)
        count += strip_at(out, left->first)->count;
    if (count >= KITHI_NONE)
        return KITHI_FAIL(out->fault, KITHI_FAULT_LIMIT, .text = "saved pairs of one type",
                          .number = KITHI_NONE - 1);

    kithi_put_u32(&out->sink, count);
    for (size_t i = first; i < left->first; i++)
        put_slots(out, strip_at(out, i)->entities, strip_at(out, i)->count);
    if (count && kithi_has_nodes(content) && !skip(out, count, (size_t)3 * KITHI_U32_SIZE)) {
        for (size_t i = first; i < left->first; i++) {
            const kithi_strip *strip = strip_at(out, i);
            for (uint32_t row = 0; row < strip->count; row++)
                kithi_put_u32(&out->sink, kith_entity_slot(kithi_strip_target(strip, row)));
        }
        put_order(&out->sink, strip_at(out, first)->nodes, KITHI_SOURCE, count);
        put_order(&out->sink, strip_at(out, first)->nodes, KITHI_TARGET, count);
    }
    for (size_t i = first; i < left->first; i++) {
        if (!put_values(out, &out->strips.items[i])) return false;
    }
    return true;
}

/* The strips of the type that comes next; none once only the hidden types are left. */
static group next_type(const writer *out, size_t first) {
    size_t end = first;
    while (end < out->strips.count && strip_at(out, end)->content <= KITHI_SHARES &&
           strip_at(out, end)->values->type == strip_at(out, first)->values->type)
        end++;
    return (group){first, end};
}

static bool put_types_and_lists(writer *out) {
    size_t type_count = 0;
    for (group type = next_type(out, 0); type.first < type.end; type = next_type(out, type.end))
        type_count++;
    kithi_put_u32(&out->sink, type_count);
    for (group type = next_type(out, 0); type.first < type.end; type = next_type(out, type.end)) {
        if (!put_type(out, strip_at(out, type.first)->values->type)) return false;
    }

    group left = {0};
    for (size_t i = 0; i < type_count; i++) {
        left = next_type(out, left.end);
        if (!put_list(out, &left, KITHI_PLAIN) || !put_list(out, &left, KITHI_PAIRS) ||
            !put_list(out, &left, KITHI_SHARES))
            return false;
    }
    left.end = out->strips.count;
    return put_list(out, &left, KITHI_UNRELEASED_OBJECTS) && put_list(out, &left, KITHI_NAMES);
}

/* ---- Entities ---- */

static void put_generations_and_free_slots(writer *out) {
    const kithi_entity_index *index = &out->live.entities;
    if (skip(out, 2 + index->records.count + index->free_count, KITHI_U32_SIZE)) return;
    kithi_put_u32(&out->sink, index->records.count);
    for (size_t slot = 0; slot < index->records.count; slot++)
        kithi_put_u32(&out->sink, kithi_record_generation(&index->records.items[slot]));
    kithi_put_u32(&out->sink, index->free_count);
    for (uint32_t slot = index->first_free; slot != KITHI_NONE;
         slot = index->records.items[slot].row)
        kithi_put_u32(&out->sink, slot);
}

/* Writes the living entities, table by table. */
static void put_living(writer *out) {
    size_t count = 0;
    kithi_part part;
    for (size_t position = 0; kithi_next_part(&out->live, &position, &part);)
        count += part.content == KITHI_TABLE ? part.count : 0;
    kithi_put_u32(&out->sink, count);
    if (skip(out, count, KITHI_U32_SIZE)) return;
    for (size_t position = 0; kithi_next_part(&out->live, &position, &part);) {
        if (part.content == KITHI_TABLE) put_slots(out, kithi_part_entities(&part), part.count);
    }
}

/* ---- Sections ---- */

static size_t count_sections(const writer *out) {
    return (size_t)(out->live.timer_count > 0) + (out->enums.sink.count > 0);
}

static void put_seconds(kithi_sink *sink, double seconds) {
    kithi_put_u64(sink, kithi_load_bits(&seconds, KITHI_U64_SIZE));
}

/* Begins a section that a reader needs, unless its body is empty. */
static void put_heading(kithi_sink *sink, unsigned kind, uint64_t size) {
    if (!size) return;
    kithi_put_u32(sink, kind);
    kithi_put_u8(sink, true);
    kithi_put_u64(sink, size);
}

static void put_sections(writer *out) {
    const kithi_image *live = &out->live;
    if (!count_sections(out)) return;
    kithi_put_u32(&out->sink, count_sections(out));
    put_heading(&out->sink, KITHI_TIMERS_SECTION, (uint64_t)live->timer_count * KITHI_TIMER_SIZE);
    for (size_t i = 0; i < live->timer_count; i++) {
        kithi_put_u64(&out->sink, live->timers[i].key);
        put_seconds(&out->sink, live->timers[i].since_beat);
        put_seconds(&out->sink, live->timers[i].since_run);
    }
    put_heading(&out->sink, KITHI_ENUMS_SECTION, out->enums.sink.count);
    kithi_put_bytes(&out->sink, out->enums.sink.bytes, out->enums.sink.count);
}

/* ---- The whole save ---- */

static int by_topic_and_rank(const void *a, const void *b) {
    const ranked_strip *first = a;
    const ranked_strip *second = b;
    const int order = kithi_compare_topics(first->strip.values->type, first->strip.content,
                                           second->strip.values->type, second->strip.content);
    return order ? order : kithi_compare(first->rank, second->rank);
}

/* False if memory runs out. */
static bool gather_strips(writer *out) {
    kithi_part part;
    for (size_t position = 0; kithi_next_part(&out->live, &position, &part);) {
        kithi_strip strip;
        for (uint32_t column = 0; kithi_next_strip(&part, &column, &strip); out->strips.count++) {
            if (!KITHI_ARRAY_RESERVE(out->heap, &out->strips, out->strips.count + 1)) return false;
            out->strips.items[out->strips.count] =
                (ranked_strip){.strip = strip, .rank = out->strips.count};
        }
    }
    if (out->strips.count)
        qsort(out->strips.items, out->strips.count, sizeof(ranked_strip), by_topic_and_rank);
    return true;
}

/* Makes one pass over all but the checksum. The first is false, with the fault, on failure. The
 * second is false if the stream fails. */
static bool put_save(writer *out) {
    out->passed = 0;
    kithi_put_bytes(&out->sink, KITHI_MAGIC, KITHI_MAGIC_SIZE);
    kithi_put_u32(&out->sink,
                  count_sections(out) ? KITH_SAVE_VERSION : KITHI_VERSION_WITHOUT_SECTIONS);
    kithi_put_u64(&out->sink, out->size);
    put_seconds(&out->sink, out->live.time_owed);
    put_generations_and_free_slots(out);
    put_living(out);
    if (!put_types_and_lists(out)) return false;
    put_sections(out);
    return !out->sink.has_failed && empty_buffer(&out->sink, 0);
}

/* The second pass of a writer. */
static bool stream_save(const kith_stream *stream, void *ctx) {
    writer *out = ctx;
    out->stream = stream;
    out->size = out->passed + KITHI_U64_SIZE;
    if (!put_save(out)) return false;
    kithi_put_u64(&out->sink, kithi_hasher_key(out->checksum));
    return empty_buffer(&out->sink, 0);
}

static bool write_file(const kith_world *world, const char *path, kithi_fill_fn *fill, void *ctx) {
    const char *flaw = kithi_replace_file(path, fill, ctx);
    return !flaw || KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_FILE, .name = path, .text = flaw);
}

/* Runs the second pass of a writer, to a destination. False, with the fault, on failure. */
typedef bool delivery(kith_world *world, writer *out, const void *destination);

static bool to_stream(kith_world *world, writer *out, const void *stream) {
    return stream_save(stream, out) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_STREAM, .number = out->passed);
}

static bool to_file(kith_world *world, writer *out, const void *path) {
    return write_file(world, path, stream_save, out);
}

static size_t append(const void *bytes, size_t size, void *ctx) {
    kith_buffer *buffer = ctx;
    size = kithi_min(size, buffer->capacity - buffer->size);
    memcpy((char *)buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    return size;
}

static bool to_buffer(kith_world *world, writer *out, const void *destination) {
    kith_buffer *buffer = kithi_unconst(destination);
    const uint64_t size = out->passed + KITHI_U64_SIZE;
    if (size > buffer->capacity) {
        const kith_allocator *from = &out->heap->allocator;
        void *room =
            size <= SIZE_MAX / 2 ? from->alloc((size_t)size, KITHI_ALIGN, from->ctx) : NULL;
        if (!kithi_allocated(out->fault, room != NULL)) return false;
        kith_buffer_free(buffer);
        *buffer = (kith_buffer){.bytes = room, .capacity = (size_t)size, .allocator = *from};
    }
    buffer->size = 0;
    return to_stream(world, out, &(kith_stream){.write = append, .ctx = buffer});
}

static bool save(kith_world *world, delivery *deliver, const void *destination) {
    enum { BUFFER_SIZE = 32 * 1024 };
    if (!kithi_check_idle(world)) return false;
    kithi_heap *heap = world->heap;
    const kithi_store *store = kithi_store_of(world);
    writer out = {.sink = {.capacity = BUFFER_SIZE, .make_room = empty_buffer},
                  .hooked = {{.make_room = grow}, heap},
                  .enums = {{.make_room = grow}, heap},
                  .heap = heap,
                  .types = &store->types,
                  .fault = &world->fault,
                  .live = kithi_live_image(world->core)};
    out.sink.bytes = kithi_alloc(heap, BUFFER_SIZE, KITHI_ALIGN);
    out.checksum = kithi_hasher_new(heap);
    const size_t order_size = kithi_size_of_order(store);
    uint64_t *order = kithi_alloc(heap, order_size, KITHI_ALIGN);
    if (order) kithi_order_tables(&out.live, order);

    const bool succeeded = kithi_allocated(out.fault, out.sink.bytes && out.checksum && order &&
                                                          gather_strips(&out)) &&
                           put_save(&out) && deliver(world, &out, destination);
    kithi_free(heap, out.enums.sink.bytes, out.enums.sink.capacity, KITHI_ALIGN);
    kithi_free(heap, out.hooked.sink.bytes, out.hooked.sink.capacity, KITHI_ALIGN);
    KITHI_ARRAY_FREE(heap, &out.strips);
    kithi_free(heap, order, order_size, KITHI_ALIGN);
    kithi_hasher_free(heap, out.checksum);
    kithi_free(heap, out.sink.bytes, BUFFER_SIZE, KITHI_ALIGN);
    return succeeded;
}

kith_status kith_save(const kith_world *world, const kith_stream *out) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(
        world, __func__,
        kithi_check_given(world, out, "the stream") &&
            kithi_check_given(world, out->write ? out : NULL, "the stream's write") &&
            save(kithi_unconst(world), to_stream, out));
}

kith_status kith_save_file(const kith_world *world, const char *path) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__,
                          kithi_check_given(world, path, "the path") &&
                              save(kithi_unconst(world), to_file, path));
}

kith_status kith_save_memory(const kith_world *world, kith_buffer *buffer) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__,
                          kithi_check_given(world, buffer, "the buffer") &&
                              save(kithi_unconst(world), to_buffer, buffer));
}

void kith_buffer_free(kith_buffer *buffer) {
    if (!buffer) return;
    const kith_allocator *from = &buffer->allocator;
    if (from->free) from->free(buffer->bytes, buffer->capacity, KITHI_ALIGN, from->ctx);
    *buffer = (kith_buffer){0};
}

typedef struct given_bytes {
    const void *bytes;
    size_t size;
} given_bytes;

static bool stream_bytes(const kith_stream *stream, void *ctx) {
    const given_bytes *given = ctx;
    return stream->write(given->bytes, given->size, stream->ctx) == given->size;
}

kith_status kith_replace_file(const kith_world *world, const char *path, const void *bytes,
                              size_t size) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(world, __func__,
                          kithi_check_given(world, path, "the path") &&
                              kithi_check_array(world, bytes, size, "bytes") &&
                              write_file(world, path, stream_bytes, &(given_bytes){bytes, size}));
}
