/* A scene's text, cut into fragments that jansson can parse one at a time, since its tree of the
 * whole would take sixteen times the memory of the text.
 *
 * The first fragment is the whole text, and each of the others an entity, in the order of the text.
 * A fragment has a gap where the items of its "entities" or "children" are, which so reads as an
 * empty array. Cutting only matches quotes and brackets, and leaves all judging to jansson: if
 * every fragment is sound JSON, so is the text. */
#ifndef KITHI_SCENE_READ_FRAGMENT_H
#define KITHI_SCENE_READ_FRAGMENT_H

#include "scene/format.h"
#include "scene/pool.h"

/* Offsets in the text, in this order. Without a gap, the last three are the same. */
typedef struct kithi_fragment {
    uint32_t start, gap_start, gap_end, end;
} kithi_fragment;

typedef struct kithi_fragments {
    kithi_scene_text text;
    kithi_fragment *items;
    size_t count, capacity;
} kithi_fragments;

static inline kithi_fragment kithi_whole_fragment(kithi_scene_text text) {
    const uint32_t end = (uint32_t)text.size;
    return (kithi_fragment){0, end, end, end};
}

/* Cuts `all->text`, which is UTF-8 within the limits. One that cannot be cut, as when it has a
 * mistake, is left as one fragment. False if memory runs out. */
bool kithi_cut_text(kithi_scene_pool *pool, kithi_fragments *all);

/* Whether there is a fragment of this number, and it lies in the gap of `outer`. */
static inline bool kithi_is_in_gap(const kithi_fragments *all, size_t number,
                                   const kithi_fragment *outer) {
    return number < all->count && all->items[number].start < outer->gap_end;
}

#endif
