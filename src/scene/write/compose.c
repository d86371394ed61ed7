#include "scene/write/compose.h"

#include "scene/write/parts.h"

#include <kith/entity.h>
#include <kith/name.h>
#include <kith/relation.h>
#include <kith/scene.h>

static void write_setting(kithi_scene_writer *writer, kith_entity entity, kith_id tag,
                          kithi_keyword keyword) {
    const kith_world *world = writer->roster.world;
    const bool has_tag = kith_has(world, entity, tag);
    /* The parent of a tree's root is not in the scene. */
    if (entity == writer->roster.root ? !has_tag : !kithi_departs_from_parent(world, entity, tag))
        return;
    kithi_scene_write_keyword(&writer->printer, keyword);
    kithi_print_raw(&writer->printer, has_tag ? "true" : "false");
}

static void write_base(kithi_scene_writer *writer, const kithi_where *outer, kith_entity entity) {
    kithi_roster *roster = &writer->roster;
    const kith_entity base = kith_target(roster->world, entity, KITH_IS_A);
    if (!base) return;
    kithi_mistake *mistake = roster->pool->mistake;
    const kithi_where *where = KITHI_AT_KEY(outer, kithi_spelling_of(KITHI_KEY_IS_A));
    if (kithi_type_hides_is_a(roster->world))
        kithi_note_mistake(mistake, KITH_ERR_TYPE, where, "a type has the name of this key");
    size_t depth = 1;
    for (kith_entity above = base; above && kithi_roster_entry_of(roster, above).rank;
         above = kith_target(roster->world, above, KITH_IS_A)) {
        if (!kithi_check_scene_depth(mistake, where, ++depth)) return;
    }
    kithi_scene_write_keyword(&writer->printer, KITHI_KEY_IS_A);
    kithi_print_reference(roster, &writer->printer, where, base);
}

static void write_own_keys(kithi_scene_writer *writer, kith_entity entity) {
    kithi_printer *printer = &writer->printer;
    const kithi_brief label = kithi_label_of(writer->roster.world, entity);
    const kithi_where *where = KITHI_AT_KEY(NULL, label.text);
    const char *name = kith_name(writer->roster.world, entity);
    const uint32_t id = kithi_roster_entry_of(&writer->roster, entity).id;
    if (name) {
        kithi_scene_write_keyword(printer, KITHI_KEY_NAME);
        kithi_print_string(printer, KITHI_AT_KEY(where, kithi_spelling_of(KITHI_KEY_NAME)), name);
    }
    if (id) {
        kithi_scene_write_keyword(printer, KITHI_KEY_ID);
        kithi_print_id(printer, "", id);
    }
    write_base(writer, where, entity);
    write_setting(writer, entity, KITH_PREFAB, KITHI_KEY_PREFAB);
    write_setting(writer, entity, KITH_DISABLED, KITHI_KEY_DISABLED);
    kithi_scene_write_parts(writer, where, entity);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_SCENE_MAX_DEPTH */
static void write_entities(kithi_scene_writer *writer, kithi_handles entities) {
    kithi_printer *printer = &writer->printer;
    kithi_print_open(printer, "[", KITHI_LINE_EACH);
    for (size_t i = 0; i < entities.count && kithi_is_printing(printer); i++) {
        kithi_print_item(printer);
        kithi_print_open(printer, "{", KITHI_LINE_EACH);
        write_own_keys(writer, entities.items[i]);
        const kithi_handles children =
            kithi_scene_list(printer->pool, kith_children, writer->roster.world, entities.items[i]);
        if (children.count) {
            kithi_scene_write_keyword(printer, KITHI_KEY_CHILDREN);
            write_entities(writer, children);
        }
        kithi_print_close(printer, "}");
    }
    kithi_print_close(printer, "]");
}

static void write_global(kithi_scene_writer *writer) {
    const kith_world *world = writer->roster.world;
    const kithi_where *where = KITHI_AT_KEY(NULL, "global");
    if (kith_name(world, KITH_GLOBAL) || kith_children(world, KITH_GLOBAL, NULL, 0) ||
        kith_target(world, KITH_GLOBAL, KITH_IS_A) || kith_has(world, KITH_GLOBAL, KITH_PREFAB) ||
        kith_has(world, KITH_GLOBAL, KITH_DISABLED)) {
        kithi_note_mistake(
            writer->printer.pool->mistake, KITH_ERR_TYPE, where,
            "a scene cannot give KITH_GLOBAL a name, children, a base or a built-in tag");
    }
    if (!kithi_scene_has_parts(writer, KITH_GLOBAL)) return;
    kithi_print_key(&writer->printer, "", where);
    kithi_print_open(&writer->printer, "{", KITHI_LINE_EACH);
    kithi_scene_write_parts(writer, where, KITH_GLOBAL);
    kithi_print_close(&writer->printer, "}");
}

/* The list grows while it is written, if one object mentions another. */
static void write_objects(kithi_scene_writer *writer) {
    kithi_printer *printer = &writer->printer;
    const kithi_roster *roster = &writer->roster;
    kithi_print_key(printer, "", KITHI_AT_KEY(NULL, "objects"));
    kithi_print_open(printer, "{", KITHI_LINE_EACH);
    for (size_t i = 0; i < roster->objects.count; i++) {
        const kith_entity object = roster->objects.items[i];
        const kithi_brief label = kithi_label_of(roster->world, object);
        kithi_print_item(printer);
        kithi_print_id(printer, "", kithi_roster_entry_of(roster, object).id);
        kithi_print_raw(printer, ": ");
        kithi_print_open(printer, "{", KITHI_ONE_LINE);
        kithi_scene_write_parts(writer, KITHI_AT_KEY(NULL, label.text), object);
        kithi_print_close(printer, "}");
    }
    kithi_print_close(printer, "}");
}

static void write_scene(kithi_scene_writer *writer) {
    _Static_assert(KITH_SCENE_VERSION == 1, "the version is spelled out below");
    kithi_printer *printer = &writer->printer;
    kithi_print_open(printer, "{", KITHI_LINE_EACH);
    kithi_print_key(printer, "", KITHI_AT_KEY(NULL, "version"));
    kithi_print_raw(printer, "1");
    if (!writer->roster.root) write_global(writer);
    kithi_print_key(printer, "", KITHI_AT_KEY(NULL, "entities"));
    write_entities(writer, writer->roster.tops);
    kithi_enrol_other_objects(&writer->roster);
    if (writer->roster.objects.count) write_objects(writer);
    kithi_print_close(printer, "}");
    kithi_print_raw(printer, "\n");
}

bool kithi_compose_scene(kithi_scene_pool *pool, const kith_world *world, kith_entity root,
                         kithi_scene_text *text) {
    kithi_scene_writer writer = {.roster = {.world = world, .root = root, .pool = pool},
                                 .printer.pool = pool};
    if (root == KITH_GLOBAL)
        return KITHI_MISTAKE(pool->mistake, ARGUMENT, NULL, "KITH_GLOBAL cannot be the root");
    if (!kithi_check_anchor(pool->mistake, world, root, "root") ||
        !kithi_draw_up_roster(&writer.roster))
        return false;
    write_scene(&writer);
    /* An entity may have got its id after it was written. Now all ids are known. */
    if (writer.roster.id_count > writer.roster.objects.count) {
        writer.printer.size = writer.expansion = 0;
        write_scene(&writer);
    }
    *text = (kithi_scene_text){writer.printer.text, writer.printer.size};
    return kithi_is_printing(&writer.printer) &&
           kithi_check_value_count(pool->mistake, text->bytes, text->size);
}
