#include "state/save/contents.h"

#include "state/element.h"
#include "storage/relations/names.h"

#include <float.h>

/* Marks a record as that of an entity, whose table is not known yet. While the lists are read,
 * its `row` is its position among the living. */
enum { ANY_TABLE = KITHI_OBJECT_TABLE + 1 };

/* Reads a count, and that many numbers. */
static const unsigned char *read_numbers(kithi_reader *in, uint32_t *count) {
    return kithi_read_u32(in, count) ? kithi_read_bytes(in, *count, KITHI_U32_SIZE) : NULL;
}

/* Each slot that is not retired is marked as claimed, until it is listed as free or as living. */
static bool read_generations(kithi_reader *in, kithi_entity_index *index, uint32_t *claimed) {
    uint32_t count = 0;
    const unsigned char *generations = read_numbers(in, &count);
    if (!generations ||
        !kithi_require(in, count && count <= KITHI_SLOT_LIMIT, "it has no slots, or too many"))
        return false;
    index->records.items = kithi_room_for(in, count, sizeof(kithi_record));
    if (!index->records.items) return false;
    index->records.count = count;
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint64_t generation = kithi_u32_at(generations, slot);
        if (!kithi_require(in, generation && generation <= KITHI_LAST_GENERATION,
                           "a generation is out of range"))
            return false;
        const bool is_usable = generation < KITHI_LAST_GENERATION;
        index->records.items[slot].word = generation << KITHI_GENERATION_SHIFT |
                                          (is_usable ? KITHI_CLAIMED_SLOT : KITHI_FREE_SLOT);
        *claimed += is_usable;
    }
    return true;
}

static bool settle_slot(const kithi_reader *in, kithi_entity_index *index, uint32_t slot,
                        uint32_t table, uint32_t row) {
    if (!kithi_require(in,
                       slot < index->records.count &&
                           kithi_record_table(&index->records.items[slot]) == KITHI_CLAIMED_SLOT,
                       "an entity or a free slot is listed twice, or does not exist"))
        return false;
    kithi_record_place(&index->records.items[slot], table, row);
    return true;
}

static bool read_slots(kithi_reader *in, kithi_contents *contents) {
    kithi_entity_index *index = &contents->image.entities;
    uint32_t claimed = 0;
    const unsigned char *free_slots =
        read_generations(in, index, &claimed) ? read_numbers(in, &index->free_count) : NULL;
    const unsigned char *living = free_slots ? read_numbers(in, &contents->living_count) : NULL;
    contents->living = living ? kithi_room_for(in, contents->living_count, sizeof(uint32_t)) : NULL;
    if (!contents->living) return false;

    index->first_free = KITHI_NONE;
    for (uint32_t i = index->free_count; i-- > 0; index->first_free = kithi_u32_at(free_slots, i)) {
        if (!settle_slot(in, index, kithi_u32_at(free_slots, i), KITHI_FREE_SLOT,
                         index->first_free))
            return false;
    }
    for (uint32_t i = 0; i < contents->living_count; i++) {
        contents->living[i] = kithi_u32_at(living, i);
        if (!settle_slot(in, index, contents->living[i], ANY_TABLE, i)) return false;
    }
    return kithi_require(in, index->free_count + contents->living_count == claimed,
                         "a slot is neither free nor in use") &&
           kithi_require(in, kithi_living_record(index, KITH_GLOBAL), "it lacks KITH_GLOBAL");
}

static double seconds_at(const unsigned char *bytes) {
    double seconds = 0;
    kithi_store_bits(&seconds, kithi_number_at(bytes, KITHI_U64_SIZE), KITHI_U64_SIZE);
    return seconds;
}

static bool read_clock(kithi_reader *in, double *time_owed) {
    const unsigned char *bytes = kithi_read_bytes(in, 1, KITHI_U64_SIZE);
    if (bytes) *time_owed = seconds_at(bytes);
    return bytes && kithi_require(in, *time_owed >= -DBL_MAX && *time_owed <= DBL_MAX,
                                  "its clock is not a number");
}

static bool find_entity(const kithi_reader *in, const kithi_contents *contents, uint32_t slot,
                        kith_entity *entity) {
    *entity = kithi_entity_in_slot(&contents->image.entities, slot);
    return kithi_require(in, *entity,
                         "a component, a pair or a name is of an entity that it does not have");
}

static bool find_sources(const kithi_reader *in, const kithi_contents *contents,
                         const kithi_saved_list *list, const unsigned char *slots) {
    kith_entity *entities = (void *)list->columns[0].data;
    for (uint32_t row = 0; row < list->part.count; row++) {
        kith_entity source = KITH_NULL;
        if (!find_entity(in, contents, kithi_u32_at(slots, row), &source)) return false;
        if (entities) entities[row] = source;
    }
    return true;
}

