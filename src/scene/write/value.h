/* Prints a value by its members, on one line. */
#ifndef KITHI_SCENE_WRITE_VALUE_H
#define KITHI_SCENE_WRITE_VALUE_H

#include "scene/write/roster.h"

#include <kith/type.h>

/* Both have the same pool, which takes every mistake. */
typedef struct kithi_scene_writer {
    kithi_roster roster;
    kithi_printer printer;
    size_t expansion; /* see kithi_count_expansion() */
} kithi_scene_writer;

/* Of an id that the entity has. A tag has no value, and is printed as true. */
void kithi_scene_write_value(kithi_scene_writer *writer, const kithi_where *where,
                             kith_entity entity, kith_id id);

#endif
