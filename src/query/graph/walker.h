/* A walker follows relations, and owns the memory that this takes: lists of entities, and a memo.
 *
 * The memo has a cell for each key and slot, in small pages that are made when they are first
 * needed. It remembers where a search from an entity has led, and which entities a walk has met.
 * Each cursor has its own walker, so work items and observers can search while the store's marks
 * are in use. All its memory is for one run.
 *
 * Once memory or the run's effort has run out, `has_failed` stays set and nothing that the walker
 * finds is right. */
#ifndef KITHI_QUERY_GRAPH_WALKER_H
#define KITHI_QUERY_GRAPH_WALKER_H

#include "base/arena.h"
#include "query/compile/plan.h"

enum { KITHI_MEMO_PAGE = 64 };

/* Zero at first. */
typedef union kithi_memo_cell {
    const struct kithi_answer *answer;
    size_t walk; /* the number of the latest that has met the entity */
} kithi_memo_cell;

typedef struct kithi_memo_page {
    struct kithi_memo_page *next; /* in its bucket */
    uint64_t key;                 /* with the page's number in its low bits */
    kithi_memo_cell cells[KITHI_MEMO_PAGE];
} kithi_memo_page;

typedef struct kithi_walker {
    const kithi_store *store;
    kithi_heap *heap;
    kithi_arena arena; /* for lists */
    kithi_arena memo;
    kithi_memo_page **buckets;
    size_t page_count;
    unsigned bucket_bits;
    size_t walks;
    struct kithi_frame *frames; /* of a depth-first search, kept for the next */
    size_t budget;              /* how many more entities it may list */
    uint64_t effort;            /* how many more candidates the whole run may try */
    bool has_failed, is_spent;
} kithi_walker;

static inline void kithi_forget_lists(kithi_walker *walker) {
    kithi_arena_rewind(&walker->arena, walker->arena.start);
    walker->frames = NULL;
    walker->budget = SIZE_MAX;
}

/* Forgets the last run, and keeps its memory. */
void kithi_reset_walker(kithi_walker *walker, const kithi_store *store);

/* Counts candidates against the run's effort. False if that has run out. */
KITHI_HOT bool kithi_spend_effort(kithi_walker *walker, size_t candidates) {
    if (!KITHI_UNLIKELY(candidates > walker->effort)) {
        walker->effort -= candidates;
        return true;
    }
    walker->effort = 0;
    walker->has_failed = walker->is_spent = true;
    return false;
}

/* A piece of one of the walker's arenas. NULL if memory runs out. */
void *kithi_walker_take(kithi_walker *walker, kithi_arena *arena, size_t size);

/* ---- The pairs of one source ---- */

/* Where a loop over a living source's pairs of one type stands. */
typedef struct kithi_pairs {
    const kithi_table *table;
    const kithi_column *column; /* NULL at the end */
    uint32_t row;               /* in a pool; KITHI_NONE at the end */
} kithi_pairs;

KITHI_HOT kithi_pairs kithi_pairs_of(const kithi_store *store, const kithi_type *relation,
                                     kith_entity source) {
    if (relation->pairs)
        return (kithi_pairs){.row = kithi_pool_first(relation->pairs, KITHI_SOURCE, source)};
    const kithi_table *table = kithi_table_of(store, kithi_record_of(&store->entities, source));
    return (kithi_pairs){
        table, kithi_table_match(table, KITH_PAIR(relation->desc.id, KITH_ANY_TARGET)), KITHI_NONE};
}

KITHI_HOT bool kithi_has_pairs_left(const kithi_pairs *pairs) {
    return pairs->column || pairs->row != KITHI_NONE;
}

/* KITH_NULL at the end. */
KITHI_HOT kith_entity kithi_next_target(const kithi_type *relation, kithi_pairs *pairs) {
    const kithi_column *column = pairs->column;
    if (column) {
        pairs->column = kithi_table_next_of_type(pairs->table, column);
        return kith_id_target(column->id);
    }
    if (pairs->row == KITHI_NONE) return KITH_NULL;
    const kithi_pair_node *node = kithi_pool_node(relation->pairs, pairs->row);
    pairs->row = node->links[KITHI_SOURCE].next;
    return node->target;
}

/* ---- The memo ---- */

/* `key` has at most 40 bits, and 0 is that of the walks. NULL if memory runs out. */
kithi_memo_cell *kithi_memo_cell_of(kithi_walker *walker, uint64_t key, kith_entity entity);

/* Between two searches: forgets a memo that has outgrown the world many times over, as it does when
 * each search is for another target. */
static inline void kithi_bound_memo(kithi_walker *walker) {
    enum { MOST_CELLS_FOR_A_SLOT = 32 };
    if (walker->page_count / MOST_CELLS_FOR_A_SLOT >
        walker->store->entities.records.count / KITHI_MEMO_PAGE)
        walker->page_count = 0;
}

/* ---- Lists. Each function is false if memory or the budget runs out. ---- */

/* Living entities, each once, in the walker's arena. One that is all zero is empty. */
typedef struct kithi_found {
    kith_entity *items;
    size_t count, capacity;
} kithi_found;

bool kithi_extend_list(kithi_walker *walker, kithi_found *list, const kith_entity *entities,
                       size_t count);

/* Makes the list a copy of some entities. */
bool kithi_start_list(kithi_walker *walker, kithi_found *list, const kith_entity *entities,
                      size_t count);

/* Makes the list all that have an id of a pattern's type, plain or a pair as the pattern asks. */
bool kithi_list_holders(kithi_walker *walker, kithi_found *list, kith_id pattern);

/* Replaces the entities by those that they reach through a type, or KITH_ANY_TYPE, nearer ones
 * first. With KITHI_ANY_HOPS they stay, at the start. The order depends on the state alone. */
bool kithi_walk_relation(kithi_walker *walker, kithi_found *list, kith_id relation,
                         kithi_direction direction, kithi_reach reach);

/* The same, to the sources of a relation in tables, over one hop or more. It lists the numbers of
 * their tables, and only those count against the budget. */
bool kithi_walk_to_tables(kithi_walker *walker, kithi_found *list, const kithi_type *relation,
                          kithi_reach reach);

#endif
