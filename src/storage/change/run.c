#include "storage/change/run.h"

#include "storage/tables/move.h"

kith_entity kithi_walk_on(kithi_walk *entities) {
    if (entities->run && entities->at == entities->run->count)
        *entities = (kithi_walk){entities->run->next, 0};
    return entities->run ? kithi_run_entities(entities->run)[entities->at++] : KITH_NULL;
}

/* A whole table that has an empty one to itself hands its blocks over, and copies nothing. Not
 * KITH_GLOBAL's: readying a swap would take away the room that it is promised. */
static bool can_swap_blocks(const kithi_run *run) {
    const kithi_rows *to = &run->to->rows;
    return !run->entities && !(run->to->hidden & KITHI_HIDE_ALWAYS) && to->count == 0 &&
           to->incoming == run->count && !kithi_rows_are_packed(&run->table->rows);
}

/* Several runs may go to one table, so their counts are added up first. */
bool kithi_reserve_moves(kithi_heap *heap, kithi_run *runs, kithi_pins pins) {
    for (const kithi_run *run = runs; run; run = run->next) {
        if (run->to) run->to->rows.incoming += run->count;
    }
    bool has_room = true;
    for (kithi_run *run = runs; run; run = run->next) {
        if (!run->to) continue;
        kithi_rows *to = &run->to->rows;
        run->swaps_blocks = can_swap_blocks(run);
        has_room =
            has_room && (run->swaps_blocks ? kithi_rows_prepare_swap(heap, to, &run->table->rows)
                                           : kithi_rows_reserve(heap, to, to->incoming, pins));
        to->incoming = 0;
    }
    return has_room;
}

/* The column that only one of two tables has, as kithi_move_entity() takes it; NULL if they differ
 * by more values than one. */
static const kithi_column *odd_column(const kithi_table *a, const kithi_table *b) {
    const kithi_rows *wide = a->rows.column_count > b->rows.column_count ? &a->rows : &b->rows;
    const kithi_rows *narrow = wide == &a->rows ? &b->rows : &a->rows;
    const uint32_t extra = wide->column_count - narrow->column_count;
    uint32_t odd = 1;
    while (odd < narrow->column_count && wide->columns[odd].id == narrow->columns[odd].id) odd++;
    for (uint32_t i = odd; i < narrow->column_count; i++) {
        if (wide->columns[i + extra].id != narrow->columns[i].id) return NULL;
    }
    return extra <= 1 ? &wide->columns[odd] : NULL;
}

void kithi_move_run(kithi_store *store, const kithi_run *run) {
    const kithi_column *odd = run->count == 1 ? odd_column(run->table, run->to) : NULL;
    if (odd && !run->swaps_blocks) {
        const kith_entity entity = kithi_run_entities(run)[0];
        kithi_move_entity(store, kithi_record_of(&store->entities, entity), entity, run->table,
                          run->to, odd);
    } else if (run->entities) {
        kithi_move_entities(store, run->entities, run->count, run->table, run->to);
    } else {
        kithi_move_table(store, run->table, run->to, run->swaps_blocks);
    }
}
