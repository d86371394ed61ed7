/* Who is in a scene that is being written, and how it refers to them.
 *
 * An entity is referred to by its path. An object, or an entity that has no path, gets an id when
 * it is first mentioned; so ids depend on the text alone, and not on handles. */
#ifndef KITHI_SCENE_WRITE_ROSTER_H
#define KITHI_SCENE_WRITE_ROSTER_H

#include "scene/handles.h"
#include "scene/write/printer.h"

typedef struct kithi_roster_entry {
    uint32_t rank; /* its place in the text, from 1; 0 if it is not an entity of the scene */
    uint32_t id;   /* 0 if it has none */
} kithi_roster_entry;

/* Start with `world`, `root` and `pool` set. */
typedef struct kithi_roster {
    const kith_world *world;
    kith_entity root; /* KITH_NULL for the whole world */
    kithi_scene_pool *pool;
    kithi_handles tops;    /* the scene's "entities" */
    kithi_handles objects; /* those that have an id, in its order */
    kithi_handles all;     /* the world's entities and objects, if the whole world is written */
    kithi_roster_entry *by_slot;
    size_t slot_capacity, object_capacity;
    uint32_t entity_count, id_count;
} kithi_roster;

/* Finds the scene's entities, and checks their number and depth. */
bool kithi_draw_up_roster(kithi_roster *roster);

kithi_roster_entry kithi_roster_entry_of(const kithi_roster *roster, kith_entity entity);

/* Gives ids to the objects of a whole world that nothing has mentioned. */
void kithi_enrol_other_objects(kithi_roster *roster);

/* Prints the string that leads to a living entity or object. */
void kithi_print_reference(kithi_roster *roster, kithi_printer *printer, const kithi_where *where,
                           kith_entity target);

/* Prints an id as a string, after a prefix. */
void kithi_print_id(kithi_printer *printer, const char *prefix, uint32_t id);

/* An entity as messages name it, such as `bob (3v1)`: the first step of a mistake's place. */
kithi_brief kithi_label_of(const kith_world *world, kith_entity entity);

#endif
