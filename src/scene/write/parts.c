#include "scene/write/parts.h"

#include <kith/entity.h>
#include <kith/object.h>

#include <stdlib.h>
#include <string.h>

typedef struct part {
    const kith_type_desc *type;
    bool is_relation;
    kithi_handles ids;
} part;

typedef struct part_list {
    part *items;
    size_t count;
} part_list;

static int compare_parts(const void *a, const void *b) {
    const part *first = a;
    const part *second = b;
    return first->is_relation != second->is_relation
               ? first->is_relation - second->is_relation
               : strcmp(first->type->name, second->type->name);
}

static part_list list_parts(const kithi_roster *roster, kith_entity entity) {
    kithi_handles ids = kithi_scene_list(roster->pool, kith_ids, roster->world, entity);
    part_list parts = {kithi_scene_take(roster->pool, ids.count * sizeof(part)), 0};
    if (!parts.items) return parts;
    while (ids.count) {
        const kithi_handles group = kithi_take_like_ids(&ids);
        const kith_type_desc *type = kith_type_info(roster->world, group.items[0]);
        if (type->id < KITH_CHILD_OF && !type->transient)
            parts.items[parts.count++] = (part){type, kith_id_target(group.items[0]) != 0, group};
    }
    qsort(parts.items, parts.count, sizeof(part), compare_parts);
    return parts;
}

bool kithi_scene_has_parts(kithi_scene_writer *writer, kith_entity entity) {
    return list_parts(&writer->roster, entity).count > 0;
}

/* A table keeps pairs by handle, which reading does not preserve, so they go in the text's order;
 * targets outside the scene come first, as they are. Sparse pairs have an order of their own. */
static void sort_pairs(const kithi_roster *roster, const part *pairs) {
    if (pairs->type->storage == KITH_STORAGE_SPARSE || pairs->ids.count < 2) return;
    struct ranked {
        uint64_t key;
        kith_id id;
    } *ranked = kithi_scene_take(roster->pool, pairs->ids.count * sizeof *ranked);
    if (!ranked) return;
    for (size_t i = 0; i < pairs->ids.count; i++) {
        const kith_id id = pairs->ids.items[i];
        const uint64_t rank = kithi_roster_entry_of(roster, kith_id_target(id)).rank;
        ranked[i] = (struct ranked){rank << 32 | i, id};
    }
    qsort(ranked, pairs->ids.count, sizeof *ranked, kithi_compare_handles);
    for (size_t i = 0; i < pairs->ids.count; i++) pairs->ids.items[i] = ranked[i].id;
}

static void write_relation(kithi_scene_writer *writer, const kithi_where *where, kith_entity entity,
                           const part *pairs) {
    kithi_printer *printer = &writer->printer;
    const kith_type_desc *type = pairs->type;
    if (entity == KITH_GLOBAL && !kithi_check_global_relation(printer->pool->mistake, where, type))
        return;
    const bool has_values = type->size && !type->shared;
    if (!has_values && pairs->ids.count == 1) {
        kithi_print_reference(&writer->roster, printer, where, kith_id_target(pairs->ids.items[0]));
        return;
    }
    sort_pairs(&writer->roster, pairs);
    kithi_print_open(printer, has_values ? "{" : "[", KITHI_LINE_EACH);
    for (size_t i = 0; i < pairs->ids.count; i++) {
        const kith_id id = pairs->ids.items[i];
        kithi_print_item(printer);
        kithi_print_reference(&writer->roster, printer, where, kith_id_target(id));
        if (!has_values) continue;
        kithi_print_raw(printer, ": ");
        kithi_scene_write_value(writer, KITHI_AT_INDEX(where, i), entity, id);
    }
    kithi_print_close(printer, has_values ? "}" : "]");
}

static void write_component(kithi_scene_writer *writer, const kithi_where *where,
                            kith_entity entity, const kith_type_desc *type) {
    const kith_world *world = writer->roster.world;
    const kith_entity object =
        type->shared ? kith_shared_object(world, entity, type->id) : KITH_NULL;
    if (object) {
        kithi_print_reference(&writer->roster, &writer->printer, where, object);
    } else {
        kithi_scene_write_value(writer, where, entity, type->id);
    }
}

static void write_part(kithi_scene_writer *writer, const kithi_where *outer, kith_entity entity,
                       const part *which) {
    const char *name = which->type->name;
    const kithi_where *where = KITHI_AT_KEY(outer, name);
    const bool is_ambiguous =
        kithi_keyword_of(name) != KITHI_NO_KEYWORD || kithi_without_prefix(name) != name;
    kithi_print_key(&writer->printer, is_ambiguous ? KITHI_TYPE_PREFIX : "", where);
    if (which->is_relation) {
        write_relation(writer, where, entity, which);
    } else {
        write_component(writer, where, entity, which->type);
    }
}

void kithi_scene_write_keyword(kithi_printer *printer, kithi_keyword keyword) {
    kithi_print_key(printer, "", KITHI_AT_KEY(NULL, kithi_spelling_of(keyword)));
}

void kithi_scene_write_parts(kithi_scene_writer *writer, const kithi_where *where,
                             kith_entity entity) {
    const part_list parts = list_parts(&writer->roster, entity);
    size_t at = 0;
    for (; at < parts.count && !parts.items[at].is_relation; at++)
        write_part(writer, where, entity, &parts.items[at]);
    if (at == parts.count) return;

    const kithi_where *at_pairs = KITHI_AT_KEY(where, kithi_spelling_of(KITHI_KEY_PAIRS));
    kithi_scene_write_keyword(&writer->printer, KITHI_KEY_PAIRS);
    kithi_print_open(&writer->printer, "{", KITHI_LINE_EACH);
    for (; at < parts.count; at++) write_part(writer, at_pairs, entity, &parts.items[at]);
    kithi_print_close(&writer->printer, "}");
}