/* Cuts living sources into stretches. Without room for those, it only counts them. */
static void cut_stretches(const kithi_contents *contents, kithi_saved_list *list,
                          const unsigned char *slots) {
    const uint32_t rows = list->part.count;
    list->stretch_count = 0;
    for (uint32_t row = 0; row < rows; list->stretch_count++) {
        const uint32_t first = contents->image.entities.records.items[kithi_u32_at(slots, row)].row;
        const size_t most = kithi_min(rows - row, contents->living_count - first);
        uint32_t count = 1;
        while (count < most && kithi_u32_at(slots, row + count) == contents->living[first + count])
            count++;
        if (list->stretches) list->stretches[list->stretch_count] = (kithi_stretch){first, count};
        row += count;
    }
}

static bool find_stretches(kithi_reader *in, const kithi_contents *contents, kithi_saved_list *list,
                           const unsigned char *slots) {
    cut_stretches(contents, list, slots);
    list->stretches = kithi_room_for(in, list->stretch_count, sizeof *list->stretches);
    if (list->stretches) cut_stretches(contents, list, slots);
    return list->stretches != NULL;
}

bool kithi_reserve_notes(kithi_reader *in, kithi_contents *contents, size_t which) {
    uint32_t **notes = &contents->by_slot[which];
    if (!*notes)
        *notes = kithi_scratch_for(in, contents->image.entities.records.count, sizeof **notes);
    return *notes != NULL;
}

/* Appends each row to its list, in the order that the save gives. */
static bool link_lists(const kithi_reader *in, const kithi_contents *contents,
                       const kithi_saved_list *list, kithi_side side, const unsigned char *order) {
    kithi_pair_node *nodes = kithi_unconst(kithi_part_nodes(&list->part));
    uint32_t *first_row_of = contents->by_slot[0];
    const uint32_t count = list->part.count;
    for (uint32_t row = 0; row < count; row++) nodes[row].links[side].prev = KITHI_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = kithi_u32_at(order, i);
        if (!kithi_require(in, row < count && nodes[row].links[side].prev == KITHI_NONE,
                           "an order of pairs does not have each once"))
            return false;
        uint32_t *noted = &first_row_of[kithi_saved_slot(list, side, row)];
        kithi_append_node(nodes, side, *noted - 1, row);
        if (!*noted) *noted = row + 1;
    }
    for (uint32_t row = 0; row < count; row++) first_row_of[kithi_saved_slot(list, side, row)] = 0;
    return true;
}

/* `numbers` are the sources, the targets, and the order by each. */
static bool make_nodes(const kithi_reader *in, const kithi_contents *contents,
                       const kithi_saved_list *list, const unsigned char *numbers) {
    kithi_pair_node *nodes = kithi_unconst(kithi_part_nodes(&list->part));
    const size_t count = list->part.count;
    for (size_t row = 0; row < count; row++) {
        if (!find_entity(in, contents, kithi_u32_at(numbers, count + row), &nodes[row].target))
            return false;
    }
    return link_lists(in, contents, list, KITHI_SOURCE, numbers + 2 * count * KITHI_U32_SIZE) &&
           link_lists(in, contents, list, KITHI_TARGET, numbers + 3 * count * KITHI_U32_SIZE);
}

static kithi_slot_map *map_for(const kithi_type *type, kithi_content content) {
    if (!type->set) return NULL;
    if (!kithi_has_nodes(content)) return &type->set->index;
    return (content == KITHI_PAIRS ? type->pairs : type->shares)->firsts;
}

/* Adds a list whose columns are raw memory. NULL on failure. */
static kithi_saved_list *add_list(kithi_reader *in, kithi_contents *contents,
                                  const kithi_saved_type *saved, kithi_content content,
                                  uint32_t count) {
    kithi_saved_list *list = kithi_room_for(in, 1, sizeof *list);
    if (!list) return NULL;
    const bool has_nodes = kithi_has_nodes(content);
    const kithi_type *type = saved->type;
    *list = (kithi_saved_list){.next = contents->lists,
                               .type = type,
                               .rules = saved->rules,
                               .columns = {kithi_entity_column(), kithi_node_column()}};
    list->part = (kithi_part){.content = content,
                              .count = count,
                              .columns = list->columns,
                              .width = has_nodes ? 3 : 2,
                              .map = map_for(type, content)};
    list->columns[list->part.width - 1] =
        has_nodes ? kithi_pool_column(type) : kithi_column_for(type->desc.id, type);
    list->part.column_count = list->part.width - !kithi_saved_values(list)->size;
    for (uint32_t i = !list->part.map && !has_nodes; i < list->part.width; i++) {
        kithi_column *column = &list->columns[i];
        if (!column->size) continue;
        column->data =
            kithi_arena_take(&in->store->heap, &in->arena, kithi_bytes_for(count, column->size),
                             column->type->desc.align);
        if (!kithi_allocated(in->fault, column->data != NULL)) return NULL;
    }
    return contents->lists = list;
}

