/* An image: the primary state of a world, as its entity index and the rows of its tables, sets and
 * pools. Everything else in a store can be rebuilt from that.
 *
 * A snapshot keeps one, a load builds one, and a live world can be looked at as one. So the hash,
 * the diff and the restore are each written once.
 *
 * A part is the rows of one table, set or pool. A strip is what a part holds of one id, and looks
 * the same in any storage. Rollback copies parts; the hash, a diff and a save read strips. */
#ifndef KITHI_STATE_IMAGE_H
#define KITHI_STATE_IMAGE_H

#include "storage/access.h"
#include "world/view.h"

/* What the rows of a part or a strip are. Strips are saved and compared in this order, and these
 * numbers go into the hash. */
typedef enum kithi_content {
    KITHI_PLAIN,
    KITHI_PAIRS,
    KITHI_SHARES,
    KITHI_UNRELEASED_OBJECTS,
    KITHI_NAMES,
    KITHI_TABLE /* a part that has a strip for each of its ids */
} kithi_content;

/* The rows of one table, set or pool, which are not empty. */
typedef struct kithi_part {
    kithi_content content;
    uint32_t count;
    const kithi_column *columns;
    uint32_t column_count; /* those that have data */
    uint32_t width;        /* with the tags */
    kithi_slot_map *map;   /* a set's, or that of a pool's sources */
    uint32_t hashed_pairs; /* how many of a pool's are in its `by_pair` */

    /* Of a table. */
    uint32_t number;           /* as the image's records have it; 0 if they do not */
    kithi_signature signature; /* not in the image of a live world */
    uint64_t hash;

    /* Noted by an install, as it reserves. */
    kithi_table *table;    /* the world's of this signature */
    uint32_t first_change; /* the first row that the world's set or pool has otherwise */
} kithi_part;

typedef struct kithi_image {
    const kithi_store *store; /* whose types it has */
    kithi_entity_index entities;
    double time_owed;
    const kithi_timer *timers; /* see schedule/timer.h */
    size_t timer_count;

    /* The tables in the order of filling; then the sets and pools, by their maps' numbers. */
    kithi_part *parts;
    size_t table_count, part_count;

    /* A live image has no `parts`: a walk reads them from the store. Until it has an `order`, its
     * tables come by number, which no result may depend on. */
    bool is_live;
    const uint64_t *order; /* the low half of each item is a table's number */
} kithi_image;

/* The image of a live world, which is good until the world changes. */
kithi_image kithi_live_image(const kithi_core *core);

/* Walks the parts; `*position` starts at 0. False at the end. */
bool kithi_next_part(const kithi_image *image, size_t *position, kithi_part *part);

static inline size_t kithi_size_of_order(const kithi_store *store) {
    return 2 * sizeof(uint64_t) * store->tables.numbers.used_count;
}

/* Makes the walks of a live image take its tables in the order of filling. `order` is room of
 * kithi_size_of_order() bytes, which must outlast them. */
void kithi_order_tables(kithi_image *live, uint64_t *order);

/* Whether a slot map indexes a set or a pool that is not empty. Asking its pages first makes an
 * unused type cost one look. */
static inline bool kithi_has_rows_behind(const kithi_slot_map *map) {
    return map->pages.count && !kithi_maps_targets(map) && kithi_rows_behind(map)->count;
}

/* The part of a slot map that kithi_rows_behind() has rows for. They may be empty. */
kithi_part kithi_part_behind(kithi_slot_map *map);

/* Whether a content is that of a pool, whose second column is the nodes of its lists. */
static inline bool kithi_has_nodes(kithi_content content) {
    return content == KITHI_PAIRS || content == KITHI_SHARES;
}

/* The first column of users' values. Those before it are the part's structure: its entities, and
 * its nodes or names. */
static inline uint32_t kithi_first_value_column(const kithi_part *part) {
    return kithi_has_nodes(part->content) || part->content == KITHI_NAMES ? 2 : 1;
}

static inline const kith_entity *kithi_part_entities(const kithi_part *part) {
    return (const void *)part->columns[0].data;
}

/* The nodes of a part that is a pool's. */
static inline const kithi_pair_node *kithi_part_nodes(const kithi_part *part) {
    return (const void *)part->columns[1].data;
}

/* The source or the target of a row. A set has only sources. */
static inline kith_entity kithi_endpoint(const kithi_part *part, kithi_side side, uint32_t row) {
    if (side == KITHI_SOURCE) return kithi_part_entities(part)[row];
    return kithi_part_nodes(part)[row].target;
}

/* The rows of a part, as far as they concern one id, or all the pairs of a pool. */
typedef struct kithi_strip {
    kithi_content content;
    uint32_t count;
    const kith_entity *entities;
    const kithi_column *values;
    const kithi_pair_node *nodes; /* NULL unless it is of a pool */
} kithi_strip;

/* Walks the strips of a part; `*column` starts at 0. False at the end. */
bool kithi_next_strip(const kithi_part *part, uint32_t *column, kithi_strip *strip);

/* The target of a pair or the object of a share; else KITH_NULL. */
static inline kith_entity kithi_strip_target(const kithi_strip *strip, uint32_t row) {
    return strip->nodes ? strip->nodes[row].target : kith_id_target(strip->values->id);
}

/* The sibling that follows a child; for any other row, KITH_NULL. */
static inline kith_entity kithi_strip_sibling(const kithi_strip *strip, uint32_t row) {
    if (strip->values->id != KITH_CHILD_OF || !strip->nodes) return KITH_NULL;
    const uint32_t next = strip->nodes[row].links[KITHI_TARGET].next;
    return next == KITHI_NONE ? KITH_NULL : strip->entities[next];
}

/* A strip's topic is its type and its content. This orders topics, of one world or two, by the
 * type's name and then the content, with the hidden types last. */
int kithi_compare_topics(const kithi_type *a, kithi_content of_a, const kithi_type *b,
                         kithi_content of_b);

#endif
