#include "scene/write/value.h"

#include "library/layout.h"
#include "scene/format.h"
#include "scene/write/number.h"

#include <kith/entity.h>

#include <string.h>

static void write_text(kithi_printer *printer, const kithi_where *where, const char *field,
                       size_t room) {
    if (memchr(field, '\0', room)) {
        kithi_print_string(printer, where, field);
    } else {
        kithi_note_mistake(printer->pool->mistake, KITH_ERR_FORMAT, where,
                           "the text fills its array, and has no NUL");
    }
}

/* A dead handle names nothing, now or ever, and so is as good as null. */
static void write_entity(kithi_scene_writer *writer, const kithi_where *where, const char *field) {
    kith_entity entity = KITH_NULL;
    memcpy(&entity, field, sizeof entity);
    if (kith_alive(writer->roster.world, entity)) {
        kithi_print_reference(&writer->roster, &writer->printer, where, entity);
    } else {
        kithi_print_raw(&writer->printer, "null");
    }
}

static void write_number(kithi_scene_writer *writer, const kithi_where *where,
                         const kith_member *member, const char *field) {
    const kith_type_desc *type = kithi_enum_named_by(writer->roster.world, member);
    const char *name = type ? kithi_name_of_number(type, member->kind, field) : NULL;
    if (name) {
        kithi_print_string(&writer->printer, where, name);
    } else {
        kithi_scene_write_number(&writer->printer, member->kind, field);
    }
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than KITH_MAX_NESTING */

static void write_struct(kithi_scene_writer *writer, const kithi_where *where,
                         const kith_type_desc *type, const char *value);

static void write_element(kithi_scene_writer *writer, const kithi_where *where,
                          const kith_member *member, const char *field) {
    kithi_printer *printer = &writer->printer;
    switch (member->kind) {
    case KITH_BOOL: kithi_print_raw(printer, *field ? "true" : "false"); break;
    case KITH_CHARS: write_text(printer, where, field, kithi_element_count(member)); break;
    case KITH_ENTITY: write_entity(writer, where, field); break;
    case KITH_STRUCT:
        write_struct(writer, where, kith_type_info(writer->roster.world, member->type), field);
        break;
    default: write_number(writer, where, member, field); break;
    }
}

static void write_member(kithi_scene_writer *writer, const kithi_where *where,
                         const kith_member *member, const char *value) {
    if (!kithi_is_json_array(member)) {
        write_element(writer, where, member, value + member->offset);
        return;
    }
    kithi_print_open(&writer->printer, "[", KITHI_ONE_LINE);
    for (size_t i = 0; i < member->count && kithi_is_printing(&writer->printer); i++) {
        kithi_print_item(&writer->printer);
        write_element(writer, KITHI_AT_INDEX(where, i), member,
                      value + kithi_element_offset(writer->roster.world, member, i));
    }
    kithi_print_close(&writer->printer, "]");
}

static void write_struct(kithi_scene_writer *writer, const kithi_where *where,
                         const kith_type_desc *type, const char *value) {
    if (type->constant_count) {
        write_number(writer, where, type->members, value);
        return;
    }
    if (!type->member_count) {
        kithi_note_mistake(writer->printer.pool->mistake, KITH_ERR_TYPE, where,
                           "%s has no described members; describe them, or make it transient",
                           KITHI_BRIEF(type->name));
    }
    kithi_print_open(&writer->printer, "{", KITHI_ONE_LINE);
    for (size_t i = 0; i < type->member_count; i++) {
        const kithi_where *at_member = KITHI_AT_KEY(where, type->members[i].name);
        kithi_print_key(&writer->printer, "", at_member);
        write_member(writer, at_member, &type->members[i], value);
    }
    kithi_print_close(&writer->printer, "}");
}

/* NOLINTEND(misc-no-recursion) */

void kithi_scene_write_value(kithi_scene_writer *writer, const kithi_where *where,
                             kith_entity entity, kith_id id) {
    if (!kithi_is_printing(&writer->printer)) return;
    const kith_world *world = writer->roster.world;
    kithi_mistake *mistake = writer->printer.pool->mistake;
    const kith_type_desc *type = kith_type_info(world, id);
    const char *value = type->size ? kith_get(world, entity, id) : NULL;
    if (!type->size) {
        kithi_print_raw(&writer->printer, "true");
    } else if (!value) {
        /* A work item may not read a type that its run writes. */
        kithi_note_reported(mistake, kith_last_error(world));
    } else if (type->hooks.drop || type->hooks.save) {
        kithi_note_mistake(mistake, KITH_ERR_TYPE, where,
                           "it has a drop or a save hook, so its members may not be all it holds");
    } else if (kithi_count_expansion(mistake, where, &writer->expansion, type->size)) {
        write_struct(writer, where, type, value);
    }
}