/* Reads the names. Their parents are left for the checks to find. */
static bool read_names(kithi_reader *in, kithi_saved_list *list) {
    kithi_name *names = (void *)list->columns[1].data;
    for (; list->owned < list->part.count; list->owned++) {
        kithi_saved_text text;
        if (!kithi_read_text(in, &text) ||
            !kithi_require(in, kithi_is_a_name(text.bytes, text.length), "a name holds a /"))
            return false;
        names[list->owned] =
            kithi_make_name(&in->store->heap, text.bytes, text.length,
                            kithi_part_entities(&list->part)[list->owned], KITH_NULL);
        if (!kithi_allocated(in->fault, names[list->owned].text != NULL)) return false;
    }
    return true;
}

/* Marks the objects of a shared type that is skipped. */
static bool skip_objects(kithi_reader *in, kithi_contents *contents, const unsigned char *slots,
                         uint32_t count) {
    contents->has_skipped_objects = true;
    for (uint32_t i = 0; i < count; i++) {
        kith_entity object = KITH_NULL;
        if (!find_entity(in, contents, kithi_u32_at(slots, i), &object) ||
            !kithi_require(in, object != KITH_GLOBAL, "KITH_GLOBAL is taken for an object"))
            return false;
        kithi_record *record = &contents->image.entities.records.items[kith_entity_slot(object)];
        kithi_record_place(record, KITHI_OBJECT_TABLE, record->row);
    }
    return true;
}

static bool read_list(kithi_reader *in, kithi_contents *contents, const kithi_saved_type *saved,
                      kithi_content content) {
    const bool has_nodes = kithi_has_nodes(content);
    const bool is_shared = saved->rules & KITHI_IS_SHARED;
    const size_t value_size = has_nodes && is_shared ? 0 : saved->layout.size;
    const size_t numbers_size = has_nodes ? 4 * KITHI_U32_SIZE : KITHI_U32_SIZE;
    uint32_t count = 0;
    if (!kithi_read_count(in, numbers_size + kithi_min(value_size, SIZE_MAX / 2), &count))
        return false;
    if (count == 0) return true;
    if (!kithi_require(in, is_shared || content != KITHI_SHARES,
                       "a type that is not shared has shares"))
        return false;
    const unsigned char *numbers = kithi_read_bytes(in, count, numbers_size);
    const unsigned char *values = in->at;
    if (value_size && !kithi_skip_values(in, &saved->layout, count)) return false;
    if (!saved->type) return !is_shared || has_nodes || skip_objects(in, contents, numbers, count);

    kithi_saved_list *list = add_list(in, contents, saved, content, count);
    if (!list) return false;
    if (!find_sources(in, contents, list, numbers)) return false;
    if (!list->part.map && !find_stretches(in, contents, list, numbers)) return false;
    if (has_nodes &&
        !(kithi_reserve_notes(in, contents, 0) && make_nodes(in, contents, list, numbers)))
        return false;
    list->bytes = value_size ? values : NULL;
    list->layout = value_size ? &saved->layout : NULL;
    return content != KITHI_NAMES || read_names(in, list);
}

static bool read_hidden_list(kithi_reader *in, kithi_contents *contents, kith_id id,
                             kithi_content content) {
    return read_list(in, contents,
                     &(kithi_saved_type){.type = kithi_known_type(&in->store->types, id)}, content);
}

static bool read_lists(kithi_reader *in, kithi_contents *contents, const kithi_saved_types *types) {
    for (uint32_t i = 0; i < types->count; i++) {
        if (!read_list(in, contents, &types->items[i], KITHI_PLAIN) ||
            !read_list(in, contents, &types->items[i], KITHI_PAIRS) ||
            !read_list(in, contents, &types->items[i], KITHI_SHARES))
            return false;
    }
    return read_hidden_list(in, contents, KITHI_UNRELEASED, KITHI_UNRELEASED_OBJECTS) &&
           read_hidden_list(in, contents, KITHI_NAME, KITHI_NAMES);
}

static bool is_a_duration(double seconds) {
    return seconds >= 0 && seconds <= DBL_MAX;
}

