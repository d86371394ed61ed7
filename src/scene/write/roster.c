#include "scene/write/roster.h"

#include "scene/format.h"

#include <kith/entity.h>
#include <kith/name.h>
#include <kith/relation.h>
#include <kith/scene.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

kithi_brief kithi_label_of(const kith_world *world, kith_entity entity) {
    char line[2 * sizeof(kithi_brief)];
    kith_describe(world, entity, line, sizeof line);
    char *ids = strstr(line, " [");
    if (ids) *ids = '\0';
    return kithi_brief_of(line);
}

kithi_roster_entry kithi_roster_entry_of(const kithi_roster *roster, kith_entity entity) {
    const uint32_t slot = kith_entity_slot(entity);
    return slot < roster->slot_capacity ? roster->by_slot[slot] : (kithi_roster_entry){0};
}

/* The entry to change; NULL on failure. */
static kithi_roster_entry *entry_for(kithi_roster *roster, kith_entity entity) {
    const size_t slot = kith_entity_slot(entity);
    kithi_roster_entry *entries = kithi_scene_grow(
        roster->pool, roster->by_slot, &roster->slot_capacity, slot + 1, sizeof *entries);
    if (!entries) return NULL;
    roster->by_slot = entries;
    return &entries[slot];
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_SCENE_MAX_DEPTH */
static bool enrol_trees(kithi_roster *roster, kithi_handles roots, size_t depth) {
    kithi_mistake *mistake = roster->pool->mistake;
    for (size_t i = 0; i < roots.count; i++) {
        kithi_roster_entry *entry = entry_for(roster, roots.items[i]);
        if (!entry) return false;
        entry->rank = ++roster->entity_count;
        if (!kithi_check_entity_count(mistake, NULL, roster->entity_count) ||
            !kithi_check_scene_depth(mistake, NULL, depth) ||
            !enrol_trees(
                roster,
                kithi_scene_list(roster->pool, kith_children, roster->world, roots.items[i]),
                depth + 1))
            return false;
    }
    return roots.items != NULL;
}

static kithi_handles list_roots(kithi_roster *roster) {
    const kith_world *world = roster->world;
    roster->all = kithi_scene_list(roster->pool, kithi_all_entities, world, KITH_NULL);
    kithi_handles roots = {kithi_scene_take(roster->pool, roster->all.count * sizeof(uint64_t)), 0};
    if (!roster->all.items || !roots.items) return (kithi_handles){0};
    for (size_t i = 0; i < roster->all.count; i++) {
        const kith_entity entity = roster->all.items[i];
        if (!kith_parent(world, entity) && !kithi_is_shared_object(world, entity))
            roots.items[roots.count++] = entity;
    }
    return roots;
}

bool kithi_draw_up_roster(kithi_roster *roster) {
    roster->tops = roster->root ? (kithi_handles){&roster->root, 1} : list_roots(roster);
    return enrol_trees(roster, roster->tops, 1);
}

static void enrol_object(kithi_roster *roster, kith_entity object) {
    kithi_handles *objects = &roster->objects;
    if (!kithi_check_entity_count(roster->pool->mistake, NULL,
                                  roster->entity_count + objects->count + 1))
        return;
    uint64_t *items = kithi_scene_grow(roster->pool, objects->items, &roster->object_capacity,
                                       objects->count + 1, sizeof *items);
    if (!items) return;
    objects->items = items;
    items[objects->count++] = object;
}

/* The id of an object or of one of the scene's entities, which it gets now if it has none. */
static uint32_t id_for(kithi_roster *roster, kith_entity target) {
    kithi_roster_entry *entry = entry_for(roster, target);
    if (!entry) return 0;
    if (entry->id) return entry->id;
    if (!entry->rank) enrol_object(roster, target);
    return entry->id = ++roster->id_count;
}

void kithi_enrol_other_objects(kithi_roster *roster) {
    for (size_t i = 0; i < roster->all.count; i++) {
        if (kithi_is_shared_object(roster->world, roster->all.items[i]))
            id_for(roster, roster->all.items[i]);
    }
}

void kithi_print_id(kithi_printer *printer, const char *prefix, uint32_t id) {
    char text[sizeof "\"#4294967295\""];
    snprintf(text, sizeof text, "\"%s%" PRIu32 "\"", prefix, id);
    kithi_print_raw(printer, text);
}

/* The names from an entity up to `top`, or up to a root if that is KITH_NULL. Gives how many there
 * are, or 0 if one is lacking. */
static size_t gather_names(const kith_world *world, kith_entity entity, kith_entity top,
                           const char *names[KITH_SCENE_MAX_DEPTH]) {
    size_t count = 0;
    for (; entity; entity = entity == top ? KITH_NULL : kith_parent(world, entity)) {
        const char *name = kith_name(world, entity);
        if (!name || count == KITH_SCENE_MAX_DEPTH) return 0;
        names[count++] = name;
    }
    return count;
}

static void print_path(kithi_printer *printer, const kithi_where *where, const char *opening,
                       const char *const *names, size_t count) {
    kithi_print_raw(printer, opening);
    while (count-- > 0) {
        kithi_print_escaped(printer, where, names[count]);
        kithi_print_raw(printer, count ? "/" : "\"");
    }
}

void kithi_print_reference(kithi_roster *roster, kithi_printer *printer, const kithi_where *where,
                           kith_entity target) {
    const kith_world *world = roster->world;
    const bool is_inside = kithi_roster_entry_of(roster, target).rank != 0;
    const char *names[KITH_SCENE_MAX_DEPTH];
    const size_t count = gather_names(world, target, is_inside ? roster->root : KITH_NULL, names);
    if (target == KITH_GLOBAL) {
        kithi_print_string(printer, where, KITHI_ID_MARK KITHI_GLOBAL_ID);
    } else if (count && !(is_inside && names[count - 1][0] == *KITHI_ID_MARK)) {
        print_path(printer, where, is_inside ? "\"" : "\"/", names, count);
    } else if (is_inside || kithi_is_shared_object(world, target)) {
        kithi_print_id(printer, KITHI_ID_MARK, id_for(roster, target));
    } else {
        kithi_note_mistake(roster->pool->mistake, KITH_ERR_MISSING, where,
                           "%s is outside the tree, and no path of names leads to it",
                           kithi_label_of(world, target).text);
    }
}
