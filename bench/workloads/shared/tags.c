#include "workloads/shared/tags.h"

type_list tags_for(size_t limit) {
    size_t count = 0;
    while ((size_t)1 << count < limit) count++;
    return with_types((type_list){0}, FIRST_TAG, count);
}

void spawn_tagged(scene *stage, size_t index, size_t combination) {
    cohort part = stage->group;
    part.count = 1;
    for (size_t column = 0; column < part.types.count; column++)
        part.values[column] = (char *)part.values[column] + index * part.sizes[column];
    for (type_id bit = 0; combination >> bit; bit++) {
        if (!(combination >> bit & 1U)) continue;
        part.values[part.types.count] = stage->spare;
        part.types.ids[part.types.count++] = FIRST_TAG + bit;
    }
    stage->ops->spawn(stage->world, &part, stage->entities + index);
}