static bool read_timers(kithi_reader *in, const unsigned char *bytes, size_t size,
                        kithi_image *image) {
    const size_t count = size / KITHI_TIMER_SIZE;
    kithi_timer *timers = kithi_room_for(in, count, sizeof *timers);
    if (!timers || !kithi_require(in, size % KITHI_TIMER_SIZE == 0, "a timer is cut short"))
        return false;
    for (size_t i = 0; i < count; i++, bytes += KITHI_TIMER_SIZE) {
        const kithi_timer timer = {kithi_number_at(bytes, KITHI_U64_SIZE),
                                   seconds_at(bytes + KITHI_U64_SIZE),
                                   seconds_at(bytes + 2 * (size_t)KITHI_U64_SIZE)};
        if (!kithi_require(in,
                           timer.key > (i ? timers[i - 1].key : 0) &&
                               is_a_duration(timer.since_beat) && is_a_duration(timer.since_run) &&
                               (timer.since_beat > 0 || timer.since_run > 0),
                           "a timer is out of order, or out of range"))
            return false;
        timers[i] = timer;
    }
    image->timers = timers;
    image->timer_count = count;
    return true;
}

static bool read_enums(kithi_reader *in, const unsigned char *bytes,
                       const kithi_saved_types *types) {
    const unsigned char *end_of_save = in->end;
    in->end = in->at;
    in->at = bytes;
    const bool succeeded = kithi_read_enums(in, types);
    in->end = end_of_save;
    return succeeded;
}

/* `*kind` is that of the section before. */
static bool read_section(kithi_reader *in, uint32_t *kind, kithi_image *image,
                         const kithi_saved_types *types) {
    const uint32_t last_kind = *kind;
    uint32_t is_needed = 0;
    size_t size = 0;
    const unsigned char *bytes = kithi_read_u32(in, kind) && kithi_read_u8(in, &is_needed)
                                     ? kithi_read_block(in, &size)
                                     : NULL;
    if (!bytes || !kithi_require(in, *kind > last_kind, "its sections are out of order"))
        return false;
    if (*kind == KITHI_TIMERS_SECTION) return read_timers(in, bytes, size, image);
    if (*kind == KITHI_ENUMS_SECTION) return read_enums(in, bytes, types);
    return !is_needed || KITHI_FAIL(in->fault, KITHI_FAULT_NEWER_SECTION, .number = *kind);
}

static bool read_sections(kithi_reader *in, kithi_image *image, const kithi_saved_types *types) {
    uint32_t count = 0;
    if (in->version > KITHI_VERSION_WITHOUT_SECTIONS && !kithi_read_u32(in, &count)) return false;
    for (uint32_t kind = 0; count > 0; count--) {
        if (!read_section(in, &kind, image, types)) return false;
    }
    return true;
}

bool kithi_read_contents(kithi_reader *in, kithi_contents *contents) {
    kithi_saved_types types = {0};
    contents->image.store = in->store;
    if (!read_clock(in, &contents->image.time_owed) || !read_slots(in, contents) ||
        !kithi_read_types(in, &types) || !read_lists(in, contents, &types))
        return false;
    for (uint32_t i = 0; contents->has_skipped_objects && i < contents->living_count; i++)
        contents->image.entities.records.items[contents->living[i]].row = 0;
    return read_sections(in, &contents->image, &types) &&
           kithi_require(in, in->at == in->end, "it holds more than it counts");
}

void kithi_free_skipped_objects(kithi_contents *contents) {
    if (!contents->has_skipped_objects) return;
    kithi_entity_index *index = &contents->image.entities;
    for (uint32_t i = 0; i < contents->living_count; i++) {
        const kithi_record *record = &index->records.items[contents->living[i]];
        if (kithi_record_table(record) == KITHI_OBJECT_TABLE && (uint16_t)record->row == 0)
            kithi_retire_handle(index, kithi_entity_in_slot(index, contents->living[i]));
    }
    for (kithi_saved_list *list = contents->lists; list; list = list->next) {
        if (list->part.content != KITHI_UNRELEASED_OBJECTS) continue;
        kith_entity *objects = (void *)list->columns[0].data;
        const uint32_t count = list->part.count;
        list->part.count = 0;
        for (uint32_t row = 0; row < count; row++) {
            if (kithi_living_record(index, objects[row]))
                objects[list->part.count++] = objects[row];
        }
    }
}

void kithi_drop_contents(kithi_heap *heap, const kithi_contents *contents, bool are_values_taken) {
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) {
        void *values = kithi_saved_values(list)->data;
        if (list->part.content == KITHI_NAMES) {
            kithi_release_names(heap, values, list->owned);
        } else if (list->owned && !are_values_taken) {
            kithi_drop_values(list->type, values, list->owned);
        }
    }
}
